"""A network's weights as the arrays that are stored. Pages load them, so this module must not import Lightning."""

import torch
from torch import nn

from modeling.schema.tables import Arrays


def export_weights(network: nn.Module) -> Arrays:
    """A copy of the network's parameters and buffers, by name."""
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def import_weights(network: nn.Module, weights: Arrays) -> None:
    """Put into a network what `export_weights` gave."""
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def count_parameters(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
