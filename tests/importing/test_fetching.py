import time
from types import SimpleNamespace

import httpx
import pytest
from feeds import AWAY, HOME, as_table, random_game, write_games
from leagues import SEASON
from processes import ask, run
from sources import REFUSED, SCHEDULE, archive, game_path, schedule

from modeling.api.games import upcoming_games
from modeling.errors import CourtspaceError
from modeling.runs.coverage import coverage
from modeling.runs.fetching import fetch_seasons
from modeling.sources import download
from modeling.sources.nba import feed
from modeling.store.runs import list_runs

GAMES = [random_game(seed, day=f"2024-11-{seed + 2:02d}") for seed in range(5)]
ARCHIVE = "/archives/cdnnba_2024.tar.xz"


def ids(workspace):
    return [game_id for (game_id,) in workspace.rows("SELECT game_id FROM games ORDER BY 1")]


def downloads(workspace):
    return [file.name for file in (workspace.path.parent / "downloads").rglob("*.*") if file.suffix != ".absent"]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for, none of which is taken."""
    asked = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=asked.append))
    return asked


def test_a_finished_season_comes_from_its_archive_and_its_gaps_from_nba_com(site, empty, tmp_path):
    play_in = random_game(9, day="2025-04-16")
    play_in.game_id = "0052400101"
    site.files = {ARCHIVE: archive(tmp_path, as_table(GAMES[:2] + GAMES[3:]))}
    site.files |= {game_path(game.game_id): game.json() for game in (*GAMES, play_in)}
    assert fetch_seasons(empty, [SEASON]).added == 6
    assert ids(empty) == [game.game_id for game in (*GAMES, play_in)]
    assert game_path(GAMES[0].game_id) not in site.asked and len(site.asked) < 20
    site.asked.clear()
    assert not fetch_seasons(empty, [SEASON]).changes
    assert not [path for path in site.asked if "playbyplay" in path or path == ARCHIVE]


def test_a_running_season_takes_only_what_is_new_and_never_a_game_in_progress(site, empty):
    def listing(statuses):
        days = [f"2024-11-{day:02d}" for day in range(1, 6)]
        return schedule(
            [(game.game_id, day, status, game is GAMES[1]) for game, day, status in zip(GAMES, days, statuses)]
        )

    unfinished = random_game(2, day="2024-11-04")
    unfinished.actions.pop()  # the fourth quarter has ended, and the game has not
    site.files = {game_path(game.game_id): game.json() for game in (*GAMES, unfinished)}
    site.files[SCHEDULE] = listing([3, 3, 3, 2, 1])
    report = fetch_seasons(empty, [SEASON])
    assert ids(empty) == ["0022400001", "0022400002"] and "0022400003" in report.notes[0]
    assert empty.rows("SELECT game_id FROM games WHERE neutral") == [("0022400002",)]
    assert coverage(empty)[["expected", "to_come"]].to_numpy().tolist() == [[2, 3]]

    site.asked.clear()
    site.files |= {SCHEDULE: listing([3, 3, 3, 3, 1]), game_path(GAMES[2].game_id): GAMES[2].json()}
    assert fetch_seasons(empty, [SEASON]).added == 2
    assert site.asked == [SCHEDULE, game_path("0022400003"), game_path("0022400004")]


def test_each_game_is_decoded_once_whether_it_is_downloaded_or_was_kept(site, empty, monkeypatch):
    decoded, decode_game = [], feed.decode_game
    monkeypatch.setattr(feed, "decode_game", lambda content: decoded.append(content) or decode_game(content))
    write_games(empty.path.parent / "downloads" / "games", GAMES[:2])
    site.files = {game_path(game.game_id): game.json() for game in GAMES[2:]}
    report = fetch_seasons(empty, [SEASON])
    assert report.added == 5 and [file["file"] for file in report.files] == ["JSON of 5 games"]
    assert sorted(decoded) == sorted(game.json() for game in GAMES)


def test_the_command_trains_and_upcoming_games_get_forecasts(site, empty, tmp_path):
    listed = [(game.game_id, f"2024-11-{day:02d}", 3, False) for day, game in enumerate(GAMES, 1)]
    ahead = [
        ("0022400100", "2024-11-09", 1, False),
        ("0022400101", "2024-11-13", 1, True),
        ("0012400001", "2024-11-14", 1, False),
    ]
    site.files = {ARCHIVE: archive(tmp_path, as_table(GAMES)), SCHEDULE: schedule(listed + ahead)}
    assert {"elo", "forecast"} <= set(ask(empty, "fetch", SEASON)["trained"])
    rows = upcoming_games(empty, next(run for run in list_runs(empty) if run.model == "forecast"))
    assert rows.game_id.tolist() == ["0022400100", "0022400101"] and rows.probability.is_monotonic_decreasing


FAULTS = {
    "server error": lambda body: (503, {}, b""),
    "cut off": lambda body: (200, {"Content-Length": len(body)}, body[:-50]),
    "cut off unannounced": lambda body: (200, {}, body[: len(body) // 2]),
    "empty": lambda body: (200, {}, b""),
    "a web page": lambda body: (200, {}, b"<!doctype html><p>Sign in to the hotel's network"),
    "silence": lambda body: "silence",
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("path", [ARCHIVE, game_path("0022400001")], ids=["archive", "game"])
def test_a_bad_reply_is_tried_again_a_few_times_and_never_kept(site, empty, tmp_path, monkeypatch, waits, fault, path):
    monkeypatch.setattr(download, "TIMEOUT", httpx.Timeout(0.2 if fault == "silence" else 30))
    site.files = {path: archive(tmp_path, as_table(GAMES[:1])) if path == ARCHIVE else GAMES[0].json()}
    site.faults = {path: [FAULTS[fault](site.files[path])] * (download.ATTEMPTS + 1)}
    with pytest.raises(CourtspaceError, match="in 4 tries"):
        fetch_seasons(empty, [SEASON])
    assert waits[:3] == [0.5, 1, 2] and downloads(empty) == [] and not empty.path.exists()
    monkeypatch.setattr(download, "TIMEOUT", httpx.Timeout(30))
    assert fetch_seasons(empty, [SEASON]).added == 1


def test_retry_after_is_obeyed_and_requests_are_paced(site, empty, monkeypatch, waits):
    pauses = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=pauses.append, monotonic=lambda: 0, time=time.time))
    monkeypatch.delenv("COURTSPACE_PAUSE")
    site.files = {
        SCHEDULE: schedule([("0022400001", "2024-11-01", 3, False)]),
        game_path("0022400001"): GAMES[0].json(),
    }
    site.faults = {game_path("0022400001"): [(429, {"Retry-After": "7"}, b"")]}
    assert fetch_seasons(empty, [SEASON]).added == 1
    assert waits == [7] and [pause for pause in pauses if pause] == [1, 1]
    site.faults = {SCHEDULE: [(429, {"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}, b"")]}
    assert "asks for a pause" in fetch_seasons(empty, [SEASON]).notes[0]


def test_a_refusal_stops_the_fetch_and_keeps_what_came_before(site, empty):
    site.files = {game_path(game.game_id): game.json() for game in GAMES}
    site.files[SCHEDULE] = schedule([(game.game_id, "2024-11-01", 3, False) for game in GAMES])
    site.faults = {game_path("0022400003"): [REFUSED]}
    with pytest.raises(CourtspaceError, match=r"refuses this client.*2 games added"):
        fetch_seasons(empty, [SEASON])
    assert site.asked[-1] == game_path("0022400003") and ids(empty) == ["0022400001", "0022400002"]


def test_an_archive_needs_no_nba_com(site, empty, tmp_path):
    site.files, site.faults = {ARCHIVE: archive(tmp_path, as_table(GAMES))}, {SCHEDULE: [REFUSED]}
    report = fetch_seasons(empty, [SEASON])
    assert report.added == 5 and "refuses this client" in report.notes[0]
    assert [path for path in site.asked if path.startswith("/nba")] == [SCHEDULE]


def test_wnba_archives(site, empty, tmp_path):
    plays = as_table([random_game(0, minutes=10, day="2024-07-02")]).assign(gameId=1022400001)
    plays = plays.replace({"teamId": {HOME: 1611661313, AWAY: 1611661319}})
    site.files = {"/archives/wnba_cdnnba_2024.tar.xz": archive(tmp_path, plays)}
    assert list(fetch_seasons(empty, ["2024"], "wnba").seasons) == ["2024"]
    with pytest.raises(CourtspaceError, match="one league"):
        fetch_seasons(empty, [SEASON], "nba")


@pytest.mark.parametrize(
    ("season", "message"), [(SEASON, "`courtspace import`"), ("2010-11", "Choose from 2020-21 to")]
)
def test_no_network_or_no_such_season_says_what_to_do(empty, season, message):
    done = run(empty, "fetch", season)
    assert done.returncode == 1 and message in done.stderr and not empty.path.exists()
