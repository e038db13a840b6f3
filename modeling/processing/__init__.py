"""From a game's plays to its lineups, possessions and box scores, written once for every provider.

`play_by_play.process_plays` takes the table that `modeling.schema.plays` describes through four steps:

1. `scoreboard` finds the home side, the final score and the game time, and checks that the plays add up.
2. `floor` follows the substitutions, to know the ten players at each play.
3. `possessions` cuts the plays into possessions.
4. `boxscores` counts what each team and player did.

Each step works on the arrays of a whole season at once. None loops over games or plays.
"""
