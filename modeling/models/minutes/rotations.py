"""A team's minutes in its next game, given who is out and who starts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.models.minutes.expected import fill_the_floor

REGULAR = 0.7  # the share of games in which a reserve must appear to count in full
SETTLED_GAMES = 10  # that a newcomer must play for his team to count in full
STARTER_SHARE = 0.58  # of a game, the least that a named starter is given


@dataclass(frozen=True)
class Rotations:
    """A `RotationModel`: every team's players, as they stood after the last game.

    Attributes
    ----------
    players
        A row for each player of the season: `team_id`, `player_id`, his `expected` share of the next game, the share
        of his team's games that he has `appearances` in, and `usual`, `starts` and `games_here` from his record.
    game_minutes
        The length of a game.
    """

    players: pd.DataFrame
    game_minutes: float

    def roster(self, team_id: int) -> pd.DataFrame:
        """By player, the most used first."""
        players = self.players[self.players.team_id == team_id]
        return players.set_index("player_id").sort_values("usual", ascending=False)

    def minutes(
        self, team_id: int, out: Sequence[int] = (), starters: Sequence[int] = (), everyone_fit: bool = False
    ) -> pd.Series:
        """Expected minutes by player id: as recent games suggest, or with `everyone_fit` who is not `out`.

        They fall short of five full games where the roster is so thin that unknown players must fill in.
        """
        roster = self.roster(team_id)
        _check_availability(roster, out, starters)
        named = roster.usual[list(starters)].clip(lower=STARTER_SHARE)
        room = 5 - named.sum()
        wanted = _shares_when_fit(roster) if everyone_fit else roster.expected
        others = wanted.drop([*out, *starters]).sort_values(ascending=False)
        if everyone_fit:  # The most used get their usual minutes, until the game is full.
            taken_before = others.cumsum() - others
            others = (room - taken_before).clip(0, others)
        elif others.sum() > room:
            others = others * room / others.sum()
        shares = pd.concat([named, others])
        filled, _ = fill_the_floor(shares.to_numpy(), np.zeros(len(shares), int), groups=1)
        return pd.Series(self.game_minutes * filled, shares.index, name="minutes")


def _check_availability(roster: pd.DataFrame, out: Sequence[int], starters: Sequence[int]) -> None:
    if strangers := {*out, *starters}.difference(roster.index):
        raise CourtspaceError(f"Player {min(strangers)} is not on this team.")
    if set(out) & set(starters):
        raise CourtspaceError("A player cannot both start and be out.")
    if len(starters) > 5 or len(roster) - len(set(out)) < 5:
        raise CourtspaceError("A team needs five players, and starts no more than five.")


def _shares_when_fit(roster: pd.DataFrame) -> pd.Series:
    """A newcomer, or a reserve who seldom appears, is not a regular, whatever minutes he got when others rested."""
    is_starter = roster.starts > 0.5
    regularity = (roster.appearances / REGULAR).clip(upper=1).mask(is_starter, 1)
    tenure = (roster.games_here / SETTLED_GAMES).clip(upper=1)
    return roster.usual * regularity * tenure
