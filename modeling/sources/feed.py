"""NBA.com's play-by-play feed, from a season archive or per-game JSON, as one table of plays."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from modeling.errors import CourtspaceError
from modeling.sources import nba
from modeling.sources.cells import numbers, per_value
from modeling.sources.layouts import Layout, UnknownLayout

LAYOUT = Layout(
    "NBA.com play-by-play",
    required=(
        *("gameId", "orderNumber", "period", "clock", "timeActual", "actionType", "subType", "descriptor"),
        *("teamId", "personId", "shotResult", "scoreHome", "scoreAway"),
    ),
    optional=("assistPersonId", "playerNameI", "teamTricode", "edited"),
    bulk=True,
    unique=("timeActual", "edited"),
)
USE_THE_LIVE_FEED = (
    "which Courtspace does not read. Use `courtspace fetch`, a cdnnba season archive, or the live feed's "
    "playbyplay_ID.json (in nba_api, live.nba.endpoints.PlayByPlay)"
)
V3 = Layout(
    "NBA.com's PlayByPlayV3",
    ("actionId", "actionType", "clock", "personId", "scoreHome"),
    suggested=False,
    refusal=USE_THE_LIVE_FEED,
)
V2 = Layout(
    "NBA.com's PlayByPlayV2", ("EVENTNUM", "EVENTMSGTYPE", "PCTIMESTRING"), suggested=False, refusal=USE_THE_LIVE_FEED
)
ESPN = Layout(
    "ESPN's play-by-play",
    ("sequence_number", "type_text", "scoring_play", "home_score"),
    suggested=False,
    refusal=f"{USE_THE_LIVE_FEED}. For results alone, import ESPN's schedule or team box",
)
_ENCODER = msgspec.json.Encoder()


class Play(IntEnum):
    OTHER = 0
    TWO = 1
    THREE = 2
    HEAVE = 3
    FREE_THROW = 4
    TECHNICAL_FREE_THROW = 5
    TURNOVER = 6
    OFFENSIVE_REBOUND = 7
    DEFENSIVE_REBOUND = 8
    STEAL = 9
    BLOCK = 10
    FOUL = 11
    TECHNICAL_FOUL = 12
    SUB_IN = 13
    SUB_OUT = 14
    PERIOD_START = 15
    PERIOD_END = 16
    GAME_END = 17


BY_ACTION = {
    "2pt": Play.TWO,
    "3pt": Play.THREE,
    "heave": Play.HEAVE,
    "freethrow": Play.FREE_THROW,
    "turnover": Play.TURNOVER,
    "steal": Play.STEAL,
    "block": Play.BLOCK,
    "foul": Play.FOUL,
}
BY_SUBTYPE = {
    ("rebound", "offensive"): Play.OFFENSIVE_REBOUND,
    ("rebound", "defensive"): Play.DEFENSIVE_REBOUND,
    ("foul", "technical"): Play.TECHNICAL_FOUL,
    ("substitution", "in"): Play.SUB_IN,
    ("substitution", "out"): Play.SUB_OUT,
    ("period", "start"): Play.PERIOD_START,
    ("period", "end"): Play.PERIOD_END,
    ("game", "end"): Play.GAME_END,
}
POINTS = {Play.TWO: 2, Play.THREE: 3, Play.FREE_THROW: 1, Play.TECHNICAL_FREE_THROW: 1}


def is_any(plays: pd.DataFrame, *kinds: Play) -> np.ndarray:
    kind = plays.kind.to_numpy()
    return np.logical_or.reduce([kind == play.value for play in kinds])


@dataclass
class Feed:
    """`plays` is in the order of play; its `game` column is a row number of `games`."""

    games: pd.DataFrame  # game_id, game_date, revised_at
    plays: pd.DataFrame
    player_names: dict[int, str]
    team_names: dict[int, str]


class NoPlays(CourtspaceError):
    """The game has not begun."""


class NotAGame(UnknownLayout):
    """Valid JSON that is no document of a game. It may hold tables."""


class _Action(msgspec.Struct, gc=False):
    orderNumber: int | float | str | None = None
    period: int | float | str | None = None
    clock: str | None = None
    timeActual: str | None = None
    actionType: str | None = None
    subType: str | None = None
    descriptor: str | None = None
    teamId: int | float | str | None = None
    personId: int | float | str | None = None
    shotResult: str | None = None
    scoreHome: int | float | str | None = None
    scoreAway: int | float | str | None = None
    assistPersonId: int | float | str | None = None
    playerNameI: str | None = None
    teamTricode: str | None = None
    edited: str | None = None


class JsonGame(msgspec.Struct):
    gameId: int | str
    actions: list[_Action] | None = None


class _Document(msgspec.Struct):
    game: JsonGame


def decode_game(content: bytes) -> JsonGame:
    """One ``playbyplay_ID.json``."""
    try:
        game = msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=_Document).game
    except msgspec.ValidationError as error:
        if "$.game.actions" in str(error):
            raise CourtspaceError(f"one of its plays cannot be read ({error})") from None
        raise NotAGame("it is JSON, but neither NBA.com play-by-play nor a table") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CourtspaceError(f"it is not valid JSON in UTF-8 ({error})") from None
    if game.actions is None:
        raise UnknownLayout("it is a box score, which is not needed")
    if not game.actions:
        raise NoPlays("it holds no plays")
    if all(action.orderNumber is None for action in game.actions) and b'"actionId"' in content:
        raise UnknownLayout(f"it is {V3.name}, {V3.refusal}")
    return game


def is_final(game: JsonGame) -> bool:
    return any((action.actionType, action.subType) == ("game", "end") for action in game.actions or ())


def as_lines(game: JsonGame) -> bytes:
    """A line for each play. Without its brackets, a JSON array of plain values is a line of CSV."""
    arrays = _ENCODER.encode_lines(map(msgspec.structs.astuple, game.actions or ()))
    start = msgspec.json.encode(game.gameId) + b","
    return start + arrays[1:-2].replace(b"]\n[", b"\n" + start) + b"\n"


def from_lines(games: Iterable[bytes]) -> Feed:
    """From `as_lines` of games that all differ. Arrow makes columns of these four times faster than Python can."""
    names = ["gameId", *_Action.__struct_fields__]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(b"".join(games)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
        pyarrow.csv.ParseOptions(double_quote=False, escape_char="\\"),
        pyarrow.csv.ConvertOptions(column_types=LAYOUT.arrow_types(names), strings_can_be_null=True),
    )
    return from_table(table.to_pandas())


def from_table(raw: pd.DataFrame) -> Feed:
    return _tidy(raw.reindex(columns=list(LAYOUT.columns)), nba.game_ids(raw.gameId))


def _tidy(raw: pd.DataFrame, ids: pd.Categorical) -> Feed:
    game = ids.codes.astype(np.int64)
    order = numbers(raw.orderNumber)
    rows = np.lexsort((order, game))
    repeated = (np.diff(game[rows]) == 0) & (np.diff(order[rows]) == 0)
    rows = rows[np.append(~repeated, True)]

    kind = _kinds(raw)
    made = per_value(raw.shotResult, lambda text: text.str.lower() == "made")
    worth = np.array([POINTS.get(play, 0) for play in Play], np.int8)
    period, clock = numbers(raw.period), per_value(raw.clock, _clock_seconds)
    team, player = (np.nan_to_num(numbers(raw[name])).astype(np.int64) for name in ("teamId", "personId"))
    columns = {
        "game": game,
        "period": np.nan_to_num(period).clip(0, 99).astype(np.int16),
        "clock": clock,
        "kind": kind,
        "team": team,
        "player": np.where(player == team, 0, player),
        "assist": np.nan_to_num(numbers(raw.assistPersonId)).astype(np.int64),
        "points": worth[kind] * made,
        "home_score": numbers(raw.scoreHome),
        "away_score": numbers(raw.scoreAway),
        "unreadable": np.isnan(order + period + clock) | (period < 1) | (period > 99),
    }
    plays = pd.DataFrame({name: values[rows] for name, values in columns.items()}, copy=False)

    times = raw.timeActual.astype("str")
    rows = rows[times.notna().to_numpy()[rows]]
    first = times.iloc[rows[np.diff(game[rows], prepend=-1) != 0]]
    tip_off = _instants(first.set_axis(np.unique(game[rows])))
    games = pd.DataFrame({"game_id": ids.categories})
    games["game_date"] = tip_off.dt.tz_convert("America/New_York").dt.tz_localize(None).dt.normalize()
    edits = pa.table({"game": game, "edited": raw.edited.astype("str")}).group_by("game")
    edited = edits.aggregate([("edited", "max")]).to_pandas().set_index("game").edited_max
    games["revised_at"] = _instants(edited).dt.tz_localize(None)
    return Feed(games, plays, _names(player, raw.playerNameI), _names(team, raw.teamTricode))


def _kinds(raw: pd.DataFrame) -> np.ndarray:
    def has(name: str, word: str) -> np.ndarray:
        return per_value(raw[name], lambda text: text.str.lower() == word)

    kind = per_value(raw.actionType, lambda text: text.str.lower().map(BY_ACTION).fillna(0).astype(np.int8))
    for (action, subtype), play in BY_SUBTYPE.items():
        kind[has("actionType", action) & has("subType", subtype)] = play
    technical = has("descriptor", "technical") | has("subType", "technical")
    kind[(kind == Play.FREE_THROW) & technical] = Play.TECHNICAL_FREE_THROW
    return kind


def _clock_seconds(text: pd.Series) -> pd.Series:
    """``PT11M43.00S`` is 703 seconds left."""
    parts = text.str.upper().str.extract(r"^PT(\d{1,2})M(\d{1,2}(?:\.\d+)?)S$").astype(float)
    return parts[0] * 60 + parts[1]


def _instants(text: pd.Series) -> pd.Series:
    return pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")


def _names(ids: np.ndarray, names: pd.Series) -> dict[int, str]:
    named = pd.Series(ids)[names.notna().to_numpy()].drop_duplicates()
    return dict(zip(named.tolist(), names.iloc[named.index].astype("str").str.strip()))
