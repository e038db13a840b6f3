"""Operations whose stock versions take most of a training step on a CPU."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

MASK_POOL = 1 << 19


class _BagSum(torch.autograd.Function):
    """The gradient of a bag sum is another bag sum, over the transposed index."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, bags: Tensor) -> Tensor:
        ctx.bags, ctx.size = bags, len(table)
        return functional.embedding_bag(bags, table.detach().contiguous(), mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        ids = ctx.bags.numpy().ravel().astype(np.min_scalar_type(ctx.size))  # narrow keys sort by radix
        rows = np.argsort(ids, kind="stable") // ctx.bags.shape[1]
        counts = np.bincount(ids, minlength=ctx.size)
        starts = torch.from_numpy(counts.cumsum() - counts)
        return functional.embedding_bag(torch.from_numpy(rows), gradient.contiguous(), starts, mode="sum"), None


def bag_sum(table: Tensor, bags: Tensor) -> Tensor:
    """``table[bags].sum(1)``."""
    if table.shape[1] == 1:
        return table.flatten().gather(0, bags.flatten()).view(bags.shape).sum(1, keepdim=True)
    return _BagSum.apply(table, bags) if table.is_cpu else table[bags].sum(1)


def lookup(table: Tensor, ids: Tensor) -> Tensor:
    """``table[ids]``."""
    return bag_sum(table, ids.reshape(-1, 1)).view(*ids.shape, -1)


@cache
def _masks(rate: float, size: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    kept = torch.rand(size, generator=torch.Generator().manual_seed(0)) >= rate
    return (kept / (1 - rate)).to(device, dtype)


def _pool(rate: float, window: int, like: Tensor) -> Tensor:
    """Enough masks for a window of that size to start anywhere in the first `MASK_POOL`."""
    return _masks(rate, MASK_POOL * (2 + window // MASK_POOL), like.dtype, like.device)


def dropout(x: Tensor, rate: float) -> Tensor:
    """Dropout whose mask is a random window on a pool drawn once: drawing costs more than the layers do."""
    if not rate:
        return x
    start = int(torch.randint(MASK_POOL, ()))
    return x * _pool(rate, x.numel(), x)[start : start + x.numel()].view(x.shape)


def stacked_dropout(x: Tensor, rate: float, generators: Sequence[torch.Generator]) -> Tensor:
    """`dropout` for a stack, whose members lead `x`. Each member's own generator places its window."""
    if not rate:
        return x
    window = x.numel() // len(generators)
    pool = _pool(rate, window, x)
    starts = [int(torch.randint(MASK_POOL, (), generator=generator)) for generator in generators]
    return x * torch.cat([pool[start : start + window] for start in starts]).view(x.shape)


def stacked_normal(generators: Sequence[torch.Generator], *shape: int) -> Tensor:
    """Standard normal numbers, shaped (members, *shape), each member's from its own generator."""
    return torch.stack([torch.randn(shape, generator=generator) for generator in generators])


def stacked_uniform(generators: Sequence[torch.Generator], bound: float, *shape: int) -> Tensor:
    """As `stacked_normal`, for numbers spread evenly from `-bound` to `bound`."""
    return torch.stack([torch.empty(shape).uniform_(-bound, bound, generator=generator) for generator in generators])
