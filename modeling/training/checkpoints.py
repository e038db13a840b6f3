"""Where Lightning keeps a network's best weights while it trains."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from lightning.pytorch.plugins.io import CheckpointIO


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
