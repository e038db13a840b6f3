"""Asking NBA.com itself for its schedule and for single games, and keeping what it sends."""

from pathlib import Path

import pandas as pd

from modeling.errors import CourtspaceError, disk_errors
from modeling.sources.download import DAY, DownloadFailed, Source, seconds_since_saved
from modeling.sources.nba import addresses, feed
from modeling.sources.nba.schedule import parse_schedule

ABSENCE_LASTS = 30 * DAY


class _InProgress(Exception):
    """The game has not ended, so its file is neither kept nor asked for again just now."""


class LiveSite:
    """NBA.com, for the length of one fetch. Once it has failed it is left alone.

    Attributes:
        decoded: The games downloaded so far, by their files. Each had to be decoded to see that it is whole, and is
            kept so that the import need not decode it again.
    """

    def __init__(self, source: Source, folder: Path) -> None:
        self.decoded: dict[Path, feed.GameLines] = {}
        self._source = source
        self._folder = folder
        self._failure: DownloadFailed | None = None

    def schedule(self) -> pd.DataFrame | None:
        """Download the running season's schedule. Without one a fetch can go on, so a failure gives None."""
        file = self._folder / "schedule.json"
        try:
            return self._source.get(addresses.SCHEDULE_PATH, file, lambda draft: parse_schedule(draft.read_bytes()))
        except DownloadFailed as error:
            self._failure = error
            return None

    def finished_game(self, game_id: str, trust_absence: bool) -> Path | None:
        """Give the file of a game, downloading it if need be, or None if NBA.com does not have the whole game.

        With `trust_absence`, a game that NBA.com lacked within the last month is not asked for again.
        """
        file = self._folder / "games" / f"playbyplay_{game_id}.json"
        absence_mark = file.with_suffix(".absent")
        if file.exists():
            return file
        if trust_absence and absence_mark.exists() and seconds_since_saved(absence_mark) < ABSENCE_LASTS:
            return None
        if self._failure:
            raise self._failure

        try:
            game = self._source.get(addresses.game_path(game_id), file, lambda draft: _decode_finished(draft, game_id))
        except _InProgress:
            return None
        except DownloadFailed as error:
            self._failure = error
            raise
        if game is None:
            with disk_errors():
                absence_mark.parent.mkdir(parents=True, exist_ok=True)
                absence_mark.touch()
            return None
        self.decoded[file] = game
        return file


def _decode_finished(file: Path, game_id: str) -> feed.GameLines:
    try:
        game = feed.decode_game(file.read_bytes())
    except feed.NoPlays:
        raise _InProgress from None
    lines = feed.as_lines(game)
    if lines.game_id != game_id:
        raise CourtspaceError("the reply is another game's")
    if not feed.is_final(game):
        raise _InProgress
    return lines
