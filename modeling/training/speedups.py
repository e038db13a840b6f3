"""Faster forms of the operations that would take most of a training step on a CPU.

Each names the plain form that it stands for, and the tests hold it against that form.
"""

from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

MASK_STARTS = 1 << 19  # The number of places in the pool at which a dropout mask can start.


def bag_sum(table: Tensor, bags: Tensor) -> Tensor:
    """``table[bags].sum(1)``, with a faster gradient: (entries, width) and (rows, bag size) give (rows, width)."""
    if table.shape[1] == 1:
        return table.flatten().gather(0, bags.flatten()).view(bags.shape).sum(1, keepdim=True)
    if table.is_cpu:
        return _BagSum.apply(table, bags)
    return table[bags].sum(1)


def lookup(table: Tensor, ids: Tensor) -> Tensor:
    """``table[ids]``, with the faster gradient of `bag_sum`."""
    return bag_sum(table, ids.reshape(-1, 1)).view(*ids.shape, -1)


class _BagSum(torch.autograd.Function):
    """An entry's gradient is the sum over the rows whose bags hold it, which is another bag sum."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, bags: Tensor) -> Tensor:
        ctx.bags, ctx.entries = bags, len(table)
        return functional.embedding_bag(bags, table.detach().contiguous(), mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        bag_size = ctx.bags.shape[1]
        entries = ctx.bags.numpy().ravel().astype(np.min_scalar_type(ctx.entries))  # Narrow integers sort by radix.
        rows_by_entry = torch.from_numpy(np.argsort(entries, kind="stable") // bag_size)
        uses = np.bincount(entries, minlength=ctx.entries)
        starts = torch.from_numpy(uses.cumsum() - uses)
        return functional.embedding_bag(rows_by_entry, gradient.contiguous(), starts, mode="sum"), None


class PooledDropout(nn.Dropout):
    """``nn.Dropout``, whose mask is a random window on a pool of masks that is drawn once.

    Drawing a fresh mask costs more than the layer that it follows.
    """

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        size = x.numel()
        pool_size = MASK_STARTS * (2 + size // MASK_STARTS)  # Rounded up, so that similar batches share a pool.
        pool = _mask_pool(self.p, pool_size, x.dtype, x.device)
        start = int(torch.randint(MASK_STARTS, ()))
        return x * pool[start : start + size].view(x.shape)


@cache
def _mask_pool(rate: float, size: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    kept = torch.rand(size, generator=torch.Generator().manual_seed(0)) >= rate
    return (kept / (1 - rate)).to(device, dtype)


def short_softmax(scores: Tensor) -> Tensor:
    """``scores.softmax(-1)`` for a short last axis, along which torch is ten times slower than along the first."""
    transposed = scores.flatten(0, -2).T.contiguous()
    return transposed.softmax(0).T.contiguous().view(scores.shape)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Matrix products in bfloat16, on processors that have instructions for it. Weights stay float32.

    The Trainer's own `precision` would round the loss and the validation too, and candidates differ by less.
    """
    native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
