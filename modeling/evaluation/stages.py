"""The protocol's stages for a model that reads several seasons, as masks over all their games."""

import numpy as np
import pandas as pd

from modeling.evaluation.splits import Splits, Stage, split_season


def split_one_season(games: pd.DataFrame, season: str, usable: np.ndarray) -> Splits:
    """The folds, holdout and playoffs of the evaluated season, whose games with lineups are marked `usable`."""
    return split_season(games.assign(game_type=games.game_type.where(usable)), season)


def preseason_stage(games: pd.DataFrame, season: str, regular: np.ndarray) -> Stage | None:
    """The regular season from its opening day, if an earlier one is loaded. Its `train` is the latest of those."""
    earlier = games.season[regular & (games.season < season)]
    this_season = regular & (games.season == season).to_numpy()
    if earlier.empty or not this_season.any():
        return None
    return Stage("preseason", regular & (games.season == earlier.max()).to_numpy(), this_season)
