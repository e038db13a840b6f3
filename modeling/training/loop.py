"""The one Lightning loop. It trains a stack of networks side by side; most stacks have one member."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import lightning
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from modeling.errors import CourtspaceError
from modeling.training import losses
from modeling.training.optimizer import StackedAdam
from modeling.training.task import Device

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)

CURVE_COLUMNS = {"member": int, "epoch": int, "training_loss": float, "validation_loss": float}


class Diverged(CourtspaceError):
    """Training ran away, and left nothing that may be stored."""

    def __init__(self, message: str = "Training diverged. Lower the learning rate or the weight decay.") -> None:
        super().__init__(message)


@dataclass(frozen=True)
class Schedule:
    rates: Sequence[float]  # one for each member
    decays: Sequence[float]
    epochs: int
    patience: int | None = None  # epochs without gain before a member stops
    halve_after: int | None = None  # epochs without gain before its rate halves
    decoupled: bool = True  # AdamW rather than Adam
    clip: float | None = None
    undecayed: Sequence[str] = ()


@dataclass(frozen=True)
class Problem:
    """`loss` and `validate` give one number for each member."""

    network: nn.Module
    batches: Callable[[], Iterable[Any]]  # one epoch's, in a new order each time
    loss: Callable[[Any], Tensor]
    validate: Callable[[], Tensor] | None = None


@contextmanager
def seeded(seed: int, device: Device = "cpu") -> Iterator[torch.device]:
    """Seed this process and check the device. One thread gives the same numbers with any count of cores."""
    present = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if not present[device]:
        raise CourtspaceError(f"The device '{device}' was asked for, but torch finds none here. Use 'cpu'.")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    try:
        yield torch.device(device)
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Matrix products in bfloat16 on processors that have instructions for it. Weights stay float32."""
    native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def seed_generators(seeds: Sequence[int]) -> list[torch.Generator]:
    """A source of random numbers for each member of a stack, so that none depends on which others it trains with."""
    return [torch.Generator().manual_seed(seed) for seed in seeds]


def train(problem: Problem, schedule: Schedule) -> pd.DataFrame:
    """Train in place and return the curves: member, epoch, training_loss, validation_loss, best.

    With validation each member is left as it was at its best epoch, and otherwise at its last. A member has
    diverged once its losses or weights are not finite. It stops there, and its curve ends with the epoch before.
    That is an error unless validation has a best epoch to go back to.
    """
    loop = _run(problem, schedule)
    recovered = (loop.best_epoch > 0) & (problem.validate is not None)
    if (loop.diverged & ~recovered).any():
        raise Diverged
    return loop.curve_table()


def try_members(problem: Problem, schedule: Schedule) -> pd.DataFrame:
    """As `train`, for the candidates of a search: one that diverges is no error, and is left out of the curves."""
    loop = _run(problem, schedule)
    curves = loop.curve_table()
    return curves[~loop.diverged[curves.member]]


def require_finite(values: np.ndarray) -> np.ndarray:
    """A trained network's outputs, which can overflow even when its weights are finite."""
    if not np.isfinite(values).all():
        raise Diverged
    return values


def _run(problem: Problem, schedule: Schedule) -> "_Loop":
    device = next(problem.network.parameters()).device
    loop = _Loop(problem, schedule)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        trainer = lightning.Trainer(accelerator=device.type, devices=1, max_epochs=schedule.epochs, barebones=True)
        trainer.fit(loop, _Epochs(problem.batches))
    problem.network.to(device).eval()
    return loop


@dataclass
class _Epochs:
    batches: Callable[[], Iterable[Any]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.batches())


class _Loop(lightning.LightningModule):
    def __init__(self, problem: Problem, schedule: Schedule) -> None:
        super().__init__()
        self.problem, self.schedule, self.network = problem, schedule, problem.network.train()
        members = len(schedule.rates)
        self.active, self.best_loss = np.ones(members, bool), np.full(members, np.inf)
        self.best_epoch, self.diverged = np.zeros(members, int), np.zeros(members, bool)
        self.losses: list[list[float]] = []
        self.curves: list[tuple[int, int, float, float]] = []

    def configure_optimizers(self) -> StackedAdam:
        plan = self.schedule
        self.adam = StackedAdam(self.network, plan.rates, plan.decays, plan.decoupled, plan.clip, plan.undecayed)
        self.state = [self.adam.values, *self.network.buffers()]
        self.best_state = [tensor.clone() for tensor in self.state]
        return self.adam

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch  # batches are slices of tensors that are already there

    def training_step(self, batch: Any, _index: int) -> Tensor:
        by_member = self.problem.loss(batch)
        self.losses.append(by_member.tolist())
        return by_member.sum()

    @torch.no_grad()
    def on_train_epoch_end(self) -> None:
        epoch, plan = self.current_epoch + 1, self.schedule
        training, self.losses = np.mean(self.losses, axis=0), []
        validation = np.full(len(training), np.nan)
        finite = np.isfinite(training) & self._has_finite_state()
        if self.problem.validate:
            self.network.eval()
            validation = self.problem.validate().cpu().numpy()
            self.network.train()
            finite &= np.isfinite(validation)
        self.diverged |= self.active & ~finite
        self.active = self.active & finite
        if self.active.any():
            self.curves += [(k, epoch, training[k], validation[k]) for k in np.flatnonzero(self.active).tolist()]
            losses.report(epoch, training[self.active].min(), validation[self.active].min())

        gained = self.active & (validation < self.best_loss) if self.problem.validate else self.active
        self.best_loss[gained], self.best_epoch[gained] = validation[gained], epoch
        members = torch.tensor(gained, device=self.device)
        for best, now in zip(self.best_state, self.state):
            best.view(len(gained), -1)[members] = now.view(len(gained), -1)[members]

        waited = epoch - self.best_epoch
        if plan.halve_after:
            self.adam.rates[torch.tensor((waited > 0) & (waited % plan.halve_after == 0))] /= 2
        if plan.patience:
            self.active = self.active & (waited < plan.patience)
        self.trainer.should_stop = not self.active.any()

    def _has_finite_state(self) -> np.ndarray:
        """By member. An epoch's losses do not tell, since its last step comes after the last of them."""
        finite = [tensor.view(len(self.active), -1).isfinite().all(1) for tensor in self.state]
        return torch.stack(finite).all(0).cpu().numpy()

    def on_train_end(self) -> None:
        for best, now in zip(self.best_state, self.state):
            now.copy_(best)

    def curve_table(self) -> pd.DataFrame:
        curves = pd.DataFrame(self.curves, columns=list(CURVE_COLUMNS)).astype(CURVE_COLUMNS)
        return curves.assign(best=curves.epoch == self.best_epoch[curves.member])
