"""The adapter for NBA.com, which publishes the NBA's and the WNBA's games in one form.

`feed` reads its play-by-play as provider-neutral plays, and `feed_tables` adds to the processed plays what only this
provider knows. `schedule` reads its fixtures, and `facts` says what its game ids mean. For downloads, `availability`
says which seasons exist, `addresses` where their files are, and `missing_games` which games to ask for; `live` asks
NBA.com for them.
"""
