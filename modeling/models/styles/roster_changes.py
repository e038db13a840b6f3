"""Who came, who went and whose minutes changed around a regime change.

Box scores do not give the day of a trade. They give a player's last game for his old team and his first for the
new one, and the move lies between. It is dated by the second, because an injury can end his games for the old team
long before anyone trades him.
"""

from dataclasses import dataclass, fields
from typing import Literal

import pandas as pd

from modeling.features.team_rates import TEAM_SEASON
from modeling.schema.league_data import LeagueData

NEAR_DAYS = 21  # between a regime change and a player's first game for his new team
ROTATION_MINUTES = 10  # a game; the move of a player with fewer changes no team
SWING_GAMES = 15  # on each side of a regime change, over which minutes are compared
SWING_MINUTES = 6  # a game; the least change that is listed


@dataclass(frozen=True)
class RosterChange:
    season: str
    team_id: int
    player_id: int
    move: Literal["joined", "left", "played more", "played less"]
    minutes: float  # how much it matters: his minutes a game that season if he moved, and otherwise their change
    minutes_before: float  # a game of the team's, with those that he missed
    minutes_after: float
    other_team_id: int | None  # the one that he came from or went to
    last_game: pd.Timestamp | None  # for his old team; if he did not move, for this one, if he stopped playing
    first_game: pd.Timestamp | None  # for his new team; if he did not move, for this one, if he began to play


def appearances(data: LeagueData) -> pd.DataFrame:
    """The `minutes` of each player in each game that he played, in order of play."""
    played = data.player_games.query("seconds > 0")
    played = played[[*TEAM_SEASON, "game_id", "player_id"]].assign(minutes=played.seconds / 60)
    return played.merge(data.games[["game_id", "game_type", "game_date"]])


def player_moves(played: pd.DataFrame) -> pd.DataFrame:
    """Changes of team within a season, with the player's `minutes` a game in that season, from `appearances`."""
    by_player = played.groupby(["season", "player_id"])
    previous = by_player[["team_id", "game_date"]].shift()
    moves = played[["season", "player_id"]].assign(
        old_team=previous.team_id,
        last_game=previous.game_date,
        new_team=played.team_id,
        first_game=played.game_date,
        minutes=by_player.minutes.transform("mean"),
    )
    return moves[moves.old_team.notna() & (moves.old_team != moves.new_team)].astype({"old_team": "int64"})


def roster_changes(played: pd.DataFrame, moves: pd.DataFrame, regimes: pd.DataFrame) -> pd.DataFrame:
    """A `RosterChange` in each row, for all regime changes, the player who matters most first."""
    regular = played[played.game_type == "regular"]
    games_of = regular.groupby(TEAM_SEASON).indices
    changes = []
    for regime in regimes.itertuples():
        if (regime.season, regime.team_id) in games_of:
            own = regular.iloc[games_of[regime.season, regime.team_id]]
            changes += _around(regime.game_date, own, moves[moves.season == regime.season])
    table = pd.DataFrame(changes, columns=[field.name for field in fields(RosterChange)])
    table = table.astype({"other_team_id": "Int64", "last_game": "datetime64[s]", "first_game": "datetime64[s]"})
    return table.sort_values("minutes", ascending=False, kind="stable")


def _around(date: pd.Timestamp, own: pd.DataFrame, moves: pd.DataFrame) -> list[RosterChange]:
    """`own` are one team's `appearances` in one season, and `moves` are that season's."""
    season, team_id = own.season.iloc[0], int(own.team_id.iloc[0])
    minutes = own.pivot_table("minutes", "game_date", "player_id", "sum", fill_value=0)
    games_before = minutes[minutes.index < date].tail(SWING_GAMES)
    games_after = minutes[minutes.index >= date].head(SWING_GAMES)
    before, after = games_before.mean(), games_after.mean()

    changes = []
    near = moves[(moves.first_game - date).abs() <= pd.Timedelta(days=NEAR_DAYS)]
    near = near[(near.minutes >= ROTATION_MINUTES) & ((near.old_team == team_id) | (near.new_team == team_id))]
    for move in near.itertuples():
        joined = move.new_team == team_id
        changes.append(
            RosterChange(
                season,
                team_id,
                move.player_id,
                "joined" if joined else "left",
                move.minutes,
                minutes_before=before.get(move.player_id, 0),
                minutes_after=after.get(move.player_id, 0),
                other_team_id=move.old_team if joined else move.new_team,
                last_game=move.last_game,
                first_game=move.first_game,
            )
        )

    swings = (after - before).drop(near.player_id, errors="ignore")
    for player_id, swing in swings[swings.abs() >= SWING_MINUTES].items():
        dates = own.game_date[own.player_id == player_id]
        began = swing > 0 and dates.min() > games_before.index[0]
        stopped = swing < 0 and dates.max() < games_after.index[-1]
        changes.append(
            RosterChange(
                season,
                team_id,
                player_id,
                "played more" if swing > 0 else "played less",
                abs(swing),
                minutes_before=before[player_id],
                minutes_after=after[player_id],
                other_team_id=None,
                last_game=dates.max() if stopped else None,
                first_game=dates.min() if began else None,
            )
        )
    return changes
