"""Forecasts of games past and to come, beside the lines."""

from collections.abc import Sequence

import pandas as pd

from modeling.analysis.markets import betting_record
from modeling.models.games.forecast.matchup import Forecaster
from modeling.models.games.forecast.model import Forecast
from modeling.models.margins import MarginDistribution
from modeling.runs.catalogue import pooled
from modeling.runs.fitted import load_model
from modeling.store import league
from modeling.store.runs import Run
from modeling.store.workspace import Workspace


def forecaster(workspace: Workspace, run: Run) -> Forecaster:
    return _load_forecast(workspace, run).forecaster


def _load_forecast(workspace: Workspace, run: Run) -> Forecast:
    model = load_model(workspace, run)
    assert isinstance(model, Forecast)
    return model


def past_games(workspace: Workspace, chosen: Sequence[Run], team_id: int | None = None) -> pd.DataFrame:
    """Each forecast game (of one team, if it is given) with its result and the home margin of any betting `line`."""
    forecasts = pooled(workspace, chosen, "game_scores").drop_duplicates("game_id")  # the first seed's
    if "expected_margin" not in forecasts:
        forecasts["expected_margin"] = MarginDistribution.from_probability(forecasts.probability.to_numpy()).mean
    forecasts = forecasts[["game_id", "probability", "expected_margin"]]
    spreads = (
        league.outside_forecasts(workspace, [run.season for run in chosen])
        .query("kind == 'spread'")
        .set_index("game_id")
    )
    games = league.results(workspace)
    if team_id is not None:
        games = games[(games.home_team_id == team_id) | (games.away_team_id == team_id)]
    return games.merge(forecasts).join(spreads.away.rename("line"), on="game_id")


def against_the_line(workspace: Workspace, chosen: Sequence[Run], team_id: int | None = None) -> pd.DataFrame:
    lines = league.outside_forecasts(workspace, [run.season for run in chosen])
    return betting_record(past_games(workspace, chosen, team_id), lines)


def upcoming_games(workspace: Workspace, run: Run, most: int = 120) -> pd.DataFrame:
    """The next scheduled games after those that a forecast run has seen, with recent rotations and their rest."""
    if (schedule := league.schedule(workspace)).empty:
        return schedule
    model = _load_forecast(workspace, run)
    teams, played = set(model.forecaster.rotations.team_id), league.results(workspace)
    ahead = schedule[~schedule.played & (schedule.game_date >= played.game_date.max())]
    ahead = ahead[ahead.home_team_id.isin(teams) & ahead.away_team_id.isin(teams)].head(most)
    if ahead.empty:
        return ahead
    # The latest games go first, so that the model can count the days of rest even if it has not seen them.
    margins = model.forecast(pd.concat([played.tail(500).assign(neutral=False), ahead], ignore_index=True))
    return ahead.assign(
        probability=margins.home_win_probability[-len(ahead) :], expected_margin=margins.mean[-len(ahead) :]
    )
