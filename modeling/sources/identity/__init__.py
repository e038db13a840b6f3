"""Which of the workspace's teams and players a file means.

For teams, start at `mentions.identify_teams`. It finds the NBA's and the WNBA's through `leagues` and `franchises`, and
any other league's through `team_matching`. For players, start at `player_matching.identify_players`. Both are told what
is already known by a `context.Context`.
"""
