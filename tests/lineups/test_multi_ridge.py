import json

import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, fit, model_inputs
from sklearn.linear_model import Ridge as StockRidge
from visits import headline, visit

from courtspace.publish import publish
from modeling.analysis.what_ifs.scorer import Z_90, Scorer
from modeling.api.league import League
from modeling.api.lineups import load_scorer
from modeling.errors import CourtspaceError
from modeling.models.ratings.multi_ridge.decayed import Candidate, DecayedRidge
from modeling.models.ratings.multi_ridge.model import MultiRidge, split_seasons
from modeling.models.ratings.multi_ridge.spec import MultiRidgeSettings
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import DEFENSE, OFFENSE, SHOOTING
from modeling.store.workspace import PUBLISHED, Workspace

SEARCH = {"offense_penalties": (1000, 9000), "defense_penalties": (1000, 3000, 9000), "half_lives": (100, 800)}


@pytest.fixture(scope="module")
def result(data):
    return fit("multi-ridge", data)


@pytest.fixture(scope="module")
def loaded(result):
    return MultiRidge(MultiRidgeSettings()).load(result)


@pytest.fixture(scope="module")
def ratings(result):
    return result.tables["player_ratings"].set_index("player_id")


def test_it_matches_scikit_learn_on_one_weighted_row_for_each_possession(league):
    games = league["games"]
    data = model_inputs(league | {"games": games[(games.season == SEASON) | (games.game_date.dt.day < 5)]})
    sample, splits = split_seasons(data, SEASON)
    settings = MultiRidgeSettings(three_point_luck=0.5, free_throw_luck=0)
    regression = DecayedRidge(sample, splits.folds[0], settings, half_life=200)
    ours = regression.solve(Candidate(offense_penalty=500, defense_penalty=2000, half_life=200))

    morning = sample.games.game_date[splits.folds[0].train].max() + pd.Timedelta(days=1)
    raw = data.possessions.merge(data.games[data.games.game_date < morning])
    weight = 0.5 ** ((morning - raw.game_date).dt.days / 200)
    luck = 3 * (raw.threes_made - raw.threes_attempted * raw.threes_made.sum() / raw.threes_attempted.sum())
    target = raw.offense_points - raw.defense_points - 0.5 * luck
    offense, defense = ((raw[side].to_numpy()[..., None] == ours.vocabulary.ids).sum(1) for side in (OFFENSE, DEFENSE))
    played = weight.to_numpy() @ (offense + defense)
    time = np.sqrt(played / np.average(played, weights=played))
    # With a penalty of one on every column, a column's scale is its prior's.
    unpenalized = 1e3 * np.column_stack([pd.get_dummies(raw.season + raw.game_type), raw.home_offense])
    slope_scale = 0.03 / target.std(ddof=0)
    slopes = slope_scale * np.column_stack([offense @ time, -defense @ time])
    columns = np.hstack([offense / 500**0.5, -defense / 2000**0.5, slopes, unpenalized])
    stock = StockRidge(1, fit_intercept=False).fit(columns, target, weight).coef_
    own, slope = stock[: 2 * len(time)].reshape(2, -1), stock[2 * len(time) :][:2]
    expected = own / np.sqrt([[500], [2000]]) + slope_scale * np.outer(slope, time)
    np.testing.assert_allclose(ours.coefficients[ours.columns(ours.vocabulary.ids)], expected, atol=1e-7)


def test_ratings_are_against_the_average_player_on_the_floor_that_season(data, loaded, ratings):
    regular = data.games.query("season == @SEASON and game_type == 'regular'")
    on_the_floor = data.possessions.merge(regular)[OFFENSE + DEFENSE].to_numpy().ravel()
    assert set(ratings.index) == set(on_the_floor)
    assert ratings.loc[on_the_floor, ["offense", "defense"]].mean().tolist() == pytest.approx([0, 0], abs=1e-9)
    shares = ratings.possessions / ratings.possessions.sum()
    assert Scorer.of(loaded).error(ratings.index, shares) < 0.002


def test_the_stored_weights_give_the_stored_ratings_errors_and_predictions(data, result, loaded, ratings):
    scorer, players = Scorer.of(loaded), ratings.index.to_numpy()
    np.testing.assert_allclose(scorer.error(players[:, None]), ratings.rating_error, rtol=1e-4)
    fives = players[:10].reshape(2, 5)
    assert scorer.net(fives[:1], fives[1]).item() == pytest.approx(ratings.rating.iloc[:10] @ np.repeat([1, -1], 5))

    sample, splits = split_seasons(data, SEASON)
    rows = sample.rows(splits.season.test)
    stored = result.tables["possession_predictions"].query("cohort == 'playoffs'").prediction
    assert np.average(loaded.predict_points(rows), weights=rows.weight) == pytest.approx(stored.mean(), abs=1e-4)


def test_it_is_nearer_the_truth_than_ridge_and_its_intervals_cover_it(league, data, ratings):
    truth = league["true_players"].query("season == @SEASON").set_index("player_id").loc[ratings.index]
    net = truth.offense + truth.defense
    net -= np.average(net, weights=ratings.possessions)
    ridge = fit("ridge", data).tables["player_ratings"].set_index("player_id").rating
    assert ratings.rating.corr(net) > ridge.corr(net) + 0.05
    missed = (ratings.rating - net) / ratings.rating_error
    assert (missed.abs() <= Z_90).mean() >= 0.9
    assert missed.std() > 0.5  # simulated players differ less than the penalties suppose, so intervals are wide


def test_an_earlier_seasons_scoring_level_is_not_credited_to_its_players(data, ratings):
    plays = data.possessions
    richer = plays.assign(offense_points=plays.offense_points + (plays.season < SEASON))
    plain = {"playing_time_spread": 0}  # that prior is set against the variance of points, which this changes
    before, after = (
        fit("multi-ridge", data.replacing(possessions=table), **plain).tables["player_ratings"]
        for table in (plays, richer)
    )
    np.testing.assert_allclose(after.rating, before.rating, atol=1e-3)


def test_one_season_of_bare_possessions_is_enough(data, result):
    season = LeagueData(
        {name: data.tables[name].query("season == @SEASON") for name in ("lineup_games", "possessions")}
    )
    season = season.replacing(possessions=season.possessions.assign(**dict.fromkeys(SHOOTING, 0)))
    season = season.replacing(lineup_games=season.lineup_games.assign(neutral=True))
    tables = fit("multi-ridge", season).tables
    assert set(tables["game_scores"].cohort) == {"holdout", "playoffs"}
    assert set(result.tables["game_scores"].cohort) == {"holdout", "playoffs", "preseason"}
    assert tables["player_ratings"].rating_error.between(1, 5).all()
    with pytest.raises(CourtspaceError, match="has none for 2025-26"):
        fit("multi-ridge", season, season="2025-26")


def test_a_fit_early_in_the_season_remembers_those_who_have_yet_to_play(data):
    opening_day = data.games.query("season == @SEASON").game_date.min()
    known = data.before(opening_day + pd.Timedelta(days=1))
    model = MultiRidge(MultiRidgeSettings()).fit(known)
    waiting = np.setdiff1d(data.possessions.query("season == '2023-24'").offense_1, model.ratings().player_id)
    assert len(waiting) > 10 and not Scorer.of(model).unseen(waiting).any()


def test_a_search_reaches_its_chart_the_lab_and_a_published_site(workspace, tmp_path):
    run, _ = train(workspace, Request("multi-ridge", SEASON, "full", SEARCH))
    trials = League(workspace.path).table(run.run_id, "trials")
    errors = trials.eval("mse * possessions").groupby([trials[name] for name in run.summary["chosen"]]).sum()
    assert len(trials) == 3 * 12 and errors.idxmin() == tuple(run.summary["chosen"].values())

    page = visit(workspace, "Model Comparison", view="inside")
    assert any("chose offense penalty" in text.value for text in page.markdown)
    lines = json.loads(page.get("plotly_chart")[0].proto.spec)["data"]
    assert [line["name"] for line in lines] == [f"Defense penalty {value}" for value in SEARCH["defense_penalties"]]
    assert any(f"holds half-life {run.summary['chosen']['half_life']:g}" in text.value for text in page.caption)

    publish(workspace, tmp_path / "site", [run])
    site = Workspace(tmp_path / "site" / PUBLISHED)
    players = League(workspace.path).ratings(model="multi-ridge").player_id.to_numpy()[:, None]
    errors = [load_scorer(each, run).error(players) for each in (site, workspace)]
    np.testing.assert_allclose(*errors, rtol=0.02)
    assert "multi-ridge" in headline(visit(site, "Players")) and headline(visit(site, "Lineup Lab"))
