"""How good is he? Players' ratings in a table, over time, across models, and against the truth."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import Z_90
from modeling.api import abilities
from modeling.errors import CourtspaceError
from modeling.features.player_profiles import RATES
from modeling.models.protocols import PlayerProfiler, RatingHistory
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.runs.catalogue import label
from modeling.runs.fitted import load_model
from modeling.runs.registry import MODELS
from modeling.schema.seasons import shift_season
from modeling.store import inputs, league
from modeling.store.runs import Run, load_table
from modeling.store.workspace import Workspace

QUALIFYING_SHARE = 0.15  # of the most minutes that anyone played; percentiles are among those who reach it
LISTED_SHARE = 0.2  # of the same; a table of players usually stops at a round number below it
MINUTES_FLOORS = (0, 100, 250, 500, 1000, 1500)
RATING_STD = 1.5  # roughly, at one end; it puts ratings on the scale of the standardized box-score rates


def minutes_floor(minutes: float) -> int:
    """The nearest round floor at or below some minutes."""
    return max(floor for floor in MINUTES_FLOORS if floor <= minutes)


def usual_floor(table: pd.DataFrame) -> int:
    """The fewest minutes with which a player of a `player_table` is listed, unless the analyst says otherwise."""
    return minutes_floor(LISTED_SHARE * table.minutes.max())


def with_interval(ratings: pd.DataFrame, part: str = "rating") -> pd.DataFrame:
    """With `low` and `high`, the 90% interval of the net rating, or of its `offense` or `defense`."""
    half_width = Z_90 * ratings[f"{part}_error"]
    return ratings.assign(low=ratings[part] - half_width, high=ratings[part] + half_width)


def _is_qualified(table: pd.DataFrame) -> pd.Series:
    return table.minutes >= QUALIFYING_SHARE * table.minutes.max()


def best_players(workspace: Workspace, run: Run, count: int) -> pd.DataFrame:
    """The highest final ratings, with each player's `name`."""
    best = load_table(workspace, run.run_id, "player_ratings").nlargest(count, "rating")
    return best.assign(name=best.player_id.map(league.players(workspace)))


def player_table(workspace: Workspace, run: Run, day: pd.Timestamp | None = None) -> pd.DataFrame:
    """By player, best first: ratings with their 90% interval and percentile, his latest team and his minutes.

    With a `day` from the run's `rating_paths`, the ratings are those of that morning.
    """
    if day is None:
        ratings = load_table(workspace, run.run_id, "player_ratings")
    else:
        paths = _ratings_over_time(workspace, run)
        ratings = paths[paths.date == day]
    rosters = league.rosters(workspace, run.season).sort_values("last_date").groupby("player_id")
    played = rosters.agg(team_id=("team_id", "last"), teams=("team_id", list), minutes=("minutes", "sum"))
    table = with_interval(ratings).set_index("player_id").join([played, league.players(workspace)], how="inner")
    qualified = np.sort(table.rating[_is_qualified(table)])
    table["percentile"] = 100 * np.searchsorted(qualified, table.rating) / max(len(qualified), 1)
    truth = league.true_players(workspace, run.season).set_index("player_id").sum(axis=1)
    if len(truth):
        # Ratings are against the average player on the floor, so the truth is too.
        table["truth"] = truth - np.average(truth[played.index], weights=played.minutes)
    return table.sort_values("rating", ascending=False)


def agreement_with_truth(table: pd.DataFrame) -> tuple[float, float | None]:
    """In a simulated league: the ratings' correlation with the truth, and the share of intervals that hold it."""
    has_intervals = table.low.notna().all()
    held = table.truth.between(table.low, table.high).mean() if has_intervals else None
    return table.rating.corr(table.truth), held


def rating_paths(workspace: Workspace, run: Run) -> pd.DataFrame:
    """Every player's rating on each `date` on which the run updated it, from the games before that morning."""
    return with_interval(_ratings_over_time(workspace, run))


def _ratings_over_time(workspace: Workspace, run: Run) -> pd.DataFrame:
    model = load_model(workspace, run)
    if not isinstance(model, RatingHistory):
        raise CourtspaceError(f"{label(run)} does not follow ratings through time.")
    return model.ratings_over_time()


def team_moves(workspace: Workspace, first_day: pd.Timestamp, last_day: pd.Timestamp) -> pd.DataFrame:
    """Each time that a player came to a new team between two days, with its names and his `first_date` for it."""
    stints = league.stints(workspace)
    stints = stints[stints.first_date.between(first_day, last_day)]
    previous_team = stints.groupby("player_id").team_id.shift()
    return stints[previous_team.notna() & (previous_team != stints.team_id)].merge(league.teams(workspace))


def rated_through(workspace: Workspace, run: Run) -> pd.Timestamp | None:
    """The date of the last game that a run's final ratings have seen. None if its games are no longer loaded."""
    scored = load_table(workspace, run.run_id, "game_scores").game_id
    games = league.final_scores(workspace)
    dates = games.game_date[games.game_id.isin(scored.unique()) & (games.game_type == "regular")]
    return dates.max() if len(dates) else None


def across_models_on(workspace: Workspace, chosen: Sequence[Run], day: pd.Timestamp) -> pd.DataFrame:
    """Every player's rating on the morning of `day`, under each of the runs that follow ratings through time.

    A run that has no update on that day gives its latest before it, and its label says so.
    """
    tables = []
    for run in chosen:
        if abilities.follows_ratings_through_time(run):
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
        if abilities.has_ratings_by_seed(workspace, run):
            seed_ratings = load_table(workspace, run.run_id, "seed_ratings")
            by_seed = seed_ratings.pivot(index="player_id", columns="seed", values="rating")
            table = table.join(by_seed.add_prefix("seed_"), on="player_id")
        tables.append(table)
    return pd.concat(tables)


def player_profiles(workspace: Workspace, run: Run) -> pd.DataFrame:
    """By player, his standardized box-score rates at the end of the regular season."""
    model = load_model(workspace, run)
    if not isinstance(model, PlayerProfiler):
        raise CourtspaceError(f"{label(run)} does not know players' box-score rates.")
    return model.profiles().set_index("player_id")[list(RATES)]


def similar_players(profiles: pd.DataFrame, table: pd.DataFrame, player: int, count: int = 8) -> pd.DataFrame:
    """The players of `table` whose box-score rates and two ratings are nearest to his."""
    traits = profiles.join(table[["offense", "defense"]] / RATING_STD, how="inner")
    distance = np.sqrt(((traits - traits.loc[player]) ** 2).mean(axis=1)).drop(player)
    regulars = _is_qualified(table)[distance.index]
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
