"""A server on loopback that stands in for the season archives and for NBA.com."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from feeds import AWAY, HOME, as_table, random_game, write_tar

SCHEDULE = "/nba/staticData/scheduleLeagueV2.json"
ABSENT = (403, {}, b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>')
REFUSED = (403, {}, b"<HTML><TITLE>Access Denied</TITLE></HTML>")


def archive(folder, plays):
    return write_tar(folder / "made.tar.xz", {"season.csv": plays.to_csv(index=False).encode()}).read_bytes()


def season_archive(folder, season, games=42):
    """A made-up regular season, by its path on the server."""
    played = [random_game(number, day=f"{season[:4]}-11-{number // 2 + 2:02d}") for number in range(games)]
    for number, game in enumerate(played, 1):
        game.game_id = f"002{season[2:4]}{number:05d}"
    return {f"/archives/cdnnba_{season[:4]}.tar.xz": archive(folder, as_table(played))}


def game_path(game_id):
    return f"/nba/liveData/playbyplay/playbyplay_{game_id}.json"


def schedule(games):
    """From (game id, date, status, neutral)."""
    sides = {"homeTeam": {"teamId": HOME}, "awayTeam": {"teamId": AWAY}}
    days = [
        {
            "games": [
                {"gameId": game, "gameDateEst": f"{day}T00:00:00Z", "gameStatus": status, "isNeutral": neutral, **sides}
            ]
        }
        for game, day, status, neutral in games
    ]
    return json.dumps({"leagueSchedule": {"gameDates": days}}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.asked.append(self.path)
        if self.path.startswith("/raw/"):  # the archives redirect
            reply = (302, {"Location": self.path.replace("/raw/", "/archives/")}, b"")
        elif self.path.startswith("/nba/") and self.headers["Referer"] != "https://www.nba.com/":
            reply = (403, {}, b"<html>Access Denied</html>")
        elif site.faults.get(self.path):
            reply = site.faults[self.path].pop(0)
        elif self.path in site.files:
            reply = (200, {}, site.files[self.path])
        else:
            reply = ABSENT if self.path.startswith("/nba/") else (404, {}, b"<html>Not found</html>")
        if reply == "silence":
            site.closing.wait(2)
            return
        status, headers, body = reply
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serve_sources(monkeypatch):
    """Its `files` are served by path, after any `faults` listed for that path; `asked` records the requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.files, site.faults, site.asked, site.closing = {}, {}, [], threading.Event()
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in {"ARCHIVE_URL": "raw", "NBA_URL": "nba"}.items():
            monkeypatch.setenv(f"COURTSPACE_{name}", f"http://127.0.0.1:{site.server_port}/{value}")
        monkeypatch.setenv("COURTSPACE_PAUSE", "0")
        yield site
        site.closing.set()
        site.shutdown()
