"""The game models' settings, scored on whole regular seasons that come before the evaluated ones."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from modeling.api.comparison import outside_scores
from modeling.evaluation.leaderboard import first_seed_scores
from modeling.models.games.forecast.model import Forecast
from modeling.models.games.forecast.terms import SLOPE_STD, TERMS
from modeling.models.ratings.dynamic.model import Dynamic
from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS
from modeling.store.workspace import Workspace
from searches.sweep import Finding, Named, Sweep, load, vague

FEATURES, FORECAST = "modeling.features.form", "modeling.models.games.forecast"


def search_by_refitting(
    model: str, others: dict, constants: dict, workspace: Workspace, seasons: Sequence[str]
) -> Iterator[Finding]:
    """Backtest the model on every season again, for each value that is tried."""
    kind = model_class(model)
    data = {season: load(workspace, model, season, season) for season in seasons}

    def score(settings) -> pd.DataFrame:
        results = (kind(settings).backtest(tables, season) for season, tables in data.items())
        return pd.concat(first_seed_scores(result.tables["game_scores"], "regular") for result in results)

    return Sweep(model, score, others, constants).run()


def search_forecast(workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    """On one season. Nothing that is tried here moves the ratings, so the filter walks once."""
    (season,), quick = seasons, MODELS["forecast"].quick
    data = load(workspace, "forecast", season, season)
    bases = {"dynamic": Dynamic(quick).fit(data)}

    def score(settings) -> pd.DataFrame:
        result = Forecast(settings, bases).backtest(data, season)
        return first_seed_scores(result.tables["game_scores"], "regular")

    constants = {
        f"{FORECAST}.terms.TERMS": [vague(TERMS)],
        f"{FORECAST}.terms.SLOPE_STD": [Named("vague", 10 * SLOPE_STD)],
        f"{FORECAST}.terms.MARGIN_STD": (10, 16),
        f"{FORECAST}.terms.MEMORY": (250, 2000),
        f"{FORECAST}.model.FORM_CARRY": (0, 0.6),
        "modeling.models.minutes.expected.MOST_STRETCH": (1, 1.4),
        "modeling.models.minutes.records.GONE": (20, 82),
    }
    return Sweep("forecast", score, {"form_half_life": (10, 60)}, constants).run()


def search_spread_scale(workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    """The scale that turns a point spread into the probability against which `forecast` is held."""

    def score(_settings) -> pd.DataFrame:
        return outside_scores(workspace, seasons, "regular")["point spread"]

    return Sweep("forecast", score, constants={"modeling.models.margins.USUAL_SCALE": (6, 6.5, 7.5, 8)}).run()


GAMES = {
    "elo": partial(
        search_by_refitting, "elo", {"step": (12, 20, 24), "home_edge": (40, 80, 100), "carry": (0.5, 0.6, 0.8)}, {}
    ),
    "logistic": partial(
        search_by_refitting,
        "logistic",
        {"half_life": (15, 20, 45), "carry": (0.2, 0.6)},
        {f"{FEATURES}.PADDING": (2, 12), f"{FEATURES}.LEAGUE_HALF_LIFE": (10, 90)},
    ),
    "forecast": search_forecast,
    "point-spread": search_spread_scale,
}
