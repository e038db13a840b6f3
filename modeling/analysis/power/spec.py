"""The settings and spec of the `power` study."""

from typing import Annotated, Literal

from pydantic import Field

from modeling.models.specs import Spec
from modeling.schema.settings import Settings


class PowerSettings(Settings):
    sizes: tuple[Annotated[float, Field(ge=0, le=10)], ...] = Field(
        (0, 1, 2, 4),
        min_length=1,
        max_length=20,
        description="Standard deviations of a pair's effect, in points per 100 possessions.",
    )
    seasons: tuple[Annotated[int, Field(ge=1, le=6)], ...] = Field(
        (1, 5), min_length=1, max_length=6, description="Of data."
    )
    networks: tuple[Literal["deep-sets", "transformer", "transformer-pooled"], ...] = Field(
        ("deep-sets", "transformer", "transformer-pooled"), min_length=1
    )
    leagues: int = Field(1, ge=1, le=20, description="Simulated for each size.")
    teams: int = Field(30, ge=4, le=30, multiple_of=2, description="In each league.")

    @property
    def effort(self) -> float:
        return len(self.sizes) * sum(self.seasons) * len(self.networks) * self.leagues * self.teams

    @property
    def fills_workers(self) -> bool:
        return True


POWER = Spec(
    name="power",
    family="study",
    about="How large pair effects must be, in simulated leagues, before each network finds them.",
    model="modeling.analysis.power.study:PowerStudy",
    reads=(),
    quick=PowerSettings(),
    full={"sizes": (0, 0.5, 1, 1.5, 2, 3, 4), "leagues": 3},
    seconds=(300, 1600),
    position=220,
    shown_on="Model Comparison",
)
