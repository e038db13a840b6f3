"""Players, their talent and habits, and how rosters change."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

ROSTER = 17
OFFENSE_SD, DEFENSE_SD = 2.4, 1.8  # points per 100 possessions
PERSISTENCE = 0.88  # the correlation of a player's talent from one season to the next
APPEAL = 0.6  # how strongly talent gathers on some teams
STYLES = ["pace", "threes", "crashing", "drawing", "ball_losing", "pressing", "fouling", "appeal"]


def new_players(first_id: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Habits are in standard deviations. They go with size and with talent, as real box scores do."""
    offense, defense, size = rng.standard_normal((3, count))

    def habit(*parts: tuple[float, np.ndarray]) -> np.ndarray:
        rest = np.sqrt(1 - sum(weight**2 for weight, _ in parts))
        return sum(weight * values for weight, values in parts) + rest * rng.standard_normal(count)

    return pd.DataFrame(
        {
            "offense": OFFENSE_SD * offense,
            "defense": DEFENSE_SD * defense,
            "size": size,
            "usage": habit((0.65, offense)),
            "range": habit((-0.7, size)),
            "touch": habit((0.4, offense), (-0.5, size)),
            "passing": habit((0.45, offense), (-0.55, size)),
            "rebounding": habit((0.85, size), (0.25, defense)),
            "blocking": habit((0.7, size), (0.45, defense)),
            "stealing": habit((-0.3, size), (0.5, defense)),
            "fit_1": habit(),
            "fit_2": habit(),
        },
        index=pd.RangeIndex(first_id, first_id + count, name="player_id"),
    )


@dataclass
class Clubs:
    """One season's teams. `rosters` holds row numbers of `players`, each team's in its coach's order."""

    players: pd.DataFrame
    rosters: np.ndarray  # (teams, ROSTER)
    styles: pd.DataFrame  # a row for each team, in standard deviations


def _pecking_order(players: pd.DataFrame, rosters: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Coaches judge talent with error."""
    judged = (players.offense + players.defense).to_numpy()[rosters] + rng.normal(0, 2, rosters.shape)
    return np.take_along_axis(rosters, np.argsort(-judged, axis=1), axis=1)


def _sign(
    free: np.ndarray,
    places: np.ndarray,
    players: pd.DataFrame,
    styles: pd.DataFrame,
    rng: np.random.Generator,
) -> np.ndarray:
    """Match free players to open places, given by team. Better players lean toward appealing teams."""
    by_talent = free[np.argsort((players.offense + players.defense).to_numpy()[free])]
    wanted = APPEAL * styles.appeal.to_numpy()[places] + rng.standard_normal(len(places))
    return by_talent[wanted.argsort().argsort()]


def found_clubs(teams: int, rng: np.random.Generator) -> Clubs:
    players = new_players(1001, teams * ROSTER, rng)
    styles = pd.DataFrame(rng.standard_normal((teams, len(STYLES))), columns=STYLES)
    rosters = _sign(np.arange(len(players)), np.arange(teams).repeat(ROSTER), players, styles / 2, rng)
    return Clubs(players, _pecking_order(players, rosters.reshape(teams, ROSTER), rng), styles)


def next_season(clubs: Clubs, rng: np.random.Generator) -> Clubs:
    """Talent and styles drift, the fringe of each roster gives way to rookies, and a quarter of players move."""
    players = clubs.players.copy()
    for name, spread in (("offense", OFFENSE_SD), ("defense", DEFENSE_SD)):
        players[name] = _drift(players[name].to_numpy(), PERSISTENCE, spread, rng)
    leaving = clubs.rosters[rng.random(clubs.rosters.shape) < np.linspace(0.03, 0.3, ROSTER)]
    rookies = new_players(players.index.max() + 1, len(leaving), rng)
    rookies[["offense", "defense"]] -= 0.5
    ids = players.index.to_numpy().copy()
    players.iloc[leaving], ids[leaving] = rookies.to_numpy(), rookies.index
    rosters = clubs.rosters.copy()
    moving = rng.random(rosters.shape) < 0.25
    styles = pd.DataFrame(_drift(clubs.styles.to_numpy(), 0.65, 1, rng), columns=STYLES)
    rosters[moving] = _sign(rosters[moving], np.nonzero(moving)[0], players, styles, rng)
    return Clubs(players.set_axis(pd.Index(ids, name="player_id")), _pecking_order(players, rosters, rng), styles)


def trade(rosters: np.ndarray, trades: int, rng: np.random.Generator) -> np.ndarray:
    """Pairs of teams each swap two rotation players."""
    rosters = rosters.copy()
    for first, second in rng.permutation(len(rosters)).reshape(-1, 2)[:trades]:
        gives, gets = (rng.choice(9, 2, replace=False) for _ in range(2))
        rosters[first, gives], rosters[second, gets] = rosters[second, gets], rosters[first, gives]
    return rosters


def injuries(days: int, players: int, rate: float, rng: np.random.Generator) -> np.ndarray:
    """Who is out on each game day, shaped (days, players). Most absences are short and a few are long."""
    out = np.zeros((days, players), bool)
    left = np.zeros(players)
    for day in range(-20, days):
        hurt = (left <= 0) & (rng.random(players) < rate)
        left = np.where(hurt, np.ceil(rng.lognormal(1.0, 1.2, players)), left - 1)
        out[max(day, 0)] = left > 0
    return out


def _drift(values: np.ndarray, keep: float, spread: float, rng: np.random.Generator) -> np.ndarray:
    return keep * values + np.sqrt(1 - keep**2) * spread * rng.standard_normal(values.shape)
