"""Players' ratings: in a table, over time, across models, and against the truth."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import Z_90
from modeling.errors import CourtspaceError
from modeling.features.player_profiles import RATES
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.runs.catalogue import label
from modeling.runs.registry import MODELS
from modeling.schema.seasons import shift_season
from modeling.store import inputs, league
from modeling.store.runs import Run, load_table, table_names
from modeling.store.workspace import Workspace

QUALIFYING_SHARE = 0.15  # of the most minutes that anyone played; percentiles are among those who reach it


def with_interval(ratings: pd.DataFrame) -> pd.DataFrame:
    reach = Z_90 * ratings.rating_error
    return ratings.assign(low=ratings.rating - reach, high=ratings.rating + reach)


def player_table(workspace: Workspace, run: Run, day: pd.Timestamp | None = None) -> pd.DataFrame:
    """By player, best first: ratings with their 90% interval and percentile, his latest team and his minutes.

    With a `day` from the run's `rating_paths`, the ratings are those of that morning.
    """
    ratings = load_table(workspace, run.run_id, "player_ratings" if day is None else "rating_paths")
    ratings = ratings if day is None else ratings[ratings.date == day]
    rosters = league.rosters(workspace, run.season).sort_values("last_date").groupby("player_id")
    played = rosters.agg(team_id=("team_id", "last"), teams=("team_id", list), minutes=("minutes", "sum"))
    table = with_interval(ratings).set_index("player_id").join([played, league.players(workspace)], how="inner")
    qualified = np.sort(table.rating[table.minutes >= QUALIFYING_SHARE * table.minutes.max()])
    table["percentile"] = 100 * np.searchsorted(qualified, table.rating) / max(len(qualified), 1)
    if len(truth := league.true_players(workspace, run.season).set_index("player_id").sum(axis=1)):
        # Ratings are against the average player on the floor, so the truth is too.
        table["truth"] = truth - np.average(truth[played.index], weights=played.minutes)
    return table.sort_values("rating", ascending=False)


def rating_paths(workspace: Workspace, run: Run) -> pd.DataFrame:
    return with_interval(load_table(workspace, run.run_id, "rating_paths"))


def rated_through(workspace: Workspace, run: Run) -> pd.Timestamp | None:
    """The date of the last game that a run's final ratings have seen. None if its games are no longer loaded."""
    scored = load_table(workspace, run.run_id, "game_scores").game_id
    games = league.results(workspace)
    dates = games.game_date[games.game_id.isin(scored.unique()) & (games.game_type == "regular")]
    return dates.max() if len(dates) else None


def across_models_on(workspace: Workspace, chosen: Sequence[Run], day: pd.Timestamp) -> pd.DataFrame:
    """Every player's rating on the morning of `day`, under each of the runs that follow ratings through time.

    A run that has no update on that day gives its latest before it, and its label says so.
    """
    tables = []
    for run in chosen:
        if "rating_paths" in table_names(workspace, run.run_id):
            paths = rating_paths(workspace, run)
            latest = paths.date[paths.date <= day].max()
            name = label(run) if latest == day or pd.isna(latest) else f"{label(run)}, on {latest:%Y-%m-%d}"
            tables.append(paths[paths.date == latest].assign(label=name, run_id=run.run_id))
    return pd.concat(tables)


def across_models(workspace: Workspace, chosen: Sequence[Run]) -> pd.DataFrame:
    """Every player's final rating under each run, with its interval or its range over seeds."""
    tables = []
    for run in chosen:
        table = with_interval(load_table(workspace, run.run_id, "player_ratings")).assign(label=label(run))
        if len(run.summary.get("seeds", ())) > 1 and "seed_ratings" in table_names(workspace, run.run_id):
            by_seed = load_table(workspace, run.run_id, "seed_ratings").pivot(
                index="player_id", columns="seed", values="rating"
            )
            table = table.join(by_seed.add_prefix("seed_"), on="player_id")
        tables.append(table)
    return pd.concat(tables)


def similar_players(profiles: pd.DataFrame, table: pd.DataFrame, player: int, count: int = 8) -> pd.DataFrame:
    """The players of `table` whose box-score rates and two ratings are nearest to his."""
    traits = profiles.set_index("player_id")[list(RATES)].join(table[["offense", "defense"]] / 1.5, how="inner")
    distance = np.sqrt(((traits - traits.loc[player]) ** 2).mean(axis=1)).drop(player)
    regulars = table.minutes[distance.index] >= QUALIFYING_SHARE * table.minutes.max()
    return table.join(distance[regulars].nsmallest(count).rename("distance"), how="right")


def ratings_on(workspace: Workspace, day: date) -> pd.DataFrame:
    """`dynamic` ratings from the games before any day, best first. Nothing is stored."""
    from modeling.models.ratings.dynamic.model import Dynamic

    model, seasons = MODELS["dynamic"], league.seasons(workspace)
    begun = seasons.season[(seasons.with_lineups > 0) & (seasons.first_date < pd.Timestamp(day))]
    if begun.empty:
        raise CourtspaceError(f"The workspace has no play-by-play before {day}.")
    with workspace.read() as db:
        data = inputs.load(db, inputs.Inputs(model.reads, shift_season(begun.max(), -model.history), begun.max()))
    table = Dynamic(DynamicSettings()).fit_until(data, day).ratings().drop(columns="possessions")
    table.insert(1, "name", table.player_id.map(league.players(workspace)))
    return table.sort_values("rating", ascending=False)
