"""Who plays when. A game is cut into stretches of equal length, and lineups change only between them."""

import numpy as np

STRETCHES_A_PERIOD = 6
REGULATION_STRETCHES = 4 * STRETCHES_A_PERIOD
DRESSED = 12
BLOWOUT = 20  # With a lead of more than this in the last two stretches, both coaches empty their benches.

# How much a coach wants each player on the floor: a row for each, best first, and a column for each stretch of a half.
_PLAN_FOR_A_HALF = np.array(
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


def dress(rosters: np.ndarray, is_injured: np.ndarray) -> np.ndarray:
    """Take the first twelve fit players of rosters shaped (..., players). The injured dress only if too few are fit."""
    fit_first = np.argsort(is_injured, axis=-1, kind="stable")
    return np.take_along_axis(rosters, fit_first[..., :DRESSED], axis=-1)


def choose_fives(
    stretch: int, previous: np.ndarray | None, lead: np.ndarray, liking: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Choose who plays a stretch, as a mask over the dressed players shaped (games, side, DRESSED).

    Args:
        stretch: The number of the stretch, from 0.
        previous: The mask of the stretch before, or None to choose the starters.
        lead: The home side's lead in each game.
        liking: Each coach's liking for each player that night, shaped like the mask.
        rng: The simulation's random generator.
    """
    is_overtime = stretch >= REGULATION_STRETCHES
    place_in_half = -1 if is_overtime else stretch % (2 * STRETCHES_A_PERIOD)
    preference = _PLAN_FOR_A_HALF[:, place_in_half] + liking
    if previous is not None:
        preference = preference + np.where(previous, 0.4, 0) + rng.normal(0, 1.25, liking.shape)
        if stretch >= REGULATION_STRETCHES - 2:
            preference[np.abs(lead) > BLOWOUT] += 2.0 * np.arange(DRESSED)
    fifth_highest = np.sort(preference, axis=-1)[..., -5, None]
    return preference >= fifth_highest
