"""Who is who across imports: what is remembered of teams and players, and corrections to the ids in stored games."""

import json
from typing import Any

import pandas as pd

from modeling.schema.tables import Tables
from modeling.sources.identity.directory import Directory
from modeling.sources.tables.cells import FIRST_MADE_ID
from modeling.store.imports import Journal
from modeling.store.rows import insert
from modeling.store.workspace import Connection, Workspace


def recall(workspace: Workspace) -> tuple[Directory, dict[int, int]]:
    """The known teams, and the stored players whom files' ids stand for.

    Lines may come before their games, so their teams are known too, though without names.
    """
    with workspace.read() as db:
        records = _records(db)
        teams = db.execute(
            "SELECT team_id, name FROM (SELECT season, team_id, name FROM teams UNION "
            "SELECT NULL, unnest([home_team_id, away_team_id]), NULL FROM outside_numbers) ORDER BY season, team_id"
        ).fetchall()
    return Directory.of(teams, [record.get("teams", {}) for record in records.values()]), _player_links(records)


def remember(db: Connection, teams: Directory, player_links: dict[int, int]) -> None:
    """What an import has learned is kept in the record of the latest one, so that it is undone with it."""
    if not (teams.changed or player_links) or not (records := _records(db)):
        return
    number, latest = max(records), records[max(records)]
    new_links = player_links.items() - _player_links(records).items()
    latest["teams"] = latest.get("teams", {}) | teams.records()
    latest["players"] = [*latest.get("players", []), *sorted(new_links)]
    db.execute("UPDATE imports SET report = ? WHERE import_id = ?", [json.dumps(latest), number])


def _records(db: Connection) -> dict[int, dict[str, Any]]:
    rows = db.execute("SELECT import_id, report FROM imports ORDER BY import_id").fetchall()
    return {number: json.loads(report) for number, report in rows}


def _player_links(records: dict[int, dict[str, Any]]) -> dict[int, int]:
    return {given: stored for record in records.values() for given, stored in record.get("players", [])}


def load_appearances(workspace: Workspace) -> pd.DataFrame:
    return workspace.query(
        "SELECT game_id, team_id = home_team_id AS at_home, player_id, name "
        "FROM player_games JOIN games USING (game_id) JOIN players USING (player_id) ORDER BY ALL"
    )


def add_names(db: Connection, batch: Tables) -> None:
    """A stored name stays, unless it is only the number that stood in for one."""
    for table, key, stand_in in (
        ("teams", "season, team_id", "'Team ' || team_id"),
        ("players", "player_id", "'Player ' || player_id"),
    ):
        if len(batch.get(table, ())):
            db.register("named", batch[table])
            db.execute(
                f"DELETE FROM {table} WHERE name = {stand_in} AND ({key}) IN "
                f"(SELECT ({key}) FROM named WHERE name <> {stand_in})"
            )
            db.unregister("named")
            insert(db, table, batch[table], "INSERT OR IGNORE")


def correct_teams(db: Connection, corrections: pd.DataFrame, journal: Journal) -> None:
    """Give stored games their right teams, with their box scores and lines."""
    journal.touch(corrections.game_id.unique().tolist())
    db.execute("CREATE OR REPLACE TEMP TABLE corrections (game_id TEXT, old_id BIGINT, new_id BIGINT)")
    insert(db, "corrections", corrections)
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE corrected AS
        SELECT g.game_id, game_date, home_team_id AS old_home, away_team_id AS old_away,
            coalesce(home.new_id, home_team_id) AS new_home, coalesce(away.new_id, away_team_id) AS new_away
        FROM games g
        LEFT JOIN corrections home ON (home.game_id, home.old_id) = (g.game_id, home_team_id)
        LEFT JOIN corrections away ON (away.game_id, away.old_id) = (g.game_id, away_team_id)
        WHERE g.game_id IN (SELECT game_id FROM corrections);

        -- A line is stored with the lower team id first, which may now be the other side's.
        CREATE OR REPLACE TEMP TABLE moved_lines AS
        SELECT o.*, new_home, new_away, (old_home < old_away) = (new_home < new_away) AS in_order
        FROM outside_numbers o JOIN corrected c ON o.game_date = c.game_date
            AND (home_team_id, away_team_id) = (least(old_home, old_away), greatest(old_home, old_away));
        DELETE FROM outside_numbers WHERE (kind, game_date, home_team_id, away_team_id) IN
            (SELECT (kind, game_date, home_team_id, away_team_id) FROM moved_lines);
        INSERT OR REPLACE INTO outside_numbers
        SELECT kind, game_date, least(new_home, new_away), greatest(new_home, new_away),
            if(in_order, home, away), if(in_order, away, home) FROM moved_lines;

        UPDATE games SET home_team_id = new_home, away_team_id = new_away
        FROM corrected c WHERE c.game_id = games.game_id;
        """
    )
    for table in ("team_games", "player_games"):
        db.execute(
            f"UPDATE {table} t SET team_id = new_id FROM corrections c "
            "WHERE (c.game_id, c.old_id) = (t.game_id, t.team_id)"
        )


def describe_corrected_teams(db: Connection, corrections: pd.DataFrame) -> None:
    """A season that the import has no game of gets its corrected teams' rows from the teams that they replace."""
    db.register("replaced", corrections)
    db.execute(
        "INSERT OR IGNORE INTO teams SELECT DISTINCT ON (t.season, new_id) t.* REPLACE (new_id AS team_id) "
        "FROM replaced JOIN games g USING (game_id) JOIN teams t ON (t.season, t.team_id) = (g.season, old_id)"
    )
    db.unregister("replaced")


def correct_players(db: Connection, corrections: pd.DataFrame, journal: Journal) -> None:
    """Give a team's player on some days another id, in the lineups and in the minutes."""
    db.register("given", corrections)
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE corrections AS
        SELECT DISTINCT game_id, if(team_id = home_team_id, 1, -1) AS side, team_id, old_id, new_id, name
        FROM given JOIN games USING (game_date) WHERE team_id IN (home_team_id, away_team_id);
        INSERT OR IGNORE INTO players SELECT new_id, min(name) FROM corrections GROUP BY ALL;
        """
    )
    db.unregister("given")
    journal.touch([game_id for (game_id,) in db.execute("SELECT DISTINCT game_id FROM corrections").fetchall()])
    db.execute(
        "UPDATE player_games p SET player_id = new_id FROM corrections c "
        "WHERE (c.game_id, c.team_id, c.old_id) = (p.game_id, p.team_id, p.player_id)"
    )
    for lineup, sign in (("offense", 1), ("defense", -1)):
        db.execute(
            f"""
            UPDATE possessions p SET {lineup} = list_sort([coalesce(new_ids[player], player) FOR player IN {lineup}])
            FROM (SELECT game_id, side, map(list(old_id), list(new_id)) AS new_ids FROM corrections GROUP BY ALL) c
            WHERE c.game_id = p.game_id AND c.side = {sign} * p.home_offense
            """
        )


def drop_unused(db: Connection) -> None:
    """Teams and players that were made from a name, and that no game has any more."""
    db.execute(
        f"""
        DELETE FROM teams WHERE team_id >= {FIRST_MADE_ID} AND (season, team_id) NOT IN
            (SELECT (season, home_team_id) FROM games UNION SELECT (season, away_team_id) FROM games);
        DELETE FROM players WHERE player_id >= {FIRST_MADE_ID} AND player_id NOT IN
            (SELECT player_id FROM player_games);
        """
    )
