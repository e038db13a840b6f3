import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, fit, model_inputs
from scipy.stats import ortho_group

from modeling.analysis.claims import Claim, structure_claims, transfer_claims
from modeling.analysis.maps import TeamMap, join_seasons
from modeling.analysis.transfer.curves import Transfer, brier_losses
from modeling.evaluation.bootstrap import Interval
from modeling.models.styles.vectors import vector_table, vectors_of
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings


@pytest.fixture(scope="module")
def shifted():
    return simulate_league(LeagueSettings(seasons=12, shifted_teams=10, trades=0, playoffs=False))


@pytest.fixture(scope="module")
def style(shifted):
    return fit("style", model_inputs(shifted)).tables


@pytest.fixture(scope="module")
def space(style):
    return TeamMap.of(style["team_vectors"], style["team_profiles"], style["resampled_vectors"])


def test_planted_deadline_shifts_are_flagged_and_few_other_teams_are(shifted, style):
    teams = shifted["teams"].merge(shifted["true_shifts"], "left").merge(style["regimes"], "left")
    planted, flagged = teams.points.notna(), teams.kind.notna()
    assert flagged[planted].mean() >= 0.7
    assert flagged[~planted].mean() <= 0.1
    assert (np.sign(teams.net_change) == np.sign(teams.points))[planted & flagged].mean() > 0.95


def test_seeds_agree_on_neighbours_as_random_vectors_do_not(space):
    assert space.agreement(*space.by_seed[:2]) >= 0.7
    noise = TeamMap(space.teams, np.random.default_rng(0).standard_normal(space.by_seed.shape))
    assert noise.agreement(*noise.by_seed[:2]) < 0.3


def test_the_map_does_not_depend_on_the_vectors_rotation(space):
    turned = TeamMap(space.teams, space.by_seed @ ortho_group.rvs(space.vectors.shape[1], random_state=0))
    np.testing.assert_allclose(turned.positions(), space.positions(), atol=1e-6)
    assert turned.axis_labels() == space.axis_labels()


def test_neighbours_come_from_the_season_or_from_the_others(space):
    now, history = space.neighbours(0, True), space.neighbours(0, False)
    assert set(now.season) == {space.teams.season[0]} and space.teams.season[0] not in set(history.season)
    assert 0 not in now.index and now.distance.is_monotonic_increasing
    assert 0 < history.resamples.mean() < 1


def test_seeds_and_seasons_are_aligned():
    vectors, turn = np.random.default_rng(0).standard_normal((12, 4)), ortho_group.rvs(4, random_state=0)
    tables = [
        vector_table(pd.DataFrame({"season": season, "team_id": range(12)}), [1, 2], np.stack([start, start @ turn]))
        for season, start in (("2023-24", vectors @ turn.T), (SEASON, vectors))
    ]
    joined = vectors_of(join_seasons(tables)).reshape(4, 12, 4)
    np.testing.assert_allclose(joined, np.tile(vectors - vectors.mean(0), (4, 1, 1)), atol=1e-5)


def test_clustering_is_held_against_shuffled_labels(shifted, space):
    places = shifted["teams"].query("season == @SEASON")[["team_id", "conference", "division"]]
    planted = space.by_seed.copy()
    planted[..., 1] += 3 * (space.teams.team_id <= 15).to_numpy()
    rng = np.random.default_rng(0)

    def verdict(team_map, labels):
        claims = structure_claims(team_map, places.assign(conference=labels), SEASON)
        return next(claim.verdict for claim in claims if claim.statement.endswith("conference"))

    assert verdict(TeamMap(space.teams, planted), places.conference) == "supported"
    assert sum(verdict(space, rng.permutation(places.conference)) == "supported" for _ in range(40)) <= 4


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1, 6, "supported"), (-1, 6, "undecided"), (1, 4, "contradicted")]
)
def test_a_claim_of_some_size(low, high, verdict):
    assert Claim(1, "", "", Interval(2, low, high, 1), size=5).verdict == verdict


@pytest.mark.parametrize(("helped", "last_clear"), [([(1, 400)], 400), ([(201, 400), (801, 1000)], 1000), ([], None)])
def test_curves_find_the_last_stretch_with_a_gain(helped, last_clear):
    games = walk_with_gains(helped)
    transfer = Transfer.of({arm: brier_losses(games, arm) for arm in ("random", "warm")}, 30, [SEASON])
    assert [stretch.last_game for stretch in transfer.warm] == [200, 400, 600, 800, 1000, 1230]
    assert (transfer.last_clear_gain and transfer.last_clear_gain.last_game) == last_clear


def test_curves_and_claims_recover_the_size_of_an_opening_gain():
    games = walk_with_gains([(1, 300)])
    transfer = Transfer.of({arm: brier_losses(games, arm) for arm in ("random", "warm")}, 30, [SEASON])
    assert transfer.opening.gain.value == pytest.approx(0.25 - 0.45**2, abs=0.004)
    assert [claim.verdict for claim in transfer_claims(games)] == ["supported", "supported"]


def walk_with_gains(helped):
    """A season in which the warm start is better in the given stretches of games, and no different elsewhere."""
    number = np.arange(1, 1231)
    better = sum((first <= number) & (number <= last) for first, last in helped)
    warm = 0.5 + 0.05 * better + 0.02 * (-1) ** number
    return pd.DataFrame({"number": number, "game_id": number, "seed": 1, "home_won": True, "random": 0.5, "warm": warm})
