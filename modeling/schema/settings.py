"""The base of every model's settings."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Device = Literal["cpu", "cuda", "mps"]
Seeds = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=2**31)], ...],
    AfterValidator(lambda seeds: tuple(dict.fromkeys(seeds))),
    Field(min_length=1, max_length=20, description="The first is the leaderboard's; the others show stability."),
]
FIVE_SEEDS = (17, 18, 19, 20, 21)


class Settings(BaseModel):
    """A model's typed settings. They are part of its runs' cache key, and the Training form is made from them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @property
    def effort(self) -> float:
        """In any unit that grows as training time does. Estimates and the limit on a job's size use it."""
        return 1

    @property
    def fills_workers(self) -> bool:
        """Whether one fit has enough trials or seeds to keep several workers busy."""
        return False


def setting_text(value: object, separator: str = ", ") -> str:
    """A setting's value as a user would type it. The items of a list have `separator` between them."""
    if isinstance(value, list | tuple):
        return separator.join(map(setting_text, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
