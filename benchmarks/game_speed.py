"""Five seeds of `one-hot` and `embedding`: Courtspace's workers, against one by one from a DataLoader.

usage: python benchmarks/game_speed.py WORKSPACE SEASON

Courtspace's time includes starting its workers, reading the data, making features and storing the runs.
"""

import sys
import time

import numpy as np
from plain_games import train_plainly
from timing import COURTSPACE, time_command, untrained_copy

from modeling.evaluation.game_splits import split_history
from modeling.models.games.networks.model import game_data
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.seasons import shift_season
from modeling.store import inputs
from modeling.store.runs import load_table
from modeling.store.workspace import Workspace

WIDTHS = {"one-hot": None, "embedding": 15}


def main(path: str, season: str) -> None:
    model, seconds = MODELS["embedding"], {"plain": 0.0, "courtspace": 0.0}
    with untrained_copy(Workspace(path)) as workspace:
        with workspace.read() as db:
            tables = inputs.load(db, inputs.Inputs(model.reads, shift_season(season, -model.history), season))
        data = game_data(tables, split_history(tables, season), model.quick)
        for name, width in WIDTHS.items():
            start = time.perf_counter()
            chances = np.stack([train_plainly(data, width, seed) for seed in model.settings("full").seeds])
            seconds["plain"] += (middle := time.perf_counter()) - start
            run, _ = train(workspace, Request(name, season, "full"))
            seconds["courtspace"] += time.perf_counter() - middle
            ours = load_table(workspace, run.run_id, "game_scores")
            plain, courtspace = (chances - data.won[data.split.test]) ** 2, (ours.probability - ours.home_won) ** 2
            print(f"{name:10} Brier: plain {plain.mean():.4f}, courtspace {courtspace.mean():.4f}")
        print(
            "plain {plain:.1f} s, courtspace {courtspace:.1f} s:".format(**seconds),
            f"{seconds['plain'] / seconds['courtspace']:.1f}x",
        )
        whole, _ = time_command(COURTSPACE, "train", "transfer", "--season", season, "--db", workspace.path)
        print(f"quick transfer curves, whole command: {whole:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
