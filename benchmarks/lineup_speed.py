"""Whole `courtspace train` commands against the two plain ways of training, in one run.

usage: python benchmarks/lineup_speed.py WORKSPACE SEASON [MODEL...]

A plain figure is extrapolated: one plain epoch times the fewest epochs that the full protocol can take. The real
searches run longer. Each command gets a copy of the workspace with no runs in it. The table is docs/benchmarks.md's.
"""

import sys
import time

from plain_training import LOADERS, epoch_seconds, least_epochs, scored_possessions
from timing import COURTSPACE, time_command, untrained_copy

from modeling.models.ratings.ridge.model import Ridge
from modeling.runs.registry import MODELS
from modeling.schema.league_data import LINEUPS
from modeling.store import inputs
from modeling.store.workspace import Workspace


def time_training(workspace: Workspace, season: str, model: str, preset: str) -> tuple[float, float]:
    with untrained_copy(workspace) as copy:
        return time_command(COURTSPACE, "train", model, "--season", season, "--preset", preset, "--db", copy.path)


def main(path: str, season: str, *models: str) -> None:
    workspace = Workspace(path)
    with workspace.read() as db:
        data = inputs.load(db, inputs.Inputs(LINEUPS, season, season))
    start = time.perf_counter()
    Ridge(MODELS["ridge"].settings("full")).backtest(data, season)
    print(f"ridge, whole search once loaded: {time.perf_counter() - start:.2f} s")
    possessions = scored_possessions(workspace, season)
    print("| Model | Plain, row by row | Plain, sliced | `full` | Times faster than each | Memory | `quick` |")
    print("| --- " + "| ---: " * 6 + "|")
    for model in models or ("additive", "deep-sets", "transformer", "transformer-pooled"):
        by_row, sliced = (epoch_seconds(possessions, model, loader) * least_epochs(model) for loader in LOADERS)
        quick, _ = time_training(workspace, season, model, "quick")
        full, memory = time_training(workspace, season, model, "full")
        print(
            f"| `{model}` | {by_row:,.0f} s | {sliced:,.0f} s | {full:.1f} s "
            f"| {by_row / full:.0f} and {sliced / full:.0f} | {memory:.1f} GB | {quick:.1f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
