"""Who plays when. A game is cut into stretches of equal length, and lineups change only between them."""

import numpy as np

STRETCHES = 6  # in a period
DRESSED = 12

# How much a coach wants each of his first twelve on the floor through a half, best player first.
_HALF = np.array(
    [
        [5, 5, 5, 5, 4, 2, 0, 0, 3, 5, 5, 5],
        [5, 5, 5, 3, 0, 0, 4, 5, 4, 3, 4, 5],
        [5, 5, 5, 4, 2, 0, 0, 1, 3, 4, 5, 5],
        [5, 5, 4, 1, 0, 1, 4, 4, 2, 2, 4, 4],
        [5, 5, 4, 2, 1, 0, 0, 0, 2, 4, 3, 3],
        [0, 0, 1, 3, 4, 5, 4, 3, 2, 2, 2, 2],
        [0, 0, 0, 3, 4, 4, 4, 3, 2, 1, 1, 1],
        [0, 0, 0, 1, 3, 4, 3, 3, 2, 1, 0, 0],
        [0, 0, 0, 0, 2, 3, 3, 2, 1, 0, 0, 0],
        [-1, -1, -1, -1, 1, 2, 2, 1, 0, -1, -1, -1],
        [-3, -3, -3, -2, -1, 0, 0, 0, -1, -2, -3, -3],
        [-3, -3, -3, -3, -2, -1, -1, -1, -2, -3, -3, -3],
    ]
)


def dress(rosters: np.ndarray, out: np.ndarray) -> np.ndarray:
    """The first twelve who are fit, from rosters shaped (..., players); the injured only if too few are."""
    return np.take_along_axis(rosters, np.argsort(out, axis=-1, kind="stable")[..., :DRESSED], axis=-1)


def choose_fives(
    stretch: int, previous: np.ndarray | None, lead: np.ndarray, mood: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Which of the dressed play a stretch, as a mask shaped (games, side, DRESSED).

    `mood` is each coach's liking for each player that night. A game long decided goes to the bench.
    """
    overtime = stretch >= 4 * STRETCHES
    wish = _HALF[:, -1 if overtime else stretch % (2 * STRETCHES)] + mood
    if previous is not None:
        wish = wish + 0.4 * previous + rng.normal(0, 1.25, mood.shape)
        decided = (np.abs(lead) > 20) & (stretch >= 4 * STRETCHES - 2)
        wish += decided[:, None, None] * 2.0 * np.arange(DRESSED)
    return wish >= np.sort(wish, axis=-1)[..., -5, None]
