"""A network's weights outside the network: in a checkpoint while it trains, and as arrays once it is stored."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch.plugins.io import CheckpointIO
from torch import nn

from modeling.schema.tables import Arrays


class MemoryCheckpointIO(CheckpointIO):
    """Keeps Lightning's checkpoints in a dictionary, so that no file is written and nothing is pickled."""

    def __init__(self) -> None:
        self.checkpoints: dict[str, dict[str, Any]] = {}

    def save_checkpoint(self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None) -> None:
        self.checkpoints[str(path)] = deepcopy(checkpoint)  # Its tensors are the live weights.

    def load_checkpoint(
        self, path: str | Path, map_location: Any = None, weights_only: bool | None = None
    ) -> dict[str, Any]:
        return self.checkpoints[str(path)]

    def remove_checkpoint(self, path: str | Path) -> None:
        del self.checkpoints[str(path)]


def export_weights(network: nn.Module) -> Arrays:
    """A copy of the network's parameters and buffers, by name."""
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def import_weights(network: nn.Module, weights: Arrays) -> None:
    """Put into a network what `export_weights` gave."""
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def count_parameters(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
