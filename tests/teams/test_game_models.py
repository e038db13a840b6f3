import numpy as np
import pytest
import torch
from leagues import SEASON, fit, scramble_from

from modeling.analysis.transfer.network import predict_with_refits
from modeling.evaluation.game_splits import split_history
from modeling.features.form import pregame_features
from modeling.features.rosters import last_rosters
from modeling.features.settings import FormSettings
from modeling.features.team_rates import game_rates
from modeling.models.games.networks.network import GameNetwork, Games
from modeling.runs.registry import MODELS
from modeling.schema.league_data import LeagueData

GAME_MODELS = [name for name, model in MODELS.items() if model.family == "game"]


@pytest.fixture(scope="module")
def cut(data):
    """A date in mid-season."""
    return data.games.query("season == @SEASON").game_date.iloc[90]


def test_scrambling_a_date_and_all_after_moves_no_feature_up_to_it(data, cut):
    before, after = (pregame_features(tables, FormSettings()) for tables in (data, scramble_from(data, cut)))
    known = (data.games.game_date <= cut).to_numpy()
    assert np.array_equal(before[known], after[known])
    assert (before[-1] != after[-1]).sum() > 24


@pytest.mark.parametrize("model", GAME_MODELS)
def test_scrambling_a_date_and_all_after_moves_no_prediction_up_to_it(data, cut, model):
    before, after = (fit(model, tables).tables["game_predictions"] for tables in (data, scramble_from(data, cut)))
    known = before.merge(data.games).game_date.to_numpy() <= cut
    assert before[known].equals(after[known])
    assert not before[~known].equals(after[~known])


def test_the_same_holds_for_every_arm_of_a_transfer_walk(data, cut):
    before, after = (fit("transfer", tables).tables for tables in (data, scramble_from(data, cut)))
    for table, arms in (
        ("transfer_games", ["random", "warm", "shrunk"]),
        ("transfer_players", ["ridge", "prior-ridge"]),
    ):
        known = before[table].merge(data.games, on="game_id").game_date.to_numpy() <= cut
        np.testing.assert_allclose(before[table][arms][known], after[table][arms][known], atol=1e-5)
        assert (before[table][arms][~known] != after[table][arms][~known]).any().all()


def test_form_can_restart_each_season(data):
    opener = data.games.season.tolist().index(SEASON)
    assert pregame_features(data, FormSettings())[opener, :24].all()
    assert not pregame_features(data, FormSettings(carry=0))[opener, :24].any()


def test_rosters_are_those_of_the_previous_game(data):
    games = data.games
    team = games.home_team_id.iloc[-1]
    previous = games[(games.home_team_id == team) | (games.away_team_id == team)].game_id.iloc[-2]
    roster = last_rosters(data).query(f"row == {2 * len(games) - 2}")
    assert set(roster.player_id) == set(
        data.player_games.query(f"game_id == {previous!r} and team_id == {team}").player_id
    )
    assert roster.share.sum() == pytest.approx(1)


def test_pace_follows_the_leagues_own_game_length(data):
    counted = len(data.possessions) / len(data.games) / 2
    assert game_rates(data).pace.mean() == pytest.approx(counted, rel=0.05)  # 48 minutes would give 20% more


@pytest.mark.parametrize(
    ("season", "note"), [("2024-25", "validated on 2023-24"), ("2023-24", "Only 2022-23"), ("2022-23", "No earlier")]
)
def test_a_short_history_is_used_in_order_and_said_so(data, season, note):
    split, dates = split_history(data, season), data.games.game_date
    assert (
        dates[split.train].max()
        < dates[split.validation].min()
        <= dates[split.validation].max()
        < dates[split.test].min()
    )
    assert note in split.note


def test_elo_matches_a_worked_example(data):
    games = data.games.tail(2).assign(
        home_team_id=[1, 2], away_team_id=[2, 1], home_points=110, away_points=100, neutral=True
    )
    chances = fit("elo", LeagueData({"games": games}), step=20).tables["game_predictions"].home_win_probability
    gained = 20 * 13**0.8 / 7.5 * 0.5
    assert chances.tolist() == pytest.approx([0.5, 1 / (1 + 10 ** (2 * gained / 400))])


@pytest.mark.parametrize(("width", "count"), [(None, 18_689), (15, 15_299)])
def test_parameter_counts_with_17_features_and_30_teams(width, count):
    assert sum(parameter.numel() for parameter in GameNetwork(30, 17, width).parameters()) == count


def test_refits_that_train_together_predict_what_each_would_alone():
    torch.manual_seed(0)
    network, starts, teams = GameNetwork(6, 4, 5), torch.randn(2, 6, 5), torch.randint(6, (30, 2))
    games = Games(torch.randn(30, 4), torch.eye(6)[teams], torch.randint(2, (30,)).float())
    games_seen = np.repeat([0, 10, 20], 10)
    together = predict_with_refits(network, starts, 1.0, games, teams.numpy(), games_seen)
    alone = predict_with_refits(network, starts[1:], 1.0, games, teams.numpy(), np.full(30, 10))
    np.testing.assert_allclose(together[1, 10:20], alone[0, 10:20], atol=1e-5)
    assert not np.allclose(together[1, 20:], alone[0, 20:], atol=1e-4)
