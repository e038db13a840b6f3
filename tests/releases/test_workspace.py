"""The first promise: a workspace that a release wrote opens with all of it."""

import shutil

import duckdb
from releases.surfaces import ask, command, copy_folder, link_of, open_page, stored_runs
from visits import texts

import courtspace

PUBLIC_GAME_TABLES = ["games", "possessions", "player_games", "teams", "players", "import_problems", "import_conflicts"]
RUN_TABLES = {"runs", "run_files", "contents", "possession_predictions", "game_predictions", "player_ratings"}
RECIPE = ("model", "season", "preset")
ANALYSTS_OWN = ("name", "note", "promoted_at")
LINEUP_MODELS = {"mean", "ridge", "prior-ridge", "additive", "deep-sets", "transformer", "transformer-pooled"}
LINEUP_MODELS |= {"dynamic", "profile-sets"}
STUDY_PAGES = {"style": "Team Map", "transfer": "Transfer Learning", "width-sweep": "Transfer Learning"}


def changed_tables(original, workspace, ignored=()):
    """The original's tables whose rows are others in the workspace. New tables and columns may have been added."""
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{original}' AS original (READ_ONLY); ATTACH '{workspace}' AS today (READ_ONLY)")
        # Whether a run is stale is not for the analyst to keep, and neither is the format's number.
        tables = db.sql(
            """
            SELECT table_name, string_agg('"' || column_name || '"', ', ') FROM duckdb_columns()
            WHERE database_name = 'original' AND NOT internal AND column_name NOT IN ('stale', 'format_version')
                AND table_name NOT LIKE '%packed_%' -- a published copy's `possessions` is a view of these
            GROUP BY table_name
            """
        ).fetchall()
        assert set(PUBLIC_GAME_TABLES) <= {name for name, _ in tables}

        def rows(database, name, columns):
            return db.sql(f"SELECT {columns} FROM {database}.{name} ORDER BY ALL").to_arrow_table()

        return {
            name
            for name, columns in tables
            if name not in ignored and not rows("original", name, columns).equals(rows("today", name, columns))
        }


def without_staleness(runs, like):
    return [{key: run[key] for key in like[0] if key != "stale"} for run in runs]


def chosen_settings(run):
    """A forecast's steps were its preset's, and follow that preset to `dynamic`'s."""
    of_the_preset = ("step", "history_step") if run["model"].startswith("forecast") else ()
    return {name: value for name, value in run["settings"].items() if name not in of_the_preset}


def successor(run, runs):
    """The run that is up to date, and has this one's model, season, preset and settings."""
    (found,) = (
        other
        for other in runs
        if not other["stale"]
        and all(other[key] == run[key] for key in RECIPE)
        and chosen_settings(run).items() <= other["settings"].items()
    )
    return found


def view_run(workspace, run):
    """Open the page that shows a run with a link that names it, and say whether the page has the run."""
    link = {"season": run["season"], "runs": run["run_id"]}
    if run["model"] in STUDY_PAGES:
        page = open_page(workspace, STUDY_PAGES[run["model"]], link)
    elif run["model"] == "power":
        page = open_page(workspace, "Model Comparison", link | {"view": "interactions"})
    else:
        family = "lineup" if run["model"] in LINEUP_MODELS else "game"
        page = open_page(
            workspace, "Model Comparison", link | {"family": family, "view": "inside", "run": run["run_id"]}
        )
    shown = link_of(page)
    return run["run_id"] in shown.get("runs", "") and shown.get("run") in (None, run["run_id"])


def test_every_table_keeps_its_rows(release, released):
    league = courtspace.open_league(released)
    with duckdb.connect(release.workspace, read_only=True) as original:
        for table in [*PUBLIC_GAME_TABLES, "possession_predictions", "game_predictions", "player_ratings"]:
            count = f"SELECT count(*) AS rows FROM {table}"
            assert league.sql(count).rows[0] == original.sql(count).fetchall()[0][0]
    assert changed_tables(release.workspace, released) == set()


def test_runs_keep_their_settings_names_notes_and_promotions(release, released):
    before, runs = release.answers["runs"], stored_runs(released)
    assert without_staleness(runs, like=before) == without_staleness(before, like=before)
    assert all(any(run[key] for run in runs) for key in ANALYSTS_OWN)


def test_each_run_can_be_viewed_or_is_marked_stale(unrefreshed):
    unseen = [run for run in stored_runs(unrefreshed) if not view_run(unrefreshed, run)]
    assert [run["model"] for run in unseen if not run["stale"]] == []


def test_each_stale_run_comes_back_with_all_that_the_analyst_gave_it(unrefreshed, refreshed):
    stale, runs = [run for run in stored_runs(unrefreshed) if run["stale"]], stored_runs(refreshed)
    assert any(run["settings"].get("carry") == 0.7 and all(run[key] for key in ANALYSTS_OWN) for run in stale)
    for run in stale:
        fresh = successor(run, runs)
        assert [fresh[key] for key in ANALYSTS_OWN] == [run[key] for key in ANALYSTS_OWN]
        assert view_run(refreshed, fresh), run["model"]
    assert ask(refreshed, "runs", "refresh") == []
    assert ask(refreshed, "train", "forecast")[0]["cached"]  # it came back as the preset, and not as a custom run


def test_a_note_that_was_removed_stays_removed(released):
    def train_after_import(*change):
        command(released, "import", *change)
        return ask(released, "train", "home-rate", "--preset", "full")[0]

    (first,) = ask(released, "train", "home-rate", "--preset", "full")
    command(released, "runs", "name", first["run_id"], "--note", "A baseline")
    second = train_after_import("--undo")
    assert second["note"] == "A baseline"
    command(released, "runs", "name", second["run_id"], "--note", "")
    third = train_after_import(released.parent / "logs")
    assert not third["cached"] and third["note"] == ""


def test_the_releases_imports_can_be_undone(release, released):
    assert {"games", "possessions"} <= changed_tables(release.before_last_import, release.workspace)
    command(released, "import", "--undo")
    assert changed_tables(release.before_last_import, released, ignored=RUN_TABLES) == set()
    for _ in ("lines", "seasons"):
        command(released, "import", "--undo")
    with duckdb.connect(released, read_only=True) as db:
        assert db.sql("FROM games").fetchall() == []


def test_the_jobs_beside_it_are_still_listed(release, released):
    (killed,) = release.answers["jobs"]
    (listed,) = (row for row in ask(released, "runs") if "job_id" in row)
    assert killed["status"] == "interrupted" and killed.items() <= listed.items()
    shown = texts(open_page(released, "Training"))
    assert killed["title"] in shown and "home-rate for 2023-24 (quick)" in shown


def test_a_published_copy_opens_and_refreshes(release, tmp_path):
    published, before = copy_folder(release.published, tmp_path / "site"), release.answers["published runs"]
    assert without_staleness(stored_runs(published), like=before) == without_staleness(before, like=before)
    assert changed_tables(release.published, published) == set()
    assert all(view_run(published, run) or run["stale"] for run in stored_runs(published))

    command(published, "runs", "refresh")
    for run in before:
        fresh = successor(run, stored_runs(published))
        assert [fresh[key] for key in ANALYSTS_OWN] == [run[key] for key in ANALYSTS_OWN]
        assert view_run(published, fresh)


def test_a_published_folder_can_be_published_to_again(release, refreshed, tmp_path):
    site = shutil.copytree(release.site, tmp_path / "site")
    secrets = site / ".streamlit/secrets.toml"
    secrets.write_text("# The analyst's own")
    published = ask(refreshed, "publish", site)
    assert {run["run_id"] for run in stored_runs(site / release.published.name)} == set(published["runs"])
    assert secrets.read_text() == "# The analyst's own"
