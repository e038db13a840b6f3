"""Who wins? Forecasts of games past and to come, beside the lines."""

from collections.abc import Sequence

import pandas as pd

from modeling.analysis.markets import FEWEST_BETS, SPREAD_PRICE, betting_record, fair_odds
from modeling.errors import CourtspaceError
from modeling.models.games.forecast.matchup import Forecaster, Matchup, Side
from modeling.models.games.forecast.model import Forecast
from modeling.models.games.forecast.spec import FORECAST
from modeling.models.margins import MarginDistribution
from modeling.runs.catalogue import by_season, pooled
from modeling.runs.fitted import load_model
from modeling.store import league
from modeling.store.runs import Run, list_runs
from modeling.store.workspace import Workspace

__all__ = [
    "FEWEST_BETS",
    "SPREAD_PRICE",
    "Forecaster",
    "Matchup",
    "Side",
    "against_the_line",
    "fair_odds",
    "favorites_record",
    "forecast_through",
    "forecaster",
    "margin_errors",
    "past_games",
    "require_forecast_run",
    "upcoming_games",
]


def require_forecast_run(workspace: Workspace, season: str) -> Run:
    """The run that forecasts any matchup after that season's last game."""
    run = by_season(list_runs(workspace), FORECAST.name).get(season)
    if run is None:
        raise CourtspaceError(f"Train {FORECAST.name} for {season} first.")
    return run


def forecast_through(run: Run) -> str:
    """The date of the last game that a run's forecasts of future games have seen."""
    return run.summary["through"]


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
    games = league.final_scores(workspace)
    if team_id is not None:
        games = games[(games.home_team_id == team_id) | (games.away_team_id == team_id)]
    return games.merge(forecasts).join(spreads.away.rename("line"), on="game_id")


def favorites_record(games: pd.DataFrame) -> float:
    """The share of some `past_games` that the forecast's favorite won."""
    return ((games.probability > 0.5) == games.home_won).mean()


def margin_errors(games: pd.DataFrame) -> tuple[float, float] | None:
    """The forecast's and the line's mean absolute errors, on those `past_games` that have a line. None if none has."""
    lined = games.dropna(subset="line")
    if lined.empty:
        return None
    return (lined.margin - lined.expected_margin).abs().mean(), (lined.margin - lined.line).abs().mean()


def against_the_line(workspace: Workspace, chosen: Sequence[Run], team_id: int | None = None) -> pd.DataFrame:
    """What betting on the forecast's disagreements with the line would have returned, with a row for each rule."""
    lines = league.outside_forecasts(workspace, [run.season for run in chosen])
    return betting_record(past_games(workspace, chosen, team_id), lines)


def upcoming_games(workspace: Workspace, run: Run, most: int = 120) -> pd.DataFrame:
    """The next scheduled games after those that a forecast run has seen, with recent rotations and their rest."""
    if (schedule := league.schedule(workspace)).empty:
        return schedule
    model = _load_forecast(workspace, run)
    teams, played = set(model.forecaster.rotations.team_id), league.final_scores(workspace)
    ahead = schedule[~schedule.played & (schedule.game_date >= played.game_date.max())]
    ahead = ahead[ahead.home_team_id.isin(teams) & ahead.away_team_id.isin(teams)].head(most)
    if ahead.empty:
        return ahead
    # The latest games go first, so that the model can count the days of rest even if it has not seen them.
    margins = model.forecast(pd.concat([played.tail(500).assign(neutral=False), ahead], ignore_index=True))
    return ahead.assign(
        probability=margins.home_win_probability[-len(ahead) :], expected_margin=margins.mean[-len(ahead) :]
    )
