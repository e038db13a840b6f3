import hashlib
import subprocess
import sys

import duckdb
import pandas as pd
import pytest
from leagues import SEASON
from processes import hold_open

from modeling.errors import CourtspaceError
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store import schema
from modeling.store.runs import delete_run, list_runs, load_table

PUBLIC = {
    "games": "game_id, season, game_type, game_date, home_team_id, away_team_id, home_points, away_points, neutral",
    "possessions": "game_id, possession_number, period, home_offense, offense, defense, offense_points, "
    "defense_points, single_lineup",
    "player_games": "game_id, team_id, player_id, starter, seconds, points, plus_minus",
    "runs": "run_id, model, season, preset, status, finished_at",
    "possession_predictions": "run_id, cohort, game_id, possession_number, prediction",
    "game_predictions": "run_id, game_id, home_win_probability",
    "player_ratings": "run_id, player_id, rating",
}


@pytest.mark.parametrize("table", PUBLIC)
def test_the_public_tables_are_filled(trained, table):
    rows = trained.query(f"SELECT {PUBLIC[table]} FROM {table}")
    assert len(rows) and rows.notna().all().all()


def test_a_released_format_is_never_edited():
    """Change the format by adding a migration, and its digest here."""
    assert [hashlib.sha256(step.encode()).hexdigest()[:12] for step in schema.MIGRATIONS] == ["1afa3b73cea3"]


def test_an_older_format_is_migrated_with_its_runs(workspace, monkeypatch):
    run, _ = train(workspace, Request("elo", SEASON))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE games ADD COLUMN arena TEXT"])
    assert workspace.rows("SELECT count(arena) FROM games") == [(0,)]
    assert workspace.rows("SELECT format_version FROM workspace") == [(len(schema.MIGRATIONS),)]
    assert len(load_table(workspace, run.run_id, "game_scores"))


def test_a_failed_migration_leaves_the_workspace_as_it_was(workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM possessions; SELECT nonsense"])
        with pytest.raises(duckdb.Error):
            workspace.league()
    assert workspace.rows("SELECT count(*) > 0 FROM possessions") == [(True,)]


@pytest.mark.parametrize("kind", ["newer", "other database", "text"])
def test_what_is_not_ours_is_refused_untouched(workspace, kind):
    if kind == "text":
        workspace.path.write_text("my notes")
    else:
        with duckdb.connect(workspace.path) as db:
            db.execute("UPDATE workspace SET format_version = 999" if kind == "newer" else "DROP TABLE workspace")
    before = workspace.path.read_bytes()
    for visit in (workspace.read, workspace.write):
        with pytest.raises(CourtspaceError, match="newer" if kind == "newer" else "Courtspace workspace"), visit():
            pass
    assert workspace.path.read_bytes() == before


@pytest.mark.parametrize(
    "sql", ["DELETE FROM games", "SELECT 1; DROP TABLE games", "COPY games TO '{0}'", "FROM read_text('{0}')"]
)
def test_a_query_can_only_read_the_workspace(workspace, tmp_path, sql):
    (other := tmp_path / "other.txt").write_text("private")
    with pytest.raises(CourtspaceError):
        workspace.query(sql.format(other))
    assert other.read_text() == "private"
    assert len(workspace.query("FROM games"))


def test_a_workspace_held_by_another_program_says_so(workspace):
    with hold_open(workspace) as shell:
        with pytest.raises(CourtspaceError, match="Another program"):
            workspace.league()
        shell.communicate(b"\n")
    assert workspace.league() == "simulated"


def test_commands_write_while_another_process_reads(workspace):
    command = [sys.executable, "-m", "courtspace", "train", "elo", "ridge", "mean", "--db", workspace.path]
    writers, counts = [subprocess.Popen(command) for _ in range(2)], []
    while any(writer.poll() is None for writer in writers):
        counts += workspace.rows("SELECT (SELECT count(*) FROM runs), count(DISTINCT run_id) FROM run_files")
    assert [writer.returncode for writer in writers] == [0, 0]
    assert all(runs == with_results for runs, with_results in counts)
    assert len(list_runs(workspace)) == 3
    assert workspace.rows("SELECT count(*) = count(DISTINCT game_id) FROM game_predictions") == [(True,)]


def test_deleting_a_run_leaves_nothing_of_it(workspace):
    run, _ = train(workspace, Request("ridge", SEASON))
    delete_run(workspace, run.run_id)
    for table in ("runs", "run_files", "contents", "player_ratings", "possession_predictions"):
        assert workspace.rows(f"FROM {table}") == []


@pytest.mark.parametrize("source", ["read_text('{0}')", "'{0}'", "outside"])
def test_views_in_someone_elses_workspace_reach_no_file_and_no_python_object(workspace, tmp_path, source):
    outside = pd.DataFrame({"league": ["private"]})
    outside.to_csv(file := tmp_path / "private.csv")
    with duckdb.connect(workspace.path) as db:
        db.execute(f"DROP TABLE players; CREATE VIEW players AS FROM {source.format(file)}")
    with pytest.raises(CourtspaceError):
        workspace.query("FROM players")
