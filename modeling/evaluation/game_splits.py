"""Which games a frozen game model learns from, and the results that every game model stores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.evaluation.splits import FEWEST_GAMES, split_season
from modeling.features.team_rates import season_games
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Tables

TRAINING_SEASONS = 3
VALIDATION_SHARE = 0.2  # of a lone earlier season


@dataclass(frozen=True)
class GameSplit:
    train: np.ndarray  # masks over games
    validation: np.ndarray
    test: np.ndarray
    note: str
    trained_on: str = ""  # the training games in words, such as "2020-21 to 2022-23"


def split_history(data: LeagueData, season: str) -> GameSplit:
    """Three seasons train, the next validates, the next tests; with less history, what there is."""
    games, test = data.games, season_games(data, season).to_numpy()
    sizes = games.season[games.season < season].value_counts().sort_index()
    earlier = list(sizes.index[sizes >= FEWEST_GAMES])
    if len(earlier) > 1:
        training = earlier[-1 - TRAINING_SEASONS : -1]
        span = training[0] if len(training) == 1 else f"{training[0]} to {training[-1]}"
        short = "" if len(training) == TRAINING_SEASONS else f" The full protocol trains on {TRAINING_SEASONS} seasons."
        note = f"Trained on {span} and validated on {earlier[-1]}.{short}"
        train, validation = games.season.isin(training).to_numpy(), (games.season == earlier[-1]).to_numpy()
        return GameSplit(train, validation, test, note, span)
    if earlier:
        past = (games.season == earlier[0]).to_numpy()
        late = (games.game_date > games.game_date[past].quantile(1 - VALIDATION_SHARE)).to_numpy()
        note = f"Only {earlier[0]} came before: its last fifth validates and the rest trains."
        return GameSplit(past & ~late, past & late, test, note, f"the first 80% of {earlier[0]}")
    splits = split_season(games.assign(game_type=games.game_type.where(test)), season)
    train, known = splits.folds[1].train, splits.holdout.train
    note = "No earlier season is loaded: the first 65% of games train, 20% validate, and only the rest are predicted."
    later = (games.game_date > games.game_date[known].max()).to_numpy()
    return GameSplit(train, known & ~train, test & later, note, f"the first 65% of {season}")


def home_won(games: pd.DataFrame) -> np.ndarray:
    return (games.home_points > games.away_points).to_numpy()


def outcomes(games: pd.DataFrame) -> pd.DataFrame:
    """One season's games with their `number` in it, the result, and whether the teams meet for the first time."""
    pair = np.sort(games[["home_team_id", "away_team_id"]].to_numpy(), axis=1)
    return games[["game_id", "game_type"]].assign(
        number=np.arange(len(games)) + 1,
        home_won=home_won(games),
        first_meeting=~pd.DataFrame(pair).duplicated().to_numpy(),
    )


def forecast_tables(data: LeagueData, season: str, test: np.ndarray, by_seed: dict[int, np.ndarray]) -> Tables:
    """`game_predictions` for the first seed, and `game_scores` for all."""
    within = season_games(data, season).to_numpy()
    games = outcomes(data.games[within])[test[within]]
    scores = [games.assign(seed=seed, probability=chances.astype(float)) for seed, chances in by_seed.items()]
    public = scores[0][["game_id", "probability"]].rename(columns={"probability": "home_win_probability"})
    return {"game_predictions": public, "game_scores": pd.concat(scores)}
