"""Plays: the one table into which every provider's play-by-play is read, and the only one that processing knows.

It has a row for each play, sorted by game and then in the order of play.

==============  ========================================================================================================
game            The row number of the play's game in the table of games that comes with the plays.
period          1 to 4, and 5 or more in overtime.
clock           The seconds left in the period.
kind            A `Play`.
team            The provider's id for the team that made the play, or 0.
player          The provider's id for the player, or 0 for a play of the whole team, such as a team rebound.
assist          The id of the player who assisted, or 0.
points          The points that the play scored, which are 0 for a miss.
home_score      The scoreboard after the play.
away_score
unreadable      Whether the provider's period, clock or order could not be read.
==============  ========================================================================================================

Processing adds two columns once it knows who was at home.

==============  ========================================================================================================
side            `HOME`, `AWAY` or `NEITHER`.
elapsed         The seconds of game time since the tip-off.
==============  ========================================================================================================

The table of games has `game_id`, `game_date`, `revised_at` (when the provider last edited the game) and `counts`, which
is false for a game that is to be left out, such as an exhibition.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeAlias

import numpy as np
import pandas as pd

from modeling.schema.tables import Tables

HOME, AWAY = 0, 1  # These also index the axis of an array that has a row for each side.
NEITHER = -1

# From games and their plays to the workspace's tables. Sources are handed one, since they come before processing.
ProcessPlays: TypeAlias = Callable[[pd.DataFrame, pd.DataFrame], Tables]


class Play(IntEnum):
    """The kinds of play. A shot's kind says what was attempted, and its `points` say whether it went in."""

    OTHER = 0
    TWO = 1
    THREE = 2
    HEAVE = 3  # A long shot at the buzzer that is charged to the team and not to a player.
    FREE_THROW = 4
    TECHNICAL_FREE_THROW = 5
    TURNOVER = 6
    OFFENSIVE_REBOUND = 7
    DEFENSIVE_REBOUND = 8
    STEAL = 9
    BLOCK = 10
    FOUL = 11
    TECHNICAL_FOUL = 12
    SUB_IN = 13
    SUB_OUT = 14
    PERIOD_START = 15
    PERIOD_END = 16
    GAME_END = 17


SUBSTITUTIONS = (Play.SUB_IN, Play.SUB_OUT)


def is_any(plays: pd.DataFrame, *kinds: Play) -> np.ndarray:
    """Say for each play whether it is of one of these kinds."""
    kind = plays.kind.to_numpy()
    return np.logical_or.reduce([kind == play.value for play in kinds])
