"""The lineup networks. Each is built for a number of players, and maps `Lineups` to a `Prediction`."""

import math

import numpy as np
import torch
from torch import nn

from modeling.features.matchups import Matchups, Vocabulary
from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.networks.batch import Lineups, Prediction
from modeling.schema.tables import Arrays
from modeling.training.weights import export_weights, import_weights

CHUNK_ROWS = 1024  # The rows that are predicted at a time.


@torch.no_grad()
def predict(network: nn.Module, lineups: Lineups) -> Prediction:
    """A trained network's prediction for any number of rows, on the device that the rows are on."""
    if len(lineups) == 0:
        return Prediction.of_residual(torch.zeros(0))
    device = next(network.parameters()).device
    chunks = [network(chunk) for chunk in lineups.to(device).split(math.ceil(len(lineups) / CHUNK_ROWS))]
    return Prediction(
        additive=torch.cat([chunk.additive for chunk in chunks]).to(lineups.offense.device),
        residual=torch.cat([chunk.residual for chunk in chunks]).to(lineups.offense.device),
    )


def predict_points(network: nn.Module, known: Vocabulary, matchups: Matchups) -> np.ndarray:
    """Both parts of a trained network's prediction together, shaped (matchups,)."""
    return predict(network, Lineups.of(matchups, known)).total.numpy()


def save_network(network: nn.Module, known: Vocabulary) -> Arrays:
    """The arrays to store: the network's weights, and the ids of the players that it knows."""
    return export_weights(network) | {"player_ids": known.ids}


def load_network(architecture: Architecture, arrays: Arrays) -> tuple[nn.Module, Vocabulary]:
    """The network and its players, from what `save_network` gave."""
    weights = dict(arrays)
    known = Vocabulary(weights.pop("player_ids"))
    network = architecture.build(len(known))
    import_weights(network, weights)
    return network.eval(), known
