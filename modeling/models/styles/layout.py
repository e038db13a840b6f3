"""A t-SNE layout and k-means groups of team vectors. `style` stores them, so that its page needs no scikit-learn."""

import numpy as np
import pandas as pd

from modeling.models.styles.vectors import principal_axes

CLUSTERS = 5


def lay_out(vectors: np.ndarray) -> pd.DataFrame:
    """Each vector's t-SNE position `x` and `y`, and its k-means `group`. Which way the layout faces is arbitrary."""
    from sklearn.cluster import KMeans
    from sklearn.manifold import TSNE

    start = (vectors - vectors.mean(axis=0)) @ principal_axes(vectors).T
    start = start / (start.std() or 1) * 1e-4  # as small as scikit-learn's own start from PCA
    perplexity = min(30, (len(vectors) - 1) / 3)
    placed = TSNE(perplexity=perplexity, init=start, max_iter=500).fit_transform(vectors)
    groups = KMeans(min(CLUSTERS, len(vectors) // 2), n_init=5, random_state=0).fit_predict(vectors)
    return pd.DataFrame(placed - placed.mean(axis=0), columns=["x", "y"]).assign(group=groups)
