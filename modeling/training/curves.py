"""A fit's losses by epoch, and the check that it has not diverged."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from lightning import Callback, LightningModule, Trainer

from modeling.errors import CourtspaceError
from modeling.training import losses

TRAINING_LOSS = "training_loss"
VALIDATION_LOSS = "validation_loss"


class Diverged(CourtspaceError):
    """Training ran away, and left nothing that may be stored."""

    def __init__(self, message: str = "Training diverged. Lower the learning rate or the weight decay.") -> None:
        super().__init__(message)


def require_finite(values: np.ndarray) -> np.ndarray:
    """Check a trained network's outputs, which can overflow even when its weights are finite."""
    if not np.isfinite(values).all():
        raise Diverged
    return values


@dataclass
class Curve:
    """The mean losses of each epoch so far. Without validation, the validation losses are NaN."""

    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)

    def add(self, training_loss: float, validation_loss: float) -> None:
        self.training.append(training_loss)
        self.validation.append(validation_loss)

    @property
    def epochs(self) -> int:
        return len(self.training)

    @property
    def best_epoch(self) -> int:
        """The first epoch with the lowest validation loss, or without validation the last. Epochs count from 1."""
        if np.isnan(self.validation).all():
            return self.epochs
        return int(np.argmin(self.validation)) + 1

    def table(self) -> pd.DataFrame:
        """A row for each epoch, with the columns `epoch`, `training_loss`, `validation_loss` and `best`."""
        epoch = np.arange(1, self.epochs + 1)
        return pd.DataFrame(
            {
                "epoch": epoch,
                TRAINING_LOSS: np.array(self.training, float),
                VALIDATION_LOSS: np.array(self.validation, float),
                "best": epoch == self.best_epoch,
            }
        )


class RecordCurve(Callback):
    """Keeps each epoch's losses and sends them to the Training page. Raises `Diverged` if they are not finite.

    Lightning runs this before `ModelCheckpoint`, so an epoch that diverged is never saved as the best.
    """

    def __init__(self) -> None:
        self.curve = Curve()

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        logged = trainer.callback_metrics
        # The losses alone would miss a divergence in the epoch's last step, which comes after its last loss.
        tensors = [*logged.values(), *pl_module.state_dict().values()]
        if not all(tensor.isfinite().all() for tensor in tensors):
            raise Diverged
        training_loss = float(logged[TRAINING_LOSS])
        validation_loss = float(logged.get(VALIDATION_LOSS, math.nan))
        self.curve.add(training_loss, validation_loss)
        losses.report(self.curve.epochs, training_loss, validation_loss)
