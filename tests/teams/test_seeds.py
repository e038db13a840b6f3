"""A seed gives among others what it gives alone."""

import numpy as np
import pytest
from leagues import fit
from scipy.spatial.distance import pdist

from modeling.models.styles.vectors import vectors_of


@pytest.mark.parametrize(
    ("model", "table", "columns", "settings"),
    [
        ("one-hot", "game_scores", ["probability"], {}),
        ("embedding", "game_scores", ["probability"], {}),
        ("embedding-players", "game_scores", ["probability"], {}),
        ("width-sweep", "width_scores", ["probability"], {"widths": (2, 5)}),
        ("transfer", "transfer_games", ["random", "warm", "shrunk"], {}),
    ],
)
def test_a_seed_predicts_alone_what_it_predicts_among_others(data, model, table, columns, settings):
    both, alone = (fit(model, data, seeds=seeds, epochs=3, **settings).tables[table] for seeds in ((17, 18), (18,)))
    first, second = (both[both.seed == seed][columns] for seed in (17, 18))
    np.testing.assert_allclose(second, alone[columns], atol=1e-4)
    assert not np.allclose(first, second, atol=1e-3)


def test_a_seed_gives_alone_the_style_vectors_that_it_gives_among_others(data):
    """They are stored rotated onto the first seed's, so their distances are compared. Few steps keep seeds apart."""
    both, alone = (fit("style", data, seeds=seeds, steps=20).tables["team_vectors"] for seeds in ((17, 18), (18,)))
    first, second = (pdist(vectors_of(both[both.seed == seed])) for seed in (17, 18))
    np.testing.assert_allclose(second, pdist(vectors_of(alone)), atol=1e-4)
    assert not np.allclose(first, second, atol=1e-2)
