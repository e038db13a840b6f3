import numpy as np
import pytest
import torch
from torch import nn

from modeling.errors import CourtspaceError
from modeling.training.loop import Problem, Schedule, seeded, train, try_members
from modeling.training.ops import bag_sum, dropout
from modeling.training.optimizer import StackedAdam


@pytest.mark.parametrize("stock", [torch.optim.AdamW, torch.optim.Adam])
def test_each_member_steps_as_torchs_optimizer_would(stock):
    torch.manual_seed(0)
    rates, decays = [0.1, 0.01], [0.5, 0.05]
    stack = nn.ParameterDict({"weight": torch.randn(2, 3, 4), "bias": torch.randn(2, 3)})
    alone = [[nn.Parameter(stack[name][k].detach().clone()) for name in ("weight", "bias")] for k in range(2)]
    ours = StackedAdam(stack, rates, decays, stock is torch.optim.AdamW, clip=1, undecayed=["bias"])
    theirs = [
        stock([{"params": [weight], "weight_decay": decay}, {"params": [bias], "weight_decay": 0}], rate)
        for (weight, bias), rate, decay in zip(alone, rates, decays)
    ]
    for x in torch.randn(20, 4):
        for optimizer, (weight, bias) in zip([ours, *theirs], [(stack["weight"], stack["bias"]), *alone]):
            optimizer.zero_grad()
            (weight @ x + bias).square().sum().backward()
            if optimizer is not ours:
                nn.utils.clip_grad_norm_([weight, bias], 1)
            optimizer.step()
    for k, (weight, bias) in enumerate(alone):
        torch.testing.assert_close((stack["weight"][k], stack["bias"][k]), (weight, bias))


def climb(schedule):
    """Training pushes a value up by its rate each epoch, and validation wants it at 1."""
    network = nn.ParameterList([torch.zeros(len(schedule.rates), 1)])
    problem = Problem(network, lambda: [0], lambda _: -network[0][:, 0], lambda: (network[0][:, 0] - 1).abs())
    return train(problem, schedule), network[0].detach().flatten().tolist()


def test_each_member_stops_on_its_own_and_returns_to_its_best_epoch():
    curves, values = climb(Schedule([0.5, 0.2], [0, 0], epochs=30, patience=3))
    assert curves.groupby("member").epoch.max().tolist() == [5, 8]
    assert curves[curves.best].epoch.tolist() == [2, 5]
    assert values == pytest.approx([1, 1], abs=1e-4)


def test_the_rate_halves_after_epochs_without_gain():
    curves, _ = climb(Schedule([1.0], [0], epochs=6, halve_after=2))
    assert curves.validation_loss.tolist() == pytest.approx([0, 1, 2, 2.5, 3, 3.25], abs=1e-4)


def spoiled_in_epoch_three(spoil, validated):
    """As `climb`, for two members. In its third epoch the second one's loss or gradient stops being a number."""
    network, epochs = nn.ParameterList([torch.zeros(2, 1)]), iter(range(1, 100))

    def loss(_):
        values, poison = network[0][:, 0] * 1, torch.tensor([0, torch.nan if next(epochs) == 3 else 0])
        if spoil == "gradient":
            values.register_hook(lambda gradient: gradient + poison)
        return -values + (poison if spoil == "loss" else 0)

    return Problem(network, lambda: [0], loss, (lambda: (network[0][:, 0] - 1).abs()) if validated else None)


@pytest.mark.parametrize(("spoil", "epochs"), [("loss", 5), ("gradient", 5), ("gradient", 3)])
def test_without_validation_a_late_divergence_is_an_error_even_on_the_last_step(spoil, epochs):
    with pytest.raises(CourtspaceError, match="diverged"):
        train(spoiled_in_epoch_three(spoil, validated=False), Schedule([0.1, 0.1], [0, 0], epochs))


def test_with_validation_a_member_that_diverges_returns_to_its_best_epoch_and_the_other_goes_on():
    problem = spoiled_in_epoch_three("gradient", validated=True)
    curves = train(problem, Schedule([0.1, 0.1], [0, 0], epochs=5))
    assert np.isfinite(curves[["training_loss", "validation_loss"]]).all().all()
    assert problem.network[0].flatten().tolist() == pytest.approx([0.5, 0.2], abs=1e-4)


def test_a_member_that_never_has_a_finite_validation_loss_is_an_error():
    network = nn.ParameterList([torch.zeros(1, 1)])
    problem = Problem(network, lambda: [0], lambda _: network[0][:, 0], lambda: torch.tensor([torch.nan]))
    with pytest.raises(CourtspaceError, match="diverged"):
        train(problem, Schedule([0.1], [0], epochs=2))


def test_a_search_leaves_out_a_member_that_diverges():
    curves = try_members(spoiled_in_epoch_three("gradient", validated=True), Schedule([0.1, 0.1], [0, 0], epochs=5))
    assert curves.member.tolist() == [0] * 5


def test_an_absent_device_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(CourtspaceError, match="'cuda' was asked for"), seeded(0, "cuda"):
        pass


@pytest.mark.parametrize("size", [7, 300, 70_000])
def test_bag_sum_matches_indexing(size):
    table, bags, weights = torch.randn(size, 3, requires_grad=True), torch.randint(size, (50, 4)), torch.randn(50, 3)
    ours, plain = bag_sum(table, bags), table[bags].sum(1)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(output, table, weights) for output in (ours, plain)))


def test_dropout_drops_its_share_keeps_the_mean_and_changes_its_mask():
    first, second = (dropout(torch.ones(400, 500), 0.1) for _ in range(2))
    assert (first == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert first.mean() == pytest.approx(1, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.01, abs=0.002)
