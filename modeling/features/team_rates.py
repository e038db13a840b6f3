"""What a team did in a game, or in several, as rates."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.fixtures import team_pairs
from modeling.schema.league_data import LeagueData

TEAM_SEASON = ["season", "team_id"]
# Rates of a team's offense, each as 100 times one count over another. The opponent's rates and counts, with
# `_allowed` after the name, are its defense's.
RATIOS = {
    "rating": ("points", "possessions"),
    "shooting": ("effective_makes", "shots"),
    "turnovers": ("turnovers_committed", "plays"),
    "rebounding": ("offensive_rebounds", "rebound_chances"),
    "free_throws": ("free_throws_attempted", "shots"),
    "threes": ("threes_attempted", "shots"),
}
_OFFENSE_COUNTS = sorted({count for ratio in RATIOS.values() for count in ratio})
COUNTS = [*_OFFENSE_COUNTS, *(f"{name}_allowed" for name in _OFFENSE_COUNTS), "minutes"]
RATES = [*RATIOS, *(f"{name}_allowed" for name in RATIOS), "pace"]
MOST_REST = 4  # days
OVERTIME_MINUTES = 5
LABELS = {
    "net": "Net rating",
    "pace": "Pace",
    "rating": "Offensive rating",
    "threes": "Three-point rate",
    "shooting": "Effective FG%",
    "turnovers": "Turnover rate",
    "rebounding": "Offensive rebound rate",
    "free_throws": "Free-throw rate",
    "rating_allowed": "Defensive rating",
    "threes_allowed": "Three-point rate allowed",
    "shooting_allowed": "Effective FG% allowed",
    "turnovers_allowed": "Turnovers forced",
    "rebounding_allowed": "Offensive rebounds allowed",
    "free_throws_allowed": "Free-throw rate allowed",
}


def in_sentence(statistic: str) -> str:
    """A statistic's label as it stands in the middle of a sentence."""
    label = LABELS[statistic]
    return label[0].lower() + label[1:]


def season_games(data: LeagueData, season: str) -> pd.Series:
    """A mask of the season's rows in `games`. A season without games is refused."""
    mask = data.games.season == season
    if not mask.any():
        raise CourtspaceError(f"The workspace has no games in {season}.")
    return mask


def sides(games: pd.DataFrame) -> pd.DataFrame:
    """Two rows a game, home then away, each from that team's view. `site` is 1 at home, -1 away and 0 if neutral."""
    rows = games.loc[games.index.repeat(2), ["season", "game_id", "game_type", "game_date"]].reset_index(drop=True)
    teams = team_pairs(games)
    home_site = np.where(games.neutral, 0, 1)
    site = np.column_stack([home_site, -home_site])
    return rows.assign(team_id=teams.ravel(), opponent_id=teams[:, ::-1].ravel(), site=site.ravel())


def opposite(values: np.ndarray) -> np.ndarray:
    """Rows of `sides`, each exchanged with its opponent's."""
    home_and_away = np.arange(len(values)).reshape(-1, 2)
    return values[home_and_away[:, ::-1].ravel()]


def game_counts(data: LeagueData) -> pd.DataFrame:
    """`sides` with the `COUNTS` that rates are made of; they are missing where the game has no box score.

    Possessions are estimated from the box score, so that every source gives the same. `regulation` is the length
    of a game without overtime, in minutes.
    """
    rows = sides(data.games)
    box = rows[["game_id", "team_id"]].merge(data.team_games, "left")
    shots = box.field_goals_attempted
    rebound_chances = box.offensive_rebounds + opposite(box.defensive_rebounds.to_numpy())
    # The usual estimate. Its 1.07 stands for team rebounds, which no box score lists.
    kept = 1.07 * (box.offensive_rebounds / rebound_chances).fillna(0) * (shots - box.field_goals_made)
    possessions = (shots + 0.4 * box.free_throws_attempted + box.turnovers - kept).to_numpy()
    offense = {
        "points": box.points,
        "shots": shots,
        "effective_makes": box.field_goals_made + 0.5 * box.threes_made,
        "threes_attempted": box.threes_attempted,
        "free_throws_attempted": box.free_throws_attempted,
        "turnovers_committed": box.turnovers,
        "plays": shots + 0.44 * box.free_throws_attempted + box.turnovers,
        "offensive_rebounds": box.offensive_rebounds,
        "rebound_chances": rebound_chances,
        "possessions": pd.Series((possessions + opposite(possessions)) / 2),
    }
    for name, count in offense.items():
        rows[name] = count.to_numpy(float)
        rows[f"{name}_allowed"] = opposite(count.to_numpy(float))
    minutes_of_game = box.minutes.groupby(box.index // 2).max().to_numpy()
    return rows.assign(minutes=box.minutes, regulation=_regulation_minutes(minutes_of_game).repeat(2))


def _regulation_minutes(minutes: np.ndarray) -> np.ndarray:
    """For each game, the most common length among the games up to it. No later game is read.

    So a game that was cut short or went to overtime changes no other. In a league's very first games several
    lengths can be equally common, and then the shortest wins that is this game's own less some overtimes.
    """
    played = minutes.round()[:, None]
    lengths = np.unique(played[~np.isnan(played)])
    if not len(lengths):
        return minutes
    times_seen = (played == lengths).cumsum(0)
    fits_this_game = (played >= lengths) & ((played - lengths) % OVERTIME_MINUTES == 0)
    tie_break = np.where(fits_this_game, 0.5, 0)
    return lengths[(times_seen + tie_break).argmax(1)]


def _rates(counts: pd.DataFrame) -> pd.DataFrame:
    """`RATES` and `net`, from one game's counts or from the totals of several."""
    rates = pd.DataFrame(index=counts.index)
    for name, (numerator, denominator) in RATIOS.items():
        for end in ("", "_allowed"):
            rates[name + end] = 100 * counts[numerator + end] / counts[denominator + end]
    rates["pace"] = counts.possessions * counts.regulation / counts.minutes
    rates = rates.replace(np.inf, np.nan)
    return rates.assign(net=rates.rating - rates.rating_allowed)


def game_rates(data: LeagueData) -> pd.DataFrame:
    """`game_counts` with each game's `RATES` and `net`.

    Ratings are per 100 possessions, pace is possessions in a game of regulation length, and the rest are
    percentages.
    """
    counts = game_counts(data)
    return counts.join(_rates(counts))


def total_rates(counts: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The rates of each group of `game_counts`, and how many `games` with a box score it has.

    A rate over several games is a ratio of their totals. A mean of the games' rates would count a possession of a
    slow game for more than one of a fast game.
    """
    groups = counts[counts.possessions.notna()].groupby(by)
    totals = groups[COUNTS].sum().assign(regulation=groups.regulation.last())
    return _rates(totals)[list(LABELS)].assign(games=groups.size())


def profiles(counts: pd.DataFrame) -> pd.DataFrame:
    """Each team's regular-season rates, by season, from `game_counts`."""
    return total_rates(counts[counts.game_type == "regular"], TEAM_SEASON).reset_index()


def days_of_rest(games: pd.DataFrame) -> np.ndarray:
    """(games, side): whole days off since the team's last game, up to the most that matters."""
    rows = sides(games)
    previous = rows.groupby("team_id").game_date.shift()
    return rest_between(previous, rows.game_date).to_numpy().reshape(-1, 2)


def rest_between(previous: pd.Series, dates: pd.Series) -> pd.Series:
    """Whole days off between two games' dates, up to `MOST_REST`. A team with no previous game is fully rested."""
    days_off = (dates - previous).dt.days - 1
    return days_off.fillna(MOST_REST).clip(0, MOST_REST)
