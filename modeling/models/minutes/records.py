"""Who might play in each game, with his record before it.

Nothing here reads who came off the bench in the game itself: that would give away blowouts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.models.ratings.dynamic.timeline import AWAY, HOME, Timeline

# A player's record before a game.
RECORD = [
    "last",  # his share of his team's last game
    "fast",  # a moving average of those shares, in which a missed game counts as zero
    "slow",  # the same with a longer memory
    "usual",  # a moving average of only the games that he played in
    "missed",  # games in a row
    "started",  # whether he started the last game
    "starts",  # a moving average of that, in the games that he played in
    "games_here",  # that he has played since he joined this team
    "games_this_season",
    "margin",  # of his team's last game, either way, since blowouts change who plays
]
NEWEST_GAME_WEIGHT = {"last": 1, "fast": 0.45, "slow": 0.1, "usual": 0.15, "starts": 0.2}  # in each average
GONE = 50  # games missed in a row, after which a player is no longer expected
NO_TEAM = 0  # an index that no team has
NO_GAME = -1


@dataclass(frozen=True)
class Candidates:
    """Those who might play. Both tables have `player` and `team`, as the timeline numbers them, and `RECORD`.

    Attributes
    ----------
    past
        A row for each game and player, with its `game` and `side`, and that side's `rest`, `playoffs` and
        `team_games` so far. `starter` says whether he started, and `starters_usual` sums the starters' usual shares.
        `share` is what he then played, which only earlier games' rows may teach; it is missing without a box score.
    upcoming
        A row for each player after the last game, with his team's `team_games`.
    """

    past: pd.DataFrame
    upcoming: pd.DataFrame


@dataclass(frozen=True)
class _Day:
    """What happened on one date. The arrays are by team, and then by player."""

    game: np.ndarray  # or `NO_GAME`
    side: np.ndarray
    has_box_score: np.ndarray

    played_for: np.ndarray  # or `NO_TEAM`
    share: np.ndarray
    starter: np.ndarray


def list_candidates(timeline: Timeline, tipoff: bool) -> Candidates:
    """A player belongs to the team that he last played for, or at `tipoff` to the one that he starts for."""
    records, rows = _Records(timeline), []
    for date, games in sorted(timeline.games.groupby("game_date").indices.items()):
        if timeline.follows_summer(np.datetime64(date, "D")):
            records.pass_summer()
        day = records.read_day(games)
        rows.append(records.candidates(day, tipoff))
        records.update(day)
    past = pd.DataFrame({name: np.concatenate([of_day[name] for of_day in rows]) for name in rows[0]})
    past["starters_usual"] = (past.starter * past.usual).groupby([past.game, past.side]).transform("sum")
    return Candidates(past, records.upcoming())


class _Records:
    """Every player's team and `RECORD`, moved on a day at a time."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.record = {name: np.zeros(len(timeline.players)) for name in RECORD}
        self.team = np.full(len(timeline.players), NO_TEAM)
        self.team_games = np.zeros(len(timeline.teams))

        box_scores, games = timeline.box_scores, timeline.games
        team_seconds = box_scores.groupby(["game_id", "team_id"]).seconds.transform("sum")
        self._box_share = (5 * box_scores.seconds / team_seconds).to_numpy()
        self._box_team = timeline.teams.encode(box_scores.team_id.to_numpy())
        self._box_starter = box_scores.starter.to_numpy()
        self._margins = (games.home_points - games.away_points).abs().to_numpy()

    def pass_summer(self) -> None:
        self.record["games_this_season"][:] = 0
        self.team_games[:] = 0

    def read_day(self, games: np.ndarray) -> _Day:
        timeline, teams, players = self.timeline, len(self.team_games), len(self.team)
        day = _Day(
            game=np.full(teams, NO_GAME),
            side=np.zeros(teams, int),
            has_box_score=np.zeros(teams, bool),
            played_for=np.full(players, NO_TEAM),
            share=np.zeros(players),
            starter=np.zeros(players, bool),
        )
        day.game[timeline.game_teams[games]] = games[:, None]
        day.side[timeline.game_teams[games]] = [HOME, AWAY]
        date = timeline.dates[games[0]]
        lines = timeline.span(timeline.box_game, date, date + 1)
        played = timeline.box_player[lines]
        day.has_box_score[self._box_team[lines]] = True
        day.played_for[played] = self._box_team[lines]
        day.share[played] = self._box_share[lines]
        day.starter[played] = self._box_starter[lines]
        return day

    def candidates(self, day: _Day, tipoff: bool) -> dict[str, np.ndarray]:
        """The day's rows of `Candidates.past`, by column."""
        expected_for = np.where(self.record["missed"] < GONE, self.team, NO_TEAM)
        if tipoff:
            expected_for = np.where(day.starter, day.played_for, expected_for)
        players = np.flatnonzero(day.game[expected_for] != NO_GAME)
        team, former_team = expected_for[players], self.team[players]
        game, side = day.game[team], day.side[team]

        rows = {"game": game, "side": side, "player": players, "team": team}
        rows |= {name: values[players] for name, values in self.record.items()}
        rows["games_here"] = np.where(team == former_team, rows["games_here"], 0)
        rows["rest"] = self.timeline.rest[game, side]
        rows["playoffs"] = self.timeline.playoffs[game]
        rows["team_games"] = self.team_games[team]

        is_recorded = day.has_box_score[former_team] | day.starter[players]
        share_for_team = np.where(day.played_for[players] == team, day.share[players], 0)
        rows["starter"] = np.where(is_recorded, day.starter[players], rows["started"])
        rows["share"] = np.where(is_recorded, share_for_team, np.nan)
        return rows

    def update(self, day: _Day) -> None:
        """Move on the records of the players whose teams played."""
        record = self.record
        has_moved = (day.played_for != NO_TEAM) & (day.played_for != self.team)
        self.team[has_moved] = day.played_for[has_moved]
        record["games_here"][has_moved] = 0
        self.team_games[day.game != NO_GAME] += 1

        due = np.flatnonzero(day.has_box_score[self.team])
        for name in ("last", "fast", "slow"):
            record[name][due] += NEWEST_GAME_WEIGHT[name] * (day.share[due] - record[name][due])
        record["missed"][due] = np.where(day.share[due] > 0, 0, record["missed"][due] + 1)
        record["started"][due] = day.starter[due]
        record["margin"][due] = self._margins[day.game[self.team[due]]]

        played = due[day.share[due] > 0]
        is_debut = record["usual"][played] == 0
        for name, newest in (("usual", day.share), ("starts", day.starter)):
            weight = np.where(is_debut, 1, NEWEST_GAME_WEIGHT[name])
            record[name][played] += weight * (newest[played] - record[name][played])
        record["games_here"][played] += 1
        record["games_this_season"][played] += 1

    def upcoming(self) -> pd.DataFrame:
        table = pd.DataFrame(self.record)
        table = table.assign(player=np.arange(len(table)), team=self.team, team_games=self.team_games[self.team])
        return table[(table.team != NO_TEAM) & (table.missed < GONE)].reset_index(drop=True)
