"""The base of the LightningModules that `loop.train` trains."""

from typing import Any

import torch
from lightning import LightningModule
from torch import Tensor

from modeling.training.curves import TRAINING_LOSS


class TrainingModule(LightningModule):
    """Logs the mean of what `training_step` returns, once an epoch.

    That is a speed trick. The plain form, ``self.log(TRAINING_LOSS, loss, on_epoch=True)`` in every step, takes
    about as long as the rest of a step does in networks this small.
    """

    def __init__(self) -> None:
        super().__init__()
        self.step_losses: list[Tensor] = []

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_idx: int) -> None:
        self.step_losses.append(outputs["loss"])
        if self.trainer.is_last_batch:
            self.log(TRAINING_LOSS, torch.stack(self.step_losses).mean(), on_step=False, on_epoch=True, batch_size=1)
            self.step_losses.clear()
