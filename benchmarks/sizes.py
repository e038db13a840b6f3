"""Every command and notebook function on one workspace, to hold against workspaces of other sizes.

usage: python benchmarks/sizes.py WORKSPACE        # a copy of it, without its runs
       python benchmarks/sizes.py SEASONS [KEEP]   # a simulated league, kept in the file KEEP for page_speed.py
"""

import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import COURTSPACE, time_command, untrained_copy

from modeling.analysis.what_ifs.counterfactual import possible_fives
from modeling.api.league import League
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store import league
from modeling.store.games import store_simulation
from modeling.store.workspace import Workspace

MODELS = ("ridge", "deep-sets", "dynamic", "elo", "embedding", "forecast")


def time_all(workspace: Workspace, folder: Path) -> None:
    season = league.seasons(workspace).iloc[-1]
    five = league.fives(workspace, season.season).players[0].tolist()
    commands = {f"train {model}": ["train", model] for model in MODELS} | {
        "train, all cached": ["train", *MODELS],
        "--help": ["train", "--help"],
        "runs": ["runs"],
        "sql": ["sql", "SELECT count(*) FROM possessions"],
        "compare": ["compare"],
        "lineup, dynamic": ["lineup", *five, "--model", "dynamic"],
        "lineup, every model": ["lineup", *five],
        "ratings DATE": ["ratings", season.last_date.date()],
        "publish": ["publish", folder / "site"],
    }
    for name, arguments in commands.items():
        print("{:30}{:7.2f} s {:5.2f} GB".format(name, *time_command(COURTSPACE, *arguments, "--db", workspace.path)))

    notebook, teams = League(workspace.path), league.teams(workspace).abbreviation.tolist()[-2:]
    functions = {"compare": notebook.compare, "ratings": notebook.ratings, "lineups": notebook.lineups}
    functions["forecast"] = lambda: notebook.forecast(*teams)
    for model in ("dynamic", "deep-sets"):
        lineups = notebook.lineups(model=model)
        lineups.shapley(five)  # loads the model
        fives = possible_fives(lineups.lab.players.index[:15].tolist())
        functions |= {
            f"{model}: score": partial(lineups.score, five),
            f"{model}: {len(lineups.lab.players)} replacements": partial(lineups.replacements, five, five[0], True),
            f"{model}: 3,003 fives": partial(lineups.lab.best_fives, lineups.scorer(), fives, any_five=True),
            f"{model}: shapley": partial(lineups.shapley, five),
            f"{model}: trade": partial(lineups.trade, five[:1]),
        }
    for name, function in functions.items():
        start = time.perf_counter()
        function()
        print(f"{name:30}{time.perf_counter() - start:7.2f} s")


def main(source: str, keep: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder, "simulated.duckdb") if source.isdecimal() else source)
        if source.isdecimal():
            settings = LeagueSettings(seasons=int(source))
            store_simulation(workspace, simulate_league(settings), settings.model_dump_json())
        with untrained_copy(workspace) as copy:
            time_all(copy, Path(folder))
            if keep:
                shutil.copy(copy.path, keep)


if __name__ == "__main__":
    main(*sys.argv[1:])
