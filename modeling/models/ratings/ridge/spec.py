"""The settings and specs of `mean`, `ridge` and `prior-ridge`."""

from typing import Annotated

from pydantic import Field

from modeling.models.specs import Spec
from modeling.schema.league_data import LINEUPS
from modeling.schema.settings import Settings

Penalty = Annotated[float, Field(ge=1, le=1e8)]

SETTLED_PENALTY = 6000.0  # It is used wherever no search chooses one.

PENALTIES = (500, 1000, 2000, 3000, 4000, 6000, 9000, 14000, 24000, 48000)


class RidgeSettings(Settings):
    penalties: tuple[Penalty, ...] = Field(
        (SETTLED_PENALTY,),
        min_length=1,
        max_length=100,
        description="How hard ratings are shrunk. The validation folds choose among several.",
    )

    @property
    def effort(self) -> float:
        return len(self.penalties)


MEAN = Spec(
    name="mean",
    family="lineup",
    about="Every possession is worth the training mean.",
    model="modeling.models.ratings.ridge.mean:Mean",
    reads=LINEUPS,
    position=10,
    reference_rank=3,
    demo_turn=9,
)

RIDGE = Spec(
    name="ridge",
    family="lineup",
    about="Adjusted plus-minus: one shrunken number for each player.",
    model="modeling.models.ratings.ridge.model:Ridge",
    reads=LINEUPS,
    quick=RidgeSettings(),
    full={"penalties": PENALTIES},
    seconds=(1, 1.5),
    position=20,
    default_rank=2,
    reference_rank=1,
    first_load_turn=2,
    demo_turn=1,
)

PRIOR_RIDGE = Spec(
    name="prior-ridge",
    family="lineup",
    about="Ridge, shrunk toward last season's rating instead of zero.",
    model="modeling.models.ratings.ridge.model:PriorRidge",
    reads=LINEUPS,
    quick=RidgeSettings(penalties=(9000,)),
    full={"penalties": PENALTIES},
    history=1,
    needs_last_season=True,
    seconds=(1, 2),
    position=30,
    demo_turn=10,
)
