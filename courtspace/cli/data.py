"""Commands that fill or query the workspace: `demo`, `fetch`, `import` and `sql`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from courtspace.cli.common import Db, Json, assignments, open_workspace, print_json, print_table, progress_bar
from modeling.errors import CourtspaceError
from modeling.store.workspace import Workspace

if TYPE_CHECKING:
    from modeling.store.imports import ImportReport

MOST_LISTED = 20


def demo(db: Db = None, as_json: Json = False) -> None:
    """Simulate the demo league and train its models."""
    from modeling.runs.demo import build_demo, demo_models

    workspace = Workspace(db) if db else Workspace().demo
    with progress_bar() as progress:
        build_demo(workspace, progress)
    if as_json:
        print_json({"workspace": workspace.path, "models": demo_models()})
    else:
        print(f"The demo league is in {workspace.path}, with {len(demo_models())} models trained.")


def fetch(
    seasons: Annotated[list[str], typer.Argument(help="Like 2024-25, or a range like 2020-21..2024-25.")],
    league: Annotated[str | None, typer.Option(help="nba or wnba. By default the workspace's, or nba.")] = None,
    train: Annotated[bool, typer.Option(help="Then train the first models for the latest season.")] = True,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Download real seasons and import them. A second fetch takes only what is new.

    If a season does not arrive, the others are stored and trained on, and then the command fails and says why.
    """
    from modeling.runs.catalogue import starting_requests
    from modeling.runs.fetching import IncompleteFetch, fetch_seasons
    from modeling.runs.train import train_all
    from modeling.schema.seasons import expand_seasons

    workspace, incomplete = Workspace(db), None
    with progress_bar() as progress:
        try:
            report = fetch_seasons(workspace, expand_seasons(seasons), league, progress)
        except IncompleteFetch as error:
            report, incomplete = error.report, error
    if not as_json:
        _print_report(report)
    with progress_bar() as progress:
        outcomes = list(train_all(workspace, starting_requests(workspace) if train else [], progress))
    trained = list(dict.fromkeys(outcome.request.model for outcome in outcomes if outcome.run))
    left_out = [f"Left out {outcome.failure}" for outcome in outcomes if outcome.error]
    if as_json:
        print_json(vars(report) | {"trained": trained, "notes": report.notes + left_out})
    elif outcomes:
        print(f"Trained {', '.join(trained) or 'nothing'}.", *left_out, sep="\n")
    if incomplete:
        raise incomplete


def import_files(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders, in any supported layout.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the latest import or fetch.")] = False,
    league: Annotated[str | None, typer.Option(help="nba, wnba or other. By default the teams tell.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", help="Name a column: home=Local, or FILE:home=Local for one table.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Read games, lines or forecasts into the workspace: all of them, or none."""
    if undo == bool(paths) or (undo and dry_run):
        raise CourtspaceError("Name the files to import, or give --undo alone.")
    if undo:
        _undo(Workspace(db), as_json)
        return
    with progress_bar() as progress:
        from modeling.runs.importing import import_paths
        from modeling.sources.batch import ANY_FILE
        from modeling.sources.uploads.files import UnmappedFile

        try:
            report = import_paths(
                Workspace(db), paths or [], progress, league, {ANY_FILE: assignments(columns)}, not dry_run
            )
        except UnmappedFile as error:
            raise CourtspaceError(
                f"{error} Its columns are: {', '.join(error.header[:30])}. Say which is which with --map, such as "
                "--map date=Fecha --map home_points=Local, or upload it on the Data page."
            ) from None
    if as_json:
        print_json(vars(report) | {"stored": not dry_run})
    else:
        _print_report(report, dry_run)


def _undo(workspace: Workspace, as_json: bool) -> None:
    from modeling.store.imports import describe_latest, list_imports, undo_import

    imports = list_imports(workspace)
    undo_import(workspace, int(imports.import_id[0]) if len(imports) else None)
    if as_json:
        print_table(imports[imports.import_id == imports.import_id[0]], as_json)
    else:
        print(f"Undid the import of {describe_latest(imports)}.")


def _print_report(report: "ImportReport", dry_run: bool = False) -> None:
    def listed(heading: str, lines: list[str]) -> None:
        shown = lines if dry_run else lines[:MOST_LISTED]
        if lines:
            print(heading, *(f"  {line}" for line in shown), sep="\n")
        if len(shown) < len(lines):
            print(f"  and {len(lines) - len(shown):,} more lines; --json lists them all")

    def understood(file: dict) -> str:
        renamed = [
            f"{ours} from {theirs}" for ours, theirs in file["columns"].items() if ours.lower() != theirs.lower()
        ]
        line = f"{file['file']}: {file['layout']}, {file['rows']:,} rows"
        return f"{line} ({', '.join(renamed)})" if renamed else line

    skipped = []
    for (file, reason), group in groupby(sorted(report.skipped, key=_cause), _cause):
        rows = [str(each["row"]) for each in group if each["row"]]
        more = f" and {len(rows) - 8:,} more" if len(rows) > 8 and not dry_run else ""
        where = f", row{'s' * (len(rows) > 1)} {', '.join(rows[: 8 if more else None])}{more}" if rows else ""
        skipped.append((file, where, reason))
    whole = [reason for _, where, reason in skipped if not where]
    lines = [f"{file}{where}: {reason}" for file, where, reason in skipped if where or whole.count(reason) < 4]
    lines += [f"{count} files: {reason}" for reason in dict.fromkeys(whole) if (count := whole.count(reason)) >= 4]
    listed("Read:", list(map(understood, report.files)))
    listed("Skipped:", lines)
    listed("Problems (see import_problems):", [f"{game}: {why}" for game, why in report.problems.items()])
    listed("Conflicts (see import_conflicts):", [f"{game}: {why}" for game, why in report.conflicts.items()])
    print(report.headline, *report.notes, sep="\n")
    if report.stale_runs:
        print(f"Stale runs: {report.stale_runs}. `courtspace runs refresh` brings them up to date.")
    if dry_run:
        print("This was a dry run, and nothing was stored.")


def _cause(skipped: dict) -> tuple[str, str]:
    return skipped["file"], skipped["reason"]


def sql(query: str, db: Db = None, as_json: Json = False) -> None:
    """Run one read-only query on the workspace."""
    print_table(open_workspace(db).query(query), as_json)
