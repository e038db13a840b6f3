from dataclasses import dataclass

import numpy as np
import pytest
import torch
from torch import nn

from modeling.errors import CourtspaceError
from modeling.models.games.networks.network import GameModule
from modeling.training.batches import Batch, Loader
from modeling.training.curves import VALIDATION_LOSS
from modeling.training.loop import fit_quietly, make_trainer, seeded, train
from modeling.training.module import TrainingModule


@dataclass(frozen=True)
class Slopes(Batch):
    slope: torch.Tensor


ONE_STEP = Loader(Slopes(torch.ones(1)))


class Climb(TrainingModule):
    """Each step pushes a value up by the rate times the slope, and validation wants it at 1.

    In the third epoch, whichever of "loss", "gradient" and "validation" is named in `spoil` stops being a number.
    """

    def __init__(self, rate, spoil=None):
        super().__init__()
        self.value = nn.Parameter(torch.zeros(()))
        self.learning_rate, self.weight_decay, self.spoil = rate, 0, spoil

    def poison(self, what):
        return torch.nan if self.spoil == what and self.current_epoch == 2 else 0

    def training_step(self, batch):
        return -self.value * batch.slope.sum() + self.poison("loss")

    def on_after_backward(self):
        self.value.grad += self.poison("gradient")

    def validation_step(self, batch):
        self.log(VALIDATION_LOSS, (self.value - 1).abs() + self.poison("validation"), batch_size=1)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), self.learning_rate)


@pytest.mark.parametrize(("restore_best", "value"), [(True, 1), (False, 1.6)])
def test_training_stops_after_its_patience_and_can_return_to_its_best_epoch(restore_best, value):
    module = Climb(0.2)
    curve = train(module, ONE_STEP, ONE_STEP, epochs=30, patience=3, restore_best=restore_best)
    assert curve.epoch.tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
    assert curve[curve.best].epoch.tolist() == [5]
    assert module.value.item() == pytest.approx(value)
    assert not module.training


def test_the_training_loss_is_what_logging_every_step_would_give():
    class LogsEveryStep(Climb):
        def training_step(self, batch):
            loss = super().training_step(batch)
            self.log("plain", loss, on_step=False, on_epoch=True, batch_size=1)
            return loss

    trainer = make_trainer(torch.device("cpu"), epochs=2)
    fit_quietly(trainer, LogsEveryStep(0.1), Loader(Slopes(torch.arange(6.0)), 3), None)
    assert trainer.callback_metrics["training_loss"] == pytest.approx(trainer.callback_metrics["plain"])


def test_the_gradient_is_clipped():
    module = Climb(1)
    train(module, Loader(Slopes(torch.tensor([50.0]))), epochs=1, max_gradient_norm=2)
    assert module.value.item() == pytest.approx(2)


def test_a_game_networks_rate_halves_after_five_epochs_without_gain():
    class Halving(Climb):
        configure_optimizers = GameModule.configure_optimizers

    curve = train(Halving(1.0), ONE_STEP, ONE_STEP, epochs=12)
    assert np.diff(curve.validation_loss) == pytest.approx([1] * 5 + [0.5] * 5 + [0.25], abs=1e-4)


@pytest.mark.parametrize(("spoil", "epochs"), [("loss", 5), ("gradient", 5), ("gradient", 3)])
def test_without_validation_a_late_divergence_is_an_error_even_on_the_last_step(spoil, epochs):
    with pytest.raises(CourtspaceError, match="diverged"):
        train(Climb(0.1, spoil), ONE_STEP, epochs=epochs)


@pytest.mark.parametrize("spoil", ["loss", "gradient", "validation"])
def test_a_fit_that_diverges_returns_to_its_best_epoch_only_if_asked_to(spoil):
    module = Climb(0.1, spoil)
    curve = train(module, ONE_STEP, ONE_STEP, epochs=5, restore_best=True)
    assert curve.validation_loss.tolist() == pytest.approx([0.9, 0.8])
    assert module.value.item() == pytest.approx(0.2)
    with pytest.raises(CourtspaceError, match="diverged"):
        train(Climb(0.1, spoil), ONE_STEP, ONE_STEP, epochs=5)


def test_a_fit_that_never_has_a_finite_validation_loss_is_an_error():
    with pytest.raises(CourtspaceError, match="diverged"):
        train(Climb(torch.inf), ONE_STEP, ONE_STEP, epochs=2, restore_best=True)


def test_training_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train(Climb(0.2), ONE_STEP, ONE_STEP, epochs=3, restore_best=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rank", ["0", "3"])
def test_a_slurm_job_with_several_tasks_trains_as_any_process_does(monkeypatch, rank):
    job = {"NTASKS": "4", "JOB_NAME": "courtspace", "JOB_ID": "1234", "NODELIST": "localhost", "NODEID": "0"}
    for name, value in (job | {"PROCID": rank, "LOCALID": rank}).items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    module = Climb(0.5)
    train(module, ONE_STEP, ONE_STEP, epochs=4, restore_best=True)
    assert module.value.item() == pytest.approx(1)


def test_a_loader_gives_every_row_once_in_a_new_order_each_epoch():
    loader = Loader(Slopes(torch.arange(10)), 3, shuffle_seed=0)
    first, second = (torch.cat([batch.slope for batch in loader]).tolist() for _ in range(2))
    assert [len(batch) for batch in loader] == [4, 3, 3]
    assert first != second and sorted(first) == sorted(second) == list(range(10))


def test_an_absent_device_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(CourtspaceError, match="'cuda' was asked for"), seeded(0, "cuda"):
        pass
