"""Commands that train and question models: `train`, `compare` and `ratings`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from courtspace.cli.common import (
    Db,
    Json,
    Seasons,
    assignments,
    note,
    open_workspace,
    print_json,
    print_table,
    progress_bar,
    records,
)
from modeling.api.workspaces import require_seasons

if TYPE_CHECKING:
    import pandas as pd

    from modeling.api.changes.training import Training

Scheduler = Annotated[
    str | None, typer.Option(envvar="COURTSPACE_SCHEDULER", help="A Dask scheduler, like tcp://host:8786.")
]
BOARD_FORMATS = {
    "lineup": {"possession_skill": "{:.3f}%", "margin_rmse": "{:.2f}", "gain": "{:+.3f}"},
    "game": {"brier": "{:.4f}", "log_loss": "{:.4f}", "accuracy": "{:.1f}%", "gain": "{:+.4f}"},
}


def train(
    models: Annotated[list[str], typer.Argument(help="Such as ridge, deep-sets, elo or embedding.")],
    seasons: Seasons = None,
    preset: Annotated[
        str, typer.Option(help="quick: settled settings and one seed. full: the whole search.")
    ] = "quick",
    changes: Annotated[list[str] | None, typer.Option("--set", help="Change a setting: NAME=VALUE[,VALUE].")] = None,
    device: Annotated[str | None, typer.Option(help="cpu, cuda or mps, for the networks.")] = None,
    scheduler: Scheduler = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Train models for a season. A run that is already stored comes from the cache."""
    from modeling.api.changes.training import Training

    workspace, settings = open_workspace(db), assignments(changes)
    if device:
        settings["device"] = device
    train_and_print(Training.of_models(workspace, models, seasons or [], preset, settings), scheduler, as_json)


def train_and_print(training: "Training", scheduler: str | None, as_json: bool) -> None:
    """The command fails if a required model does, once the others are stored."""
    done = []
    with progress_bar() as progress:
        for outcome in training.outcomes(progress, scheduler):
            run = outcome.run
            if run is None:
                note(f"Left out {outcome.failure}")
            elif as_json:
                done.append(vars(run) | {"status": "finished", "cached": outcome.cached})
            else:
                how = "from the cache" if outcome.cached else f"trained in {run.seconds:.1f} s"
                print(f"{run.model:19} {run.season} {run.preset:5} run {run.run_id}  {how}", flush=True)
    if as_json:
        print_json(done)
    training.require_success()


def compare(
    seasons: Seasons = None,
    cohort: Annotated[str | None, typer.Option(help="holdout, regular, playoffs or preseason.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Print the leaderboards, with 95% intervals from a paired bootstrap of whole games."""
    from modeling.api.catalogue import outdated_runs
    from modeling.api.comparison import leaderboards
    from modeling.api.runs import list_runs

    workspace = open_workspace(db)
    seasons, stored = require_seasons(workspace, seasons or []), list_runs(workspace)
    for season in seasons:
        for run in outdated_runs(stored, season):
            note(f"{run.model} for {run.season} is stale and left out. Train it again.")
    boards = leaderboards(workspace, seasons, cohort)
    if as_json:
        print_json([row for board in boards for row in records(board)])
        return
    for board in boards:
        _print_board(board)


def _print_board(board: "pd.DataFrame") -> None:
    first = board.iloc[0]
    formats, games = BOARD_FORMATS[first.family], f"{first.games} {first.cohort} games"
    print(f"{first.family.capitalize()} models, {first.season}, {games}, against {first.reference}")
    spec = f"{formats['gain']} to {formats['gain']}"
    board["95% interval"] = [spec.format(*ends) for ends in zip(board.gain_low, board.gain_high)]
    shown = board[["label", *formats, "95% interval", "verdict", "seconds"]].rename(columns={"label": "model"})
    print_table(shown, formats=formats | {"seconds": "{:.1f}"})
    print()


def ratings(
    date: Annotated[datetime, typer.Argument(formats=["%Y-%m-%d"], help="Only games before this day count.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Print every active player's dynamic rating on the morning of any date."""
    from modeling.api.players import ratings_on

    table = ratings_on(open_workspace(db), date.date())
    print_table(table if as_json else table.round(1), as_json)
