"""Commands that fill or query the workspace: `demo`, `fetch`, `import` and `sql`."""

from pathlib import Path
from typing import Annotated

import typer

from courtspace.cli.common import Db, Json, assignments, open_workspace, print_json, print_table, progress_bar
from courtspace.cli.import_report import print_report
from modeling.api.workspaces import Workspace
from modeling.errors import CourtspaceError


def demo(db: Db = None, as_json: Json = False) -> None:
    """Simulate the demo league and train its models."""
    from modeling.api.changes.training import build_demo, demo_models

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
    from modeling.api.catalogue import starting_requests
    from modeling.api.changes import games
    from modeling.api.changes.training import Training

    workspace = Workspace(db)
    with progress_bar() as progress:
        fetched = games.fetch(workspace, seasons, league, progress)
    report = fetched.report
    if not as_json:
        print_report(report)
    with progress_bar() as progress:
        requests = starting_requests(workspace) if train else []
        outcomes = list(Training(workspace, requests).outcomes(progress))
    trained = list(dict.fromkeys(outcome.request.model for outcome in outcomes if outcome.run))
    left_out = [f"Left out {outcome.failure}" for outcome in outcomes if outcome.error]
    if as_json:
        print_json(vars(report) | {"trained": trained, "notes": report.notes + left_out})
    elif outcomes:
        print(f"Trained {', '.join(trained) or 'nothing'}.", *left_out, sep="\n")
    fetched.require_complete()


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
        from modeling.api.changes import games
        from modeling.api.uploads import UnmappedFile

        try:
            report = games.import_files(Workspace(db), paths or [], league, assignments(columns), progress, dry_run)
        except UnmappedFile as error:
            raise CourtspaceError(
                f"{error} Its columns are: {', '.join(error.header[:30])}. Say which is which with --map, such as "
                "--map date=Fecha --map home_points=Local, or upload it on the Data page."
            ) from None
    if as_json:
        print_json(vars(report) | {"stored": not dry_run})
    else:
        print_report(report, dry_run)


def _undo(workspace: Workspace, as_json: bool) -> None:
    from modeling.api.changes.games import undo_latest_import
    from modeling.api.data import describe_latest

    undone = undo_latest_import(workspace)
    if as_json:
        print_table(undone, as_json)
    else:
        print(f"Undid the import of {describe_latest(undone)}.")


def sql(query: str, db: Db = None, as_json: Json = False) -> None:
    """Run one read-only query on the workspace."""
    print_table(open_workspace(db).query(query), as_json)
