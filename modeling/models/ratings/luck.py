"""How much of shooting luck a model takes out of the points that it learns from."""

from typing import Annotated, Protocol

from pydantic import Field

ThreePointLuck = Annotated[float, Field(ge=0, le=1, description="The share of it removed from the target.")]

FreeThrowLuck = Annotated[float, Field(ge=0, le=1, description="The same for free throws.")]


class LuckSettings(Protocol):
    """The settings of any model that takes luck out."""

    @property
    def three_point_luck(self) -> float: ...

    @property
    def free_throw_luck(self) -> float: ...


def luck_shares(settings: LuckSettings) -> list[tuple[str, int, float]]:
    """Each kind of shot with its points, and the share of its luck that is taken out of the target."""
    return [("threes", 3, settings.three_point_luck), ("free_throws", 1, settings.free_throw_luck)]
