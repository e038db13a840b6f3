"""Ten times the possessions: a simulated season of 40 games a team against one of 400, whole commands.

usage: python benchmarks/lineup_scaling.py [MODEL...]
"""

import sys
import tempfile

from timing import COURTSPACE, time_command

from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.games import store_simulation
from modeling.store.workspace import Workspace


def simulated_season(folder: str, games: int) -> Workspace:
    workspace = Workspace(f"{folder}/{games}.duckdb")
    store_simulation(workspace, simulate_league(LeagueSettings(seasons=1, games=games, playoffs=False)), "")
    return workspace


def training_seconds(workspace: Workspace, model: str) -> float:
    seconds, _ = time_command(COURTSPACE, "train", model, "--preset", "full", "--db", workspace.path)
    return seconds


def main(*models: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        short_season, long_season = simulated_season(folder, games=40), simulated_season(folder, games=400)
        for model in models or ("ridge", "additive", "deep-sets"):
            small, large = training_seconds(short_season, model), training_seconds(long_season, model)
            print(f"{model:12} {small:5.1f} s  {large:6.1f} s  {large / small:.1f}x the time")


if __name__ == "__main__":
    main(*sys.argv[1:])
