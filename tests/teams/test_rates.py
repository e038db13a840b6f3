import numpy as np
import pytest

from modeling.features.team_rates import game_rates


def with_lengths(data, lengths):
    """The same box scores in games of 40 minutes, but for some games, given by their place in the order of play."""
    minutes = {data.games.game_id[place]: length for place, length in lengths.items()}
    return data.replacing(team_games=data.team_games.assign(minutes=data.team_games.game_id.map(minutes).fillna(40)))


@pytest.mark.parametrize(("place", "minutes"), [(0, 32), (0, 50), (1, 30), (1, 50), (300, 30), (300, 35), (300, 50)])
def test_a_game_of_another_length_changes_the_pace_of_no_other(data, place, minutes):
    usual, odd = (game_rates(with_lengths(data, lengths)).pace for lengths in ({}, {place: minutes}))
    others = usual.index // 2 != place
    np.testing.assert_allclose(odd[others], usual[others])


@pytest.mark.parametrize(("place", "minutes"), [(300, 30), (300, 45), (1, 45)])
def test_its_own_pace_is_for_a_game_of_regulation_length(data, place, minutes):
    usual, odd = (game_rates(with_lengths(data, lengths)).pace for lengths in ({}, {place: minutes}))
    assert odd[2 * place] == pytest.approx(usual[2 * place] * 40 / minutes)


def test_pace_reads_no_later_game(data):
    later_games_longer = dict.fromkeys(range(100, len(data.games)), 48)
    usual, changed = (game_rates(with_lengths(data, lengths)).pace for lengths in ({}, later_games_longer))
    assert usual[:200].equals(changed[:200])
