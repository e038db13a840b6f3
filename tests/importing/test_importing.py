import gzip

import pytest
from feeds import AWAY, HOME, as_table, content, game_log, import_text, random_game, write_games, write_tar

from modeling.errors import CourtspaceError
from modeling.runs.importing import import_paths
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.sources import limits
from modeling.store.runs import list_runs
from modeling.store.workspace import Workspace

GAMES = [random_game(seed) for seed in range(3)]
LOG = game_log([("0022400001", "2024-11-01", 101, 99), ("0022400777", "2024-11-23", 90, 112)])


def test_an_archive_a_folder_and_a_tar_of_json_give_the_same_tables(tmp_path):
    sources = [
        write_tar(tmp_path / "season.tar.xz", {"season.csv": as_table(GAMES).to_csv(index=False).encode()}),
        write_games(tmp_path / "games", GAMES),
        write_tar(tmp_path / "json.tar.xz", {f"../{game.game_id}.json": game.json() for game in GAMES}),
    ]
    workspaces = [Workspace(tmp_path / f"{number}.duckdb") for number in range(3)]
    assert [import_paths(workspace, [source]).added for workspace, source in zip(workspaces, sources)] == [3, 3, 3]
    assert content(workspaces[0]) == content(workspaces[1]) == content(workspaces[2])
    assert workspaces[0].rows("SELECT name FROM teams ORDER BY 1") == [("Boston Celtics",), ("New York Knicks",)]


SAVED_AS = {
    "semicolons": lambda rows: rows.to_csv(index=False, sep=";", decimal=","),
    "tabs, CRLF and a byte-order mark": lambda rows: (
        "\ufeff" + rows.to_csv(index=False, sep="\t", lineterminator="\r\n")
    ),
    "a title and empty rows": lambda rows: f"My games\n\n{rows.to_csv(index=False)}\n{',' * (rows.shape[1] - 1)}\n",
    "other case and order": lambda rows: rows.iloc[:, ::-1].rename(columns=str.title).to_csv(),
}


@pytest.mark.parametrize("rows", [as_table(GAMES), LOG], ids=["plays", "log"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, empty, rows, way):
    clean = Workspace(tmp_path / "clean.duckdb")
    import_text(clean, rows.to_csv(index=False))
    import_text(empty, SAVED_AS[way](rows))
    assert content(empty) == content(clean)


@pytest.mark.parametrize(
    "days", [("11/1/2024", "11/23/2024"), ("01.11.2024", "23.11.2024"), ("NOV 01, 2024", "NOV 23, 2024")]
)
def test_other_date_spellings(empty, days):
    import_text(empty, LOG.assign(GAME_DATE=[days[0]] * 2 + [days[1]] * 2).to_csv(index=False))
    assert empty.rows("SELECT game_date::TEXT FROM games ORDER BY 1") == [("2024-11-01",), ("2024-11-23",)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("log.csv", LOG.assign(GAME_DATE="11/01/2024").to_csv(), "day and month"),
        ("log.csv", LOG.assign(GAME_DATE=["13/11/2024"] * 2 + ["11/14/2024"] * 2).to_csv(), "change places"),
        ("log.csv", LOG.to_csv().encode("utf-16"), "UTF-8"),
        ("log.xlsx", "a,b", "damaged"),
        ("log.csv", LOG.drop(columns="PTS").to_csv(), "no column PTS"),
        ("log.csv.gz", gzip.compress(LOG.to_csv().encode())[:-30], "damaged"),
        ("log.csv", "a,b\n1,2\n", "columns are not those"),
        ("log.csv", "", "columns are not those"),
        ("season.tar.xz", "<html>Not found</html>", "damaged"),
        ("game.json", "{", "not valid JSON"),
        ("games.json", '[{"date": "2024', "not valid JSON"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_nothing_is_stored(tmp_path, empty, name, text, cause):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(CourtspaceError, match=f"{name}.*{cause}"):
        import_paths(empty, [write_games(tmp_path / "good", GAMES), tmp_path / name])
    assert not empty.path.exists()


@pytest.mark.parametrize("limit", ["FILE_BYTES", "BULK_ROWS"])
@pytest.mark.parametrize("name", ["big.csv", "big.csv.gz", "big.parquet", "big.zip"])
def test_a_file_over_a_limit_is_refused(empty, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 500)
    path, rows = empty.path.with_name(name), as_table(GAMES)
    if name.endswith("parquet"):
        rows.to_parquet(path)
    else:
        rows.to_csv(path, compression={"method": "zip", "archive_name": "big.csv"} if "zip" in name else "infer")
    with pytest.raises(CourtspaceError, match="over the limit"):
        import_paths(empty, [path])


def test_in_a_folder_a_damaged_game_is_listed_until_a_good_copy_comes(tmp_path, empty):
    folder = write_games(tmp_path / "games", GAMES)
    (folder / f"playbyplay_{GAMES[0].game_id}.json").write_bytes(GAMES[0].json()[:500])
    (folder / "notes.md").write_text("notes")
    report = import_paths(empty, [folder])
    assert (report.added, list(report.problems), [each["file"] for each in report.skipped]) == (
        2,
        [GAMES[0].game_id],
        ["notes.md"],
    )
    assert len(empty.rows("FROM import_problems")) == 1
    assert import_paths(empty, [write_games(folder, GAMES)]).added == 1
    assert empty.rows("FROM import_problems") == []


def test_importing_twice_changes_nothing_and_a_correction_marks_runs_stale(tmp_path, empty):
    folder = write_games(tmp_path / "games", GAMES)
    import_paths(empty, [folder])
    before, _ = content(empty), train(empty, Request("elo", "2024-25"))
    assert import_paths(empty, [folder, folder]).unchanged == 3
    assert content(empty) == before
    assert not list_runs(empty)[0].stale

    corrected = random_game(7, edited="2024-11-05T00:00:00Z")
    corrected.game_id = GAMES[0].game_id
    assert import_paths(empty, [write_games(tmp_path / "later", [corrected])]).replaced == 1
    assert list_runs(empty)[0].stale
    assert import_paths(empty, [folder]).replaced == 0  # the older copy does not come back
    assert empty.rows("SELECT home_points FROM games ORDER BY game_id")[0] == (corrected.score[HOME],)


@pytest.mark.parametrize("keep", [slice(None, -20), slice(30, None)], ids=["cut short", "start missing"])
def test_a_broken_copy_does_not_displace_a_good_one(tmp_path, empty, keep):
    import_paths(empty, [write_games(tmp_path / "games", GAMES)])
    before, broken = content(empty), random_game(0)
    broken.actions = broken.actions[keep]
    report = import_paths(empty, [write_games(tmp_path / "broken", [broken, GAMES[1]])])
    assert "a better copy is stored" in report.problems[broken.game_id]
    assert content(empty) == before


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_known_from_two_sources_is_one_game(tmp_path, empty, order):
    LOG.to_parquet(tmp_path / "log.parquet")
    for path in [tmp_path / "log.parquet", write_games(tmp_path / "games", GAMES[:1])][::order]:
        report = import_paths(empty, [path])
    assert empty.rows("SELECT home_points, source FROM games ORDER BY game_id") == [
        (GAMES[0].score[HOME], "play-by-play"),
        (90, "game-log"),
    ]
    assert empty.rows("SELECT count(*) FROM team_games") == [(4,)]
    assert list(report.conflicts) == ["0022400001"]


def test_game_logs_keep_neutral_games_drop_exhibitions_and_list_half_games(empty):
    rows = game_log([(game, "2008-01-23", 100, 90) for game in ("0020700001", "0010700001", "0020700002")])
    rows.loc[1, "MATCHUP"] = "BOS @ NYK"
    report = import_text(empty, rows.iloc[:-1].astype({"GAME_ID": int}).to_csv())
    assert empty.rows("SELECT game_id, season, neutral, home_team_id FROM games") == [
        ("0020700001", "2007-08", True, AWAY)
    ]
    assert list(report.problems) == ["0020700002"]


def test_real_games_do_not_join_a_simulated_league(tmp_path, workspace):
    with pytest.raises(CourtspaceError, match="never mix"):
        import_paths(workspace, [write_games(tmp_path / "games", GAMES)])
    assert workspace.rows("SELECT DISTINCT source FROM games") == [("simulation",)]
