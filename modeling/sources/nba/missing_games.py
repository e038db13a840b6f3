"""Which games to ask NBA.com for when there is no schedule, as for any season but the running one.

The NBA numbers its games in order, so the ids that a season could have are known. An id is ``00``, a digit for the type
of game, the season's first year, and a number:

- ``0022400061`` is game 61 of the regular season of 2024-25.
- ``0052400101`` is a play-in game, and ``0062400001`` the Cup final.
- ``0042400213`` is in the playoffs: round 2, series 1 (counted from 0), game 3.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from modeling.sources.nba import facts as nba_facts

PLAY_IN_NUMBERS = ("101", "111", "121", "131", "201", "211")
FIRST_CUP_SEASON = "2023-24"
SERIES_BY_ROUND = {1: 8, 2: 4, 3: 2, 4: 1}
WINS_NEEDED, LONGEST_SERIES = 4, 7
MOST_ABSENT = 5  # After this many regular-season games in a row that NBA.com lacks, the rest are not asked for.


@dataclass(frozen=True)
class Candidates:
    """Ids to ask for in order, until `most_absent` of them in a row turn out not to exist."""

    game_ids: list[str]
    most_absent: int

    @property
    def opens_playoff_round(self) -> bool:
        """Whether these start at a round's very first game, without which no later playoff game can exist."""
        return self.game_ids[0].startswith("004") and self.game_ids[0].endswith("01")


def guess_missing(season: str, games: pd.DataFrame) -> list[Candidates]:
    """List the games that an NBA season may have besides `games`, which are those already in hand."""
    in_hand = set(games.game_id)
    year = season[2:4]
    possible = [*_regular_season(season, in_hand), Candidates([f"005{year}00{game}" for game in PLAY_IN_NUMBERS], 2)]
    if season >= FIRST_CUP_SEASON:
        possible.append(Candidates([f"006{year}00001"], 1))
    possible += _playoff_series(year, games)

    missing = [replace(each, game_ids=[game for game in each.game_ids if game not in in_hand]) for each in possible]
    return [each for each in missing if each.game_ids]


def _regular_season(season: str, in_hand: set[str]) -> Iterator[Candidates]:
    """Keep the gaps apart from the games after the last in hand, so that giving up on one does not skip the other."""
    game_count = nba_facts.expected_games("nba", season) or 0
    game_ids = [f"002{season[2:4]}{number:05d}" for number in range(1, game_count + 1)]
    last_in_hand = max(in_hand.intersection(game_ids), default="")
    yield Candidates([game for game in game_ids if game < last_in_hand], MOST_ABSENT)
    yield Candidates([game for game in game_ids if game > last_in_hand], MOST_ABSENT)


def _playoff_series(year: str, games: pd.DataFrame) -> Iterator[Candidates]:
    """Give all seven games of each series, or only those up to its last game if it is known to be decided."""
    series_of_game = games.game_id.str[:-1]
    winner = games.home_team_id.where(games.home_points > games.away_points, games.away_team_id)
    wins = winner.groupby([series_of_game, winner]).size()
    decided = {series for (series, _), count in wins.items() if count >= WINS_NEEDED}
    for playoff_round, series_count in SERIES_BY_ROUND.items():
        for number in range(series_count):
            series = f"004{year}00{playoff_round}{number}"
            length = int(games.game_id[series_of_game == series].max()[-1]) if series in decided else LONGEST_SERIES
            yield Candidates([f"{series}{game}" for game in range(1, length + 1)], 1)
