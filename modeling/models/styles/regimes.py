"""Regime changes: dates on which a team's vector moves by more than seed and sampling noise do.

Three tests share the allowance for false alarms. Most of it goes to strength at the trade deadline, where a
change is likeliest; the rest to strength, and to style, at whichever date divides the season most sharply.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from modeling.features.team_rates import LABELS, TEAM_SEASON, total_rates

# By test, how often a team that has not changed is flagged.
FALSE_ALARMS = {"deadline": 0.055, "strength": 0.01, "style": 0.005}
SHORTEST_REGIME = 12  # games, on each side of a change
BLOCK = 8  # games; wobbles this short, such as most injuries, count as noise
USUAL_DEADLINE = 0.64  # of the season's games, where no trades are known
FEWEST_MOVES = 6  # of players between teams, from which the deadline's date can be told
SIMULATED_SERIES = 20_000  # of pure noise, behind a p-value
LENGTH_STEP = 6  # games; seasons' lengths are rounded up to a multiple, so that they share a simulation
COLUMNS = ["season", "team_id", "game_date", "kind", "net_change", "net_error", "p_value"]


@dataclass(frozen=True)
class _Test:
    """What one test found in one team's season."""

    name: str  # a key of `FALSE_ALARMS`
    split: int  # a position along the splits of `_shifts`
    p_value: float

    @property
    def share_of_allowance(self) -> float:
        """Below 1, the test flags a change."""
        return self.p_value / FALSE_ALARMS[self.name]


def find_regimes(rows: pd.DataFrame, readings: np.ndarray, net: np.ndarray, moves: pd.DataFrame) -> pd.DataFrame:
    """At most one change for each team and season, dated by its first game, with the `COLUMNS`.

    Parameters
    ----------
    rows
        The `season`, `team_id` and `game_date` of each side of each game, in order of play.
    readings
        Each row's reading of its team's vector, shaped (seeds, rows, width). A test's statistic is taken under every
        seed, and the smallest is judged.
    net
        The weights that turn a vector into a net rating, shaped (width,).
    moves
        Players' changes of team, from `player_moves`.
    """
    games_of = {
        team_season: games
        for team_season, games in rows.groupby(TEAM_SEASON).indices.items()
        if len(games) >= 2 * SHORTEST_REGIME
    }
    if not games_of:
        return pd.DataFrame(columns=COLUMNS)
    noise = _noise_covariance(readings[0], list(games_of.values()))
    net_std = np.sqrt(net @ noise @ net)  # of one game's net rating
    style_axes = _style_axes(noise, net)
    deadlines = {
        season: _deadline(days, moves[moves.season == season]) for season, days in rows.groupby("season").game_date
    }

    found = []
    for (season, team_id), games in games_of.items():
        dates = rows.game_date.to_numpy()[games]
        shifts = _shifts(readings[:, games])  # (seeds, splits, width)
        strength = np.square(shifts @ net / net_std).min(axis=0)
        style = np.square(shifts @ style_axes).sum(axis=2).min(axis=0)
        tests = [
            _Test("strength", int(strength.argmax()), _p_value(strength.max(), len(games), 1)),
            _Test("style", int(style.argmax()), _p_value(style.max(), len(games), style_axes.shape[1])),
        ]
        at_deadline = int(np.searchsorted(dates, deadlines[season])) - SHORTEST_REGIME
        if 0 <= at_deadline < len(strength):
            # Only one date is tried, just as in the shortest season, which has only one split.
            tests.append(_Test("deadline", at_deadline, _p_value(strength[at_deadline], 2 * SHORTEST_REGIME, 1)))

        best = min(tests, key=lambda test: test.share_of_allowance)
        if best.share_of_allowance < 1:
            games_before = best.split + SHORTEST_REGIME
            # The standard error of a difference between the two means, if one game's noise is 1.
            unit_error = np.sqrt(1 / games_before + 1 / (len(games) - games_before))
            net_change = shifts[0, best.split] @ net * unit_error
            kind = "style" if best.name == "style" else "strength"
            found.append((season, team_id, dates[games_before], kind, net_change, net_std * unit_error, best.p_value))
    return pd.DataFrame(found, columns=COLUMNS)


def _noise_covariance(readings: np.ndarray, games_by_team: list[np.ndarray]) -> np.ndarray:
    """The covariance of one game's reading, shaped (width, width), from how successive blocks of games differ."""
    by_team = []
    for games in games_by_team:
        running_sums = np.cumsum(np.pad(readings[games], ((1, 0), (0, 0))), axis=0)
        block_sums = running_sums[BLOCK:] - running_sums[:-BLOCK]
        by_team.append(block_sums[BLOCK:] - block_sums[:-BLOCK])
    differences = np.concatenate(by_team)  # Each holds the noise of two blocks of games.
    return differences.T @ differences / len(differences) / (2 * BLOCK) + 1e-6 * np.eye(readings.shape[1])


def _style_axes(noise: np.ndarray, net: np.ndarray) -> np.ndarray:
    """What turns a vector into its style, shaped (width, width - 1).

    Style is what is left once strength is taken out. Along these axes its noise is independent, with a variance of 1.
    """
    covariance_with_net = noise @ net
    change_by_net_point = covariance_with_net / (net @ covariance_with_net)
    without_strength = np.eye(len(net)) - np.outer(net, change_by_net_point)
    variances, axes = np.linalg.eigh(noise - np.outer(covariance_with_net, change_by_net_point))
    return without_strength @ axes[:, 1:] / np.sqrt(variances[1:])  # The first axis is strength, with no noise left.


def _shifts(series: np.ndarray) -> np.ndarray:
    """For each split of a season, the later mean less the earlier, scaled to have one game's noise.

    From (series, games, width) to (series, splits, width). The first split follows `SHORTEST_REGIME` games.
    """
    games = series.shape[1]
    games_before = np.arange(SHORTEST_REGIME, games - SHORTEST_REGIME + 1)
    running_sums = series.cumsum(axis=1)
    sum_if_unchanged = (games_before / games)[:, None] * running_sums[:, -1:]
    shortfall = sum_if_unchanged - running_sums[:, games_before - 1]
    return shortfall / np.sqrt(games_before * (games - games_before) / games)[:, None]


@cache
def _sharpest_splits_of_noise(games: int, dimensions: int) -> np.ndarray:
    """The statistic of the sharpest split in each of many seasons of pure noise, sorted."""
    shape = (SIMULATED_SERIES // dimensions, games, dimensions)
    noise = np.random.default_rng(0).standard_normal(shape, np.float32)
    return np.sort(np.square(_shifts(noise)).sum(axis=2).max(axis=1))


def _p_value(statistic: float, games: int, dimensions: int) -> float:
    """How often a team that has not changed has so sharp a split."""
    if dimensions == 0:
        return 1.0
    by_chance = _sharpest_splits_of_noise(math.ceil(games / LENGTH_STEP) * LENGTH_STEP, dimensions)
    return float(1 - np.searchsorted(by_chance, statistic) / (len(by_chance) + 1))


def _deadline(days: pd.Series, moves: pd.DataFrame) -> np.datetime64:
    """The date on which most players were between their last game for one team and their first for another."""
    if len(moves) < FEWEST_MOVES:
        return days.quantile(USUAL_DEADLINE, "lower").to_datetime64()
    dates = np.unique(days)
    is_moving = (moves.last_game.to_numpy() < dates[:, None]) & (dates[:, None] <= moves.first_game.to_numpy())
    return dates[is_moving.sum(axis=1).argmax()]


def changed_statistics(regimes: pd.DataFrame, rows: pd.DataFrame, adjusted: pd.DataFrame) -> pd.DataFrame:
    """`regimes` with the team's net rating before and after, and the other `statistic` that changed most.

    `rows` are `game_rates`, and `adjusted` has the same games' statistics with the opponent, the site and the
    league's drift taken out. Before and after are the team's plain rates in its games on either side of the date.
    """
    if regimes.empty:
        return regimes.reindex(columns=[*COLUMNS, "net_before", "net_after", "statistic", "before", "after"])
    others = [name for name in LABELS if name != "net"]
    dates = regimes[TEAM_SEASON].assign(regime=regimes.index, changed_on=regimes.game_date)
    games = rows.reset_index(names="row").merge(dates)
    games["side"] = np.where(games.game_date < games.changed_on, "before", "after")
    rates = total_rates(games, ["side", "regime"])
    before, after = rates.loc["before"], rates.loc["after"]
    adjusted_means = adjusted[others].iloc[games.row].groupby([games.side.to_numpy(), games.regime.to_numpy()]).mean()

    # A change is sized in standard deviations of one game, and counts only as far as both views of it agree.
    plain = (after[others] - before[others]) / rows[others].groupby(rows.season).std().mean()
    fair = (adjusted_means.loc["after"] - adjusted_means.loc["before"]) / adjusted[others].std()
    same_direction = plain * fair > 0
    agreed_change = np.minimum(plain.abs(), fair.abs()).where(same_direction, 0)
    statistic = agreed_change.idxmax(axis=1)
    return regimes.assign(
        net_before=before.net,
        net_after=after.net,
        statistic=statistic,
        before=[before.at[regime, name] for regime, name in statistic.items()],
        after=[after.at[regime, name] for regime, name in statistic.items()],
    )
