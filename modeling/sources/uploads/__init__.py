"""The files that people bring, from a season of play-by-play to a spreadsheet of scores.

`files.read_paths` is the way in. `archives` opens each file, `catalog` recognizes its layout, and one parser reads it:

- `game_logs` reads team box scores, which have two rows for each game.
- `game_tables` reads a row for each game, and `side_tables` rows that see a game from one team's side.
- `possession_tables` reads a row for each possession.
- `modeling.sources.nba.feed` reads play-by-play.

The parsers share `game_layouts`, `game_facts`, `scores`, `lines` and `calendars`. `survey` gives the upload form a
first look at files before they are read.
"""
