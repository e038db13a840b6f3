"""Training a LightningModule with the settings that all of Courtspace's networks share.

A module extends `TrainingModule`, which logs its training loss. If it has a `validation_step`, that logs
`VALIDATION_LOSS`. Early stopping, checkpoints and the live curves on the Training page read those two.
"""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
from lightning.pytorch.plugins.environments import LightningEnvironment

from modeling.errors import CourtspaceError
from modeling.schema.settings import Device
from modeling.training.batches import Batch
from modeling.training.checkpoints import MemoryCheckpointIO
from modeling.training.curves import VALIDATION_LOSS, Diverged, RecordCurve

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)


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


def train(
    module: LightningModule,
    training: Iterable[Batch],
    validation: Iterable[Batch] | None = None,
    *,
    epochs: int,
    patience: int | None = None,
    restore_best: bool = False,
    max_gradient_norm: float | None = None,
) -> pd.DataFrame:
    """Train a module in place, on the device that it is on, and leave it in evaluation mode.

    Args:
        training: One epoch's batches. It is iterated again for each epoch.
        validation: Batches that are scored after each epoch. `patience` and `restore_best` need them.
        epochs: The most epochs to train.
        patience: Stop after this many epochs without a lower validation loss.
        restore_best: End with the weights of the epoch with the lowest validation loss, not those of the last.
        max_gradient_norm: Clip the gradient to this norm.

    Returns:
        The loss curve, as `Curve.table` describes it.

    Raises:
        Diverged: A loss or a weight stopped being finite, and there is no best epoch to go back to.
    """
    recorder = RecordCurve()
    checkpoint = ModelCheckpoint(monitor=VALIDATION_LOSS, save_weights_only=True, enable_version_counter=False)
    callbacks: list[Callback] = [recorder]
    if patience is not None:
        callbacks.append(EarlyStopping(monitor=VALIDATION_LOSS, patience=patience))
    if restore_best:
        callbacks.append(checkpoint)

    device = next(module.parameters()).device
    trainer = make_trainer(device, epochs, callbacks, max_gradient_norm)
    try:
        fit_quietly(trainer, module, training, validation)
    except Diverged:
        if not checkpoint.best_model_path:
            raise
    if restore_best:
        best = trainer.strategy.load_checkpoint(checkpoint.best_model_path)
        module.load_state_dict(best["state_dict"])
    module.to(device).eval()  # Lightning moves a module to the CPU when it is done.
    return recorder.curve.table()


def make_trainer(
    device: torch.device, epochs: int, callbacks: Sequence[Callback] = (), max_gradient_norm: float | None = None
) -> Trainer:
    """A Trainer for one device, which prints nothing and writes no files."""
    with _without_lightnings_advice():
        return Trainer(
            accelerator=device.type,
            devices=1,
            max_epochs=epochs,
            callbacks=list(callbacks),
            gradient_clip_val=max_gradient_norm,
            # Without its own environment, Lightning takes a SLURM job's tasks for the ranks of one distributed fit.
            plugins=[LightningEnvironment(), MemoryCheckpointIO()],
            enable_checkpointing=any(isinstance(callback, ModelCheckpoint) for callback in callbacks),
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            num_sanity_val_steps=0,
        )


def fit_quietly(
    trainer: Trainer, module: LightningModule, training: Iterable[Batch], validation: Iterable[Batch] | None
) -> None:
    """`Trainer.fit`, without its warnings."""
    if validation is None:
        trainer.limit_val_batches = 0
    with _without_lightnings_advice():
        trainer.fit(module, training, validation)


@contextmanager
def _without_lightnings_advice() -> Iterator[None]:
    """Its warnings, about an idle GPU for example, are for whoever writes a module and not for an analyst."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        yield
