"""NBA.com's schedule of the running season."""

import re

import msgspec
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables.dates import dates

FINAL = 3  # This is the `gameStatus` of a game that has ended.


class _Team(msgspec.Struct):
    teamId: int | None = None


class _Game(msgspec.Struct):
    gameId: str
    homeTeam: _Team
    awayTeam: _Team
    gameStatus: int | None = None
    gameDateEst: str | None = None
    gameDateTimeEst: str | None = None
    gameDateTimeUTC: str | None = None
    isNeutral: bool | None = None


class _Day(msgspec.Struct):
    games: list[_Game]
    gameDate: str = ""


class _Schedule(msgspec.Struct):
    gameDates: list[_Day]


class _Document(msgspec.Struct):
    leagueSchedule: _Schedule


def parse_schedule(content: bytes) -> pd.DataFrame:
    """Read the games that count and whose teams are known, as rows of `schedule` with whether each is `final`."""
    try:
        days = msgspec.json.decode(content, type=_Document, strict=False).leagueSchedule.gameDates
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CourtspaceError(f"it is not NBA.com's schedule ({error})") from None
    games = pd.DataFrame(
        [
            (game.gameId, _date(game, day), game.homeTeam.teamId, game.awayTeam.teamId, game.isNeutral, game.gameStatus)
            for day in days
            for game in day.games
            if _counts_and_has_teams(game)
        ],
        columns=["game_id", "game_date", "home_team_id", "away_team_id", "said_neutral", "status"],
    ).astype({"game_id": "str"})
    games = games.assign(game_date=dates(games.game_date.rename("tip-off"))).dropna(subset="game_date")
    games = nba_facts.describe_games(games.drop_duplicates("game_id", keep="last"))

    is_presumed_played = games.status.isna() & (games.game_date <= pd.Timestamp.now())
    games["final"] = (games.status == FINAL) | is_presumed_played
    games["neutral"] |= games.said_neutral.eq(True)
    return games.drop(columns=["status", "said_neutral"])


def _counts_and_has_teams(game: _Game) -> bool:
    """The schedule also lists exhibitions, and Cup and playoff games whose teams are not yet decided."""
    counts = game.gameId.isdecimal() and nba_facts.league_of(game.gameId) is not None
    return counts and bool(game.homeTeam.teamId and game.awayTeam.teamId)


def _date(game: _Game, day: _Day) -> str:
    """Give the best that the schedule says of a game's date, in a form that `dates` reads without doubt."""
    if eastern_time := game.gameDateEst or game.gameDateTimeEst:
        return eastern_time[:10]  # It ends in Z as if it were in UTC, so only its day is taken.
    if game.gameDateTimeUTC:
        return game.gameDateTimeUTC
    listed_day = day.gameDate[:10]
    return re.sub(r"(\d\d?)/(\d\d)/(\d{4})", r"\3-\1-\2", listed_day)  # 10/22/2024 becomes 2024-10-22.
