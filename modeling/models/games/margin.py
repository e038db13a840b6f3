"""From two teams' terms to a margin and a probability. A stored forecast and a what-if share this."""

import numpy as np

# Each term is the home side's less the away side's. Its weight in points has this prior mean and spread.
TERMS = {
    "home": (2.0, 0.8),
    "players": (1.0, 0.15),
    "team": (0.8, 0.4),
    "form": (0.1, 0.1),
    "tired": (-2.0, 0.8),
    "rest": (0.1, 0.2),
}
MOST_STRETCH = 1.15  # how far the available players' minutes can grow before unknown ones must fill in


def floor_time(shares: np.ndarray, team: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shares of the game scaled toward five a team, and by team the share left for unknown players."""
    totals = np.bincount(team, shares)
    scaled = shares * np.minimum(5 / totals.clip(1e-9), MOST_STRETCH)[team]
    return scaled, 5 - np.bincount(team, scaled)


def terms(players: np.ndarray, team: np.ndarray, form: np.ndarray, rest: np.ndarray, neutral: np.ndarray) -> np.ndarray:
    """`TERMS` for each game, from arrays shaped (games, side)."""
    sides = np.stack([players, team, form, rest == 0, rest], 1)
    return np.column_stack([~neutral, sides[..., 0] - sides[..., 1]])


def win_probability(margin: np.ndarray | float, scale: np.ndarray | float) -> np.ndarray:
    return 1 / (1 + np.exp(-np.asarray(margin) / scale))
