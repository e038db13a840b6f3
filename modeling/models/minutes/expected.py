"""Who will play, and for how long, judged from earlier games and at most the starters.

Nothing here reads who came off the bench in the game itself: that would give away blowouts.
"""

import numpy as np
import pandas as pd

from modeling.models.ratings.dynamic.timeline import Timeline

# A player's record before a game. Shares are of the game's length.
STATE = ["last", "fast", "slow", "usual", "missed", "started", "starts", "games_here", "games_this_season", "margin"]
SETTING = ["rest", "playoffs", "team_games"]
TIPOFF = ["starter", "starters_usual"]
GONE = 50  # games missed in a row, after which a player is no longer expected
FEWEST_ROWS, MOST_ROWS = 2000, 150_000


def candidates(timeline: Timeline, tipoff: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each game, side and player who might play, and the players' records after the last game.

    A player belongs to the team that he last played for, or at `tipoff` to the one that he starts for.
    `share` is what he then played, which only earlier games' rows may teach.
    """
    played, games, size = timeline.played, timeline.games, len(timeline.players)
    played_for = timeline.teams.encode(played.team_id.to_numpy())
    shares = (5 * played.seconds / played.groupby(["game_id", "team_id"]).seconds.transform("sum")).to_numpy()
    margins = (games.home_points - games.away_points).abs().to_numpy()
    playoffs, seasons = (games.game_type == "playoffs").to_numpy(), games.season.to_numpy()
    state = {name: np.zeros(size) for name in STATE}
    team, team_games, rows = np.zeros(size, int), np.zeros(len(timeline.teams)), []
    for today in games.groupby("game_date").indices.values():
        if seasons[today[0]] != seasons[today[0] - 1]:
            state["games_this_season"][:], team_games[:] = 0, 0
        slot = np.full(len(timeline.teams), -1)  # 2 * game + side
        slot[timeline.game_teams[today]] = 2 * today[:, None] + [0, 1]
        span = timeline.span(timeline.played_game, timeline.dates[today[0]], timeline.dates[today[0]] + 1)
        who, side, share, starter = timeline.played_by[span], played_for[span], np.zeros(size), np.zeros(size)
        share[who], starter[who] = shares[span], played.starter.to_numpy()[span]
        recorded = np.isin(team, side)

        expected = np.where(state["missed"] < GONE, team, 0)
        if tipoff:
            expected[who] = np.where(starter[who], side, expected[who])
        listed = np.flatnonzero(slot[expected] >= 0)
        at, arrived = slot[expected[listed]], team.copy()
        arrived[who] = side
        known = recorded[listed] | (starter[listed] > 0)
        row = {"slot": at, "player": listed, **{name: values[listed] for name, values in state.items()}}
        row |= {
            "rest": timeline.rest.ravel()[at],
            "playoffs": playoffs[at // 2],
            "team_games": team_games[expected[listed]],
        }
        row["games_here"] = row["games_here"] * (expected == team)[listed]
        row["starter"] = np.where(known, starter[listed], row["started"])
        rows.append(row | {"share": np.where(known, share[listed] * (arrived == expected)[listed], np.nan)})

        state["games_here"][arrived != team] = 0
        team, team_games = arrived, team_games + (slot >= 0)
        _update(state, np.flatnonzero(np.isin(team, side)), share, starter, margins[slot[team] // 2])

    table = pd.DataFrame({name: np.concatenate([row[name] for row in rows]) for name in rows[0]})
    table["starters_usual"] = (table.starter * table.usual).groupby(table.slot).transform("sum")
    final = pd.DataFrame(state).assign(
        player=np.arange(size), team=team, rest=1, playoffs=False, team_games=team_games[team]
    )
    return table, final[(team > 0) & (final.missed < GONE) & (final.games_this_season > 0)]


def _update(
    state: dict[str, np.ndarray], due: np.ndarray, share: np.ndarray, starter: np.ndarray, margin: np.ndarray
) -> None:
    """Move on the records of the players whose teams played."""
    on = due[share[due] > 0]
    first = np.where(state["usual"][on] > 0, 0, 1)
    for name, weight in (("last", 1), ("fast", 0.45), ("slow", 0.1)):
        state[name][due] += weight * (share[due] - state[name][due])
    state["usual"][on] += np.maximum(0.15, first) * (share[on] - state["usual"][on])
    state["starts"][on] += np.maximum(0.2, first) * (starter[on] - state["starts"][on])
    state["missed"][due] = np.where(share[due] > 0, 0, state["missed"][due] + 1)
    state["started"][due], state["margin"][due] = starter[due], margin[due]
    state["games_here"][on] += 1
    state["games_this_season"][on] += 1


def expected_shares(
    table: pd.DataFrame, final: pd.DataFrame, timeline: Timeline, season: str, tipoff: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The share of the game that each row of `candidates` is expected to play.

    Boosted trees learn it from the games before the season, and again whenever the games so far have doubled.
    Until there are enough, recent minutes stand in.
    """
    from sklearn.ensemble import HistGradientBoostingRegressor

    features = STATE + SETTING + TIPOFF * tipoff
    both = pd.concat([table, final.assign(starter=final.started, starters_usual=np.nan)], ignore_index=True)
    inputs, expected = both[features].to_numpy(float), both.fast.to_numpy().copy()
    dates = timeline.dates[table.slot // 2]
    opening = int(np.searchsorted(dates, timeline.dates[timeline.games.season == season].min()))
    starts = [0]
    for start in np.flatnonzero(np.diff(dates.astype(int), prepend=0)).tolist():
        if start >= max(opening, FEWEST_ROWS, 2 * starts[-1]):
            starts.append(start)
    for start, end in zip(starts[1:], [*starts[2:], len(both)]):
        rows = np.flatnonzero(table.share[:start].notna())[-MOST_ROWS:]
        trees = HistGradientBoostingRegressor(
            learning_rate=0.15, max_iter=50, min_samples_leaf=50, early_stopping=False
        )
        served = slice(0 if start == opening else start, end)  # earlier seasons only ever serve as training
        expected[served] = trees.fit(inputs[rows], table.share.to_numpy()[rows]).predict(inputs[served]).clip(0, 1)
    return expected[: len(table)], expected[len(table) :]
