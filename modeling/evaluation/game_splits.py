"""Which games a frozen game model learns from, and the results that every game model stores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.evaluation.splits import FEWEST_GAMES
from modeling.evaluation.stages import split_one_season
from modeling.features.fixtures import team_pairs
from modeling.features.team_rates import season_games
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Tables

TRAINING_SEASONS = 3
VALIDATION_SHARE = 0.2  # of a lone earlier season


@dataclass(frozen=True)
class GameSplit:
    """Masks over games, and the split in words."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    note: str
    trained_on: str = ""  # the training games in words, such as "2020-21 to 2022-23"

    @property
    def train_and_validation(self) -> np.ndarray:
        return self.train | self.validation


def split_history(data: LeagueData, season: str) -> GameSplit:
    """Test on `season`, validate on the one before, and train on the three before that.

    With less history, what there is gets divided in order of time. A season with very few games is passed over.
    If `season` has not begun, no game is a test game.
    """
    games = data.games
    test = (games.season == season).to_numpy()
    season_sizes = games.season[games.season < season].value_counts().sort_index()
    earlier = list(season_sizes.index[season_sizes >= FEWEST_GAMES])
    if len(earlier) > 1:
        return _split_by_seasons(games, earlier, test)
    if earlier:
        return _split_earlier_season(games, earlier[0], test)
    return _split_first_season(games, season, test)


def _split_by_seasons(games: pd.DataFrame, earlier: list[str], test: np.ndarray) -> GameSplit:
    *older, validation_season = earlier
    training_seasons = older[-TRAINING_SEASONS:]
    first, last = training_seasons[0], training_seasons[-1]
    trained_on = first if first == last else f"{first} to {last}"
    note = f"Trained on {trained_on} and validated on {validation_season}."
    if len(training_seasons) < TRAINING_SEASONS:
        note += f" The full protocol trains on {TRAINING_SEASONS} seasons."
    train = games.season.isin(training_seasons).to_numpy()
    validation = (games.season == validation_season).to_numpy()
    return GameSplit(train, validation, test, note, trained_on)


def _split_earlier_season(games: pd.DataFrame, earlier: str, test: np.ndarray) -> GameSplit:
    in_earlier = (games.season == earlier).to_numpy()
    last_training_day = games.game_date[in_earlier].quantile(1 - VALIDATION_SHARE)
    is_late = (games.game_date > last_training_day).to_numpy()
    note = f"Only {earlier} came before: its last fifth validates and the rest trains."
    return GameSplit(in_earlier & ~is_late, in_earlier & is_late, test, note, f"the first 80% of {earlier}")


def _split_first_season(games: pd.DataFrame, season: str, in_season: np.ndarray) -> GameSplit:
    """Borrow the lineup models' dates: their second fold begins after 65% of games, and their holdout after 85%."""
    splits = split_one_season(games, season, in_season)
    train, before_holdout = splits.folds[1].train, splits.holdout.train
    is_later = (games.game_date > games.game_date[before_holdout].max()).to_numpy()
    note = "No earlier season is loaded: the first 65% of games train, 20% validate, and only the rest are predicted."
    return GameSplit(train, before_holdout & ~train, in_season & is_later, note, f"the first 65% of {season}")


def home_won(games: pd.DataFrame) -> np.ndarray:
    return (games.home_points > games.away_points).to_numpy()


def outcomes(games: pd.DataFrame) -> pd.DataFrame:
    """One season's games with their `number` in it, the result, and whether the teams meet for the first time."""
    opponents = pd.DataFrame(np.sort(team_pairs(games), axis=1))  # whichever of them is at home
    return games[["game_id", "game_type"]].assign(
        number=np.arange(len(games)) + 1,
        home_won=home_won(games),
        first_meeting=~opponents.duplicated().to_numpy(),
    )


def forecast_tables(data: LeagueData, season: str, test: np.ndarray, by_seed: dict[int, np.ndarray]) -> Tables:
    """The tables that every game model's backtest stores: `game_predictions` for the first seed, `game_scores` for all.

    Parameters
    ----------
    test
        A mask over ``data.games`` of the games that were predicted, all of which are in `season`.
    by_seed
        Each seed's probability of a home win in those games. A model without seeds uses the seed 0.
    """
    in_season = season_games(data, season).to_numpy()
    predicted = outcomes(data.games[in_season])[test[in_season]]
    scores = [predicted.assign(seed=seed, probability=chances.astype(float)) for seed, chances in by_seed.items()]
    predictions = scores[0][["game_id", "probability"]].rename(columns={"probability": "home_win_probability"})
    return {"game_predictions": predictions, "game_scores": pd.concat(scores)}
