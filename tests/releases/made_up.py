"""A tiny made-up league, as the files that an analyst would import or fetch.

Its teams and players bear the names that the docs use, so the docs' commands run as they are written.
"""

import itertools

import numpy as np
import pandas as pd
from feeds import AWAY, BASE, HOME, Script, as_table, write_tar

SEASON = "2024-25"
YEARS = (2022, 2023, 2024)
TEAMS = {"NYK": 1610612752, "BOS": 1610612738, "MIL": 1610612749, "CHI": 1610612741, "DEN": 1610612743}
TEAMS |= {"LAL": 1610612747}
WNBA_TEAMS = (1611661313, 1611661319)
NAMES = {
    "NYK": ["Brunson", "Hart", "Anunoby", "Towns", "Mikal Bridges", "McBride"],
    "BOS": ["Tatum", "Jaylen Brown", "Derrick White", "Horford", "Jrue"],
    "MIL": ["Antetokounmpo"],
}
ROSTER = 8
ROUNDS = 3  # in each, every team hosts every other once


def player_id(team_id, seat):
    """Seats are numbered from 1, and the first five start."""
    return BASE + 100 * (team_id % 100) + seat


def players(team, *seats):
    return [player_id(TEAMS[team], seat) for seat in seats]


PLAYER_NAMES = {
    player_id(TEAMS[team], seat): name for team, names in NAMES.items() for seat, name in enumerate(names, 1)
}


def _play_possession(game, rng, clock, offense, defense, strength):
    shooter, teammate = rng.permutation(offense)[:2].tolist()
    defender, luck = int(rng.choice(defense)), rng.random()
    if luck < 0.12:
        game.add("turnover", "bad pass", shooter, at=clock).add("steal", player=defender)
    elif luck < 0.24:
        game.add("foul", "personal", defender, at=clock)
        game.free_throw(shooter, "1 of 2", made=rng.random() < 0.7).free_throw(shooter, "2 of 2")
    else:
        if luck < 0.36:
            game.shot(teammate, 2, False, at=clock).add("block", player=defender).add("rebound", "offensive", shooter)
        made = rng.random() < strength
        game.shot(shooter, int(rng.choice([2, 2, 3])), made, at=clock, assistPersonId=BASE + teammate if made else 0)
        if not made:
            game.add("rebound", "defensive", defender)


def play_game(game_id, day, home, away, minutes=12, revision=0):
    """One game's rows of a season archive. A later revision is edited later, and has other plays."""
    rng = np.random.default_rng([int(game_id), revision])
    game = Script(game_id, minutes, f"{day}T0{4 + revision}:00:00Z", day)
    rosters = [range(1, ROSTER + 1), range(11, ROSTER + 11)]
    floor = [list(roster[:5]) for roster in rosters]
    strengths = [0.42 + 0.02 * (team % 7) for team in (home, away)]
    for period in range(4):
        if period:
            game.next_period()
        for turn, clock in enumerate(range(game.length - 20, 0, -40)):
            side = turn % 2
            _play_possession(game, rng, clock, floor[side], floor[1 - side], strengths[side])
            if rng.random() < 0.2:
                place, fresh = rng.integers(5), int(rng.choice([p for p in rosters[side] if p not in floor[side]]))
                game.sub(floor[side][place], fresh)
                floor[side][place] = fresh
    if game.score[HOME] == game.score[AWAY]:
        game.shot(floor[0][0], 2, at=1)
    return _played_by(as_table([game.finish()]), home, away)


def _played_by(plays, home, away):
    """A script has the same two teams in every game. Put the wanted ones in their place."""
    ids = {BASE + seat: player_id(home, seat) for seat in range(1, ROSTER + 1)}
    ids |= {BASE + 10 + seat: player_id(away, seat) for seat in range(1, ROSTER + 1)}
    for column in ("personId", "assistPersonId"):
        plays[column] = plays[column].map(ids).fillna(0).astype(int)
    names = {player: PLAYER_NAMES.get(player, f"P. Number{player - BASE}") for player in ids.values()}
    return plays.assign(teamId=plays.teamId.map({HOME: home, AWAY: away}), playerNameI=plays.personId.map(names))


def fixtures(year):
    """A season's (game id, day, home, away), with a game a day and three playoff games at the end."""
    rng, pairs = np.random.default_rng(year), list(itertools.permutations(TEAMS.values(), 2))
    regular = [pairs[place] for _ in range(ROUNDS) for place in rng.permutation(len(pairs))]
    ids = [f"002{year % 100}{number:05d}" for number in range(1, len(regular) + 1)]
    ids += [f"004{year % 100}0010{number}" for number in (1, 2, 3)]
    days = pd.date_range(f"{year}-11-02", periods=len(ids)).strftime("%Y-%m-%d")
    return [(game_id, day, *pair) for game_id, day, pair in zip(ids, days, [*regular, *[pairs[0]] * 3])]


def _write_archive(path, plays):
    write_tar(path, {"season.csv": plays.to_csv(index=False).encode()})


def write_files(folder):
    """Everything that the release imports, and that the docs' examples name."""
    for name in ("seasons", "logs", "archives"):
        (folder / name).mkdir(parents=True)
    for year in YEARS:
        plays = pd.concat(play_game(*fixture) for fixture in fixtures(year)[: -1 if year == YEARS[-1] else None])
        plays.to_csv(folder / f"seasons/cdnnba_{year}.csv", index=False)
        opening_games = plays[plays.gameId.isin(plays.gameId.unique()[:2])]
        _write_archive(folder / f"archives/cdnnba_{year}.tar.xz", opening_games)
    women = pd.concat(play_game(f"102240000{n}", f"2024-06-0{n + 1}", *WNBA_TEAMS, minutes=10) for n in (1, 2))
    _write_archive(folder / "archives/wnba_cdnnba_2024.tar.xz", women)

    latest = fixtures(YEARS[-1])
    corrections = [play_game(*latest[0], revision=1), play_game(*latest[-1])]  # one game revised, and one new
    pd.concat(corrections).to_csv(folder / "corrections.csv", index=False)

    # A game's rows are timed just after midnight in UTC, which is the evening before in the league's own time.
    games = pd.DataFrame(latest, columns=["game_id", "date", "home", "away"]).drop(columns="game_id")
    games["date"] = pd.to_datetime(games.date) - pd.Timedelta(days=1)
    games.assign(home_spread=-2.5).to_csv(folder / "lines.csv", index=False)
    games[::2].assign(probability=0.6, model="hunch").to_csv(folder / "hunch.csv", index=False)

    results = pd.DataFrame({"date": ["2025-03-01"], "home": "NYK", "away": "BOS", "home_points": 99, "away_points": 98})
    results.to_csv(folder / "logs/results.csv", index=False)
    results.rename(columns={"date": "Fecha", "home": "Local", "away": "Visita"}).to_excel(
        folder / "liga.xlsx", index=False
    )
