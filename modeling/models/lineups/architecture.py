"""How a model names its torch module without importing torch."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from modeling.training.imports import resolve

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class Architecture:
    """The network that a lineup model trains.

    Attributes
    ----------
    name
        As its runs' summaries record it.
    module
        A torch module, written ``module:Class``. It is built for a number of players, and maps `Lineups` to a
        `Prediction`.
    stacks_candidates
        Whether all of a search's candidates train side by side in one trial; see `AdditiveStack`.
    """

    name: str
    module: str
    stacks_candidates: bool = False

    def build(self, players: int, **options: int) -> "nn.Module":
        """An untrained network. `players` counts the index of the unseen too."""
        return resolve(self.module)(players, **options)
