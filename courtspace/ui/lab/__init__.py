"""The questions of the Lineup Lab page, a module for each kind."""
