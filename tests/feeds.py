"""Made-up games in the layouts of NBA.com's feed and nba_api's game logs."""

import io
import json
import tarfile

import numpy as np
import pandas as pd

from modeling.runs.importing import import_paths
from modeling.store.games import PER_GAME

HOME, AWAY = 1610612738, 1610612752
BASE = 9_000_000  # of player ids: 1 to 9 play at home, and 11 to 19 away


class Script:
    """A game written play by play. It opens with a steal for each starter, so that all ten are known."""

    def __init__(self, game_id="0022400900", minutes=12, edited="2024-11-02T04:00:00Z", day="2024-11-02"):
        self.game_id, self.length, self.edited, self.day = game_id, minutes * 60, edited, day
        self.actions, self.score, self.period, self.clock = [], {HOME: 0, AWAY: 0}, 0, 0
        self.next_period()
        for player in (1, 2, 3, 4, 5, 11, 12, 13, 14, 15):
            self.add("steal", player=player)

    def add(self, action, subtype="", player=0, team=None, at=None, points=0, **more):
        self.clock = self.clock if at is None else at
        team = team or (player and (HOME if player < 10 else AWAY))
        if points:
            self.score[team] += points
        self.actions.append(
            {
                "orderNumber": 10_000 * (len(self.actions) + 1),
                "period": self.period,
                "clock": f"PT{int(self.clock // 60):02d}M{self.clock % 60:05.2f}S",
                "timeActual": f"{self.day}T00:10:24.9Z",
                "actionType": action,
                "subType": subtype,
                "descriptor": "",
                "personId": player and BASE + player,
                "scoreHome": str(self.score[HOME]),
                "scoreAway": str(self.score[AWAY]),
                "edited": self.edited,
                **({"teamId": team} if team else {}),
                **({"playerNameI": f"P. Number{player}"} if player else {}),
                **more,
            }
        )
        return self

    def shot(self, player, worth, made=True, at=None, **more):
        result = "Made" if made else "Missed"
        return self.add(f"{worth}pt", "Jump Shot", player, at=at, points=worth * made, shotResult=result, **more)

    def free_throw(self, player, subtype="1 of 1", made=True, **more):
        result = "Made" if made else "Missed"
        return self.add("freethrow", subtype, player, points=int(made), shotResult=result, **more)

    def sub(self, out, into, at=None):
        return self.add("substitution", "out", out, at=at).add("substitution", "in", into)

    def next_period(self):
        if self.period:
            self.add("period", "end", at=0)
        self.period += 1
        return self.add("period", "start", at=self.length if self.period <= 4 else 300)

    def finish(self):
        while self.period < 4:
            self.next_period()
        return self.add("period", "end", at=0).add("game", "end")

    def json(self):
        return json.dumps({"game": {"gameId": self.game_id, "actions": self.actions}}).encode()


def random_game(seed, **options):
    rng, game = np.random.default_rng(seed), Script(f"00224{seed + 1:05d}", **options)
    floor = [[1, 2, 3, 4, 5], [11, 12, 13, 14, 15]]
    for period in range(4):
        for turn, clock in enumerate(range(game.length - 20, 0, -40)):
            side = turn % 2
            player, rival = (int(rng.choice(floor[end])) for end in (side, 1 - side))
            if (luck := rng.random()) < 0.5:
                game.shot(player, int(rng.choice([2, 3])), at=clock)
            elif luck < 0.8:
                game.shot(player, 2, False, at=clock).add("rebound", "defensive", rival)
            else:
                game.add("foul", "personal", rival, at=clock).free_throw(player, "1 of 2").free_throw(player, "2 of 2")
            if rng.random() < 0.2:
                fresh = int(rng.choice([p for p in range(10 * side + 1, 10 * side + 10) if p not in floor[side]]))
                game.sub(player, fresh)
                floor[side][floor[side].index(player)] = fresh
        if period < 3:
            game.next_period()
    if game.score[HOME] == game.score[AWAY]:
        game.shot(floor[0][0], 2, at=1)
    return game.finish()


def as_table(games):
    return pd.DataFrame([{**action, "gameId": int(game.game_id)} for game in games for action in game.actions])


def write_tar(path, members):
    with tarfile.open(path, "w:xz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return path


def write_games(folder, games):
    folder.mkdir(parents=True, exist_ok=True)
    for game in games:
        (folder / f"playbyplay_{game.game_id}.json").write_bytes(game.json())
    return folder


def game_log(results):
    """LeagueGameLog rows for (game id, date, home points, away points)."""
    box = {"FGM": 40, "FGA": 88, "FG3M": 12, "FG3A": 35, "FTM": 15, "FTA": 20, "OREB": 10, "DREB": 33}
    box |= {"AST": 25, "STL": 7, "BLK": 5, "TOV": 13, "PF": 19, "MIN": 240, "VIDEO_AVAILABLE": 1}
    return pd.DataFrame(
        {"TEAM_ID": team, "GAME_ID": game_id, "GAME_DATE": date, "MATCHUP": matchup, "PTS": points, **box}
        for game_id, date, home, away in results
        for team, matchup, points in ((AWAY, "NYK @ BOS", away), (HOME, "BOS vs. NYK", home))
    )


def content(workspace):
    tables = (*PER_GAME, "teams", "players", "outside_numbers", "import_conflicts", "schedule")
    return {name: workspace.rows(f"FROM {name} ORDER BY ALL") for name in tables}


def import_text(workspace, text, name="table.csv", **options):
    path = workspace.path.with_name(name)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return import_paths(workspace, [path], **options)
