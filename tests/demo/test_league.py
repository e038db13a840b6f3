import numpy as np
import pytest
from leagues import SMALL, fit, model_inputs

from modeling.schema.tables import DEFENSE, OFFENSE
from modeling.sources.demo.chances import pair_fit
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings


@pytest.fixture(scope="module")
def full():
    return simulate_league(LeagueSettings(seasons=2))


def test_possessions_and_box_scores_add_up_to_each_result(league):
    games, plays = league["games"].set_index("game_id"), league["possessions"]
    points = plays.pivot_table("offense_points", "game_id", "home_offense", "sum").loc[games.index]
    assert (points[1] == games.home_points).all() and (points[-1] == games.away_points).all()
    home = league["player_games"].merge(league["games"]).query("team_id == home_team_id").groupby("game_id")
    assert (home.points.sum()[games.index] == games.home_points).all()
    assert (home.plus_minus.sum()[games.index] == 5 * (games.home_points - games.away_points)).all()
    assert (home.starter.sum() == 5).all()
    assert (plays[OFFENSE + DEFENSE].head(5000).nunique(axis=1) == 10).all()


def test_the_seed_decides_the_league(league):
    assert simulate_league(SMALL)["games"].equals(league["games"])
    assert not simulate_league(SMALL.model_copy(update={"seed": 1}))["games"].equals(league["games"])


def test_scores_and_talent_spread_like_the_nba(full):
    games = full["games"].query("game_type == 'regular'").assign(margin=lambda g: g.home_points - g.away_points)
    assert 108 < games.home_points.mean() < 119 and 11 < games.home_points.std() < 14
    assert 1 < games.margin.mean() < 3.5 and 13 < games.margin.std() < 16.5
    at_home, away = (games.groupby(["season", side]).margin.mean() for side in ("home_team_id", "away_team_id"))
    assert 3.8 < ((at_home.to_numpy() - away.to_numpy()) / 2).std() < 6.5
    assert 0.88 < full["possessions"].single_lineup.mean() < 0.93


def test_there_are_trades_injuries_drift_and_playoffs(full):
    played = full["player_games"].merge(full["games"]).query("season == '2024-25' and game_type == 'regular'")
    by_player = played.groupby("player_id")
    assert (by_player.team_id.nunique() > 1).sum() >= 20
    assert 55 < by_player.size()[by_player.seconds.mean() > 1800].mean() < 78
    talent = full["true_players"].pivot(index="player_id", columns="season", values="offense")
    assert 0.8 < talent.corr().iloc[0, 1] < 0.95 and talent.isna().any().all()
    playoffs = full["games"].query("season == '2024-25' and game_type == 'playoffs'")
    assert (
        playoffs.home_team_id.where(playoffs.home_points > playoffs.away_points, playoffs.away_team_id)
        .value_counts()
        .max()
        == 16
    )


def test_the_stored_truth_is_what_games_follow(full):
    games = full["games"].merge(full["true_games"]).merge(full["outside_numbers"].query("kind == 'spread'"))
    assert 0.85 < np.polyfit(games.expected_margin, games.home_points - games.away_points, 1)[0] < 1.2
    assert 1 < (games.home + games.expected_margin).std() < 2
    ratings = fit("ridge", model_inputs(full)).tables["player_ratings"].query("possessions > 2000")
    both = ratings.merge(full["true_players"].query("season == '2024-25'"))
    assert both.rating.corr(both.offense + both.defense) > 0.5


def test_pair_fit_is_the_sum_over_pairs():
    fits = np.random.default_rng(0).standard_normal((5, 2))
    assert pair_fit(fits) == pytest.approx(np.triu(fits @ fits.T, 1).sum() / np.sqrt(2))
