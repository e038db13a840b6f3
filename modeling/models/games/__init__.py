"""Models of who wins a game."""
