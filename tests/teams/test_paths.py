"""A point of a team's path reads only the games so far."""

import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, fit, scramble_from

from modeling.features.team_rates import game_rates
from modeling.models.styles.paths import team_paths
from modeling.models.styles.vectors import vectors_of


@pytest.fixture(scope="module")
def style(data):
    return fit("style", data, steps=100, seeds=(17,)).tables


@pytest.mark.parametrize("season", ["2022-23", SEASON])
def test_scrambling_later_games_moves_no_earlier_point(data, style, season):
    cut = data.games.query("season == @season").game_date.iloc[110]
    before = style["team_paths"]
    after = fit("style", scramble_from(data, cut), steps=100, seeds=(17,)).tables["team_paths"]
    pd.testing.assert_frame_equal(before[before.game_date < cut], after[after.game_date < cut], check_exact=True)
    assert not before[before.game_date == cut].equals(after[after.game_date == cut])


def test_a_path_ends_near_its_teams_place_on_the_map(style):
    ends, projection = style["team_paths"].groupby(["season", "team_id"]).last(), style["path_projection"]
    placed, vectors = ends[projection.effect].to_numpy() @ vectors_of(projection), vectors_of(style["team_vectors"])
    assert np.linalg.norm(placed - vectors) < 0.45 * np.linalg.norm(vectors)


def test_a_change_in_the_whole_league_moves_no_team_far(data):
    rows = game_rates(data).query("season == @SEASON and game_type == 'regular'").reset_index(drop=True)
    faster = rows.assign(pace=rows.pace + 10 * (rows.game_date > rows.game_date.median()))
    assert (team_paths(faster).pace - team_paths(rows).pace).abs().mean() < 0.5
