"""Networks that predict a game from the two teams and their form."""
