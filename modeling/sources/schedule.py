"""NBA.com's schedule of the running season."""

import msgspec
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.sources import nba
from modeling.sources.dates import dates

FINAL = 3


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
    """The games that count and whose teams are known, with whether each is `final`."""
    try:
        days = msgspec.json.decode(content, type=_Document, strict=False).leagueSchedule.gameDates
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CourtspaceError(f"it is not NBA.com's schedule ({error})") from None
    rows = pd.DataFrame(
        [
            (game.gameId, _date(game, day), game.homeTeam.teamId, game.awayTeam.teamId, game.isNeutral, game.gameStatus)
            for day in days
            for game in day.games
            if game.gameId.isdecimal() and nba.league_of(game.gameId) and game.homeTeam.teamId and game.awayTeam.teamId
        ],
        columns=["game_id", "game_date", "home_team_id", "away_team_id", "said_neutral", "status"],
    ).astype({"game_id": "str"})
    rows = rows.assign(game_date=dates(rows.game_date.rename("tip-off"))).dropna(subset="game_date")
    rows = nba.describe_games(rows.drop_duplicates("game_id", keep="last"))
    status = rows.pop("status")
    final = (status == FINAL) | (status.isna() & (rows.game_date <= pd.Timestamp.now()))
    rows["neutral"] |= rows.pop("said_neutral").eq(True)
    return rows.assign(final=final)


def _date(game: _Game, day: _Day) -> str:
    """The Eastern times end in Z too, so only their day is taken."""
    month, _, rest = day.gameDate[:10].partition("/")
    listed = f"{rest[3:]}-{month}-{rest[:2]}" if rest else month
    return (game.gameDateEst or game.gameDateTimeEst or "")[:10] or game.gameDateTimeUTC or listed
