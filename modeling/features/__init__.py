"""What models learn from: matchups, team rates and form, and players' profiles."""
