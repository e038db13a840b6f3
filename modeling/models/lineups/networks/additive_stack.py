"""A speed trick: all of a search's `additive` candidates, trained side by side in one tensor.

A step of `additive` is so small that twenty cost about twice as much as one. The plain form is one `LineupModule`
for each candidate, and the tests require the same curves from both.
"""

from collections.abc import Sequence
from typing import Any

import torch
from lightning import LightningModule
from torch import Tensor

from modeling.models.lineups.networks.additive import Additive
from modeling.models.lineups.networks.batch import ScoredLineups, are_plausible
from modeling.training import losses
from modeling.training.curves import Curve


class AdditiveStack(LightningModule):
    """Find each candidate's loss curve, as if it trained alone with AdamW and early stopping.

    Lightning's logging and early stopping follow one number, so this module keeps the candidates' curves itself.
    After a fit, `curves` holds them by candidate number, without those that diverged. The weights are of no use,
    since a candidate that has stopped is still stepped with the others.

    Parameters
    ----------
    network
        An `Additive` with one copy for each candidate.
    learning_rates, weight_decays
        One of each for each candidate.
    patience
        The epochs without gain after which a candidate stops.
    """

    learning_rates: Tensor
    decay_factors: Tensor

    def __init__(
        self, network: Additive, learning_rates: Sequence[float], weight_decays: Sequence[float], patience: int | None
    ) -> None:
        super().__init__()
        self.network = network
        self.patience = patience
        decay_factors = [1 - rate * decay for rate, decay in zip(learning_rates, weight_decays)]
        self.register_buffer("learning_rates", torch.tensor(learning_rates, dtype=torch.float32)[:, None])
        self.register_buffer("decay_factors", torch.tensor(decay_factors, dtype=torch.float32)[:, None])
        self.curves = {candidate: Curve() for candidate in range(len(learning_rates))}
        self.training_losses: list[Tensor] = []  # (candidates,) for each of this epoch's batches
        self.validation_losses: list[Tensor] = []

    def training_step(self, batch: ScoredLineups) -> Tensor:
        loss = batch.mean_squared_error(self.network.points_by_copy(batch))  # (candidates,)
        self.training_losses.append(loss.detach())
        return loss.sum()  # The copies share no parameter, so each gets the gradient of its own loss.

    def validation_step(self, batch: ScoredLineups) -> None:
        points = self.network.points_by_copy(batch)  # (candidates, rows)
        self.validation_losses.append(batch.mean_squared_error(points).where(are_plausible(points), torch.inf))

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), lr=1, fused=True)

    def optimizer_step(self, *args: Any, **kwargs: Any) -> None:
        """Take Adam's step at a rate of 1, and then cut it down to each candidate's rate and apply its decay."""
        parameters = list(self.network.parameters())
        starts = [parameter.detach().clone() for parameter in parameters]
        super().optimizer_step(*args, **kwargs)
        with torch.no_grad():
            for parameter, start in zip(parameters, starts):
                full_step = parameter - start
                if parameter is self.network.value:
                    start *= self.decay_factors
                torch.addcmul(start, full_step, self.learning_rates, out=parameter)

    def on_train_epoch_end(self) -> None:
        training = torch.stack(self.training_losses).mean(0)  # (candidates,)
        validation = torch.stack(self.validation_losses).mean(0)
        self.training_losses.clear()
        self.validation_losses.clear()
        finite = torch.column_stack([training, validation, *self.network.parameters()]).isfinite().all(1)

        recorded = []
        for candidate in self._still_training():
            if finite[candidate]:
                self.curves[candidate].add(training[candidate].item(), validation[candidate].item())
                recorded.append(candidate)
            else:
                del self.curves[candidate]
        if recorded:
            losses.report(self.current_epoch + 1, training[recorded].min().item(), validation[recorded].min().item())
        self.trainer.should_stop = not self._still_training()

    def _still_training(self) -> list[int]:
        return [
            candidate
            for candidate, curve in self.curves.items()
            if self.patience is None or curve.epochs - curve.best_epoch < self.patience
        ]
