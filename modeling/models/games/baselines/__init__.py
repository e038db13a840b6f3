"""Game models without a network or player ratings."""
