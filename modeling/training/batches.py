"""Batches with named fields, cut from tensors that are already in memory.

A `DataLoader` would fetch and collate each row by itself, which takes longer than these small networks do.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Batch:
    """The base of all batches. Each field is a tensor whose first axis runs along the rows, or is None."""

    def __len__(self) -> int:
        return len(next(iter(self._tensors().values())))

    def to(self, device: torch.device, non_blocking: bool = False) -> Self:
        """The batch on a device. Lightning calls this before each step."""
        if all(tensor.device == device for tensor in self._tensors().values()):
            return self
        return self._map(lambda tensor: tensor.to(device, non_blocking=non_blocking))

    def select(self, rows: np.ndarray) -> Self:
        """The rows with these numbers, in that order."""
        index = torch.from_numpy(rows)
        return self._map(lambda tensor: tensor.index_select(0, index.to(tensor.device)))

    def split(self, count: int) -> list[Self]:
        """The rows in order, as `count` batches whose sizes differ by at most one."""
        pieces = {name: tensor.tensor_split(count) for name, tensor in self._tensors().items()}
        return [type(self)(**dict(zip(pieces, tensors))) for tensors in zip(*pieces.values())]

    def _tensors(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in vars(self).items() if tensor is not None}

    def _map(self, change: Callable[[Tensor], Tensor]) -> Self:
        return type(self)(**{name: change(tensor) for name, tensor in self._tensors().items()})


B = TypeVar("B", bound=Batch)


class Loader(Generic[B]):
    """All of `rows` as `count` batches an epoch. With a `shuffle_seed`, each epoch has a new order."""

    def __init__(self, rows: B, count: int = 1, shuffle_seed: int | None = None) -> None:
        self.rows = rows
        self.count = count
        self.shuffler = None if shuffle_seed is None else np.random.default_rng(shuffle_seed)

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[B]:
        rows = self.rows
        if self.shuffler is not None:
            rows = rows.select(self.shuffler.permutation(len(rows)))
        return iter(rows.split(self.count))


class Repeat(Generic[B]):
    """The same batch for each of an epoch's `steps`, which makes full-batch gradient descent."""

    def __init__(self, batch: B, steps: int) -> None:
        self.batches = [batch] * steps

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[B]:
        return iter(self.batches)
