"""Where games come from. Every source ends in a `batch.Reading`: tables that are named as the workspace names them.

- `uploads` reads the files that people bring. Start at `uploads.files.read_paths`, which every import goes through.
- `nba` is the adapter for NBA.com: its play-by-play feed, its schedule and its addresses.
- `identity` decides which of the workspace's teams and players a file means.
- `tables` opens CSV, Parquet, xlsx and JSON, and reads their cells. It knows nothing of basketball.
- `download` fetches files politely, and `limits` says how large they may be.
- `demo` simulates a league whose truth is known.

A possession begins in a file that `uploads.files` opens. `nba.feed` turns the file's rows into the table of plays that
`modeling.schema.plays` describes, `modeling.processing` finds the lineups and possessions in those plays, and
`modeling.store.games` writes them to the workspace.
"""
