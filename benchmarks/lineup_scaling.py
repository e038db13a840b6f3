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

with tempfile.TemporaryDirectory() as folder:
    workspaces = {games: Workspace(f"{folder}/{games}.duckdb") for games in (40, 400)}
    for games, workspace in workspaces.items():
        store_simulation(workspace, simulate_league(LeagueSettings(seasons=1, games=games, playoffs=False)), "")
    for model in sys.argv[1:] or ("ridge", "additive", "deep-sets"):
        small, large = (
            time_command(COURTSPACE, "train", model, "--preset", "full", "--db", workspace.path)[0]
            for workspace in workspaces.values()
        )
        print(f"{model:12} {small:5.1f} s  {large:6.1f} s  {large / small:.1f}x the time")
