import numpy as np
import pandas as pd
import pytest
from leagues import FIXTURES, SEASON, fit, model_inputs, scramble_from
from processes import ask

from modeling.analysis.what_ifs.scorer import Z_90, Scorer
from modeling.api.players import ratings_on
from modeling.errors import CourtspaceError
from modeling.features.matchups import Sample
from modeling.models.lineups.profile_sets.model import ProfileSetsModel
from modeling.models.protocols import LineupModel, PlayerRater, SeedEnsemble
from modeling.models.ratings.dynamic.average import LeagueAverage
from modeling.models.ratings.dynamic.belief import Belief, Quantities
from modeling.models.ratings.dynamic.filter import Filter, walk_filter
from modeling.models.ratings.dynamic.model import Dynamic
from modeling.models.ratings.dynamic.profiles import profiles_on
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.runs.fitted import load_model, model_class
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.league_data import LeagueData
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.runs import list_runs, load_table
from modeling.store.snapshot import copy_compact


@pytest.fixture(scope="module", params=[(1, 3), (2, 1)], ids=["three seasons", "one season"])
def simulated(request):
    """A full-size league's run, and its ratings beside the truth."""
    seed, seasons = request.param
    league = simulate_league(LeagueSettings(seed=seed, seasons=seasons, playoffs=False))
    result = fit("dynamic", model_inputs(league))
    truth = league["true_players"].query("season == @SEASON").set_index("player_id")[["offense", "defense"]]
    table = result.tables["player_ratings"].set_index("player_id").join(truth.add_prefix("true_"))
    for end in ("true_offense", "true_defense"):
        table[end] -= np.average(table[end], weights=table.possessions)
    return result, table.assign(true_rating=table.true_offense + table.true_defense), league


def test_90_percent_intervals_cover_the_truth(simulated):
    _, table, _ = simulated
    covered = {
        part: ((table[part] - table[f"true_{part}"]).abs() <= Z_90 * table[f"{part}_error"]).mean()
        for part in ("rating", "offense", "defense")
    }
    assert all(0.85 <= share <= 0.95 for share in covered.values()), covered


def scorer_of(result):
    return Scorer.of(model_class("dynamic")(DynamicSettings()).load(result))


def test_so_do_those_of_swaps(simulated):
    result, table, _ = simulated
    scorer, rng = scorer_of(result), np.random.default_rng(0)
    swaps = [rng.choice(table.index, 2, replace=False) for _ in range(600)]
    misses = [
        abs(np.diff((table.rating - table.true_rating)[pair]).item()) / scorer.error(pair, [1, -1]) for pair in swaps
    ]
    assert 0.85 <= np.mean(np.array(misses) <= Z_90) <= 0.95


def test_it_is_nearer_the_truth_than_ridge(simulated):
    _, table, league = simulated
    ridge = fit("ridge", model_inputs(league)).tables["player_ratings"].set_index("player_id").rating
    assert table.rating.corr(table.true_rating) > ridge.corr(table.true_rating) + 0.1


def test_stored_errors_agree_with_the_stored_covariance(simulated):
    result, table, _ = simulated
    scorer = scorer_of(result)
    assert [scorer.error([player]) for player in table.index[:20]] == pytest.approx(
        table.rating_error[:20].tolist(), rel=1e-4
    )


def test_updates_in_turn_equal_one_bayesian_regression():
    rng, belief = np.random.default_rng(0), Belief(np.array([1.0, 0.0]), np.array([0.5, 0.2]))
    belief.admit(np.full(3, 0.3))
    precision, information = np.linalg.inv(belief.covariance), np.linalg.solve(belief.covariance, belief.mean)
    for at in ([2, 4], [3, 2], [4]):
        loadings = rng.standard_normal((len(at), 2))
        rows, outcomes = rng.standard_normal((200, len(at))), rng.standard_normal(200)
        belief.observe(Quantities(np.array(at), loadings), rows.T @ rows, rows.T @ outcomes)
        design = rows @ (np.eye(5)[at] + np.pad(loadings, ((0, 0), (0, 3))))
        precision, information = precision + design.T @ design, information + design.T @ outcomes
    np.testing.assert_allclose(belief.mean, np.linalg.solve(precision, information), atol=1e-4)
    np.testing.assert_allclose(belief.covariance, np.linalg.inv(precision), atol=1e-5)


def test_ratings_on_a_date_use_only_earlier_games(data):
    def ratings(tables):
        return Dynamic(DynamicSettings()).fit_until(tables, day).ratings()

    day = np.datetime64("2024-11-20")
    before, after = ratings(data), ratings(scramble_from(data, day, FIXTURES))
    pd.testing.assert_frame_equal(before, after, rtol=0, atol=1e-6)
    assert not np.allclose(before.rating, ratings(scramble_from(data, day - 1)).rating)


def test_the_command_gives_the_stored_path_on_every_date_of_the_season(workspace):
    run, _ = train(workspace, Request("dynamic", SEASON))
    paths = load_table(workspace, run.run_id, "rating_paths")
    days = paths.date[paths.date > "2024-10-22"].unique()
    assert len(days) > 8
    for day in days[[0, -4, -2, -1]]:  # the later ones follow the starts of the folds
        stored = paths[paths.date == day].set_index("player_id").drop(columns="date")
        asked = ratings_on(workspace, day.date()).set_index("player_id").loc[stored.index, stored.columns]
        np.testing.assert_allclose(asked, stored, atol=1e-4)


def minutes_played(games, data):
    return data.player_games.merge(games[["game_id"]]).groupby("player_id").seconds.sum() / 60


def test_the_playoffs_and_the_summer_leave_the_zero_where_the_regular_season_put_it(workspace, data):
    games = data.games.query("season == @SEASON")
    regular, playoffs = (games[games.game_type == kind] for kind in ("regular", "playoffs"))
    minutes = minutes_played(regular, data)
    idle = minutes.index.difference(minutes_played(playoffs, data).index)
    before, after = (
        pd.DataFrame(ask(workspace, "ratings", f"{day:%Y-%m-%d}")).set_index("player_id").loc[minutes.index]
        for day in (playoffs.game_date.min(), playoffs.game_date.max() + pd.Timedelta(days=60))
    )
    for ratings in (before, after):
        assert np.average(ratings[["offense", "defense"]], axis=0, weights=minutes) == pytest.approx([0, 0], abs=1e-6)
    moved = (after.rating - before.rating)[idle]
    assert len(idle) > 20 and abs(moved.mean()) < 0.1

    rotations = fit("forecast", data).tables["rotations"].set_index("player_id").rating
    assert np.average(rotations, weights=minutes.reindex(rotations.index, fill_value=0)) == pytest.approx(0, abs=0.02)


def test_a_seasons_first_games_do_not_become_the_whole_league():
    average = LeagueAverage(4)
    average.add(np.arange(4), np.full(4, 1000.0), regular=np.full(4, True))
    average.add(np.array([0]), np.array([500.0]), regular=np.array([False]))
    average.pass_summer()
    average.add(np.array([0]), np.array([40.0]), regular=np.array([True]))
    assert average.shares() == pytest.approx([0.28, 0.24, 0.24, 0.24])
    average.add(np.array([1]), np.array([1960.0]), regular=np.array([True]))
    assert average.shares() == pytest.approx([0.02, 0.98, 0, 0])


def test_the_average_player_is_known_exactly_since_he_is_the_zero(simulated):
    result, table, league = simulated
    minutes = minutes_played(league["games"].query("season == @SEASON"), LeagueData(league))[table.index]
    assert scorer_of(result).error(table.index, minutes / minutes.sum()) < 0.002


@pytest.mark.parametrize(("seasons", "days", "cohort"), [(1, 21, "holdout"), (3, 3, "preseason")])
def test_a_few_weeks_are_enough_or_a_few_days_after_earlier_seasons(league, seasons, days, cohort):
    games = league["games"]
    kept = games.season.isin(sorted(set(games.season))[-seasons:]) & (
        games.game_date < np.datetime64("2024-10-22") + days
    )
    tables = fit("dynamic", model_inputs(league | {"games": games[kept]})).tables
    assert set(tables["game_scores"].cohort) == {cohort}
    assert tables["player_ratings"].rating_error.between(1, 6).all()


def test_profile_sets_is_dynamic_plus_a_residual(data):
    ours, base = (fit(model, data).tables["possession_predictions"] for model in ("profile-sets", "dynamic"))
    both = ours.merge(base, on=["cohort", "game_id", "possession_number"], suffixes=("", "_dynamic"))
    assert len(both) == len(ours) and both.residual.any()
    assert (both.base == both.prediction_dynamic).all()


@pytest.fixture(scope="module")
def backtested(data):
    model = Dynamic(DynamicSettings())
    return model, model.backtest(data, SEASON)


@pytest.fixture(scope="module")
def matchups(data):
    sample = Sample.of_season(data, SEASON)
    return sample.rows(np.arange(len(sample.games)) % 20 == 0)


def test_a_fit_on_earlier_games_gives_what_the_backtest_predicted(data, backtested):
    model, result = backtested
    timeline, predicted = LineupTimeline(data), result.tables["possession_predictions"].query("cohort == 'holdout'")
    holdout = timeline.games.game_id.isin(predicted.game_id).to_numpy()
    day = timeline.dates[holdout].min()
    plain = Dynamic(DynamicSettings()).fit(data.before(day))
    assert plain.fitted_until == day

    ratings = plain.history.indexed_like(timeline).on(day)
    possessions = timeline.sample.possessions[timeline.sample.within(holdout)]
    np.testing.assert_allclose(ratings.predict(timeline, possessions.matchup), predicted.prediction, atol=1e-7)
    stored = model.ratings(as_of=day)
    np.testing.assert_allclose(plain.ratings()[stored.columns], stored, rtol=0, atol=1e-5)


def test_ratings_as_of_a_day_are_those_of_the_latest_update(backtested):
    model, _ = backtested
    update, next_update = model.rating_paths.date.unique()[-8:-6]
    eve = next_update - pd.Timedelta(days=1)
    assert eve > update and model.ratings(as_of=eve.date()).equals(model.ratings(as_of=update.date()))
    assert not model.ratings(as_of=next_update.date()).equals(model.ratings(as_of=update.date()))
    with pytest.raises(CourtspaceError, match="ratings begin on 2022"):
        model.ratings(as_of=pd.Timestamp("2020-01-01").date())


@pytest.mark.parametrize("cut", ["the league's second day", "the season's second day", "the last day of the playoffs"])
def test_it_is_fitted_on_data_that_is_cut_anywhere(data, cut):
    dates = data.games.groupby("season").game_date.unique()
    day = {"the league's second day": dates.iloc[0][1], "the season's second day": dates[SEASON][1]}
    known = data.before(day.get(cut, dates[SEASON][-1]))
    ratings = Dynamic(DynamicSettings()).fit(known).ratings()
    latest = known.player_games[known.player_games.season == known.games.season.max()]
    assert set(ratings.player_id) == set(latest.player_id) and ratings.rating_error.between(1, 6).all()


def test_the_quick_ways_to_profiles_and_errors_equal_the_filters_own(data):
    timeline, settings = LineupTimeline(data), DynamicSettings()
    morning = np.array([timeline.openings[-1] + 10])
    (standing,) = walk_filter(timeline, settings, morning)
    np.testing.assert_array_equal(profiles_on(timeline, settings, morning)[0], standing.features)
    players = np.flatnonzero(standing.played_this_season)[:3]
    whole = standing.covariance(players).reshape(2, 3, 2, 3)
    np.testing.assert_allclose(standing.own_covariance(players), np.einsum("ipjp->pij", whole), rtol=1e-9)


def test_loaded_models_answer_as_the_fitted_ones(workspace, data, backtested, matchups):
    request = Request("profile-sets", SEASON, changes={"seeds": (17, 18), "epochs": 1})
    network = ProfileSetsModel(request.settings, {"dynamic": backtested[0]})
    network.backtest(data, SEASON)
    for fitted, asked in ((backtested[0], Request("dynamic", SEASON)), (network, request)):
        loaded = load_model(workspace, train(workspace, asked)[0])
        assert isinstance(loaded, PlayerRater) and isinstance(loaded, LineupModel)
        np.testing.assert_allclose(loaded.predict_points(matchups), fitted.predict_points(matchups), atol=1e-5)
        np.testing.assert_allclose(loaded.ratings().rating, fitted.ratings().rating, atol=1e-5)
    assert isinstance(loaded, SeedEnsemble)
    first, second = (seed.predict_points(matchups) for seed in loaded.by_seed().values())
    assert np.array_equal(first, loaded.predict_points(matchups)) and not np.array_equal(first, second)


def test_profile_sets_fitted_on_the_regular_season_is_the_backtested_one(data, matchups):
    """With daily updates, since a backtest otherwise sees some training games from the mornings of its folds."""
    settings = Request("profile-sets", SEASON, changes={"epochs": 1, "step": 1}).settings
    data, quick = data.seasons(SEASON, SEASON), ProfileSetsModel(settings)
    quick.backtest(data, SEASON)
    last_day = data.games.query("game_type == 'regular'").game_date.max()
    plain = ProfileSetsModel(settings).fit(data.before(last_day + pd.Timedelta(days=1)))
    np.testing.assert_allclose(plain.predict_points(matchups), quick.predict_points(matchups), atol=1e-5)


@pytest.fixture
def walks(monkeypatch):
    """The settings of every filter that is started."""
    started, start = [], Filter.__init__

    def counted(self, timeline, settings):
        started.append(settings)
        start(self, timeline, settings)

    monkeypatch.setattr(Filter, "__init__", counted)
    return started


def test_the_filter_walks_once_for_all_the_models_that_build_on_it(workspace, walks):
    for model in ("forecast", "forecast-tipoff", "profile-sets", "dynamic"):
        train(workspace, Request(model, SEASON))
    assert walks == [DynamicSettings()]
    train(workspace, Request("forecast", SEASON, changes={"form_half_life": 10}))
    train(workspace, Request("forecast", SEASON, changes={"carry": 0.7}))
    assert walks == [DynamicSettings(), DynamicSettings(carry=0.7)]


def test_a_published_copy_has_no_history_and_can_still_train_on_dynamic(workspace, empty, walks):
    train(workspace, Request("dynamic", SEASON))
    copy_compact(workspace, empty, list_runs(workspace))
    published = load_model(empty, list_runs(empty)[0])
    assert published.history is None and len(published.ratings(as_of=pd.Timestamp("2024-12-01").date())) > 100
    runs = {each: train(each, Request("forecast", SEASON))[0] for each in (workspace, empty)}
    here, there = (load_table(each, run.run_id, "game_scores") for each, run in runs.items())
    np.testing.assert_allclose(there.probability, here.probability, rtol=1e-6)
    assert len(walks) == 2
