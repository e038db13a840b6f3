"""NBA.com's play-by-play feed, read into the table of plays that `modeling.schema.plays` describes.

The feed comes in two forms with the same fields. A season archive is one table, which `from_table` reads. A single game
is JSON, which goes through `decode_game` and `as_lines`; `from_lines` then reads many such games together.
"""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from modeling.errors import CourtspaceError
from modeling.schema.plays import Play
from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables.cells import numbers, per_value
from modeling.sources.tables.layouts import Layout, UnknownLayout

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

# Other forms of play-by-play are recognized only so that they can be refused with advice.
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


HIGHEST_PERIOD = 99

# A play's kind follows from its `actionType`, unless its `actionType` and `subType` together say more.
KIND_BY_ACTION = {
    "2pt": Play.TWO,
    "3pt": Play.THREE,
    "heave": Play.HEAVE,
    "freethrow": Play.FREE_THROW,
    "turnover": Play.TURNOVER,
    "steal": Play.STEAL,
    "block": Play.BLOCK,
    "foul": Play.FOUL,
}
KIND_BY_SUBTYPE = {
    ("rebound", "offensive"): Play.OFFENSIVE_REBOUND,
    ("rebound", "defensive"): Play.DEFENSIVE_REBOUND,
    ("foul", "technical"): Play.TECHNICAL_FOUL,
    ("substitution", "in"): Play.SUB_IN,
    ("substitution", "out"): Play.SUB_OUT,
    ("period", "start"): Play.PERIOD_START,
    ("period", "end"): Play.PERIOD_END,
    ("game", "end"): Play.GAME_END,
}
POINTS_IF_MADE = {Play.TWO: 2, Play.THREE: 3, Play.FREE_THROW: 1, Play.TECHNICAL_FREE_THROW: 1}


@dataclass
class Feed:
    """Some games and their plays, with the names that the feed gives to its player and team ids."""

    games: pd.DataFrame  # game_id, game_date, revised_at
    plays: pd.DataFrame
    player_names: dict[int, str]
    team_names: dict[int, str]


@dataclass(frozen=True)
class GameLines:
    """One decoded game as CSV without a header, a line for each play. This takes far less memory than its objects."""

    game_id: str
    csv: bytes

    @property
    def play_count(self) -> int:
        return self.csv.count(b"\n")


class NoPlays(CourtspaceError):
    """The game has not begun."""


class NotAGame(UnknownLayout):
    """The file is valid JSON but does not describe a game. It may hold tables."""


class _Action(msgspec.Struct, gc=False):
    """The fields that are read from one play, under the feed's own names."""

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
    """One game as NBA.com sends it. A box score has the same form without `actions`."""

    gameId: int | str
    actions: list[_Action] | None = None


class _Document(msgspec.Struct):
    game: JsonGame


def decode_game(content: bytes) -> JsonGame:
    """Decode one ``playbyplay_ID.json``, or raise an error that says what the file is instead."""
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
    """Say whether the feed has marked the end of the game."""
    return any((action.actionType, action.subType) == ("game", "end") for action in game.actions or ())


def as_lines(game: JsonGame) -> GameLines:
    """Rewrite a game as CSV, of which Arrow makes columns four times faster than Python can from its objects.

    Each play is encoded as a JSON array of plain values, which is a line of CSV once its brackets are gone:
    ``[4,1,"PT12M00.00S"]`` becomes ``"0022400001",4,1,"PT12M00.00S"``.
    """
    arrays = _ENCODER.encode_lines(map(msgspec.structs.astuple, game.actions or ()))
    id_cell = msgspec.json.encode(game.gameId) + b","
    without_outer_brackets = arrays[len(b"[") : -len(b"]\n")]
    csv = id_cell + without_outer_brackets.replace(b"]\n[", b"\n" + id_cell) + b"\n"
    return GameLines(str(game.gameId).zfill(10), csv)


def from_lines(games: Iterable[GameLines]) -> Feed:
    """Read several decoded games together. No game may be given twice."""
    names = ["gameId", *_Action.__struct_fields__]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(b"".join(game.csv for game in games)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=4 * 2**20),
        pyarrow.csv.ParseOptions(double_quote=False, escape_char="\\"),  # This is how JSON escapes a quote.
        pyarrow.csv.ConvertOptions(column_types=LAYOUT.arrow_types(names), strings_can_be_null=True),
    )
    return from_table(table.to_pandas())


def from_table(raw: pd.DataFrame) -> Feed:
    """Read a table that has the columns of `LAYOUT`. Its rows may be in any order, and may repeat."""
    game_ids = nba_facts.game_ids(raw.gameId)
    raw = raw.reindex(columns=list(LAYOUT.columns))
    game, order = game_ids.codes.astype(np.int64), numbers(raw.orderNumber)
    team, person = _ids(raw.teamId), _ids(raw.personId)
    period, clock = numbers(raw.period), per_value(raw.clock, _clock_seconds)
    kind = _kinds(raw)
    points_by_kind = np.array([POINTS_IF_MADE.get(play, 0) for play in Play], np.int8)
    columns = {
        "game": game,
        "period": np.nan_to_num(period).clip(0, HIGHEST_PERIOD).astype(np.int16),
        "clock": clock,
        "kind": kind,
        "team": team,
        "player": np.where(person == team, 0, person),  # A play of the whole team may name the team as its person.
        "assist": _ids(raw.assistPersonId),
        "points": np.where(_says(raw.shotResult, "made"), points_by_kind[kind], 0),
        "home_score": numbers(raw.scoreHome),
        "away_score": numbers(raw.scoreAway),
        "unreadable": np.isnan(order) | np.isnan(period) | np.isnan(clock) | (period < 1) | (period > HIGHEST_PERIOD),
    }
    rows = _rows_in_order_of_play(game, order)
    plays = pd.DataFrame({name: values[rows] for name, values in columns.items()}, copy=False)

    games = pd.DataFrame({"game_id": game_ids.categories})
    games["game_date"] = _game_dates(raw.timeActual, game, rows)
    games["revised_at"] = _last_edits(raw.edited, game)
    return Feed(games, plays, _names(person, raw.playerNameI), _names(team, raw.teamTricode))


def _rows_in_order_of_play(game: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Sort the rows by game and order number. Of a play that is listed more than once, keep the last listing."""
    rows = np.lexsort((order, game))
    is_repeated_by_next = (np.diff(game[rows]) == 0) & (np.diff(order[rows]) == 0)
    return rows[np.append(~is_repeated_by_next, True)]


def _kinds(raw: pd.DataFrame) -> np.ndarray:
    def kind_by_action(actions: pd.Series) -> pd.Series:
        return actions.str.lower().map(KIND_BY_ACTION).fillna(Play.OTHER.value).astype(np.int8)

    kind = per_value(raw.actionType, kind_by_action)
    for (action, subtype), play in KIND_BY_SUBTYPE.items():
        kind[_says(raw.actionType, action) & _says(raw.subType, subtype)] = play
    is_technical = _says(raw.descriptor, "technical") | _says(raw.subType, "technical")
    kind[(kind == Play.FREE_THROW) & is_technical] = Play.TECHNICAL_FREE_THROW
    return kind


def _says(column: pd.Series, word: str) -> np.ndarray:
    return per_value(column, lambda text: text.str.lower() == word)


def _ids(column: pd.Series) -> np.ndarray:
    """Read ids as integers, with 0 for an empty cell."""
    return np.nan_to_num(numbers(column)).astype(np.int64)


def _clock_seconds(text: pd.Series) -> pd.Series:
    """Read clocks as the seconds left, so that ``PT11M43.00S`` is 703."""
    parts = text.str.upper().str.extract(r"^PT(?P<minutes>\d{1,2})M(?P<seconds>\d{1,2}(?:\.\d+)?)S$").astype(float)
    return parts["minutes"] * 60 + parts["seconds"]


def _game_dates(times: pd.Series, game: np.ndarray, rows_in_order: np.ndarray) -> pd.Series:
    """Date each game by its first play that has a time. As in the league's schedule, the day is that in New York."""
    times = times.astype("str")
    timed_rows = rows_in_order[times.notna().to_numpy()[rows_in_order]]
    first_rows = timed_rows[np.diff(game[timed_rows], prepend=-1) != 0]
    tip_off = _instants(times.iloc[first_rows].set_axis(game[first_rows]))
    return tip_off.dt.tz_convert("America/New_York").dt.tz_localize(None).dt.normalize()


def _last_edits(edited: pd.Series, game: np.ndarray) -> pd.Series:
    """Find each game's latest edit, in UTC. The times sort as text, so only one for each game needs parsing."""
    by_game = pa.table({"game": game, "edited": edited.astype("str")}).group_by("game")
    latest = by_game.aggregate([("edited", "max")]).to_pandas().set_index("game").edited_max
    return _instants(latest).dt.tz_localize(None)


def _instants(text: pd.Series) -> pd.Series:
    return pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")


def _names(ids: np.ndarray, names: pd.Series) -> dict[int, str]:
    """Give each id the first name that appears beside it."""
    first_mentions = pd.Series(ids)[names.notna().to_numpy()].drop_duplicates()
    return dict(zip(first_mentions.tolist(), names.iloc[first_mentions.index].astype("str").str.strip()))
