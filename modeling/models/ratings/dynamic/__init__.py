"""`dynamic`: offense and defense for each player, followed through time by a Kalman filter.

    points = level + home + rest + lead + offense's (team + five players) - defense's (team + five players)
    a player's offense or defense = his box-score profile @ weights + a drifting part of his own

Everything on the right is one Gaussian belief. A profile holds only earlier games, so the weights learn what
box scores foretell, and the prior for a player is learned together with the ratings.

Read `model` first. It walks the `filter` along a `timeline` of games. The filter keeps a `belief` about its
`unknowns`, and gives the `ratings` of each morning, whose `history` is what other models build on.
"""
