"""Who plays, and for how long.

`records` follows each player's recent minutes, `expected` turns those into his share of the next game, and
`rotations` shares out a team's minutes for a what-if. A share is of the game's length, so a team's add up to five.
"""
