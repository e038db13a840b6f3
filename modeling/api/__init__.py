"""The one facade that pages, commands and notebooks call, with a module for each thing that an analyst asks about.

=============  ================================================================================
`workspaces`   Which workspace, and which of its seasons?
`data`         What is loaded: seasons, teams, players and imports?
`downloads`    Which seasons can be fetched?
`uploads`      What is in these files?
`models`       Which models are there, and what would training one cost?
`jobs`         What is being trained or loaded just now?
`runs`         What is stored?
`catalogue`    Which runs are current, and which is the default?
`abilities`    What can this run answer?
`players`      How good is he?
`lineups`      Who played together?
`lab`          What would a change of players do? `questions` asks the same by players' names.
`games`        Who wins, and how have forecasts done?
`teams`        Which teams are alike?
`transfer`     How much does last season help?
`comparison`   Did the complex model beat the simple one?
`inside`       What happened inside one run?
`publishing`   Which runs go into a published copy?
`league`       All of this for a notebook, as one object.
=============  ================================================================================

Those only read, except for `league`. Whatever changes a workspace is in the package `changes`.

This file imports nothing. `workspaces`, `models`, `jobs`, `runs` and `changes.training` load neither pandas nor
torch, so that a command which answers from the cache starts at once.
"""
