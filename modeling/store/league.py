"""Reading the league for people: seasons, names, standings and the lineups that played."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from modeling.errors import CourtspaceError
from modeling.schema.seasons import check_season, expand_seasons
from modeling.store.workspace import Connection, Workspace

if TYPE_CHECKING:
    import pandas as pd

_REGULAR = "JOIN games USING (game_id) WHERE season = $1 AND game_type = 'regular'"


def require_season(db: Connection, season: str | None = None) -> str:
    """Give a season as the workspace labels it, or the latest if none is named. Refuse one that has no games."""
    held = [name for (name,) in db.execute("SELECT DISTINCT season FROM games ORDER BY 1").fetchall()]
    if not held:
        raise CourtspaceError("The workspace has no games. Add some with `courtspace import`.")
    if season is None:
        return held[-1]
    season = check_season(season)
    plays_within_a_year = len(held[-1]) == 4
    if plays_within_a_year:
        season = season[:4]
    if season not in held:
        raise CourtspaceError(f"The workspace has no games in {season}. It has {', '.join(held)}.")
    return season


def require_seasons(workspace: Workspace, texts: list[str]) -> list[str]:
    """Apply `require_season` to seasons and ranges of them. An empty list means the latest season."""
    with workspace.read() as db:
        return [require_season(db, season) for season in expand_seasons(texts)] or [require_season(db)]


def seasons(workspace: Workspace) -> "pd.DataFrame":
    """Count each season's games, and how many of them have lineups, box scores and lines."""
    return workspace.query(
        "SELECT season, count(*) AS games, count(*) FILTER (has_lineups) AS with_lineups, "
        "count(*) FILTER (game_type = 'regular') AS regular, "
        "count(*) FILTER (game_id IN (SELECT game_id FROM team_games)) AS with_boxes, "
        "count(*) FILTER (source IN ('play-by-play', 'simulation') AND has_lineups) AS with_players, "
        "count(*) FILTER (game_id IN (SELECT game_id FROM outside_forecasts)) AS with_lines, "
        "min(game_date) AS first_date, max(game_date) AS last_date FROM games GROUP BY ALL ORDER BY season"
    )


def teams(workspace: Workspace) -> "pd.DataFrame":
    """List every team in every season, with its name, conference and color."""
    return workspace.query("FROM teams ORDER BY season, name")


def players(workspace: Workspace) -> "pd.Series":
    """Give the players' names, indexed by id. Namesakes are told apart by their ids."""
    table = workspace.query(
        "SELECT player_id, if(count(*) OVER (PARTITION BY name) > 1, format('{} ({})', name, player_id), name) AS name "
        "FROM players"
    )
    return table.set_index("player_id").name


def standings(workspace: Workspace, season: str) -> "pd.DataFrame":
    """Give each team's regular-season wins, losses and average margin, the best margin first."""
    return workspace.query(
        """
        SELECT name, abbreviation, color, count(*) FILTER (margin > 0) AS wins, count(*) FILTER (margin < 0) AS losses,
            avg(margin) AS margin
        FROM (
            SELECT season, unnest([home_team_id, away_team_id]) AS team_id,
                unnest([home_points - away_points, away_points - home_points]) AS margin
            FROM games WHERE season = $1 AND game_type = 'regular'
        ) JOIN teams USING (season, team_id) GROUP BY ALL ORDER BY margin DESC
        """,
        [season],
    )


def rosters(workspace: Workspace, season: str) -> "pd.DataFrame":
    """Total each player's regular season with each of his teams, most minutes first."""
    counts = ("offensive_rebounds", "defensive_rebounds", "blocks", "assists", "threes_attempted")
    return workspace.query(
        f"""
        WITH played AS (FROM player_games {_REGULAR}),
        schedule AS (SELECT team_id, count(DISTINCT game_id) AS team_games FROM played GROUP BY ALL)
        SELECT team_id, player_id, sum(seconds) / 60 AS minutes, count(*) AS games, max(game_date) AS last_date,
            team_games, {", ".join(f"coalesce(sum({name}), 0)::INT AS {name}" for name in counts)}
        FROM played JOIN schedule USING (team_id) GROUP BY ALL HAVING minutes > 0 ORDER BY minutes DESC, player_id
        """,
        [season],
    )


def fives(workspace: Workspace, season: str) -> "pd.DataFrame":
    """List every five that played in the regular season, most used first, with its possessions at each end.

    `scored` and `allowed` are the scoreboard's points, so a technical free throw made on defense counts as scored.
    """
    return workspace.query(
        f"""
        WITH plays AS (FROM possessions {_REGULAR}),
        ends AS (
            SELECT if(home_offense = 1, home_team_id, away_team_id) AS team_id, offense AS five, true AS has_ball,
                offense_points AS scored, defense_points AS allowed
            FROM plays UNION ALL
            SELECT if(home_offense = 1, away_team_id, home_team_id), defense, false, defense_points, offense_points
            FROM plays
        )
        SELECT team_id, list_sort(five) AS players, count(*) AS possessions,
            count(*) FILTER (has_ball)::INT AS offense_possessions, sum(scored)::INT AS scored,
            count(*) FILTER (NOT has_ball)::INT AS defense_possessions, sum(allowed)::INT AS allowed
        FROM ends GROUP BY team_id, list_sort(five) ORDER BY possessions DESC, players
        """,
        [season],
    )


def true_players(workspace: Workspace, season: str) -> "pd.DataFrame":
    """Give each player's true talent in a season. The table is empty unless the league is simulated."""
    return workspace.query("SELECT player_id, offense, defense FROM true_players WHERE season = $1", [season])


def final_scores(workspace: Workspace) -> "pd.DataFrame":
    """List every game's final score in order of date, with the home side's `margin` and whether it won."""
    return workspace.query(
        "SELECT game_id, season, game_type, game_date, home_team_id, away_team_id, home_points, away_points, "
        "home_points - away_points AS margin, home_points > away_points AS home_won "
        "FROM games ORDER BY game_date, game_id"
    )


def outside_forecasts(workspace: Workspace, seasons: Sequence[str]) -> "pd.DataFrame":
    """List the lines and imported forecasts for some seasons' games, a row for each game and `kind`."""
    return workspace.query(
        "SELECT game_id, season, game_type, home_points > away_points AS home_won, kind, home, away "
        "FROM outside_forecasts JOIN games USING (game_id) WHERE list_contains(?, season) ORDER BY game_date, game_id",
        [list(seasons)],
    )


def stints(workspace: Workspace) -> "pd.DataFrame":
    """List each player's spells with a team, by season, in the order in which they began."""
    return workspace.query(
        "SELECT player_id, season, team_id, min(game_date) AS first_date, max(game_date) AS last_date "
        "FROM player_games JOIN games USING (game_id) GROUP BY ALL ORDER BY first_date, player_id"
    )


def games(workspace: Workspace) -> "pd.DataFrame":
    """Give the whole table of games, in order of date."""
    return workspace.query("FROM games ORDER BY game_date, game_id")


def schedule(workspace: Workspace) -> "pd.DataFrame":
    """List the fixtures from NBA.com's schedule, with whether each has been `played` and stored."""
    return workspace.query(
        "SELECT *, game_id IN (SELECT game_id FROM games) AS played FROM schedule ORDER BY game_date, game_id"
    )


def troubled_games(workspace: Workspace) -> "pd.DataFrame":
    """List the games with a problem, and those on which two sources disagree."""
    return workspace.query(
        """
        SELECT game_id, game_date, home.name AS home, away.name AS away, kind, reason
        FROM (
            SELECT *, 'problem' AS kind FROM import_problems UNION ALL SELECT *, 'conflict' FROM import_conflicts
        ) LEFT JOIN games g USING (game_id)
        LEFT JOIN teams home ON (home.season, home.team_id) = (g.season, home_team_id)
        LEFT JOIN teams away ON (away.season, away.team_id) = (g.season, away_team_id)
        ORDER BY game_date DESC, game_id
        """
    )
