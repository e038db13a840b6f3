"""Five seeds of `one-hot` and `embedding`: Courtspace's workers, against one by one from a DataLoader.

usage: python benchmarks/game_speed.py WORKSPACE SEASON

Courtspace's time includes starting its workers, reading the data, making features and storing the runs.
"""

import sys
import time

import numpy as np
from plain_games import train_plainly
from timing import COURTSPACE, time_command, untrained_copy

from modeling.models.games.frozen import History
from modeling.models.games.networks.inputs import GameData
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.seasons import shift_season
from modeling.store import inputs
from modeling.store.runs import load_table
from modeling.store.workspace import Workspace

WIDTHS = {"one-hot": None, "embedding": 15}


def main(path: str, season: str) -> None:
    spec = MODELS["embedding"]
    plain_seconds = our_seconds = 0.0
    with untrained_copy(Workspace(path)) as workspace:
        with workspace.read() as db:
            league = inputs.load(db, inputs.Inputs(spec.reads, shift_season(season, -spec.history), season))
        data = GameData.from_history(History.of(league, season, spec.quick))
        for name, width in WIDTHS.items():
            started = time.perf_counter()
            chances = np.stack([train_plainly(data, width, seed) for seed in spec.settings("full").seeds])
            plain_seconds += time.perf_counter() - started

            started = time.perf_counter()
            run, _ = train(workspace, Request(name, season, "full"))
            our_seconds += time.perf_counter() - started

            ours = load_table(workspace, run.run_id, "game_scores")
            plain_brier = np.mean((chances - data.home_won[data.split.test]) ** 2)
            our_brier = np.mean((ours.probability - ours.home_won) ** 2)
            print(f"{name:10} Brier: plain {plain_brier:.4f}, courtspace {our_brier:.4f}")
        print(f"plain {plain_seconds:.1f} s, courtspace {our_seconds:.1f} s: {plain_seconds / our_seconds:.1f}x")
        whole, _ = time_command(COURTSPACE, "train", "transfer", "--season", season, "--db", workspace.path)
        print(f"quick transfer curves, whole command: {whole:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
