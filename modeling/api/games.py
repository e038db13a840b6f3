"""Forecasts of games past and to come, beside the lines."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.analysis.markets import SPREAD_SCALE, betting_record
from modeling.features.team_rates import days_of_rest
from modeling.models.games.forecast.matchup import Forecaster, Side
from modeling.runs.catalogue import pooled
from modeling.store import league
from modeling.store.runs import Run, load_table
from modeling.store.workspace import Workspace


def forecaster(workspace: Workspace, run: Run) -> Forecaster:
    rotations, states = (load_table(workspace, run.run_id, name) for name in ("rotations", "team_states"))
    return Forecaster(rotations, states, run.summary)


def past_games(workspace: Workspace, chosen: Sequence[Run], team_id: int | None = None) -> pd.DataFrame:
    """Each forecast game (of one team, if it is given) with its result and the home margin of any betting `line`."""
    forecasts = pooled(workspace, chosen, "game_scores").drop_duplicates("game_id")  # the first seed's
    if "expected_margin" not in forecasts:
        chance = forecasts.probability.clip(0.001, 0.999)
        forecasts["expected_margin"] = SPREAD_SCALE * np.log(chance / (1 - chance))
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
    model = forecaster(workspace, run)
    teams, played = set(model.rotations.team_id), league.results(workspace)
    ahead = schedule[~schedule.played & (schedule.game_date >= played.game_date.max())]
    ahead = ahead[ahead.home_team_id.isin(teams) & ahead.away_team_id.isin(teams)].head(most)
    if ahead.empty:
        return ahead
    calendar = pd.concat([played.tail(500).assign(neutral=False), ahead], ignore_index=True)
    games = [
        model.forecast(Side(game.home_team_id, home), Side(game.away_team_id, away), game.neutral, fit=False)
        for game, (home, away) in zip(ahead.itertuples(), days_of_rest(calendar)[-len(ahead) :])
    ]
    return ahead.assign(
        probability=[game.probability for game in games], expected_margin=[game.margin for game in games]
    )
