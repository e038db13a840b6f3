import numpy as np
import pandas as pd
import pytest
from leagues import FIXTURES, SEASON, fit, model_inputs, scramble_from
from processes import ask

from modeling.analysis.what_ifs.scorer import Z_90, Scorer
from modeling.api.players import ratings_on
from modeling.models.ratings.dynamic.average import LeagueAverage
from modeling.models.ratings.dynamic.belief import Belief
from modeling.models.ratings.dynamic.model import ratings_as_of
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.runs.fitted import model_class
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.league_data import LeagueData
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.runs import load_table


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
    belief.admit(np.array([7, 9, 11]), np.full(3, 0.3))
    precision, information = np.linalg.inv(belief.covariance), np.linalg.solve(belief.covariance, belief.mean)
    for keys in ([7, 11], [9, 7], [11]):
        at, loadings = belief.locate(np.array(keys)), rng.standard_normal((len(keys), 2))
        rows, outcomes = rng.standard_normal((200, len(keys))), rng.standard_normal(200)
        belief.observe(at, loadings, rows.T @ rows, rows.T @ outcomes)
        design = rows @ (np.eye(5)[at] + np.pad(loadings, ((0, 0), (0, 3))))
        precision, information = precision + design.T @ design, information + design.T @ outcomes
    np.testing.assert_allclose(belief.mean, np.linalg.solve(precision, information), atol=1e-4)
    np.testing.assert_allclose(belief.covariance, np.linalg.inv(precision), atol=1e-5)


def test_ratings_on_a_date_use_only_earlier_games(data):
    day, settings = np.datetime64("2024-11-20"), DynamicSettings()
    before, after = (
        ratings_as_of(tables, SEASON, day, settings) for tables in (data, scramble_from(data, day, FIXTURES))
    )
    pd.testing.assert_frame_equal(before, after, rtol=0, atol=1e-6)
    assert not np.allclose(before.rating, ratings_as_of(scramble_from(data, day - 1), SEASON, day, settings).rating)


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
