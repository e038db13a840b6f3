"""How much of each season is loaded."""

import pandas as pd

from modeling.models.specs import Spec
from modeling.schema.seasons import shift_season
from modeling.store import league
from modeling.store.workspace import Workspace

NEEDS = {"team_games": "with_boxes", "possessions": "with_lineups", "player_games": "with_players"}


def coverage(workspace: Workspace) -> pd.DataFrame:
    """`league.seasons`, with the regular-season games `expected`: for a running season, those before its latest."""
    from modeling.sources.nba.facts import expected_games  # nba_api's lists of players are slow to load

    seasons, schedule, held = league.seasons(workspace), league.schedule(workspace), workspace.league()
    expected = seasons.season.map(lambda season: expected_games(held, season)).astype(float)
    listed = schedule[schedule.game_type == "regular"].merge(seasons[["season", "last_date"]])
    due = (listed.played | (listed.game_date < listed.last_date)).groupby(listed.season).agg(["sum", "size"])
    running = due[due["sum"] < due["size"]]
    expected = seasons.season.map(running["sum"]).astype(float).fillna(expected)
    to_come = seasons.season.map(running["size"] - running["sum"]).astype(float)
    return seasons.assign(expected=expected, missing=(expected - seasons.regular).clip(lower=0), to_come=to_come)


def is_served(model: Spec, season: str, seasons: pd.DataFrame) -> bool:
    """Whether, going by `league.seasons`, the data that a model reads is there."""
    # A study does what it can with or without play-by-play, so only its box scores are needed.
    needed = [name for name in model.reads if name == "team_games" or model.family != "study"]
    columns = [NEEDS[name] for name in needed if name in NEEDS]
    wanted = [season, shift_season(season, -1)] if model.needs_last_season else [season]
    counts = seasons.set_index("season")
    return set(wanted) <= set(counts.index) and bool(counts.loc[wanted, columns].all(axis=None))
