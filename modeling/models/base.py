"""What every model and study is: an object that takes tables and gives tables, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

from modeling.errors import CourtspaceError
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings
from modeling.schema.tables import Arrays, Tables

if TYPE_CHECKING:
    import pandas as pd

S = TypeVar("S", bound=Settings)


@dataclass
class Artifacts:
    """What a run stores: tables as Parquet, groups of arrays as safetensors, and small facts as JSON."""

    tables: Tables = field(default_factory=dict)
    weights: dict[str, Arrays] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)

    def __or__(self, other: "Artifacts") -> "Artifacts":
        return Artifacts(self.tables | other.tables, self.weights | other.weights, self.summary | other.summary)


class Saved(Protocol):
    """`Artifacts` to be read. A stored run gives each table or group of arrays only when it is asked for."""

    @property
    def tables(self) -> Mapping[str, "pd.DataFrame"]: ...

    @property
    def weights(self) -> Mapping[str, Arrays]: ...

    @property
    def summary(self) -> Mapping[str, Any]: ...


class Model(ABC, Generic[S]):
    """Something that is fitted on a league's games, saved, loaded and asked.

    What a model can be asked is said by the protocols that it meets, in `modeling.models.protocols`.

    Parameters
    ----------
    settings
        Its typed settings.
    bases
        By name, the fitted models that its spec builds on.
    """

    def __init__(self, settings: S, bases: Mapping[str, "Model[Any]"] | None = None) -> None:
        self.settings = settings
        self.bases = dict(bases or {})

    @abstractmethod
    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        """Learn from `data`, whose latest season is the one to be asked about.

        To stand on an earlier morning, fit on ``data.before(day)``.
        """

    @abstractmethod
    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        """Predict `season`'s games, each from earlier ones only, and give the predictions with their scores.

        It leaves the model fitted, ready to be saved: a lineup model on the regular season, and a game model on all.
        """

    def save(self) -> Artifacts:
        """What `load` needs. A model that is only ever on leaderboards need save nothing."""
        return Artifacts()

    def load(self, saved: Saved) -> Self:
        """Become the fitted model that gave `saved`, in place of `fit`."""
        raise CourtspaceError(f"{type(self).__name__} does not save its fit, so it cannot be asked anything later.")


class Study(ABC, Generic[S]):
    """An experiment whose tables are stored as a run. It predicts nothing later, and has no leaderboard."""

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @abstractmethod
    def run(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts: ...
