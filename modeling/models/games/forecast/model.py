"""`forecast` and `forecast-tipoff`: walk forward, and learn every weight from earlier dates only."""

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import forecast_tables, home_won
from modeling.models.base import Artifacts
from modeling.models.games.forecast.spec import ForecastSettings
from modeling.models.games.margin import TERMS, floor_time, terms, win_probability
from modeling.models.minutes.expected import candidates, expected_shares
from modeling.models.ratings.dynamic.model import walk_filter
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.timeline import Timeline
from modeling.progress import part
from modeling.training.task import Task

MARGIN_NOISE = 13.0  # points
MEMORY = 700  # days after which a game counts half in the weights
SLOPE = (1 / 7.2, 0.012)  # the prior mean and spread of log-odds for each point of margin
FORM_CARRY = 0.3  # through a summer


def fit_forecast(task: Task[ForecastSettings]) -> Artifacts:
    return _fit(task, tipoff=False)


def fit_tipoff(task: Task[ForecastSettings]) -> Artifacts:
    return _fit(task, tipoff=True)


def _fit(task: Task[ForecastSettings], tipoff: bool) -> Artifacts:
    timeline, settings = Timeline(task.data, task.season), task.settings
    cuts = timeline.cuts(task.season, settings.step, settings.history_step)
    walked = walk_filter(timeline, task.season, settings, cuts, part(task.progress, 0, 0.85))
    steps = [rater.ratings for rater in walked]
    task.progress(0.85, "Expected minutes")
    return forecast(task, timeline, steps, tipoff)


def forecast(task: Task[ForecastSettings], timeline: Timeline, steps: list[Ratings], tipoff: bool) -> Artifacts:
    games = timeline.games
    table, final = candidates(timeline, tipoff)
    shares, next_shares = expected_shares(table, final, timeline, task.season, tipoff)

    step = np.searchsorted([ratings.date for ratings in steps], timeline.dates, side="right") - 1
    ratings = np.stack([each.per_100.sum(1) for each in steps])  # (steps, players)
    teams = np.stack([100 * each.teams @ each.scale for each in steps])
    slot = np.append(table.slot, 2 * len(games) - 1)  # so that every side has a total
    shares, unknown = floor_time(np.append(shares, 0), slot)
    rated = np.bincount(slot, shares * ratings[step[slot // 2], np.append(table.player, 0)])
    players = (rated + unknown * ratings[step.repeat(2), 0]).reshape(-1, 2)
    team = teams[step[:, None], timeline.game_teams]

    margins = (games.home_points - games.away_points).to_numpy()
    surprise = margins - (players + team) @ [1, -1] - TERMS["home"][0] * ~games.neutral.to_numpy()
    form, last_form = _form(timeline, surprise, task.settings.form_half_life)
    inputs = terms(players, team, form, timeline.rest, games.neutral.to_numpy())
    predicted, scales, weights, scale = _walk_weights(timeline, inputs, margins, home_won(games))

    test = (games.season == task.season).to_numpy()
    tables = forecast_tables(
        task.data.replacing(games=games), task.season, test, {0: win_probability(predicted, scales)[test]}
    )
    tables["game_scores"]["expected_margin"] = predicted[test]
    tables["rotations"] = pd.DataFrame(
        {
            "team_id": timeline.teams.ids[final.team - 1],
            "player_id": timeline.players.ids[final.player - 1],
            "rating": ratings[-1, final.player],
            "expected": next_shares,
            "appearances": (final.games_this_season / final.team_games.clip(lower=1)).to_numpy(),
            **{name: final[name].to_numpy() for name in ("usual", "starts", "missed", "games_here")},
        }
    )
    tables["team_states"] = pd.DataFrame({"team_id": timeline.teams.ids, "team": teams[-1, 1:], "form": last_form[1:]})
    minutes = timeline.played.groupby("game_id").seconds.sum().median() / 600
    summary = {"weights": dict(zip(TERMS, weights)), "scale": scale, "unknown_rating": ratings[-1, 0]}
    return Artifacts(tables, summary=summary | {"minutes": round(minutes), "through": str(timeline.dates[-1])})


def _form(timeline: Timeline, surprise: np.ndarray, half_life: float) -> tuple[np.ndarray, np.ndarray]:
    """By how much each side has lately beaten its ratings: before each game, and by team after the last."""
    form, before, weight = np.zeros(len(timeline.teams)), np.zeros((len(surprise), 2)), 1 - 0.5 ** (1 / half_life)
    for _, season in timeline.games.groupby("season"):
        form *= FORM_CARRY
        for today in season.groupby("game_date").groups.values():
            sides = timeline.game_teams[today]
            before[today] = form[sides]
            form[sides] += weight * (np.outer(surprise[today], [1, -1]) - form[sides])
    return before, form


def _walk_weights(
    timeline: Timeline, inputs: np.ndarray, margins: np.ndarray, won: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Each game's margin and logistic scale from the games of earlier dates, then the last weights and scale."""
    mean, spread = np.array(list(TERMS.values())).T
    prior, gram, moment = np.diag((MARGIN_NOISE / spread) ** 2), np.zeros((len(TERMS),) * 2), np.zeros(len(TERMS))
    predicted, scales, weights, slope = np.zeros(len(won)), np.zeros(len(won)), mean, SLOPE[0]
    days = timeline.dates.astype(int)
    for today in timeline.games.groupby("game_date").indices.values():
        predicted[today], scales[today] = inputs[today] @ weights, 1 / slope
        fade = 0.5 ** ((days[today[0]] - days[max(today[0] - 1, 0)]) / MEMORY)
        gram = fade * gram + inputs[today].T @ inputs[today]
        moment = fade * moment + inputs[today].T @ margins[today]
        weights = np.linalg.solve(prior + gram, prior @ mean + moment)
        # One Newton step a day keeps the slope at its best for the forecasts made so far.
        past, chance = predicted[: today[-1] + 1], win_probability(predicted[: today[-1] + 1], 1 / slope)
        pull = past @ (won[: len(past)] - chance) - (slope - SLOPE[0]) / SLOPE[1] ** 2
        slope += pull / (past**2 @ (chance * (1 - chance)) + 1 / SLOPE[1] ** 2)
    return predicted, scales, weights, 1 / slope
