"""Team vectors. Any rotation of them fits equally well, so they are aligned before they are compared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def rotation(vectors: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The orthogonal matrix that brings `vectors` nearest to `reference` (orthogonal Procrustes)."""
    left, _, right = np.linalg.svd(vectors.T @ reference)
    return left @ right


def principal_axes(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components, shaped (2, width). If the width is 1, the second is zero."""
    components = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False).Vh
    return np.pad(components, ((0, 1), (0, 0)))[:2]


def vector_table(keys: pd.DataFrame, seeds: Sequence[int], vectors: np.ndarray) -> pd.DataFrame:
    """`keys` with each seed's vectors, shaped (seeds, rows, width), centered and aligned to the first seed's."""
    centered = vectors - vectors.mean(1, keepdims=True)
    return pd.concat(
        with_vectors(keys.assign(seed=seed), member @ rotation(member, centered[0]))
        for seed, member in zip(seeds, centered)
    )


def with_vectors(keys: pd.DataFrame, vectors: np.ndarray) -> pd.DataFrame:
    """`keys` with each row's vector in the columns `v0`, `v1` and so on."""
    columns = pd.DataFrame(vectors.astype(np.float32), index=keys.index).add_prefix("v")
    return pd.concat([keys, columns], axis=1)


def vectors_of(table: pd.DataFrame) -> np.ndarray:
    """The vectors of a table from `with_vectors`, shaped (rows, width)."""
    return table.filter(regex=r"^v\d+$").to_numpy(float)
