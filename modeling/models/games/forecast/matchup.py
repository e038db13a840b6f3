"""A game that has not been played, forecast from a run's state after its last game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.models.games.margin import TERMS, floor_time, terms, win_probability

REGULAR = 0.7  # the share of games in which a reserve must appear to count in full
STARTER_SHARE = 0.58  # of a game, the least that a named starter is given


@dataclass(frozen=True)
class Side:
    team_id: int
    rest: int = 1  # days off
    out: Sequence[int] = ()
    starters: Sequence[int] = ()


@dataclass(frozen=True)
class Matchup:
    margin: float  # for the home side
    probability: float
    drivers: pd.Series  # points of that margin, by term
    minutes: list[pd.DataFrame]  # for each side: rating and minutes, by player


@dataclass(frozen=True)
class Forecaster:
    rotations: pd.DataFrame
    team_states: pd.DataFrame
    summary: dict[str, Any]

    def roster(self, team_id: int) -> pd.DataFrame:
        """By player, the most used first."""
        return (
            self.rotations[self.rotations.team_id == team_id]
            .set_index("player_id")
            .sort_values("usual", ascending=False)
        )

    def shares(self, side: Side, fit: bool) -> pd.Series:
        """The share of the game that each player gets: with everyone `fit`, or as recent games suggest."""
        roster = self.roster(side.team_id)
        if unknown := set(side.out).union(side.starters).difference(roster.index):
            raise CourtspaceError(f"Player {min(unknown)} is not on this team.")
        if set(side.out) & set(side.starters):
            raise CourtspaceError("A player cannot both start and be out.")
        if len(side.starters) > 5 or len(roster) - len(set(side.out)) < 5:
            raise CourtspaceError("A team needs five players, and starts no more than five.")
        # A newcomer, or a reserve who seldom appears, is not a regular, whatever minutes he got when others rested.
        regular = (roster.appearances / REGULAR).mask(roster.starts > 0.5, 1).clip(upper=1)
        wanted = roster.usual * regular * (roster.games_here / 10).clip(upper=1) if fit else roster.expected
        named = roster.usual[list(side.starters)].clip(lower=STARTER_SHARE)
        others = wanted.drop([*side.out, *side.starters]).sort_values(ascending=False)
        room = 5 - named.sum()
        if fit:  # the best-used get their usual minutes, until the game is full
            others = (room - others.cumsum() + others).clip(0, others)
        return pd.concat([named, others * min(1, room / max(others.sum(), 1e-9))])

    def forecast(self, home: Side, away: Side, neutral: bool = False, fit: bool = True) -> Matchup:
        if home.team_id == away.team_id:
            raise CourtspaceError("Choose two different teams.")
        players, minutes = [], []
        for side in (home, away):
            wanted = self.shares(side, fit)
            shares, unknown = floor_time(wanted.to_numpy(), np.zeros(len(wanted), int))
            table = (
                self.roster(side.team_id).loc[wanted.index, ["rating"]].assign(minutes=shares * self.summary["minutes"])
            )
            players.append(shares @ table.rating + unknown[0] * self.summary["unknown_rating"])
            minutes.append(table[table.minutes >= 0.5].sort_values("minutes", ascending=False))
        states = self.team_states.set_index("team_id").loc[[home.team_id, away.team_id]]
        pairs = np.array([players, states.team, states.form, [home.rest, away.rest]])[:, None]
        team_players, team, form, rest = pairs
        drivers = pd.Series(terms(team_players, team, form, rest, np.array([neutral]))[0], list(TERMS)) * pd.Series(
            self.summary["weights"]
        )
        return Matchup(drivers.sum(), float(win_probability(drivers.sum(), self.summary["scale"])), drivers, minutes)
