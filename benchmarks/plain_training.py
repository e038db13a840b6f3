"""The speed baselines: lineup networks written and trained the usual way.

That is stock torch modules that run on every token of every possession, and a quiet Lightning Trainer. Batches come
in one of two ways. Row by row is a shuffling DataLoader over one Dataset row for each possession, which is the most
common way and mostly measures the DataLoader. Sliced cuts each batch from the tensors in one step, as a careful
engineer would. The tests hold Courtspace's faster forward passes against the plain ones here, which read the same
parameters.
"""

import logging
import time
import warnings

import lightning
import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS
from modeling.store.workspace import Workspace

FOLD_SHARE = 0.65  # of a season, on average, in a fold's training games
WARM_UP_BATCHES = 2


def additive(network, players, sign):
    values = functional.embedding(players, network.value.T)[..., 0]
    return network.intercept[0] + network.home[0] * sign + values[:, :5].sum(1) - values[:, 5:].sum(1)


def deep_sets(network, players, sign):
    roles = network.role.repeat_interleave(5, 0).expand(len(sign), -1, -1)
    tokens = functional.gelu(network.phi(torch.cat([functional.embedding(players, network.player), roles], 2)))
    pooled = torch.cat([tokens[:, :5].sum(1), tokens[:, 5:].sum(1), sign[:, None]], 1)
    return additive(network.skip, players, sign) + network.rho(pooled)[:, 0]


def _player_tokens(network, players):
    return functional.embedding(players, network.player) + network.role.repeat_interleave(5, 0)


def transformer(network, players, sign):
    state, offense, defense = network.special.expand(len(sign), -1, -1).split(1, 1)
    ours, theirs = _player_tokens(network, players).split(5, 1)
    tokens = torch.cat([state + sign[:, None, None] * network.state, offense, ours, defense, theirs], 1)
    return network.head(network.second(network.first(tokens))[:, 0])[:, 0]


def transformer_pooled(network, players, sign):
    tokens = network.second(network.first(_player_tokens(network, players)))
    sides = [network.norm(side.mean(1)) for side in tokens.split(5, 1)]
    return network.head(torch.cat([*sides, sign[:, None]], 1))[:, 0]


FORWARD = {
    "additive": additive,
    "deep-sets": deep_sets,
    "transformer": transformer,
    "transformer-pooled": transformer_pooled,
}


class _Plain(lightning.LightningModule):
    def __init__(self, model, players):
        super().__init__()
        self.network, self.predict = model_class(model).architecture.build(players), FORWARD[model]

    def training_step(self, batch, _index):
        *inputs, target = batch
        return functional.mse_loss(self.predict(self.network, *inputs), target)

    def on_train_epoch_start(self):
        self.started = time.perf_counter()

    def on_train_epoch_end(self):
        self.seconds = time.perf_counter() - self.started

    def configure_optimizers(self):
        return torch.optim.AdamW(self.parameters())


def row_by_row(dataset: TensorDataset, batch_size: int) -> DataLoader:
    return DataLoader(dataset, batch_size, shuffle=True)


def sliced(dataset: TensorDataset, batch_size: int) -> DataLoader:
    return DataLoader(dataset, batch_size=None, sampler=torch.randperm(len(dataset)).split(batch_size))


LOADERS = {"row by row": row_by_row, "sliced": sliced}


def scored_possessions(workspace: Workspace, season: str) -> TensorDataset:
    """The ten players, numbered from 1, the sign and the target of a regular season's single-lineup possessions."""
    rows = workspace.query(
        "SELECT offense || defense AS players, home_offense, offense_points - defense_points AS target "
        "FROM possessions JOIN games USING (game_id) WHERE season = ? AND game_type = 'regular' AND single_lineup",
        [season],
    )
    _, players = np.unique(np.stack(rows.players), return_inverse=True)
    columns = (torch.tensor(rows[name].to_numpy("float32")) for name in ("home_offense", "target"))
    return TensorDataset(torch.tensor(players + 1), *columns)


def epoch_seconds(dataset: TensorDataset, model: str, loader: str) -> float:
    """Of the epoch alone. What is paid once is left out, since this time is multiplied by many epochs."""
    plain = _Plain(model, players=int(dataset.tensors[0].max()) + 1)
    batches = LOADERS[loader](dataset, MODELS[model].quick.batch_size)
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        for most_batches in (WARM_UP_BATCHES, None):
            trainer = lightning.Trainer(
                accelerator="cpu", max_epochs=1, limit_train_batches=most_batches, barebones=True
            )
            trainer.fit(plain, batches)
    return plain.seconds


def least_epochs(model: str) -> float:
    """Whole-season epochs in the full protocol if every trial stops as early as its patience allows."""
    full = MODELS[model].settings("full")
    trials = 3 * len(full.learning_rates) * len(full.weight_decays)
    return trials * (full.patience + 1) * FOLD_SHARE + len(full.seeds) * 1.85
