"""Downloading real seasons and importing them: the archives first, then what they lack from NBA.com."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from modeling.errors import CourtspaceError, disk_errors
from modeling.processing.play_by_play import parse_feed
from modeling.progress import Progress, part, silent
from modeling.runs.importing import store
from modeling.runs.queue import Shortfall
from modeling.schema.tables import LEAGUES
from modeling.sources import feed, nba, sources
from modeling.sources.batch import Batch, Context, Reading
from modeling.sources.download import DownloadFailed, Source
from modeling.sources.files import read_paths
from modeling.sources.schedule import parse_schedule
from modeling.store import league as stored
from modeling.store.imports import ImportReport
from modeling.store.workspace import Workspace

DAY = 86_400  # seconds
MANY_GAMES = 50  # with more than these missing, an archive is quicker than NBA.com
COLUMNS = ["game_id", "season", "game_type", "home_team_id", "away_team_id", "home_points", "away_points", "source"]


class _InProgress(Exception):
    """The game has not ended, so its file is neither kept nor asked for again just now."""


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
    if held not in (None, league) or league not in sources.FIRST_YEARS:
        raise CourtspaceError(
            f"{workspace.path.name} holds games of {LEAGUES[held]}, and a workspace holds one league. Use another."
            if held
            else "Seasons of the leagues nba and wnba can be fetched."
        )
    seasons = sorted({sources.check_available(season, league) for season in seasons})
    workspace.require_writable()
    known = Context(league, stored.games(workspace) if held else pd.DataFrame(columns=COLUMNS, dtype="str"))
    fetch, shortfalls = _Fetch(workspace.path.parent / "downloads", known), []
    with fetch.archives.client, fetch.live.client:
        for number, season in enumerate(seasons):
            try:
                fetch.season(season, part(progress, 0.9 * number / len(seasons), 0.9 * (number + 1) / len(seasons)))
            except DownloadFailed as error:
                shortfalls.append(Shortfall(season=season, reason=str(error), has_games=fetch.has_games(season)))
    if not any(map(fetch.has_games, seasons)) and shortfalls:
        raise DownloadFailed(" ".join(shortfall.sentence for shortfall in shortfalls))
    fetch.reading.extend(read_paths([file for files in fetch.game_files.values() for file in files], parse_feed))
    report = store(workspace, fetch.reading, progress, True, patient)
    report = replace(report, notes=[*fetch.notes, sources.TERMS] if report.added else fetch.notes)
    if shortfalls:
        raise IncompleteFetch(report, shortfalls)
    return report


class _Fetch:
    def __init__(self, folder: Path, known: Context) -> None:
        addresses = sources.Addresses.from_environment()
        self.folder, self.known, self.league, self.reading = folder, known, str(known.league), Reading()
        self.archives = Source(addresses.archives)
        self.live = Source(addresses.nba, addresses.pause, {"Referer": "https://www.nba.com/"})
        self.game_files: dict[str, list[Path]] = defaultdict(list)  # by season
        self.notes: list[str] = []
        self.schedule: pd.DataFrame | None = None
        self.live_failure: DownloadFailed | None = None  # once NBA.com has failed, it is left alone

    def season(self, season: str, progress: Progress) -> None:
        progress(0, f"Looking for {season}")
        listed, failure = self._listed(season), None
        try:
            self._archive(season, listed, False, part(progress, 0, 0.6))
            self._archive(season, listed, True, part(progress, 0.6, 0.7))
        except DownloadFailed as error:
            if listed.empty:
                raise
            self.notes.append(f"{error} NBA.com stands in for the archive.")
        if self.league == "nba":
            try:
                self._from_nba(season, listed, part(progress, 0.7, 1))
            except DownloadFailed as error:
                failure = self.live_failure = error
        found = self.has_games(season)
        if failure is None:
            if not found and listed.empty:
                raise DownloadFailed("No source has games of it yet.")
        elif len(listed):  # the schedule names games that did not arrive
            raise failure
        elif not found:
            raise DownloadFailed(f"The season archives do not have it yet, and NBA.com did not supply it: {failure}")
        elif not sources.is_over(season, self.league, date.today()):
            raise DownloadFailed(f"Games played since its archive was made must come from NBA.com: {failure}")
        else:
            self.notes.append(
                f"The play-in, and any other game of {season} that its archives lack, is missing. {failure}"
            )

    def has_games(self, season: str) -> bool:
        """Whether any of its play-by-play is stored or has arrived."""
        return bool(len(self._games(season)) or self.game_files[season])

    def _games(self, season: str) -> pd.DataFrame:
        """Those whose play-by-play is stored or has been read."""
        games = self.reading.games(self.known)
        return games[(games.season == season) & (games.source == "play-by-play")]

    def _listed(self, season: str) -> pd.DataFrame:
        """The season's games in NBA.com's schedule, which only ever holds the running season."""
        if self.schedule is None and self.league == "nba" and not self.live_failure:
            try:
                file = self.folder / "schedule.json"
                self.schedule = self.live.get(sources.SCHEDULE, file, lambda draft: parse_schedule(draft.read_bytes()))
            except DownloadFailed as error:
                self.live_failure = error
        if self.schedule is None:
            self.schedule = pd.DataFrame(columns=["game_id", "season", "game_type", "final"])
        listed = self.schedule[self.schedule.season == season]
        if len(listed):
            self.reading.batches.append(Batch(self.league, {"schedule": listed.drop(columns="final")}))
        return listed

    def _archive(self, season: str, listed: pd.DataFrame, playoffs: bool, progress: Progress) -> None:
        kind, games = "playoffs" if playoffs else "regular", self._games(season)
        have, name = (games.game_type == kind).sum(), sources.archive_name(season, self.league, playoffs)
        if len(listed):
            wanted = listed.final[listed.game_type == kind].sum()
            if wanted <= have + (MANY_GAMES if have else 0):
                return
        elif (
            have
            and self.league == "nba"
            and (playoffs or (nba.expected_games("nba", season) or 0) <= have + MANY_GAMES)
        ):
            return

        def read(file: Path) -> Reading:
            progress(0.9, f"Reading {name}")
            reading = read_paths([file], parse_feed)
            if not any(len(batch.tables.get("games", ())) for batch in reading.batches):
                raise CourtspaceError(f"{name} holds no finished game.")
            return reading

        file, reading = self.folder / name, None
        if self._still_good(file, season):
            try:
                reading = read(file)
            except CourtspaceError:
                file.unlink()
        if reading := reading or self.archives.get(name, file, read, progress):
            self.reading.extend(reading)

    def _still_good(self, file: Path, season: str) -> bool:
        """What was downloaded while a season was running is good for a day."""
        if not file.exists():
            return False
        saved = file.stat().st_mtime
        return time.time() - saved < DAY or sources.is_over(season, self.league, date.fromtimestamp(saved))

    def _from_nba(self, season: str, listed: pd.DataFrame, progress: Progress) -> None:
        games = self._games(season)
        if len(listed):
            runs = [(listed.game_id[listed.final & ~listed.game_id.isin(games.game_id)].tolist(), len(listed))]
        else:
            runs = list(sources.lacking_ids(season, games))
        is_settled = listed.empty and sources.is_over(season, "nba", date.today())
        total, done, missed = sum(len(ids) for ids, _ in runs), 0, []
        for ids, patience in runs:
            absent = 0
            for number, game_id in enumerate(ids, done):
                progress(number / total, f"NBA.com, game {number + 1:,} of {'up to ' * listed.empty}{total:,}")
                arrived = self._game(season, game_id, remember=is_settled)
                absent = 0 if arrived else absent + 1
                missed += [game_id] * bool(absent and len(listed))
                if absent >= patience:
                    break
            done += len(ids)
            if absent and listed.empty and ids[0].startswith("004") and ids[0].endswith("01"):
                break  # a round's first game is absent, so the rest are too
        if missed:
            self.notes.append(
                f"NBA.com has no final play-by-play yet for {', '.join(missed[:5])}{', …' * (len(missed) > 5)}."
            )

    def _game(self, season: str, game_id: str, remember: bool) -> bool:
        """Whether NBA.com has the whole game. If `remember`, one that it lacks is not asked for again for a month."""

        def read(draft: Path) -> bool:
            try:
                game = feed.decode_game(draft.read_bytes())
            except feed.NoPlays:
                raise _InProgress from None
            if str(game.gameId).zfill(10) != game_id:
                raise CourtspaceError("the reply is another game's")
            if not feed.is_final(game):
                raise _InProgress
            return True

        file = self.folder / "games" / f"playbyplay_{game_id}.json"
        mark = file.with_suffix(".absent")
        if not file.exists():
            if remember and mark.exists() and time.time() - mark.stat().st_mtime < 30 * DAY:
                return False
            if self.live_failure:
                raise self.live_failure
            try:
                if not self.live.get(sources.game_path(game_id), file, read):
                    with disk_errors():
                        mark.parent.mkdir(parents=True, exist_ok=True)
                        mark.touch()
                    return False
            except _InProgress:
                return False
        self.game_files[season].append(file)
        return True
