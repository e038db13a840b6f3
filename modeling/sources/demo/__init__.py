"""The demo league, which is simulated so that the truth behind its games is known.

`league.simulate_league` plays whole seasons. `rosters` makes the players and moves them between teams, `games` plays a
batch of games with the lineups that `rotations` chooses, and `possessions` plays each possession out at the chances
that `chances` derives from the players' talent.

One random generator serves the whole simulation. Adding, dropping or reordering a draw therefore changes the league
that every seed gives, and with it every run stored on a demo league.
"""
