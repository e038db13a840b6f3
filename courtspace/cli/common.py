"""Options and output that the commands share. Results go to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modeling.api.workspaces import WAITING, Progress, Workspace
from modeling.errors import CourtspaceError

if TYPE_CHECKING:
    import pandas as pd

Db = Annotated[Path | None, typer.Option("--db", envvar="COURTSPACE_DB", help="The workspace file.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Season = Annotated[str | None, typer.Option(help="The season to evaluate, like 2024-25. By default the latest.")]
Seasons = Annotated[
    list[str] | None,
    typer.Option("--season", help="Like 2024-25, or a range like 2022-23..2024-25. By default the latest."),
]


def note(text: str) -> None:
    print(text, file=sys.stderr)


def open_workspace(db: Path | None) -> Workspace:
    """The workspace, or the demo league that stands in for it while it has no games."""
    workspace = Workspace(db)
    if workspace.demo.path.exists():
        workspace = workspace.or_demo()
    if workspace.league() == "simulated":
        note("Simulated league: these are not real games.")
    return workspace


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        say_once = cache(note)

        def say_if_waiting(share: float, step: str) -> None:
            if WAITING in step:
                say_once(step)

        yield say_if_waiting
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, step: bar.update(task, completed=share, description=step)


def assignments(texts: list[str] | None) -> dict[str, str]:
    """Options written NAME=VALUE."""
    for text in texts or []:
        if "=" not in text:
            raise CourtspaceError(f"Write '{text}' as NAME=VALUE.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts or [])}


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    table = table.copy()
    for name, values in table.select_dtypes("datetime").items():
        if (values.dropna() == values.dropna().dt.normalize()).all():
            table[name] = values.dt.strftime("%Y-%m-%d")
    return json.loads(table.to_json(orient="records", date_format="iso", double_precision=15, default_handler=str))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str, ensure_ascii=False))


def print_table(table: "pd.DataFrame", as_json: bool = False, formats: Mapping[str, str] | None = None) -> None:
    if as_json:
        print_json(records(table))
    elif table.empty:
        print("No rows.")
    else:
        shown = table.assign(**{name: table[name].map(spec.format, "ignore") for name, spec in (formats or {}).items()})
        print(shown.to_string(index=False, na_rep=""))
