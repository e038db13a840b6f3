"""The workspace's format. Version N is what the first N migrations make; a released one never changes."""

import duckdb

_BOX = """
    points INTEGER NOT NULL, field_goals_made INTEGER NOT NULL, field_goals_attempted INTEGER NOT NULL,
    threes_made INTEGER NOT NULL, threes_attempted INTEGER NOT NULL,
    free_throws_made INTEGER NOT NULL, free_throws_attempted INTEGER NOT NULL,
    offensive_rebounds INTEGER NOT NULL, defensive_rebounds INTEGER NOT NULL, assists INTEGER NOT NULL,
    steals INTEGER NOT NULL, blocks INTEGER NOT NULL, turnovers INTEGER NOT NULL, fouls INTEGER NOT NULL
"""

# A published workspace stores each five once, and its `possessions` is this view. See `snapshot.copy_compact`.
PACKED_POSSESSIONS = """
    SELECT p.* REPLACE (o.players AS offense, d.players AS defense)
    FROM packed_possessions p JOIN packed_fives o ON o.five = p.offense JOIN packed_fives d ON d.five = p.defense
"""

MIGRATIONS = [
    f"""
    CREATE TABLE workspace (format_version INTEGER NOT NULL, league TEXT, simulation TEXT);
    INSERT INTO workspace VALUES (0, NULL, NULL);

    CREATE TABLE teams (
        season TEXT NOT NULL, team_id BIGINT NOT NULL, abbreviation TEXT NOT NULL, name TEXT NOT NULL,
        conference TEXT, division TEXT, color TEXT NOT NULL, PRIMARY KEY (season, team_id)
    );
    CREATE TABLE players (player_id BIGINT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE games (
        game_id TEXT PRIMARY KEY, season TEXT NOT NULL,
        game_type TEXT NOT NULL CHECK (game_type IN ('regular', 'playoffs', 'play-in', 'cup-final')),
        game_date DATE NOT NULL, home_team_id BIGINT NOT NULL, away_team_id BIGINT NOT NULL,
        home_points INTEGER NOT NULL, away_points INTEGER NOT NULL, neutral BOOLEAN NOT NULL,
        has_lineups BOOLEAN NOT NULL, source TEXT NOT NULL, revised_at TIMESTAMP,
        CHECK (home_team_id <> away_team_id), CHECK (home_points <> away_points)
    );
    CREATE TABLE possessions (
        game_id TEXT NOT NULL, possession_number INTEGER NOT NULL, period INTEGER NOT NULL,
        home_offense INTEGER NOT NULL CHECK (home_offense IN (1, -1)),
        offense BIGINT[] NOT NULL, defense BIGINT[] NOT NULL,
        offense_points INTEGER NOT NULL, defense_points INTEGER NOT NULL, single_lineup BOOLEAN NOT NULL,
        offense_lead INTEGER NOT NULL,
        threes_made INTEGER, threes_attempted INTEGER, free_throws_made INTEGER, free_throws_attempted INTEGER
    );
    CREATE TABLE player_games (
        game_id TEXT NOT NULL, team_id BIGINT NOT NULL, player_id BIGINT NOT NULL, starter BOOLEAN NOT NULL,
        seconds DOUBLE NOT NULL, plus_minus INTEGER NOT NULL, {_BOX.replace(" NOT NULL", "")}
    );
    CREATE TABLE team_games (game_id TEXT NOT NULL, team_id BIGINT NOT NULL, minutes DOUBLE NOT NULL, {_BOX});
    CREATE TABLE import_problems (game_id TEXT NOT NULL, reason TEXT NOT NULL);
    CREATE TABLE import_conflicts (game_id TEXT NOT NULL, detail TEXT NOT NULL);
    CREATE TABLE schedule (
        game_id TEXT PRIMARY KEY, season TEXT NOT NULL, game_type TEXT NOT NULL, game_date DATE NOT NULL,
        home_team_id BIGINT NOT NULL, away_team_id BIGINT NOT NULL, neutral BOOLEAN NOT NULL
    );
    CREATE TABLE imports (import_id INTEGER NOT NULL, imported_at TIMESTAMP NOT NULL, report TEXT NOT NULL);
    CREATE TABLE import_undo (
        import_id INTEGER NOT NULL, name TEXT NOT NULL, added BLOB NOT NULL, removed BLOB NOT NULL
    );
    -- Lines and forecasts come without game ids, and perhaps before their games: the view finds each its game.
    CREATE TABLE outside_numbers (
        kind TEXT NOT NULL, game_date DATE NOT NULL, home_team_id BIGINT NOT NULL, away_team_id BIGINT NOT NULL,
        home DOUBLE NOT NULL, away DOUBLE NOT NULL, PRIMARY KEY (kind, game_date, home_team_id, away_team_id)
    );
    CREATE VIEW outside_forecasts AS
        SELECT game_id, kind, home, away FROM outside_numbers JOIN games USING (game_date, home_team_id, away_team_id)
        UNION ALL
        SELECT game_id, kind, away, home FROM outside_numbers o JOIN games g
            ON (o.game_date, o.home_team_id, o.away_team_id) = (g.game_date, g.away_team_id, g.home_team_id);

    CREATE TABLE true_players (
        season TEXT NOT NULL, player_id BIGINT NOT NULL, offense DOUBLE NOT NULL, defense DOUBLE NOT NULL,
        fit_1 DOUBLE NOT NULL, fit_2 DOUBLE NOT NULL
    );
    CREATE TABLE true_games (
        game_id TEXT NOT NULL, home_rating DOUBLE NOT NULL, away_rating DOUBLE NOT NULL,
        expected_margin DOUBLE NOT NULL
    );
    CREATE TABLE true_shifts (
        season TEXT NOT NULL, team_id BIGINT NOT NULL, first_date DATE NOT NULL, points DOUBLE NOT NULL
    );

    CREATE TABLE runs (
        run_id TEXT PRIMARY KEY, model TEXT NOT NULL, season TEXT NOT NULL, preset TEXT NOT NULL,
        status TEXT NOT NULL, finished_at TIMESTAMP NOT NULL, stale BOOLEAN NOT NULL, seconds DOUBLE NOT NULL,
        model_version INTEGER NOT NULL, settings TEXT NOT NULL, inputs TEXT NOT NULL,
        data_digest TEXT NOT NULL, summary TEXT NOT NULL,
        name TEXT NOT NULL, note TEXT NOT NULL, promoted_at TIMESTAMP
    );
    CREATE TABLE possession_predictions (
        run_id TEXT NOT NULL, cohort TEXT NOT NULL, game_id TEXT NOT NULL, possession_number INTEGER NOT NULL,
        prediction DOUBLE NOT NULL, base DOUBLE NOT NULL, residual DOUBLE NOT NULL,
        unseen_players INTEGER NOT NULL
    );
    CREATE TABLE game_predictions (
        run_id TEXT NOT NULL, game_id TEXT NOT NULL,
        home_win_probability DOUBLE NOT NULL CHECK (home_win_probability BETWEEN 0 AND 1)
    );
    CREATE TABLE player_ratings (
        run_id TEXT NOT NULL, player_id BIGINT NOT NULL, rating DOUBLE NOT NULL, rating_error DOUBLE,
        offense DOUBLE, offense_error DOUBLE, defense DOUBLE, defense_error DOUBLE, possessions INTEGER NOT NULL
    );
    -- Runs share files, such as the ridge fit that several networks carry, so each content is stored once.
    CREATE TABLE run_files (run_id TEXT NOT NULL, name TEXT NOT NULL, format TEXT NOT NULL, digest TEXT NOT NULL);
    -- It comes compressed: DuckDB's own compression would unpack many files to read one.
    CREATE TABLE contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL USING COMPRESSION uncompressed);
    """
]


def unpack_possessions(db: duckdb.DuckDBPyConnection) -> None:
    """Make `possessions` a table again if it is a published workspace's view. Call this before games change."""
    is_view = db.execute("FROM duckdb_views() WHERE view_name = 'possessions' AND NOT temporary").fetchall()
    if is_view:
        db.execute(
            f"""
            DROP VIEW possessions;
            ALTER TABLE unpacked_possessions RENAME TO possessions;
            INSERT INTO possessions BY NAME {PACKED_POSSESSIONS};
            DROP TABLE packed_possessions;
            DROP TABLE packed_fives
            """
        )


def migrate(db: duckdb.DuckDBPyConnection, version: int) -> None:
    """Bring a workspace from `version` to the newest, within the caller's transaction."""
    unpack_possessions(db)
    for migration in MIGRATIONS[version:]:
        db.execute(migration)
    db.execute("UPDATE workspace SET format_version = ?", [len(MIGRATIONS)])
