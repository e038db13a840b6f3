"""What a model is given and what it gives back. Models take tables and return tables; they do no I/O."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from modeling.progress import Progress, silent
from modeling.schema.tables import Tables

if TYPE_CHECKING:
    import numpy as np

Arrays: TypeAlias = dict[str, "np.ndarray"]
Device = Literal["cpu", "cuda", "mps"]
Seeds = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=2**31)], ...],
    AfterValidator(lambda seeds: tuple(dict.fromkeys(seeds))),
    Field(min_length=1, max_length=20, description="The first is the leaderboard's; the others show stability."),
]


class Settings(BaseModel):
    """A model's typed settings. They are part of its runs' cache key."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @property
    def effort(self) -> float:
        """In any unit that grows as training time does. Estimates and the limit on a job's size use it."""
        return 1

    @property
    def spreads(self) -> bool:
        """Whether one fit has enough trials or seeds to keep several workers busy."""
        return False


S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Task(Generic[S]):
    data: Tables  # the season that is evaluated, and as many earlier ones as the model reads
    season: str
    settings: S
    progress: Progress = silent


@dataclass
class Result:
    tables: Tables = field(default_factory=dict)
    weights: dict[str, Arrays] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)  # small facts, stored as JSON
