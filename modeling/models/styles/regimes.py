"""Regime changes: dates on which a team's vector moves by more than seed and sampling noise do.

Three tests share the allowance for false alarms. Most of it goes to strength at the trade deadline, where a
change is likeliest; the rest to strength, and to style, at whichever date divides the season most sharply.
"""

from functools import cache

import numpy as np
import pandas as pd

from modeling.features.team_rates import LABELS, TEAM_SEASON, total_rates

FALSE_ALARMS = {
    "deadline": 0.055,
    "strength": 0.01,
    "style": 0.005,
}  # by test, for a team that has not changed
FEWEST_GAMES = 12  # on each side of a change
BLOCK = 8  # games; wobbles this short, such as most injuries, count as noise
USUAL_DEADLINE = 0.64  # of the season's games, where no trades are known
COLUMNS = ["season", "team_id", "game_date", "kind", "net_change", "net_error", "p_value"]


def find_regimes(rows: pd.DataFrame, readings: np.ndarray, net: np.ndarray, moves: pd.DataFrame) -> pd.DataFrame:
    """At most one change for each team and season, dated by its first game.

    `readings` are each game's reading of the team's vector, (seeds, rows, width), and `net` turns a vector
    into a net rating. A statistic is taken under every seed and the smallest is judged.
    """
    teams = rows.groupby(TEAM_SEASON).indices
    teams = {key: games for key, games in teams.items() if len(games) >= 2 * FEWEST_GAMES}
    if not teams:
        return pd.DataFrame(columns=COLUMNS)
    noise = _noise(readings[0], list(teams.values()))
    error = np.sqrt(net @ noise @ net)
    # Style is what is left of a vector once strength is taken out, in units of noise.
    spreads, axes = np.linalg.eigh(noise - np.outer(noise @ net, noise @ net) / error**2)
    style = (np.eye(len(net)) - np.outer(net, noise @ net) / error**2) @ axes[:, 1:] / np.sqrt(spreads[1:])
    deadlines = {
        season: _deadline(days, moves[moves.season == season]) for season, days in rows.groupby("season").game_date
    }

    found = []
    for (season, team_id), games in teams.items():
        dates, shifts = rows.game_date.to_numpy()[games], _shifts(readings[:, games])
        strength = np.square(shifts @ net / error).min(0)
        tests = {
            "strength": (strength, 1),
            "style": (np.square(shifts @ style).sum(2).min(0), style.shape[1]),
        }
        best = {name: (int(z.argmax()), _p_value(z.max(), len(games), size)) for name, (z, size) in tests.items()}
        if 0 <= (at := int(np.searchsorted(dates, deadlines[season])) - FEWEST_GAMES) < len(strength):
            best["deadline"] = (
                at,
                _p_value(strength[at], 2 * FEWEST_GAMES, 1),
            )  # one date, so nothing is scanned
        test = min(best, key=lambda name: best[name][1] / FALSE_ALARMS[name])
        at, p_value = best[test]
        if p_value < FALSE_ALARMS[test]:
            first = at + FEWEST_GAMES
            unit = np.sqrt(1 / first + 1 / (len(games) - first))
            kind = "style" if test == "style" else "strength"
            found.append((season, team_id, dates[first], kind, shifts[0, at] @ net * unit, error * unit, p_value))
    return pd.DataFrame(found, columns=COLUMNS)


def _noise(readings: np.ndarray, teams: list[np.ndarray]) -> np.ndarray:
    """The covariance of one game's reading, from how successive blocks of games differ."""
    steps = []
    for games in teams:
        sums = np.cumsum(np.pad(readings[games], ((1, 0), (0, 0))), axis=0)
        steps.append(sums[2 * BLOCK :] - 2 * sums[BLOCK:-BLOCK] + sums[: -2 * BLOCK])
    step = np.concatenate(steps)
    return step.T @ step / len(step) / (2 * BLOCK) + 1e-6 * np.eye(step.shape[1])


def _shifts(series: np.ndarray) -> np.ndarray:
    """For each split along axis 1, the later mean less the earlier, scaled to have one game's noise."""
    count = series.shape[1]
    before = np.arange(FEWEST_GAMES, count - FEWEST_GAMES + 1)[:, None]
    sums = series.cumsum(1)
    return (before / count * sums[:, -1:] - sums[:, before[:, 0] - 1]) / np.sqrt(before * (count - before) / count)


@cache
def _unchanged(games: int, size: int) -> np.ndarray:
    """The sharpest split of seasons of pure noise, sorted."""
    noise = np.random.default_rng(0).standard_normal((20_000 // size, games, size), np.float32)
    return np.sort(np.square(_shifts(noise)).sum(2).max(1))


def _p_value(statistic: float, games: int, size: int) -> float:
    if not size:
        return 1.0
    unchanged = _unchanged(-(-games // 6) * 6, size)
    return float(1 - np.searchsorted(unchanged, statistic) / (len(unchanged) + 1))


def _deadline(days: pd.Series, moves: pd.DataFrame) -> np.datetime64:
    """The date that most moves straddle."""
    if len(moves) < 6:
        return days.quantile(USUAL_DEADLINE, "lower").to_datetime64()
    dates = np.unique(days)[:, None]
    straddled = (moves.last_game.to_numpy() < dates) & (dates <= moves.first_game.to_numpy())
    return dates[straddled.sum(1).argmax(), 0]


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
    statistic = np.minimum(plain.abs(), fair.abs()).where(plain * fair > 0, 0).idxmax(axis=1)
    return regimes.assign(
        net_before=before.net,
        net_after=after.net,
        statistic=statistic,
        before=[before.at[regime, name] for regime, name in statistic.items()],
        after=[after.at[regime, name] for regime, name in statistic.items()],
    )
