"""Each faster operation against its plain form."""

import pytest
import torch

from modeling.training.speedups import PooledDropout, bag_sum, lookup, short_softmax


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def assert_same_with_gradients(fast, plain, source):
    torch.testing.assert_close(fast, plain)
    weights = torch.randn_like(plain)
    torch.testing.assert_close(*(torch.autograd.grad(output, source, weights) for output in (fast, plain)))


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("entries", [7, 300, 70_000])
def test_bag_sum_and_lookup_match_indexing(entries, width):
    table, bags = torch.randn(entries, width, requires_grad=True), torch.randint(entries, (50, 4))
    assert_same_with_gradients(bag_sum(table, bags), table[bags].sum(1), table)
    assert_same_with_gradients(lookup(table, bags), table[bags], table)


def test_short_softmax_matches_softmax():
    scores = torch.randn(6, 4, 13, requires_grad=True)
    assert_same_with_gradients(short_softmax(scores), scores.softmax(-1), scores)


def test_dropout_drops_its_share_keeps_the_mean_and_changes_its_mask():
    dropout, ones = PooledDropout(0.1), torch.ones(400, 500)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert first.mean() == pytest.approx(1, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.01, abs=0.002)
    assert dropout.eval()(ones).equal(ones)
