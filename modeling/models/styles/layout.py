"""A t-SNE layout and k-means groups of team vectors. `style` stores them, so that its page needs no scikit-learn."""

import numpy as np
import pandas as pd

CLUSTERS = 5


def lay_out(vectors: np.ndarray) -> pd.DataFrame:
    """Each vector's t-SNE position `x` and `y`, and its k-means `group`. Which way the layout faces is arbitrary."""
    from sklearn.cluster import KMeans
    from sklearn.manifold import TSNE

    centered = vectors - vectors.mean(0)
    components = np.linalg.svd(centered, full_matrices=False)[2]
    start = centered @ np.pad(components, ((0, 1), (0, 0)))[:2].T
    model = TSNE(perplexity=min(30, (len(start) - 1) / 3), init=start / (start.std() or 1) * 1e-4, max_iter=500)
    placed = model.fit_transform(vectors)
    groups = KMeans(min(CLUSTERS, len(start) // 2), n_init=5, random_state=0).fit_predict(vectors)
    return pd.DataFrame(placed - placed.mean(0), columns=["x", "y"]).assign(group=groups)
