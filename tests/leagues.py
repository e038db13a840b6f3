"""Simulated leagues, and ways to tamper with them."""

import numpy as np
import pandas as pd

from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import carry_out
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import DEFENSE, OFFENSE
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.inputs import mark_stale

SEASON = "2024-25"
SMALL = LeagueSettings(teams=10, seasons=3, games=40, period_minutes=10, trades=2)

# What a prediction may know of the games that it predicts, by input table. `scramble_from` changes every other
# column, so one that is added later counts as an outcome until it is named here.
_SCHEDULE = {"season", "game_id", "game_type", "game_date", "home_team_id", "away_team_id", "neutral"}
FIXTURES = {
    "games": _SCHEDULE,
    "lineup_games": _SCHEDULE,
    "possessions": {"season", "game_id"},
    "team_games": {"season", "game_id", "team_id"},
    "player_games": {"season", "game_id", "team_id"},
}
_ON_THE_FLOOR = {
    "possessions": {"season", "game_id", "possession_number", "period", "home_offense", *OFFENSE, *DEFENSE}
}
_STARTING = {"player_games": {"season", "game_id", "team_id", "player_id", "starter"}}
LINEUPS = FIXTURES | _ON_THE_FLOOR
STARTERS = FIXTURES | _STARTING
LINEUPS_AND_STARTERS = LINEUPS | _STARTING


def may_know(model):
    """Lineup models value the lineups that really played. Game models know the fixture, and one its starters."""
    if MODELS[model].family == "lineup":
        return LINEUPS
    return STARTERS if model == "forecast-tipoff" else FIXTURES


def model_inputs(league):
    """Tables as the store hands them to models."""
    games = league["games"].sort_values(["game_date", "game_id"], ignore_index=True)
    per_game = ("possessions", "team_games", "player_games")
    tables = {name: games[["season", "game_id"]].merge(league[name]) for name in per_game}
    return LeagueData({"games": games, "lineup_games": games, **tables})


def fit(model, data, preset="quick", season=SEASON, **changes):
    """What a run would store, without a workspace."""
    return _carry_out(Request(model, season, preset, changes), data)


def _carry_out(request, data):
    bases = {base.model: model_class(base.model)(base.settings).load(_carry_out(base, data)) for base in request.bases}
    return carry_out(request, data, bases)


def scramble_from(data, date, known=LINEUPS_AND_STARTERS):
    """The tables with other values, on that date and after, in every column that is not `known`.

    Rows give things away too. So those games lose their bench players, and some possessions unless these are known.
    """
    games = data.games
    late_games = games.game_id[games.game_date >= date]
    scrambled = {}
    for name, table in data.tables.items():
        rng, table = np.random.default_rng(1), table.copy()
        late = table.game_id.isin(late_games)
        hidden = late & _hidden_rows(name, table, known)
        for column in table.columns.difference(known.get(name, {"season", "game_id"})):
            table.loc[late, column] = _other_values(table.loc[late, column], rng)
        scrambled[name] = table[~hidden].reset_index(drop=True)
    return LeagueData(scrambled)


def _hidden_rows(name, table, known):
    if name == "player_games":
        return ~table.starter
    if name == "possessions" and "possession_number" not in known[name]:
        return table.possession_number % 7 == 0
    return False


def _other_values(column, rng):
    """Shuffled and then shifted, so that even a constant column and a column's total change."""
    shuffled = rng.permutation(column.to_numpy())
    if pd.api.types.is_bool_dtype(column):
        return shuffled ^ (rng.random(len(column)) < 0.3)
    if pd.api.types.is_string_dtype(column):
        return shuffled + "?"
    return shuffled + rng.integers(1, 3, len(column), dtype="int8")


def spoil(workspace):
    """Change the latest season's possessions, as a corrected import would."""
    with workspace.write() as db:
        db.execute("UPDATE possessions SET offense_points = 3 WHERE possession_number < 30 AND game_id LIKE 'D2024%'")
        mark_stale(db)
