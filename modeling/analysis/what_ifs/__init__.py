"""What a change of players would do, and what the games say of it."""
