"""Files, folders and archives become batches of tables."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePath

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.progress import Progress, silent
from modeling.schema.plays import ProcessPlays
from modeling.sources.batch import ANY_FILE, Batch, Reading, Skipped, Understood
from modeling.sources.identity.context import Context
from modeling.sources.nba import facts as nba_facts
from modeling.sources.nba import feed
from modeling.sources.nba.feed_tables import parse_feed
from modeling.sources.tables.layouts import Layout, UnknownLayout, find
from modeling.sources.tables.sheets import Sheet
from modeling.sources.tables.tabular import Table
from modeling.sources.uploads import (
    archives,
    catalog,
    game_layouts,
    game_logs,
    game_tables,
    possession_tables,
    side_tables,
)
from modeling.sources.uploads.archives import Member, UnusableJson

JSON_BATCH = 700  # games parsed together: enough to be quick, few enough to stay small
# NBA.com's tables have official ids, so each is parsed as soon as it is read. The others are matched to the teams and
# games known so far: first those that name teams, then those that name games.
Parser = Callable[[Sheet, Context, pd.DataFrame], Batch]
BY_TEAMS: dict[Layout, Parser] = {
    game_logs.HOOPR: game_logs.parse_hoopr,
    game_layouts.GAMES: game_tables.parse_games,
    game_layouts.BETTING_LINES: game_tables.parse_games,
    game_layouts.FIVETHIRTYEIGHT: game_tables.parse_games,
    game_layouts.SIDES: side_tables.parse_sides,
    game_layouts.DAY_NUMBERS: side_tables.parse_sides,
}
BY_GAMES: dict[Layout, Parser] = {
    possession_tables.POSSESSIONS: possession_tables.parse_possessions,
    possession_tables.LISTED_POSSESSIONS: possession_tables.parse_possessions,
    game_layouts.BY_GAME_ID: game_tables.parse_by_game_id,
}


class UnreadableFile(CourtspaceError):
    """An error that names its file."""


class UnmappedFile(UnreadableFile):
    """A table that could be read if the user said which column is which."""

    def __init__(self, message: str, file: str, header: list[str]) -> None:
        super().__init__(message)
        self.file, self.header = file, header


def read_paths(
    paths: Sequence[Path],
    process_plays: ProcessPlays,
    context: Context | None = None,
    progress: Progress = silent,
    decoded: Mapping[Path, feed.GameLines] | None = None,
) -> Reading:
    """Read every file, or raise for the first that is damaged.

    Within a folder, an archive or a workbook, tables of no known layout are skipped as long as another is read, and a
    damaged per-game file is that game's problem alone. Plays take much memory, so they go through `process_plays` as
    soon as they are read. A game's file that the caller has already `decoded` is not opened again.
    """
    context, named, files = context or Context(), set(paths), archives.files_in(paths)
    catalog.check_choices(context.columns)
    per_game = [file for file in files if file.suffix.lower() == ".json"]
    groups = [[file] for file in files if file.suffix.lower() != ".json"]
    groups += [per_game[start : start + JSON_BATCH] for start in range(0, len(per_game), JSON_BATCH)]

    def read_group(files: list[Path]) -> _Reader:
        reader = _Reader(context, process_plays)
        for file in files:
            with _blamed_on(file.name):
                if decoded and file in decoded:
                    reader.add_game(decoded[file])
                    continue
                for member in archives.members(file):
                    reader.read(member, wanted=file in named and not member.is_archived)
        with _blamed_on(files[-1].name):
            reader.parse_pending()
        return reader

    # Unpacking releases the interpreter, so two files overlap well; more would only add memory.
    whole = _Reader(context, process_plays)
    with ThreadPoolExecutor(2) as pool:
        for done, (group, reader) in enumerate(zip(groups, pool.map(read_group, groups)), 1):
            whole.take_over(reader)
            progress(done / (len(groups) + 1), f"Read {group[-1].name}")
    whole.account_for_unknown_tables()
    whole.check_choices_are_used()
    whole.parse_waiting()
    return whole.reading


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFile:
        raise
    except CourtspaceError as error:
        raise _blame(name, error) from None
    except archives.DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise UnreadableFile(f"Cannot import {name}: it is damaged or unreadable ({cause}).") from None


def _blame(name: str, error: CourtspaceError) -> CourtspaceError:
    message = f"Cannot import {name}: {error}."
    if isinstance(error, UnknownLayout) and len(error.header) > 1:
        return UnmappedFile(message, name, error.header)
    return UnreadableFile(message)


class _Reader:
    def __init__(self, context: Context, process_plays: ProcessPlays) -> None:
        self.process_plays = process_plays
        self.context, self.reading = context, Reading(teams=context.teams, player_links=context.players.links)
        self.pending: dict[str, feed.GameLines] = {}  # by game id, until there are enough to parse together
        self.waiting: list[Sheet] = []
        self.unknown: list[tuple[str, UnknownLayout]] = []
        self.used_choices: set[str] = set()

    def take_over(self, other: "_Reader") -> None:
        self.reading.extend(other.reading)
        self.waiting += other.waiting
        self.unknown += other.unknown
        self.used_choices |= other.used_choices

    def read(self, member: Member, wanted: bool) -> None:
        """A file that is `wanted` was named by the user, and must hold something that can be read."""
        try:
            content = member.open()
        except UnknownLayout as unknown:
            if not (isinstance(unknown, UnusableJson) and self._list_as_problem(member, unknown)):
                self._pass_over([(member.name, unknown)], wanted)
            return
        if isinstance(content, feed.JsonGame):
            self.add_game(feed.as_lines(content))
            return
        failures = []
        for table in content:
            with _blamed_on(member.name_of(table)):
                try:
                    self._read_table(member, table)
                except UnknownLayout as unknown:
                    failures.append((member.name_of(table), unknown))
        none_is_read = len(failures) == len(content)
        self._pass_over(failures, none_is_read and (wanted or any(unknown.near for _, unknown in failures)))

    def add_game(self, game: feed.GameLines) -> None:
        if game.game_id in self.pending or len(self.pending) >= JSON_BATCH:
            self.parse_pending()
        self.pending[game.game_id] = game

    def parse_pending(self) -> None:
        if games := list(self.pending.values()):
            self.reading.batches.append(parse_feed(feed.from_lines(games), self.process_plays))
            plays = sum(game.play_count for game in games)
            self.reading.files.append(Understood(f"JSON of {len(games)} games", feed.LAYOUT.name, plays))
            self.pending = {}

    def account_for_unknown_tables(self) -> None:
        mappable = [(name, unknown) for name, unknown in self.unknown if len(unknown.header) > 1]
        if mappable and not self.waiting and not self.reading.batches:
            raise _blame(*_most_telling(mappable))
        if mappable:
            name, _ = _most_telling(mappable)
            self.reading.notes.append(
                f"To read a skipped table, such as {name}, say which column is which: in the form on the Data page, "
                "or with --map TABLE:home=Local."
            )

    def check_choices_are_used(self) -> None:
        for target, heading in self.context.columns.get(ANY_FILE, {}).items():
            if target not in self.used_choices:
                raise CourtspaceError(f"Cannot take {target} from '{heading}': no table that is read has both.")

    def parse_waiting(self) -> None:
        """Tables with team ids go first, so that the names in the others can be matched to them."""
        seasons = [sheet for sheet in self.waiting if sheet.layout is game_layouts.SEASON_STARTS]
        by_teams = [sheet for sheet in self.waiting if sheet.layout in BY_TEAMS]
        read_so_far, batches = Reading(list(self.reading.batches)), {}
        for sheet in sorted(by_teams, key=lambda sheet: "home_id" not in sheet and "team_id" not in sheet):
            with _blamed_on(sheet.name):
                if sheet.layout is game_layouts.DAY_NUMBERS:
                    side_tables.add_dates(sheet, seasons)
                batches[sheet] = BY_TEAMS[sheet.layout](sheet, self.context, read_so_far.games(self.context))
            read_so_far.batches.append(batches[sheet])
        for sheet in [*seasons, *by_teams]:  # in the user's order, since the later of two equal copies is kept
            self._record(sheet, batches.get(sheet))
        for sheet in (sheet for sheet in self.waiting if sheet.layout in BY_GAMES):
            with _blamed_on(sheet.name):
                self._record(sheet, BY_GAMES[sheet.layout](sheet, self.context, self.reading.games(self.context)))

    def _read_table(self, member: Member, table: Table) -> None:
        chosen = catalog.choices_for(self.context.columns, member, table)
        general = catalog.general_choices(self.context.columns, member, table)
        self.used_choices |= {target for target, heading in general.items() if catalog.is_no_heading(target, heading)}
        position, layout = catalog.recognize(table, chosen)
        header = table.headers[position]
        sheet = table.read(position, layout, layout.locate(header, chosen))
        if sheet.raw.empty and not sheet.skipped:
            raise UnknownLayout("it has a header and no rows")
        read = [header.index(heading) for heading in sheet.headings.values()]
        self.used_choices |= {target for target, heading in general.items() if find(header, heading) in read}
        sheet.name = member.name_of(table)
        sheet.notes += catalog.unread_columns(sheet, chosen)
        if layout is feed.LAYOUT:
            self._record(sheet, parse_feed(feed.from_table(sheet.raw.reset_index(drop=True)), self.process_plays))
        elif layout is game_logs.NBA_API:
            self._record(sheet, game_logs.parse_nba_api(sheet, self.context))
        else:
            self.waiting.append(sheet)

    def _record(self, sheet: Sheet, batch: Batch | None) -> None:
        if batch:
            self.reading.batches.append(batch)
        self.reading.files.append(Understood(sheet.name, sheet.layout.name, int(sheet.kept.sum()), sheet.headings))
        self.reading.skipped += [Skipped(sheet.name, *item) for item in sorted((sheet.partly | sheet.skipped).items())]
        self.reading.notes += [f"{sheet.name}: {note}" for note in dict.fromkeys(sheet.notes)]

    def _pass_over(self, failures: list[tuple[str, UnknownLayout]], is_an_error: bool) -> None:
        if is_an_error and not any(isinstance(unknown, catalog.LeftOut) for _, unknown in failures):
            raise _blame(*_most_telling(failures))
        self.unknown += failures
        self.reading.skipped += [Skipped(name, None, str(unknown)) for name, unknown in failures]

    def _list_as_problem(self, member: Member, error: UnusableJson) -> bool:
        """If the file is named for its game."""
        named_for = re.fullmatch(r"playbyplay_(\d{10})\.json(\.gz)?", PurePath(member.name.lower()).name)
        if not named_for or not (league := nba_facts.league_of(named_for[1])):
            return False
        problem = pd.DataFrame({"game_id": [named_for[1]], "reason": [f"its file is unusable: {error}"]})
        self.reading.batches.append(Batch(league, {"import_problems": problem}))
        return True


def _most_telling(failures: list[tuple[str, UnknownLayout]]) -> tuple[str, UnknownLayout]:
    return max(failures, key=lambda failure: (failure[1].near, len(failure[1].header)))
