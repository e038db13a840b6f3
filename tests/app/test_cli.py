import json

import pytest
from feeds import random_game, write_games
from leagues import SEASON, spoil
from processes import ask, run

from modeling.runs.registry import MODELS
from modeling.store import league


def test_import_then_sql(tmp_path, empty):
    assert "2 games added" in run(empty, "import", write_games(tmp_path / "games", map(random_game, (0, 1)))).stdout
    rows = ask(
        empty, "sql", "SELECT game_id, game_date, offense FROM games JOIN possessions USING (game_id) ORDER BY ALL"
    )
    assert rows[0] == {"game_id": "0022400001", "game_date": "2024-11-01", "offense": list(range(9_000_001, 9_000_006))}


def test_train_then_show_then_delete(workspace):
    (first,) = ask(workspace, "train", "ridge", "--season", SEASON, "--set", "penalties=100,5000")
    assert not first["cached"]
    assert [row["penalty"] for row in ask(workspace, "runs", "show", first["run_id"][:6], "--table", "candidates")] == [
        100,
        5000,
    ]
    assert first["run_id"] in run(workspace, "runs").stdout
    assert run(workspace, "runs", "delete", first["run_id"]).returncode == 0
    assert ask(workspace, "runs") == []


def test_a_cached_command_loads_neither_torch_nor_pandas(trained):
    done = run(trained, "train", "deep-sets", "embedding", "--season", SEASON, python=["-X", "importtime"])
    assert done.stdout.count("from the cache") == 4
    assert not {"torch", "pandas"} & {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["runs"], ["lineup", "--help"]])
def test_help_and_the_list_of_runs_load_neither_torch_nor_pandas(workspace, arguments):
    done = run(workspace, *arguments, python=["-X", "importtime"])
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in loaded and not {"torch", "pandas"} & loaded


def test_compare_ranks_every_model_with_an_interval(trained):
    rows = ask(trained, "compare", "--season", SEASON)
    assert {row["model"] for row in rows} - {"point spread", "moneyline"} == {
        name for name, model in MODELS.items() if model.family != "study" and model.trainable
    }
    assert all(row["gain_low"] <= row["gain"] <= row["gain_high"] for row in rows)
    assert [row["possession_skill"] for row in rows if row["model"] == "mean"] == [pytest.approx(0, abs=1e-9)]
    assert "against ridge" in run(trained, "compare").stdout


def test_lineup_scores_a_swap_by_name(trained):
    names, fives = league.players(trained), league.fives(trained, SEASON)
    five = names[fives.players[0]].tolist()
    rows = ask(
        trained, "lineup", *five, "--swap", five[0], names.drop(fives.players[0]).iloc[-1], "--model", "prior-ridge"
    )
    before, after, change = rows
    assert change["net"] == pytest.approx(after["net"] - before["net"]) and change["low"] < change["high"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "ridge", "--season", "1999-00"], "It has 2022-23, 2023-24, 2024-25"),
        (["train", "prior-ridge", "--season", "2022-23"], "needs play-by-play"),
        (["compare"], "No model is trained"),
        (["sql", "SELEC 1"], "syntax error"),
        (["import", "nowhere.tar.xz"], "no file or folder"),
        (["runs", "cancel", "abc"], "No job"),
    ],
)
def test_failure_exits_non_zero_with_a_message(workspace, arguments, message):
    done = run(workspace, *arguments)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("question", "rows"), [("replacements", 5), ("best", 1), ("real", 3), ("splits", 2), ("shapley", 5), ("trade", 3)]
)
def test_the_labs_other_questions(trained, question, rows):
    five = league.fives(trained, SEASON).players[0].tolist()
    players = five[:2] if question in ("best", "splits") else five
    answer = ask(trained, "lineup", *players, "--ask", question, "--out", five[-1])
    assert (
        len(answer) >= rows and {row["model"] for row in answer} == {"dynamic"} and all("net" in row for row in answer)
    )


def test_seasons_side_by_side_equal_seasons_one_by_one(workspace, trained, monkeypatch):
    monkeypatch.setenv("COURTSPACE_WORKERS", "2")
    done = run(workspace, "train", "prior-ridge", "--season", "2022-23..2024-25", "--json")
    assert done.returncode == 1 and "prior-ridge, 2022-23: " in done.stderr  # it has no season before it
    assert {row["season"] for row in json.loads(done.stdout)} == {"2023-24", SEASON}
    query = (
        "SELECT run_id, player_id, round(rating, 6) FROM player_ratings JOIN runs USING (run_id) "
        f"WHERE model = 'prior-ridge' AND season = '{SEASON}' ORDER BY ALL"
    )
    assert workspace.rows(query) == trained.rows(query) != []
    assert {row["season"] for row in ask(workspace, "compare", "--season", "2023-24..2024-25")} == {
        "2023-24 to 2024-25"
    }


def test_a_run_is_named_promoted_and_refreshed(workspace):
    (first,) = ask(workspace, "train", "ridge", "--set", "penalties=100")
    assert run(workspace, "runs", "name", first["run_id"], "Loose", "--note", "a try").returncode == 0
    assert "Loose [ridge] is now the default" in run(workspace, "runs", "promote", first["run_id"]).stdout
    spoil(workspace)
    (second,) = ask(workspace, "runs", "refresh")
    assert second["run_id"] != first["run_id"] and second["settings"] == first["settings"]
    assert second["name"] == "Loose" and second["promoted_at"]
    assert ask(workspace, "runs", "refresh") == []


def test_a_dry_run_a_mapping_and_an_undo(tmp_path, empty):
    (file := tmp_path / "liga.csv").write_text("Fecha,Local,Visita,PL,PV\n2024-10-30,Unicaja,Breogán,90,81\n")
    assert "Fecha, Local, Visita, PL, PV" in run(empty, "import", file).stderr
    names = zip(("date", "home", "away", "home_points", "away_points"), ("Fecha", "Local", "Visita", "PL", "PV"))
    mapping = [f"--map={ours}={theirs}" for ours, theirs in names]
    assert "1 games added" in run(empty, "import", file, *mapping, "--dry-run").stdout
    assert not empty.path.exists()
    assert ask(empty, "import", file, *mapping)["added"] == 1
    assert "liga.csv" in run(empty, "import", "--undo").stdout
    assert empty.league() is None
