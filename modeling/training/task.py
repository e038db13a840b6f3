"""What a model that is still a function is given."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Task(Generic[S]):
    data: LeagueData  # the season that is evaluated, and as many earlier ones as the model reads
    season: str
    settings: S
    progress: Progress = silent
