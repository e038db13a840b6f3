"""Whether a name that played for several teams is one player who moved, or several who share it.

A player who moves stops playing for one team and starts for the other. Namesakes play side by side.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import pandas as pd

WEEK = pd.Timedelta(days=7)


@dataclass(eq=False)
class Spell:
    """The days on which a name played for one team in one season."""

    season: str
    team_id: int
    days: list[pd.Timestamp]  # in order
    team_days: Sequence[pd.Timestamp]  # all on which the team's lineups are known
    held_as: list[int] = field(default_factory=list)  # the ids that it has had so far


@dataclass(eq=False)
class Career:
    spells: list[Spell]
    given_id: int | None = None  # a file's own, which nothing here overrules

    def fits(self, spell: Spell) -> bool:
        return all(can_be_one_player(spell, other) for other in self.spells)

    def is_with(self, spell: Spell) -> bool:
        """Whether this player was last with the spell's team."""
        seasons = [other.season for other in self.spells]
        last = max((season for season in seasons if season <= spell.season), default=min(seasons))
        return any(other.team_id == spell.team_id for other in self.spells if other.season == last)


def can_be_one_player(one: Spell, other: Spell) -> bool:
    if one.season != other.season or one.team_id == other.team_id:
        return True
    if set(one.days) & set(other.days):
        return False
    first, second = sorted((one, other), key=lambda spell: spell.days[0])
    in_order = sorted([*((day, 0) for day in first.days), *((day, 1) for day in second.days)])
    moves = [(left, joined) for (left, old), (joined, new) in pairwise(in_order) if old != new]
    if len(moves) == 1:
        ((left, joined),) = moves
        a_team_played_without_him = first.team_days[-1] > left or second.team_days[0] < joined
        return a_team_played_without_him or joined - left > WEEK
    if len(moves) == 2:  # away and back, if his first team had to play without him meanwhile
        (left, _), (_, returned) = moves
        return returned - left > WEEK and any(left < day < returned for day in first.team_days)
    return False


def sort_into_careers(spells: list[Spell], with_ids: list[Career]) -> tuple[list[Career], list[Spell]]:
    """The players behind one name's spells, and the spells that could be more than one of theirs.

    Each of those starts a career of its own. A spell that is stored under a name is never moved to a file's id.
    """
    careers, doubtful = list(with_ids), []
    by_season = defaultdict(list)
    for spell in sorted(spells, key=lambda spell: (spell.days[0], spell.team_id)):
        by_season[spell.season].append(spell)
    for _, in_season in sorted(by_season.items()):
        # Those who stay with their teams are placed first, so that a namesake cannot take their place.
        for spell in sorted(in_season, key=lambda spell: not any(career.is_with(spell) for career in careers)):
            free = [career for career in careers if career.given_id is None or not spell.held_as]
            fitting = [career for career in free if career.fits(spell)]
            fitting = [career for career in fitting if career.is_with(spell)] or fitting
            if len(fitting) == 1:
                fitting[0].spells.append(spell)
                continue
            careers.append(Career([spell]))
            if fitting:
                doubtful.append(spell)
    return careers, doubtful
