"""An analyst's own models, from a notebook: the data to fit them on, and their way onto the leaderboards."""

from collections.abc import Sequence
from typing import Any, get_args

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.models.games.baselines.spec import LOGISTIC
from modeling.models.lineups.given import model as given
from modeling.runs.given import store_given
from modeling.runs.importing import import_forecast
from modeling.schema.league_data import LINEUPS, LeagueData, TableName
from modeling.schema.seasons import shift_season
from modeling.store import inputs, league
from modeling.store.runs import LONGEST_NAME
from modeling.store.workspace import Workspace


def league_data(workspace: Workspace, first: str, last: str, tables: Sequence[str] = get_args(TableName)) -> LeagueData:
    with workspace.read() as db:
        return inputs.load(db, inputs.Inputs(tuple(tables), first, last))


def possessions_to_predict(workspace: Workspace, season: str) -> pd.DataFrame:
    return given.possessions_to_predict(league_data(workspace, season, season, LINEUPS), season)


def backtest_classifier(workspace: Workspace, classifier: Any, name: str, seasons: Sequence[str]) -> pd.DataFrame:
    """Train a classifier for each season on the games before it, and put its forecasts on the leaderboard."""
    from modeling.models.games.classifier import ClassifierModel

    name, forecasts = _checked_name(name), []
    for season in seasons:
        data = league_data(workspace, shift_season(season, -LOGISTIC.history), season, LOGISTIC.reads)
        forecasts.append(ClassifierModel(classifier).backtest(data, season).tables["game_predictions"])
    predictions = pd.concat(forecasts, ignore_index=True)
    _add_game_predictions(workspace, name, predictions)
    return predictions


def add_predictions(workspace: Workspace, name: str, predictions: pd.DataFrame) -> None:
    """Put predictions of games or of possessions, told apart by their columns, on their leaderboard."""
    name = _checked_name(name)
    if "game_id" not in predictions or predictions.empty:
        raise CourtspaceError("Predictions need some rows, and the column game_id.")
    season_of = league.final_scores(workspace).set_index("game_id").season
    seasons = predictions.game_id.astype("str").map(season_of)
    if seasons.isna().any():
        stranger = predictions.game_id[seasons.isna()].iloc[0]
        raise CourtspaceError(
            f"'{stranger}' is no game in the workspace. Ids are text, such as '{season_of.index[-1]}'."
        )
    if "possession_number" not in predictions:
        _add_game_predictions(workspace, name, predictions)
    elif seasons.nunique() > 1:
        raise CourtspaceError("Add possession predictions one season at a time.")
    else:
        store_given(workspace, name, seasons.iloc[0], predictions)


def _add_game_predictions(workspace: Workspace, name: str, predictions: pd.DataFrame) -> None:
    """They are imported as any file of forecasts is, so they outlast new games and can be undone."""
    if "home_win_probability" not in predictions:
        raise CourtspaceError(
            "Give home_win_probability for games, or possession_number and prediction for possessions."
        )
    if not pd.to_numeric(predictions.home_win_probability, errors="coerce").between(0, 1).all():
        raise CourtspaceError("Every home_win_probability must be a number from 0 to 1.")
    if predictions.game_id.duplicated().any():
        raise CourtspaceError("Some games have more than one prediction.")
    import_forecast(workspace, name, predictions.home_win_probability.set_axis(predictions.game_id.astype("str")))


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise CourtspaceError(f"Give the model a name of up to {LONGEST_NAME} characters.")
    return name
