"""Models that are linear in the players, and so rate each of them."""
