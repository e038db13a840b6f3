from dataclasses import replace

import pytest
import torch
from plain_training import FORWARD

from modeling.models.lineups.additive import AdditiveModel
from modeling.models.lineups.deep_sets import DeepSetsModel
from modeling.models.lineups.networks.batch import Lineups
from modeling.models.lineups.profile_sets.model import NETWORK as PROFILE_SETS_NETWORK
from modeling.models.lineups.transformer import PooledTransformerModel, TransformerModel
from modeling.training.speedups import mixed_precision

ON_PLAYER_IDS = [
    model.architecture for model in (AdditiveModel, DeepSetsModel, TransformerModel, PooledTransformerModel)
]
NETWORKS = {architecture.name: architecture.build for architecture in [*ON_PLAYER_IDS, PROFILE_SETS_NETWORK]}


def lineups(players, sign):
    return Lineups(offense=players[:, :5], defense=players[:, 5:], home_sign=sign)


def shaken(name):
    """A network whose silent layers speak, with a batch for it."""
    torch.manual_seed(0)
    network = NETWORKS[name](40).eval()
    for parameter in [*network.parameters(), *network.buffers()]:
        parameter.data += 0.2 * torch.randn_like(parameter)
    return network, torch.randint(40, (64, 10)), torch.randint(-1, 2, (64,)).float()


def gradients(network, output):
    return torch.cat(
        [part.flatten() for part in torch.autograd.grad(output.square().mean(), list(network.parameters()))]
    )


@pytest.mark.parametrize("name", FORWARD)
def test_outputs_and_gradients_match_a_plain_forward_pass(name):
    network, players, sign = shaken(name)
    fast, plain = network(lineups(players, sign)).total, FORWARD[name](network, players, sign)
    expected = gradients(network, plain)
    torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(gradients(network, fast), expected, atol=1e-4 * expected.abs().max(), rtol=1e-3)
    with mixed_precision(torch.device("cpu")):
        rounded = network(lineups(players, sign)).total
    assert torch.cosine_similarity(gradients(network, rounded), expected, dim=0) > 0.995


@pytest.mark.parametrize("name", ["transformer", "transformer-pooled"])
def test_dropout_disturbs_the_output_as_much_as_the_stock_layers_do(name):
    network, players, sign = shaken(name)
    network.train()
    fast = torch.stack([network(lineups(players, sign)).total.detach() for _ in range(80)])
    plain = torch.stack([FORWARD[name](network, players, sign).detach() for _ in range(80)])
    assert fast.std(0).mean().item() == pytest.approx(plain.std(0).mean().item(), rel=0.06)


@pytest.mark.parametrize("name", NETWORKS)
def test_shuffling_a_side_changes_nothing(name):
    network, players, sign = shaken(name)
    shuffled = players[:, [3, 0, 4, 1, 2, 9, 7, 5, 8, 6]]
    torch.testing.assert_close(network(lineups(shuffled, sign)), network(lineups(players, sign)), atol=1e-4, rtol=1e-4)


def test_swapping_sides_flips_the_additive_contribution():
    network, players, sign = shaken("additive")
    ours, theirs = network(lineups(players, sign)).total, network(lineups(players.roll(5, 1), -sign)).total
    torch.testing.assert_close(ours - network.intercept, network.intercept - theirs)


@pytest.mark.parametrize("name", NETWORKS)
def test_an_untrained_network_adds_exactly_nothing_to_its_base(name):
    assert not NETWORKS[name](40)(lineups(torch.randint(40, (8, 10)), torch.ones(8))).total.any()


@pytest.mark.parametrize(
    ("period", "playoffs", "away_row"), [(1, False, 0), (3, False, 6), (2, True, 15), (6, True, 21)]
)
def test_profile_sets_reads_a_situation_from_its_row_of_the_stored_table(period, playoffs, away_row):
    network, players, _ = shaken("profile-sets")
    away = lineups(players, -torch.ones(64))
    network(
        replace(away, period=torch.full((64,), period), playoffs=torch.full((64,), playoffs))
    ).total.sum().backward()
    assert network.setting.grad.any(1).nonzero().item() == away_row


def test_profile_sets_reads_the_profile_rows_that_it_is_given():
    network, players, sign = shaken("profile-sets")
    others = players.flip(0)
    redirected = replace(lineups(players, sign), profile_rows=others)
    torch.testing.assert_close(network(redirected), network(lineups(others, sign)))


@pytest.mark.parametrize(("name", "count"), [("deep-sets", 51_002), ("transformer", 45_409)])
def test_parameter_counts_with_582_players(name, count):
    assert sum(parameter.numel() for parameter in NETWORKS[name](583).parameters()) == count
