"""The speed baseline for game networks: stock modules, trained one at a time from a DataLoader."""

import copy

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from modeling.models.games.networks.inputs import GameData
from modeling.models.games.networks.spec import GameNetworkSettings


def plain_body(inputs: int) -> nn.Sequential:
    def block(width_in, width_out):
        return nn.Linear(width_in, width_out), nn.BatchNorm1d(width_out), nn.ReLU(), nn.Dropout(0.3)

    return nn.Sequential(*block(inputs, 128), *block(128, 64), nn.Linear(64, 1))


class _Plain(nn.Module):
    def __init__(self, teams: int, features: int, width: int | None):
        super().__init__()
        table = torch.randn(teams, width) * 0.01 if width else torch.eye(teams)
        self.teams = nn.Embedding.from_pretrained(table, freeze=not width)
        self.body = plain_body(2 * table.shape[1] + features)

    def forward(self, teams, features):
        return self.body(torch.cat([self.teams(teams).flatten(1), features], 1))[:, 0]


def train_plainly(data: GameData, width: int | None, seed: int) -> np.ndarray:
    """The test games' chances."""
    settings = GameNetworkSettings()
    torch.manual_seed(seed)
    tensors = torch.tensor(data.teams.argmax(2)), torch.tensor(data.features), torch.tensor(data.home_won).float()
    training, validation, test = (
        [tensor[np.flatnonzero(rows)] for tensor in tensors]
        for rows in (data.split.train, data.split.validation, data.split.test)
    )
    dataset = torch.utils.data.TensorDataset(*training)
    loader = torch.utils.data.DataLoader(dataset, settings.batch_size, shuffle=True, drop_last=True)
    network = _Plain(data.teams.shape[2], data.features.shape[1], width)
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay)
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=4)

    def loss(teams, features, won):
        return functional.binary_cross_entropy_with_logits(network(teams, features), won)

    best, best_epoch, best_state = np.inf, 0, None
    for epoch in range(settings.epochs):
        network.train()
        for batch in loader:
            optimizer.zero_grad()
            loss(*batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
        network.eval()
        score = loss(*validation).item()
        plateau.step(score)
        if score < best:
            best, best_epoch, best_state = score, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break
    network.load_state_dict(best_state)
    return network(*test[:2]).sigmoid().detach().numpy()
