"""Players, their talent and habits, and how rosters change."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

ROSTER_SIZE = 17
OFFENSE_STD, DEFENSE_STD = 2.4, 1.8  # points per 100 possessions
ROTATION_SIZE = 9  # Only the first nine of a roster are traded.
FIRST_PLAYER_ID = 1001
PERSISTENCE = 0.88  # the correlation of a player's talent from one season to the next
STYLE_PERSISTENCE = 0.65  # the same for a team's style
APPEAL = 0.6  # how strongly talent gathers on some teams
STYLES = ["pace", "threes", "crashing", "drawing", "ball_losing", "pressing", "fouling", "appeal"]


def new_players(first_id: int, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Draw players, with their talent in points per 100 possessions and their habits in standard deviations.

    Habits go with size and with talent, as they do in real box scores.
    """
    offense, defense, size = rng.standard_normal((3, count))

    def habit(*parts: tuple[float, np.ndarray]) -> np.ndarray:
        """Mix traits, each with its correlation, and enough noise to make the variance 1."""
        noise_std = np.sqrt(1 - sum(weight**2 for weight, _ in parts))
        return sum(weight * values for weight, values in parts) + noise_std * rng.standard_normal(count)

    return pd.DataFrame(
        {
            "offense": OFFENSE_STD * offense,
            "defense": DEFENSE_STD * defense,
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
    rosters: np.ndarray  # (teams, ROSTER_SIZE)
    styles: pd.DataFrame  # a row for each team, in standard deviations


def _pecking_order(players: pd.DataFrame, rosters: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sort each roster by talent as its coach judges it, which is with error."""
    judged = (players.offense + players.defense).to_numpy()[rosters] + rng.normal(0, 2, rosters.shape)
    return np.take_along_axis(rosters, np.argsort(-judged, axis=1), axis=1)


def _sign(
    free: np.ndarray,
    places: np.ndarray,
    players: pd.DataFrame,
    styles: pd.DataFrame,
    rng: np.random.Generator,
) -> np.ndarray:
    """Give a free player to each open place, where `places` holds the team of each.

    The places are ranked by their team's appeal and by luck, and the best player goes to the best place.
    """
    by_talent = free[np.argsort((players.offense + players.defense).to_numpy()[free])]
    attraction = APPEAL * styles.appeal.to_numpy()[places] + rng.standard_normal(len(places))
    rank_of_place = attraction.argsort().argsort()
    return by_talent[rank_of_place]


def found_clubs(teams: int, rng: np.random.Generator) -> Clubs:
    """Make the first season's players and teams."""
    players = new_players(FIRST_PLAYER_ID, teams * ROSTER_SIZE, rng)
    styles = pd.DataFrame(rng.standard_normal((teams, len(STYLES))), columns=STYLES)
    rosters = _sign(np.arange(len(players)), np.arange(teams).repeat(ROSTER_SIZE), players, styles / 2, rng)
    return Clubs(players, _pecking_order(players, rosters.reshape(teams, ROSTER_SIZE), rng), styles)


def next_season(clubs: Clubs, rng: np.random.Generator) -> Clubs:
    """Talent and styles drift, the fringe of each roster gives way to rookies, and a quarter of players move."""
    players = clubs.players.copy()
    for name, std in (("offense", OFFENSE_STD), ("defense", DEFENSE_STD)):
        players[name] = _drift(players[name].to_numpy(), PERSISTENCE, std, rng)

    chance_of_leaving = np.linspace(0.03, 0.3, ROSTER_SIZE)  # It rises toward the end of the bench.
    leaving = clubs.rosters[rng.random(clubs.rosters.shape) < chance_of_leaving]
    rookies = new_players(players.index.max() + 1, len(leaving), rng)
    rookies[["offense", "defense"]] -= 0.5
    ids = players.index.to_numpy().copy()
    players.iloc[leaving], ids[leaving] = rookies.to_numpy(), rookies.index

    rosters = clubs.rosters.copy()
    moving = rng.random(rosters.shape) < 0.25
    styles = pd.DataFrame(_drift(clubs.styles.to_numpy(), STYLE_PERSISTENCE, 1, rng), columns=STYLES)
    team_of_open_place, _ = np.nonzero(moving)
    rosters[moving] = _sign(rosters[moving], team_of_open_place, players, styles, rng)
    return Clubs(players.set_axis(pd.Index(ids, name="player_id")), _pecking_order(players, rosters, rng), styles)


def trade(rosters: np.ndarray, trades: int, rng: np.random.Generator) -> np.ndarray:
    """Give the rosters after some pairs of teams have each swapped two rotation players."""
    rosters = rosters.copy()
    for first, second in rng.permutation(len(rosters)).reshape(-1, 2)[:trades]:
        gives, gets = (rng.choice(ROTATION_SIZE, 2, replace=False) for _ in range(2))
        rosters[first, gives], rosters[second, gets] = rosters[second, gets], rosters[first, gives]
    return rosters


def injuries(days: int, players: int, rate: float, rng: np.random.Generator) -> np.ndarray:
    """Draw who is out on each game day, shaped (days, players). Most absences are short and a few are long."""
    is_out = np.zeros((days, players), bool)
    days_left = np.zeros(players)
    for day in range(-20, days):  # Starting early means that some players are already out on opening night.
        is_newly_hurt = (days_left <= 0) & (rng.random(players) < rate)
        days_left = np.where(is_newly_hurt, np.ceil(rng.lognormal(1.0, 1.2, players)), days_left - 1)
        if day >= 0:
            is_out[day] = days_left > 0
    return is_out


def _drift(values: np.ndarray, persistence: float, std: float, rng: np.random.Generator) -> np.ndarray:
    """Move values on by a season, so that they keep their `std` and correlate with the old ones by `persistence`."""
    return persistence * values + np.sqrt(1 - persistence**2) * std * rng.standard_normal(values.shape)
