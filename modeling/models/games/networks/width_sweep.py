"""`width-sweep`: how many numbers does a team's vector need?"""

from itertools import product

import pandas as pd

from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts, Study
from modeling.models.games.frozen import History
from modeling.models.games.networks.inputs import FIT_SEED, GameData
from modeling.models.games.networks.spec import SweepSettings
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.training.workers import run_all


class WidthSweep(Study[SweepSettings]):
    """Backtest the `embedding` network at several widths, on the same games and with the same seeds.

    Its table `width_scores` has every width's `game_scores`, with the `width` and the count of `parameters`.
    """

    def run(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        season_games(data, season)  # This refuses a season without games.
        widths, seeds = sorted(set(self.settings.widths)), self.settings.seeds
        history = History.of(data, season, self.settings)
        inputs = GameData.from_history(history)
        trials = list(product(widths, seeds))
        calls = [(inputs, self.settings, width, seed) for width, seed in trials]
        fits = dict(zip(trials, run_all(FIT_SEED, calls, progress)))

        scores = []
        for width in widths:
            results = history.results({seed: fits[width, seed].chances for seed in seeds})
            parameters = fits[width, seeds[0]].parameters
            scores.append(results.tables["game_scores"].assign(width=width, parameters=parameters))
        return Artifacts({"width_scores": pd.concat(scores)}, summary={"note": history.split.note})
