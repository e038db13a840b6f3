"""No prediction moves when all that it may not know is scrambled. leagues.py says what each may know."""

import numpy as np
import pytest
from leagues import FIXTURES, LINEUPS, SEASON, STARTERS, fit, may_know, scramble_from

from modeling.evaluation.splits import split_season
from modeling.runs.registry import MODELS
from modeling.schema.league_data import LeagueData
from modeling.store import inputs

LINEUP_MODELS = [name for name, model in MODELS.items() if model.family == "lineup" and model.trainable]
GAME_MODELS = [name for name, model in MODELS.items() if model.family == "game"]
# A search could carry a leak too, so the models that have a cheap one run it.
SEARCHES = {
    "ridge": {"penalties": (500, 3000, 24000)},
    "prior-ridge": {"penalties": (500, 3000, 24000)},
    "multi-ridge": {"offense_penalties": (500, 9000), "half_lives": (30, 800)},
    "additive": {"learning_rates": (1e-4, 3e-3), "patience": 2},
}
ROUNDING = 1e-6  # other rows in a batch can change the order of a sum


@pytest.fixture(scope="module")
def games(data):
    return data.games.query("season == @SEASON")


@pytest.mark.parametrize("known", [FIXTURES, LINEUPS, STARTERS], ids=["fixtures", "lineups", "starters"])
def test_every_column_that_the_store_gives_to_models_is_known_or_scrambled(workspace, data, games, known):
    with workspace.read() as db:
        stored = inputs.load(db, inputs.Inputs(tuple(inputs.INPUTS), SEASON, SEASON))
    with_new_column = LeagueData({name: table.assign(added_later=1.5) for name, table in data.tables.items()})
    scrambled = scramble_from(with_new_column, games.game_date.min(), known)
    for name, table in stored.tables.items():
        before, after = (tables.tables[name].query("season == @SEASON") for tables in (with_new_column, scrambled))
        for column in {*table.columns, "added_later"} - known[name]:
            was, now = (rows[column].value_counts(normalize=True).sort_index() for rows in (before, after))
            assert not was.equals(now), (name, column)
        assert (
            scrambled.tables[name]
            .query("season < @SEASON")
            .equals(with_new_column.tables[name].query("season < @SEASON"))
        )


@pytest.mark.parametrize("model", LINEUP_MODELS)
def test_a_lineup_model_reads_nothing_of_the_games_that_it_predicts_or_of_later_ones(data, games, model):
    def predictions(tables):
        table = fit(model, tables, **SEARCHES.get(model, {})).tables["possession_predictions"]
        return table.set_index(["cohort", "game_id", "possession_number"]).prediction

    splits, before = split_season(games, SEASON), predictions(data)
    predicted_games = {"preseason": splits.season.train, "holdout": splits.holdout.test, "playoffs": splits.season.test}
    for cohort in before.index.unique("cohort"):
        first_day = games.game_date[predicted_games[cohort]].min()
        after = predictions(scramble_from(data, first_day, may_know(model)))
        # Scrambling `single_lineup` changes which possessions are scored, so those in both runs are compared.
        moved = (after - before).dropna().abs()
        assert len(moved[cohort]) > len(before[cohort]) / 2
        assert moved[cohort].max() < ROUNDING, cohort
        assert cohort == "playoffs" or moved["playoffs"].max() > 100 * ROUNDING  # they learn from those games


@pytest.mark.parametrize("model", GAME_MODELS)
def test_a_game_model_reads_nothing_of_a_games_day_or_of_later_ones(data, games, model):
    day = games.game_date.iloc[120]
    before, after = (
        fit(model, tables).tables["game_predictions"].set_index("game_id").home_win_probability
        for tables in (data, scramble_from(data, day, may_know(model)))
    )
    until_then = before.index.isin(games.game_id[games.game_date <= day])
    np.testing.assert_allclose(after[until_then], before[until_then], rtol=0, atol=ROUNDING)
    assert (after - before)[~until_then].abs().max() > 100 * ROUNDING
