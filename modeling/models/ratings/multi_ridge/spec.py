"""The settings and spec of `multi-ridge`."""

from typing import Annotated

from pydantic import Field

from modeling.models.ratings.luck import FreeThrowLuck, ThreePointLuck
from modeling.models.ratings.ridge.spec import Penalty
from modeling.models.specs import Spec
from modeling.schema.league_data import LINEUPS
from modeling.schema.settings import Settings


class MultiRidgeSettings(Settings):
    offense_penalties: tuple[Penalty, ...] = Field(
        (3000,),
        min_length=1,
        max_length=10,
        description="How hard offense is shrunk. The validation folds choose among several.",
    )
    defense_penalties: tuple[Penalty, ...] = Field(
        (3000,), min_length=1, max_length=10, description="The same for defense."
    )
    half_lives: tuple[Annotated[float, Field(ge=10, le=100_000)], ...] = Field(
        (400,), min_length=1, max_length=10, description="Days after which a possession counts half."
    )
    level_half_life: float = Field(
        50, ge=1, le=100_000, description="The league's games after which one counts half in the scoring level."
    )
    playing_time_spread: float = Field(
        3,
        ge=0,
        le=20,
        description="Of the gap at each end between a regular and someone who never plays, per 100 possessions.",
    )
    three_point_luck: ThreePointLuck = 0.4
    free_throw_luck: FreeThrowLuck = 0.3

    @property
    def effort(self) -> float:
        candidates = len(self.offense_penalties) * len(self.defense_penalties) * len(self.half_lives)
        if candidates == 1:
            return 1
        # Each half-life builds its own normal equations, and each candidate only solves them.
        return 1 + len(self.half_lives) / 2 + candidates / 10


_END_PENALTIES = (1000, 2000, 3000, 5000, 9000)

MULTI_RIDGE = Spec(
    name="multi-ridge",
    family="lineup",
    about="Ridge with offense and defense for each player, over several seasons in which older games count less.",
    model="modeling.models.ratings.multi_ridge.model:MultiRidge",
    reads=LINEUPS,
    quick=MultiRidgeSettings(),
    full={"offense_penalties": _END_PENALTIES, "defense_penalties": _END_PENALTIES, "half_lives": (200, 400, 800)},
    history=5,
    seconds=(4, 25),
    position=40,
)
