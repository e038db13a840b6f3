"""From a game's plays to its lineups, possessions and box scores."""
