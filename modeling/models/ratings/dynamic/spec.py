"""The settings and spec of `dynamic`."""

from pydantic import Field

from modeling.models.ratings.luck import FreeThrowLuck, ThreePointLuck
from modeling.models.specs import Spec
from modeling.schema.league_data import PLAY_BY_PLAY
from modeling.schema.settings import Settings


class DynamicSettings(Settings):
    """A setting named `spread` is a prior's standard deviation, in points per 100 possessions."""

    offense_spread: float = Field(1.15, gt=0, le=20, description="Of the offense that box scores do not explain.")
    defense_spread: float = Field(1.2, gt=0, le=20, description="The same for defense.")
    half_life: float = Field(1500, ge=1, le=100_000, description="Days of a season over which half of that part fades.")
    carry: float = Field(0.85, ge=0, le=1, description="The share of it that lasts through a summer.")
    team_spread: float = Field(1.0, gt=0, le=20, description="Of what a team adds beyond its players.")
    team_half_life: float = Field(200, ge=1, le=100_000, description="Days of a season over which half of that fades.")
    team_carry: float = Field(0.2, ge=0, le=1, description="The share of it that lasts through a summer.")
    box_half_life: float = Field(
        400, ge=1, le=100_000, description="Days of a season after which a box score counts half."
    )
    box_carry: float = Field(0.8, gt=0, le=1, description="The weight that box scores keep through a summer.")
    box_padding: float = Field(
        70, gt=0, le=100_000, description="Minutes of average play that every box score starts with."
    )
    box_spread: float = Field(0.8, gt=0, le=20, description="Of the worth of one unit of a box-score rate.")
    three_point_luck: ThreePointLuck = 0.6
    free_throw_luck: FreeThrowLuck = 0.9
    garbage_weight: float = Field(0.3, gt=0, le=1, description="Of fourth-quarter possessions in a blowout.")
    level_drift: float = Field(0.15, gt=0, le=5, description="Of the league's scoring, over a day.")
    step: int = Field(7, ge=1, le=400, description="Days between updates in the season that is evaluated.")
    history_step: int = Field(35, ge=1, le=400, description="The same in earlier seasons.")

    @property
    def effort(self) -> float:
        return 1 / self.step + 4 / self.history_step


DYNAMIC = Spec(
    name="dynamic",
    family="lineup",
    about="Offense and defense for each player, followed through the seasons with box scores as the prior.",
    model="modeling.models.ratings.dynamic.model:Dynamic",
    reads=PLAY_BY_PLAY,
    quick=DynamicSettings(),
    full={"history_step": 7},
    history=5,
    version=2,
    seconds=(8, 20),
    position=90,
    default_rank=1,
    first_load_turn=4,
    demo_turn=4,
)
