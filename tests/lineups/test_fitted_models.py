"""Lineup models as objects: a fit, a backtest and a stored run all give the same answers."""

import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, scramble_from

from modeling.analysis.what_ifs import counterfactual
from modeling.analysis.what_ifs.scorer import NOBODY, Scorer
from modeling.errors import CourtspaceError
from modeling.evaluation.splits import split_season
from modeling.features.matchups import Matchups
from modeling.models.base import Artifacts
from modeling.models.lineups.staged import StagedModel
from modeling.models.protocols import LineupModel, PlayerRater, SeedEnsemble
from modeling.progress import silent
from modeling.runs.fitted import load_model, model_class
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.settings import Settings
from modeling.schema.tables import DEFENSE, OFFENSE

LINEAR = ["ridge", "prior-ridge", "multi-ridge"]
NETWORKS = ["additive", "deep-sets", "transformer", "transformer-pooled"]
ALL = ["mean", *LINEAR, *NETWORKS]
BRIEF = {"additive": {"seeds": (17, 18)}, "deep-sets": {"epochs": 2}}


def new_model(name, preset="quick", **changes):
    return model_class(name)(MODELS[name].settings(preset, BRIEF.get(name, {}) | changes))


def matchups_of(possessions):
    return Matchups(possessions[OFFENSE + DEFENSE].to_numpy(), possessions.home_offense.to_numpy())


def stored_cohort(data, result, cohort):
    predictions = result.tables["possession_predictions"]
    return predictions[predictions.cohort == cohort].merge(data.possessions)


@pytest.fixture(scope="module")
def backtested(data):
    """Gives a model after its backtest, and what its run would store."""

    @cache
    def run(name):
        model = new_model(name)
        return model, model.backtest(data, SEASON) | model.save()

    return run


@pytest.fixture(scope="module")
def games(data):
    return data.games.query("season == @SEASON")


@pytest.fixture(scope="module")
def holdout_morning(games):
    return games.game_date[split_season(games, SEASON).holdout.test].min()


@pytest.fixture(scope="module")
def matchups(data):
    """Some real ones, in the first of which an unknown player takes part."""
    possessions = data.possessions.query("season == @SEASON").iloc[::100].copy()
    possessions.loc[possessions.index[0], "offense_1"] = 5
    return matchups_of(possessions)


def test_a_class_says_what_it_answers_without_importing_torch_or_scikit_learn(workspace):
    run, _ = train(workspace, Request("additive", SEASON))
    script = f"""
import sys
from modeling.models.protocols import PlayerRater
from modeling.runs.fitted import load_model, model_class
from modeling.store.runs import find_run
from modeling.store.workspace import Workspace
assert [name for name in {ALL} if not issubclass(model_class(name), PlayerRater)] == ["mean"]
workspace = Workspace(sys.argv[1])
assert len(load_model(workspace, find_run(workspace, sys.argv[2])).ratings()) > 100
assert not {{"torch", "sklearn"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, workspace.path, run.run_id], check=True)
    assert all(issubclass(model_class(name), LineupModel) for name in ALL)
    assert [name for name in ALL if issubclass(model_class(name), SeedEnsemble)] == NETWORKS


@pytest.mark.parametrize("name", ALL)
def test_a_fit_on_the_holdouts_first_morning_predicts_what_the_backtest_stored(data, backtested, holdout_morning, name):
    holdout = stored_cohort(data, backtested(name)[1], "holdout")
    model = new_model(name).fit(data.before(holdout_morning))
    np.testing.assert_allclose(model.predict_points(matchups_of(holdout)), holdout.prediction, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "search"),
    [
        ("mean", {}),
        ("prior-ridge", {"penalties": (300, 2000, 90000, 200000)}),
        ("multi-ridge", {"offense_penalties": (500, 9000)}),
        ("additive", {"learning_rates": (1e-4, 3e-3), "patience": 2}),
    ],
)
def test_a_fit_on_the_whole_season_searches_and_ends_as_the_backtest_does(data, matchups, name, search):
    after_backtest = new_model(name, **search)
    after_backtest.backtest(data, SEASON)
    fitted = new_model(name, **search).fit(data)
    np.testing.assert_allclose(fitted.predict_points(matchups), after_backtest.predict_points(matchups), atol=1e-9)


@pytest.mark.parametrize("name", ALL)
def test_a_loaded_model_answers_as_the_fitted_one(backtested, matchups, name):
    fitted, _ = backtested(name)
    loaded = new_model(name).load(fitted.save())
    np.testing.assert_array_equal(loaded.predict_points(matchups), fitted.predict_points(matchups))
    if name != "mean":
        players = np.unique(matchups.players)
        pd.testing.assert_frame_equal(loaded.ratings(), fitted.ratings())
        np.testing.assert_allclose(loaded.rating_covariance(players), fitted.rating_covariance(players), atol=1e-5)
    if name in NETWORKS:
        np.testing.assert_array_equal(Scorer.of(loaded).predict(matchups), Scorer.of(fitted).predict(matchups))


def test_a_stored_run_gives_back_only_its_own_columns(workspace, backtested):
    run, _ = train(workspace, Request("ridge", SEASON))
    stored, fitted = load_model(workspace, run).ratings(), backtested("ridge")[0].ratings()
    pd.testing.assert_frame_equal(stored, fitted, check_dtype=False, check_like=True, atol=1e-5)


def test_mean_loads_from_a_run_that_stored_only_its_predictions(backtested, matchups):
    fitted, result = backtested("mean")
    loaded = new_model("mean").load(Artifacts(result.tables))
    np.testing.assert_array_equal(loaded.predict_points(matchups), fitted.predict_points(matchups))


@pytest.mark.parametrize("name", [*LINEAR, "additive"])
def test_draws_have_the_stated_means_errors_and_covariance(data, backtested, name):
    model, _ = backtested(name)
    teammates = data.possessions[OFFENSE].iloc[-1].to_numpy()
    players = np.append(teammates, [5, 6])  # Nobody has seen the last two.
    draws = model.draw_ratings(players, 100_000, np.random.default_rng(0))
    listed, covariance = model.ratings().set_index("player_id").loc[teammates], model.rating_covariance(players)
    np.testing.assert_allclose(draws.mean(0)[:5], listed.rating, atol=0.04)
    np.testing.assert_allclose(np.sqrt(covariance.diagonal()[:5]), listed.rating_error, rtol=1e-6)
    np.testing.assert_allclose(np.cov(draws.T), covariance, atol=0.015 * covariance.max())
    assert covariance[:5, :5].min() < -0.03 * covariance.max()  # So independent draws would have failed.
    assert covariance[5, 6] == 0 and covariance[5, 5] == covariance[6, 6] > 0


@pytest.mark.parametrize(("name", "preset"), [("ridge", "full"), ("multi-ridge", "full"), ("additive", "quick")])
def test_a_model_can_be_fitted_after_one_day_and_before_any(data, games, matchups, name, preset):
    opening_day = games.game_date.min()
    first_day = data.before(opening_day + pd.Timedelta(days=1))
    model = new_model(name, preset).fit(first_day)
    played = first_day.possessions.query("season == @SEASON")[OFFENSE + DEFENSE].to_numpy()
    assert set(model.ratings().player_id) <= set(played.ravel())
    assert model.predict_points(matchups).mean() == pytest.approx(data.possessions.offense_points.mean(), abs=0.15)
    with pytest.raises(CourtspaceError, match="need play-by-play"):
        new_model(name, preset).fit(data.before("1990-01-01"))


def test_last_seasons_players_are_unseen_by_ridge_but_not_by_prior_ridge(data, backtested):
    on_the_floor = data.possessions.groupby("season")[OFFENSE].apply(np.unique)
    retired = np.setdiff1d(on_the_floor["2023-24"], on_the_floor[SEASON])[0]
    players = [on_the_floor[SEASON][0], retired, 5]
    assert Scorer.of(backtested("ridge")[0]).unseen(players).tolist() == [False, True, True]
    assert Scorer.of(backtested("prior-ridge")[0]).unseen(players).tolist() == [False, False, True]


class PointsWhileOn(StagedModel):
    """As an analyst might write it: a player is worth a fifth of how much more his side scored with him."""

    def fit(self, data, progress=silent):
        self.mean = data.possessions.offense_points.mean()
        on_offense = data.possessions.melt("offense_points", OFFENSE, value_name="player_id")
        self.worth = (on_offense.groupby("player_id").offense_points.mean() - self.mean) / 5
        return self

    def predict_points(self, matchups):
        return self.mean + self.worth.reindex(matchups.offense.ravel(), fill_value=0).to_numpy().reshape(-1, 5).sum(1)

    def ratings(self, as_of=None):
        return (100 * self.worth).rename("rating").reset_index().assign(rating_error=2.0, remark="Its own column.")

    def rating_covariance(self, player_ids):
        return 4 * np.eye(len(player_ids))

    def draw_ratings(self, player_ids, draws, rng):
        return rng.normal(100 * self.worth.reindex(player_ids, fill_value=0), 2, (draws, len(player_ids)))


def test_an_analysts_model_gets_a_backtest_that_cannot_leak(data, backtested, holdout_morning):
    result, ridge = PointsWhileOn(Settings()).backtest(data, SEASON), backtested("ridge")[1]
    same_games = ["game_id", "cohort", "possessions", "baseline_squared_error", "margin"]
    pd.testing.assert_frame_equal(result.tables["game_scores"][same_games], ridge.tables["game_scores"][same_games])
    assert list(result.tables["player_ratings"]) == list(ridge.tables["player_ratings"])

    scrambled = PointsWhileOn(Settings()).backtest(scramble_from(data, holdout_morning), SEASON)
    before, after = (each.tables["possession_predictions"] for each in (result, scrambled))
    both = before.merge(after, on=["cohort", "game_id", "possession_number"])
    unmoved = (both.prediction_x == both.prediction_y).groupby(both.cohort).all()
    assert unmoved.to_dict() == {"holdout": True, "playoffs": False}


def test_an_analysts_model_answers_the_labs_questions(data):
    model = PointsWhileOn(Settings()).fit(data)
    assert isinstance(model, PlayerRater)
    scorer, rating = Scorer.of(model), model.ratings().set_index("player_id").rating
    *five, joining = rating.index[:6]
    change = counterfactual.score_lineup(scorer, five, swap=(five[0], joining)).iloc[-1]
    assert change.net == pytest.approx(rating[joining] - rating[five[0]])
    assert change.high - change.net == pytest.approx(1.645 * np.sqrt(4 + 4))
    assert scorer.unseen([joining, NOBODY]).tolist() == [False, True]
    fives = counterfactual.possible_fives(rating.index[:9])
    best = fives[counterfactual.rank_fives(scorer, fives).index[0]]
    assert set(best) == set(rating.iloc[:9].nlargest(5).index)


def test_a_model_with_missing_predictions_or_no_ratings_is_told_so(data, backtested):
    class Forgetful(PointsWhileOn):
        def predict_points(self, matchups):
            return np.where(matchups.home_sign > 0, self.mean, np.nan)

    with pytest.raises(CourtspaceError, match="one finite number for each matchup"):
        Forgetful(Settings()).backtest(data, SEASON)
    with pytest.raises(CourtspaceError, match="does not rate players"):
        Scorer.of(backtested("mean")[0])


def test_a_stored_network_is_built_without_lightning_which_a_small_host_has_no_memory_for():
    script = f"""
import sys
from modeling.runs.fitted import model_class
for name in {NETWORKS}:
    model_class(name).architecture.build(30)
assert "torch" in sys.modules and not {{"lightning", "sklearn"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
