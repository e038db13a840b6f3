"""The LightningModule that trains a lineup network."""

import math

import torch
from torch import Tensor, nn

from modeling.models.lineups.networks import predict
from modeling.models.lineups.networks.batch import ScoredLineups
from modeling.training.curves import VALIDATION_LOSS
from modeling.training.module import TrainingModule
from modeling.training.speedups import mixed_precision

UNDECAYED = ("intercept", "home")  # The endings of the names of the parameters that weight decay leaves alone.


class LineupModule(TrainingModule):
    """Minimize the squared error of points a possession, with AdamW."""

    def __init__(self, network: nn.Module, learning_rate: float, weight_decay: float) -> None:
        super().__init__()
        self.network = network
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay

    def training_step(self, batch: ScoredLineups) -> Tensor:
        with mixed_precision(self.device):
            prediction = self.network(batch)
        return batch.mean_squared_error(prediction.total)

    def validation_step(self, batch: ScoredLineups) -> None:
        prediction = predict(self.network, batch)
        loss = batch.mean_squared_error(prediction.total) if prediction.is_plausible() else math.inf
        self.log(VALIDATION_LOSS, loss, batch_size=len(batch))

    def configure_optimizers(self) -> torch.optim.Optimizer:
        named = list(self.network.named_parameters())
        decayed = [parameter for name, parameter in named if not name.endswith(UNDECAYED)]
        undecayed = [parameter for name, parameter in named if name.endswith(UNDECAYED)]
        groups = [{"params": decayed, "weight_decay": self.weight_decay}, {"params": undecayed, "weight_decay": 0}]
        return torch.optim.AdamW(groups, self.learning_rate, fused=True)
