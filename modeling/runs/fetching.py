"""Downloading real seasons and importing them: the archives first, then what they lack from NBA.com.

An archive holds a whole season in one file, but lacks the play-in and lags behind a running season. NBA.com has every
game, but gives them one at a time with a pause between. Downloads are kept beside the workspace, and everything that
arrives is stored at the end, as one import.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.processing.play_by_play import process_plays
from modeling.progress import Progress, part, silent
from modeling.runs.importing import store_reading
from modeling.runs.queue import Shortfall
from modeling.schema.tables import LEAGUES
from modeling.sources.batch import Batch, Reading
from modeling.sources.download import DAY, DownloadFailed, Source, seconds_since_saved
from modeling.sources.identity.context import Context
from modeling.sources.nba import availability
from modeling.sources.nba import facts as nba_facts
from modeling.sources.nba.addresses import NBA_HEADERS, Addresses, archive_name
from modeling.sources.nba.live import LiveSite
from modeling.sources.nba.missing_games import guess_missing
from modeling.sources.uploads.files import read_paths
from modeling.store import league as stored
from modeling.store.imports import ImportReport
from modeling.store.workspace import Workspace

MANY_GAMES = 50  # With more than these missing, an archive is quicker than NBA.com.
MOST_IDS_SHOWN = 5
GAME_COLUMNS = [
    "game_id",
    "season",
    "game_type",
    "home_team_id",
    "away_team_id",
    "home_points",
    "away_points",
    "source",
]
SCHEDULE_COLUMNS = ["game_id", "season", "game_type", "final"]


class IncompleteFetch(CourtspaceError):
    """Some seasons did not arrive, or not all of their games. Whatever did arrive is stored."""

    def __init__(self, report: ImportReport, shortfalls: list[Shortfall]) -> None:
        told = " ".join(shortfall.sentence for shortfall in shortfalls)
        super().__init__(f"{told} The rest is stored ({report.headline.removesuffix('.')}).")
        self.report, self.shortfalls = report, shortfalls


def fetch_seasons(
    workspace: Workspace,
    seasons: Sequence[str],
    league: str | None = None,
    progress: Progress = silent,
    patient: bool = False,
) -> ImportReport:
    """Download seasons and store them. A season that fails does not stop the others.

    Raises `IncompleteFetch` if the workspace then has only some of what was asked for, and `DownloadFailed` if none.
    """
    held = workspace.league()
    league = league or held or "nba"
    if held not in (None, league) or league not in availability.FIRST_YEARS:
        raise CourtspaceError(
            f"{workspace.path.name} holds games of {LEAGUES[held]}, and a workspace holds one league. Use another."
            if held
            else "Seasons of the leagues nba and wnba can be fetched."
        )
    seasons = sorted({availability.check_available(season, league) for season in seasons})
    workspace.require_writable()
    stored_games = stored.games(workspace) if held else pd.DataFrame(columns=GAME_COLUMNS, dtype="str")

    addresses, folder = Addresses.from_environment(), workspace.path.parent / "downloads"
    shortfalls = []
    with Source(addresses.archives) as archives, Source(addresses.nba, addresses.pause, NBA_HEADERS) as nba_com:
        fetch = _Fetch(league, stored_games, folder, archives, LiveSite(nba_com, folder))
        for number, season in enumerate(seasons):
            season_progress = part(progress, 0.9 * number / len(seasons), 0.9 * (number + 1) / len(seasons))
            try:
                fetch.get_season(season, season_progress)
            except DownloadFailed as error:
                shortfalls.append(Shortfall(season=season, reason=str(error), has_games=fetch.has_games(season)))
    if shortfalls and not any(fetch.has_games(season) for season in seasons):
        raise DownloadFailed(" ".join(shortfall.sentence for shortfall in shortfalls))

    report = store_reading(workspace, fetch.finish_reading(), progress, keep=True, patient=patient)
    report = replace(report, notes=[*fetch.notes, availability.TERMS] if report.added else fetch.notes)
    if shortfalls:
        raise IncompleteFetch(report, shortfalls)
    return report


class _Fetch:
    """Decides what to ask each source for, and collects what arrives. `get_season` gives the order of the steps.

    A season's `fixtures` are its rows of NBA.com's schedule. The schedule only ever holds the NBA's running season, so
    for any other they are empty, and what is missing has to be guessed.
    """

    def __init__(self, league: str, stored_games: pd.DataFrame, folder: Path, archives: Source, live: LiveSite) -> None:
        self.league = league
        self.stored = Context(league, stored_games)
        self.folder = folder
        self.archives = archives
        self.live = live
        self.reading = Reading()  # Fixtures and archives are read as they arrive.
        self.game_files: dict[str, list[Path]] = defaultdict(list)  # Single games wait, by season, to be read together.
        self.notes: list[str] = []

    def get_season(self, season: str, progress: Progress) -> None:
        """Get what is missing of one season, and raise `DownloadFailed` if it then falls short."""
        progress(0, f"Looking for {season}")
        fixtures = self._schedule[self._schedule.season == season]
        if not fixtures.empty:
            self.reading.batches.append(Batch(self.league, {"schedule": fixtures.drop(columns="final")}))

        try:
            for game_type, start, end in (("regular", 0, 0.6), ("playoffs", 0.6, 0.7)):
                if self._needs_archive(season, game_type, fixtures):
                    self._get_archive(season, game_type, part(progress, start, end))
        except DownloadFailed as error:
            if fixtures.empty:
                raise
            self.notes.append(f"{error} NBA.com stands in for the archive.")

        if not fixtures.empty:
            self._get_scheduled_games(season, fixtures, part(progress, 0.7, 1))
            return
        try:
            if self.league == "nba":
                self._get_guessed_games(season, part(progress, 0.7, 1))
        except DownloadFailed as failure:
            self._do_without_nba_com(season, failure)
        if not self.has_games(season):
            raise DownloadFailed("No source has games of it yet.")

    def has_games(self, season: str) -> bool:
        """Say whether any of a season's play-by-play is stored or has arrived."""
        return not self._games_in_hand(season).empty or bool(self.game_files[season])

    def finish_reading(self) -> Reading:
        """Read the single games, and give everything that has arrived."""
        files = [file for season_files in self.game_files.values() for file in season_files]
        self.reading.extend(read_paths(files, process_plays, decoded=self.live.decoded))
        return self.reading

    @cached_property
    def _schedule(self) -> pd.DataFrame:
        schedule = self.live.schedule() if self.league == "nba" else None
        return pd.DataFrame(columns=SCHEDULE_COLUMNS) if schedule is None else schedule

    def _games_in_hand(self, season: str) -> pd.DataFrame:
        """Give the season's games whose play-by-play is stored or has been read."""
        games = self.reading.games(self.stored)
        return games[(games.season == season) & (games.source == "play-by-play")]

    def _needs_archive(self, season: str, game_type: str, fixtures: pd.DataFrame) -> bool:
        """Say whether so much is missing that the archive is worth its download."""
        in_hand = (self._games_in_hand(season).game_type == game_type).sum()
        if not fixtures.empty:
            played = fixtures.final[fixtures.game_type == game_type].sum()
            return bool(played - in_hand > MANY_GAMES if in_hand else played > 0)
        if not in_hand or self.league != "nba":  # The WNBA's games come only from archives.
            return True
        expected = nba_facts.expected_games("nba", season) or 0
        return game_type == "regular" and expected - in_hand > MANY_GAMES

    def _get_archive(self, season: str, game_type: str, progress: Progress) -> None:
        """Read an archive from an earlier download if that is still good, and otherwise from a new one."""
        name = archive_name(season, self.league, game_type)
        file = self.folder / name

        def read(archive: Path) -> Reading:
            progress(0.9, f"Reading {name}")
            reading = read_paths([archive], process_plays)
            if not reading.every("games"):
                raise CourtspaceError(f"{name} holds no finished game.")
            return reading

        if self._is_up_to_date(file, season):
            try:
                self.reading.extend(read(file))
                return
            except CourtspaceError:
                file.unlink()
        if downloaded := self.archives.get(name, file, read, progress):
            self.reading.extend(downloaded)

    def _is_up_to_date(self, archive: Path, season: str) -> bool:
        """An archive that was downloaded after its season stays good. Any other is good for a day."""
        if not archive.exists():
            return False
        saved_on = date.fromtimestamp(archive.stat().st_mtime)
        return availability.is_over(season, self.league, saved_on) or seconds_since_saved(archive) < DAY

    def _get_scheduled_games(self, season: str, fixtures: pd.DataFrame, progress: Progress) -> None:
        """Ask NBA.com for every game that the schedule calls final and that is not in hand."""
        is_in_hand = fixtures.game_id.isin(self._games_in_hand(season).game_id)
        wanted = fixtures.game_id[fixtures.final & ~is_in_hand].tolist()
        absent = []
        for number, game_id in enumerate(wanted):
            progress(number / len(wanted), f"NBA.com, game {number + 1:,} of {len(wanted):,}")
            if not self._get_game(season, game_id, trust_absence=False):
                absent.append(game_id)
        if absent:
            shown = absent if len(absent) <= MOST_IDS_SHOWN else [*absent[:MOST_IDS_SHOWN], "…"]
            self.notes.append(f"NBA.com has no final play-by-play yet for {', '.join(shown)}.")

    def _get_guessed_games(self, season: str, progress: Progress) -> None:
        """Ask NBA.com for the ids that the season may have, giving up on each group once it seems to have run out."""
        groups = guess_missing(season, self._games_in_hand(season))
        is_over = availability.is_over(season, "nba", date.today())
        total, passed = sum(len(group.game_ids) for group in groups), 0
        for group in groups:
            absent_in_a_row = 0
            for number, game_id in enumerate(group.game_ids, start=passed):
                progress(number / total, f"NBA.com, game {number + 1:,} of up to {total:,}")
                has_arrived = self._get_game(season, game_id, trust_absence=is_over)
                absent_in_a_row = 0 if has_arrived else absent_in_a_row + 1
                if absent_in_a_row >= group.most_absent:
                    break
            if absent_in_a_row and group.opens_playoff_round:
                return
            passed += len(group.game_ids)

    def _get_game(self, season: str, game_id: str, trust_absence: bool) -> bool:
        """Get one game from NBA.com, and say whether it has arrived."""
        file = self.live.finished_game(game_id, trust_absence)
        if file is not None:
            self.game_files[season].append(file)
        return file is not None

    def _do_without_nba_com(self, season: str, failure: DownloadFailed) -> None:
        """Settle for the archives of a season that is over. Any other season falls short without NBA.com."""
        if not self.has_games(season):
            raise DownloadFailed(f"The season archives do not have it yet, and NBA.com did not supply it: {failure}")
        if not availability.is_over(season, self.league, date.today()):
            raise DownloadFailed(f"Games played since its archive was made must come from NBA.com: {failure}")
        self.notes.append(f"The play-in, and any other game of {season} that its archives lack, is missing. {failure}")
