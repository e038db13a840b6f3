"""A game model's quick backtest, its fit on one morning and its stored run all give the same forecasts."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from leagues import FIXTURES, SEASON, scramble_from
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from modeling.errors import CourtspaceError
from modeling.features.form import FEATURES, follow_form, pregame_features
from modeling.features.settings import FormSettings
from modeling.models.games.classifier import ClassifierModel
from modeling.models.games.walk_forward import WalkForwardModel
from modeling.models.margins import MarginDistribution
from modeling.models.protocols import FIXTURE, GameModel
from modeling.runs.fitted import load_model, model_class
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.settings import Settings
from modeling.store import inputs

RUNNING = ["home-rate", "elo"]
NETWORKS = ["one-hot", "embedding", "embedding-players"]
FROZEN = ["logistic", *NETWORKS]
ROUNDING = 1e-6  # Networks compute in single precision.


def changes(name):
    return {"epochs": 2, "seeds": (17, 18)} if name in NETWORKS else {}


def unfitted(name):
    return model_class(name)(MODELS[name].settings("quick", changes(name)))


def predictions(results):
    return results.tables["game_predictions"].set_index("game_id").home_win_probability


def chances(model, fixtures):
    return model.forecast(fixtures).home_win_probability


def fixtures_on(data, day):
    return data.games.loc[data.games.game_date == day, FIXTURE]


@pytest.fixture(scope="module")
def days(data):
    return data.games.query("season == @SEASON").game_date.unique()


@pytest.fixture(scope="module")
def next_season(data):
    """Three games of a season that has not begun. The last is between two teams that have never been seen."""
    known, other = data.games.home_team_id.iloc[-1], data.games.away_team_id.iloc[-1]
    return pd.DataFrame(
        {
            "game_id": ["a", "b", "c"],
            "season": "2025-26",
            "game_type": "regular",
            "game_date": pd.to_datetime(["2025-11-01", "2025-11-02", "2025-11-02"]),
            "home_team_id": [known, 1, 2],
            "away_team_id": [other, known, 3],
            "neutral": [False, False, True],
        }
    )


@pytest.mark.parametrize("name", RUNNING)
def test_one_pass_gives_what_fitting_every_morning_gives(data, name):
    data = data.replacing(games=data.games.assign(neutral=data.games.index % 9 == 0))
    quick, plain = unfitted(name).backtest(data, SEASON), WalkForwardModel.backtest(unfitted(name), data, SEASON)
    for table in ("game_predictions", "game_scores"):
        pd.testing.assert_frame_equal(quick.tables[table], plain.tables[table], rtol=1e-12)


@pytest.mark.parametrize("name", FROZEN)
def test_a_frozen_model_fitted_on_a_morning_forecasts_that_day_as_its_backtest_did(data, days, name):
    backtested = predictions(unfitted(name).backtest(data, SEASON))
    for day, options in [(days[0], {"season": SEASON}), (days[1], {}), (days[20], {})]:
        fixtures = fixtures_on(data, day)
        model = unfitted(name).fit(data.before(day), **options)
        np.testing.assert_allclose(chances(model, fixtures), backtested[fixtures.game_id], atol=ROUNDING)


@pytest.mark.parametrize("name", RUNNING + FROZEN)
def test_a_stored_run_forecasts_as_the_fitted_model_does(workspace, next_season, name):
    with workspace.read() as db:
        data = inputs.load(db, inputs.Inputs(MODELS[name].reads, "2022-23", SEASON))
    run, _ = train(workspace, Request(name, SEASON, changes=changes(name)))
    loaded, fitted = load_model(workspace, run), unfitted(name).fit(data)
    tomorrow = next_season.assign(season=SEASON, game_date=data.games.game_date.max() + pd.Timedelta(days=1))
    assert isinstance(loaded, GameModel)
    for fixtures in (next_season, tomorrow):
        assert np.isfinite(chances(loaded, fixtures)).all()
        np.testing.assert_allclose(chances(loaded, fixtures), chances(fitted, fixtures), atol=ROUNDING)
    assert len(chances(loaded, next_season[:0])) == 0
    with pytest.raises(CourtspaceError, match="cannot forecast one on"):
        loaded.forecast(data.games[FIXTURE].head(1))


def test_the_features_of_fixtures_are_those_that_the_games_will_have(data, days):
    settings = FormSettings()
    played = pregame_features(data, settings)
    for day in days[:4]:  # At first, some teams have played in the new season and some have not.
        _, form = follow_form(data.before(day), settings)
        np.testing.assert_allclose(form.features(fixtures_on(data, day)), played[data.games.game_date == day], 1e-6)


def test_rest_counts_the_fixtures_of_earlier_dates_only(data, next_season):
    _, form = follow_form(data, FormSettings())
    features = pd.DataFrame(form.features(pd.concat([next_season[:1], next_season])), columns=FEATURES)
    assert features.home_rest.tolist() == [4, 4, 4, 4]
    assert features.away_back_to_back.tolist() == [0, 0, 1, 0]


def test_before_any_game_the_running_models_forecast_and_the_frozen_ones_say_why_not(data, next_season):
    nothing = data.before("1990-01-01")
    for name in RUNNING:
        saved = unfitted(name).fit(nothing).save()
        assert chances(unfitted(name).load(saved), next_season)[-1] == 0.5
    with pytest.raises(CourtspaceError, match="there are none"):
        unfitted("logistic").fit(nothing)
    with pytest.raises(CourtspaceError, match="has not been fitted"):
        unfitted("logistic").forecast(next_season)


def test_importing_the_models_loads_neither_torch_nor_scikit_learn():
    names = [*RUNNING, *FROZEN, "width-sweep", "transfer", "style"]
    modules = ["modeling.models.games.classifier", *(MODELS[name].model.partition(":")[0] for name in names)]
    script = f"import sys, {', '.join(modules)}; print({{'torch', 'sklearn'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


class GamesSeen(WalkForwardModel):
    """Its margin is a hundredth of the count of games that it was fitted on."""

    refit_days = 7

    def fit(self, data, progress=None):
        self.games = len(data.games)
        return self

    def forecast(self, fixtures):
        return MarginDistribution(np.full(len(fixtures), self.games / 100), scale=1)


def test_the_plain_backtest_refits_as_often_as_asked_and_never_on_a_game_that_it_forecasts(data):
    model = GamesSeen(Settings())
    predicted = predictions(model.backtest(data, SEASON)).to_numpy()
    dates = data.games.game_date[data.games.season == SEASON]
    mornings = dates.groupby((dates - dates.min()).dt.days // 7).transform("min")
    np.testing.assert_allclose(100 * np.log(predicted / (1 - predicted)), data.games.game_date.searchsorted(mornings))
    assert model.games == len(data.games)


def test_the_plain_backtest_refuses_a_forecast_of_the_wrong_length(data):
    class OneNumber(GamesSeen):
        def forecast(self, fixtures):
            return MarginDistribution(np.zeros(1))

    with pytest.raises(CourtspaceError, match="one number for each fixture"):
        OneNumber(Settings()).backtest(data, SEASON)


def test_a_classifier_learns_from_the_games_and_features_that_logistic_does(data):
    logistic = unfitted("logistic")
    expected = logistic.backtest(data, SEASON)
    estimator = make_pipeline(StandardScaler(), LogisticRegression(C=1 / logistic.penalty))
    model = ClassifierModel(estimator)
    results = model.backtest(data, SEASON)
    for table in ("game_predictions", "game_scores"):
        pd.testing.assert_frame_equal(results.tables[table], expected.tables[table])
    assert {"home_net", "away_pace", "home_rest"} < set(model.fitted_estimator.feature_names_in_)
    assert not hasattr(estimator, "feature_names_in_")


def test_a_classifiers_certainties_are_stored_exactly_and_read_nothing_of_the_future(data, days):
    model = ClassifierModel(DecisionTreeClassifier(random_state=0))
    before = predictions(model.backtest(data, SEASON))
    after = predictions(model.backtest(scramble_from(data, days[20], FIXTURES), SEASON))
    until_then = before.index.isin(data.games.game_id[data.games.game_date <= days[20]])
    assert set(before) >= {0, 1}
    assert before[until_then].equals(after[until_then]) and not before.equals(after)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (LinearSVC(), "LinearSVC has no predict_proba"),
        (LogisticRegression, r"write LogisticRegression\(\)"),
        ("forest", "not a scikit-learn estimator"),
    ],
)
def test_what_is_not_a_classifier_with_probabilities_is_refused(data, estimator, message):
    with pytest.raises(CourtspaceError, match=message):
        ClassifierModel(estimator).backtest(data, SEASON)


def test_a_classifier_that_has_probabilities_only_once_it_is_fitted_is_accepted(data):
    stack = StackingClassifier([("tree", DecisionTreeClassifier(max_depth=2, random_state=0))], cv=2)
    assert predictions(ClassifierModel(stack).backtest(data, SEASON)).between(0.01, 0.99).all()
