"""The tables that analysts bring."""

import io
from itertools import permutations

import pandas as pd
import pytest
from feeds import AWAY, HOME, as_table, content, game_log, import_text, random_game, write_games
from leagues import SEASON

from modeling.api.questions import Lineups
from modeling.errors import CourtspaceError
from modeling.runs.importing import import_paths
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.tables import BOX, DEFENSE, OFFENSE
from modeling.sources.uploads.files import UnmappedFile
from modeling.store.imports import list_imports, undo_import
from modeling.store.runs import list_runs, load_table
from modeling.store.workspace import Workspace

PLAIN = "date,home,away,home_score,away_score\n2024-11-01,BOS,NYK,101,99\n2024-11-23,BOS,NYK,90,112\n"
LOG = game_log([("0022400001", "2024-11-01", 101, 99), ("0022400777", "2024-11-23", 90, 112)])
HOOPR = LOG.assign(
    game_id=[401, 401, 402, 402], season_type=2, team_display_name=["New York Knicks", "Boston Celtics"] * 2,
    team_home_away=["away", "home"] * 2, team_score=LOG.PTS, game_date=LOG.GAME_DATE,
    three_point_field_goals_made=9, three_point_field_goals_attempted=30,
    **{name: 20 for name in BOX if name not in ("points", "threes_made", "threes_attempted")},
).drop(columns=LOG.columns)  # fmt: skip
LAYOUTS = {
    "plain": PLAIN,
    "nicknames, the visitor first": "Visitor;Home;Visitor PTS;Home PTS;Date\nknicks; CELTICS ;99;101,0;1 Nov 2024\n"
    "New York;Boston;112;90;23.11.2024\n",
    "times in UTC": PLAIN.replace("11-01", "11-02T00:30:00Z").replace("11-23", "11-23T23:00Z"),
    "Basketball-Reference": "\nDate,Start (ET),,Visitor/Neutral,PTS,Home/Neutral,PTS,,Notes\nNovember\n"
    "Fri Nov 1 2024,8:00 pm,Box Score,New York Knicks,99,Boston Celtics,101,OT,\n"
    '"Sat, Nov 23, 2024",8:00 pm,Box Score,New York Knicks,112,Boston Celtics,90,,\n',
    "Kaggle": "GAME_DATE_EST,GAME_ID,GAME_STATUS_TEXT,HOME_TEAM_ID,VISITOR_TEAM_ID,PTS_home,PTS_away\n"
    + f"2024-11-01,22400001,Final,{HOME},{AWAY},101,99\n" * 2
    + f"2024-11-23,22400777,Final,{HOME},{AWAY},90,112\n2024-10-10,12400001,Final,{HOME},{AWAY},95,94\n",
    "hoopR": HOOPR.to_csv(index=False),
    "TeamGameLogs": LOG.drop(columns="VIDEO_AVAILABLE")
    .assign(SEASON_YEAR=SEASON, MIN=48.0, TOV=13.0, GAME_DATE=LOG.GAME_DATE + "T00:00:00", PTS_RANK=1)
    .to_csv(index=False),
}
RESULTS = "SELECT season, game_type, game_date::TEXT, home_team_id, home_points, away_points FROM games ORDER BY ALL"
EXPECTED = [(SEASON, "regular", "2024-11-01", HOME, 101, 99), (SEASON, "regular", "2024-11-23", HOME, 90, 112)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_games_and_twice_changes_nothing(empty, layout):
    import_text(empty, LAYOUTS[layout])
    assert empty.rows(RESULTS) == EXPECTED and empty.league() == "nba"
    assert not import_text(empty, LAYOUTS[layout]).changes


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "csv.gz"])
def test_other_kinds_of_file(empty, kind):
    rows, path = pd.read_csv(io.StringIO(PLAIN), parse_dates=["date"]), empty.path.with_name(f"results.{kind}")
    if kind == "xlsx":
        with pd.ExcelWriter(path) as book:
            pd.DataFrame({"Read me": ["hello"]}).to_excel(book, sheet_name="Notes")
            rows.to_excel(book, sheet_name="Games", startrow=3, startcol=1, index=False)
    else:
        rows.to_parquet(path) if kind == "parquet" else rows.to_csv(path)
    import_paths(empty, [path])
    assert empty.rows(RESULTS) == EXPECTED


@pytest.mark.parametrize("order", list(permutations(["plain", "hoopR", "Kaggle"])), ids=", ".join)
def test_the_same_game_from_any_layouts_is_one_game_and_each_import_can_be_undone(empty, order):
    states = []
    for layout in order:
        if import_text(empty, LAYOUTS[layout]).changes:
            states.append(content(empty))
    assert empty.rows("SELECT game_id, source FROM games ORDER BY 1") == [
        ("0022400001", "hoopR"),
        ("0022400777", "hoopR"),
    ]
    assert empty.rows("SELECT count(*) FROM team_games JOIN games USING (game_id)") == [(4,)]
    assert len(list_imports(empty)) == len(states)
    for state in reversed(states):
        assert content(empty) == state
        undo_import(empty)
    assert not any(content(empty).values()) and empty.league() is None
    with pytest.raises(CourtspaceError, match="no import"):
        undo_import(empty)


def test_undoing_a_correction_brings_back_the_possessions_and_makes_runs_fresh_again(empty, tmp_path):
    import_paths(empty, [write_games(tmp_path / "first", map(random_game, range(2)))])
    before, _ = content(empty), train(empty, Request("elo", SEASON))
    corrected = random_game(7, edited="2024-11-05T00:00:00Z")
    corrected.game_id = "0022400001"
    folder = write_games(tmp_path / "later", [corrected, random_game(5)])
    rehearsal = import_paths(empty, [folder], keep=False)
    assert (rehearsal.added, rehearsal.replaced, rehearsal.stale_runs) == (1, 1, 1) and content(empty) == before
    assert import_paths(empty, [folder]) == rehearsal and list_runs(empty)[0].stale
    undo_import(empty)
    assert content(empty) == before and not list_runs(empty)[0].stale


def test_conflicts_are_kept_and_the_better_source_wins(empty):
    import_text(empty, LOG.to_csv())
    report = import_text(empty, PLAIN.replace("101", "103").replace("11-23", "11-24"))
    assert report.conflicts == {
        "0022400001": "kept 101-99 from game-log, not 103-99 from results",
        "0022400777": "kept 2024-11-23 from game-log, not 2024-11-24 from results",
    }
    assert empty.rows(RESULTS) == EXPECTED and dict(empty.rows("FROM import_conflicts")) == report.conflicts


def test_each_skipped_row_has_its_number_and_reason(empty):
    faults = ["2024-12-01,BOS,NYK,,", "2024-12-02,BOS,NYK,99,99", "soon,BOS,NYK,1,2", "2024-12-03,BOS,Knics,99,98"]
    faults += ["2024-12-04,BOS,BOS,9,8", "2024-12-05,BOS,NYK,9,8", "2024-12-05,NYK,BOS,9,8", "2024-12-06,BOS,NYK,9.5,8"]
    report = import_text(empty, "Results\n" + PLAIN + "\n" + "\n".join(faults))
    causes = [
        "is empty",
        "no winner",
        "no date",
        "'Knics'",
        "same team",
        "another result",
        "another result",
        "not a score",
    ]
    assert [each["row"] for each in report.skipped] == list(range(6, 14))
    assert all(cause in each["reason"] for cause, each in zip(causes, report.skipped))
    assert empty.rows(RESULTS) == EXPECTED


def test_former_names_are_the_franchise(empty):
    import_text(empty, "date,home,away,home_pts,away_pts\n2007-11-01,Seattle SuperSonics,NJN,99,90\n")
    assert empty.rows("SELECT team_id, name FROM teams ORDER BY 1") == [
        (1610612751, "New Jersey Nets"),
        (1610612760, "Seattle SuperSonics"),
    ]


def test_any_league_trains_elo_and_other_models_say_what_they_lack(empty):
    rows = "".join(
        f"2024-07-{day},Hawks,=SUM(A1),{80 + day},79\n2024-08-{day},<b>x</b>,hawks,70,71\n" for day in range(10, 31)
    )
    import_text(empty, f"date,home,away,home_points,away_points\n{rows}")
    assert empty.league() == "other"
    assert empty.rows("SELECT season, name FROM teams ORDER BY 2") == [
        ("2024", "<b>x</b>"),
        ("2024", "=SUM(A1)"),
        ("2024", "Hawks"),
    ]
    assert len(load_table(empty, train(empty, Request("elo", "2024"))[0].run_id, "game_predictions")) == 42
    for model, lack in (
        ("embedding", "box scores"),
        ("style", "box scores"),
        ("ridge", "play-by-play"),
        ("forecast", "play-by-play"),
    ):
        with pytest.raises(CourtspaceError, match=lack):
            train(empty, Request(model, "2024"))
    with pytest.raises(CourtspaceError, match="one league"):
        import_text(empty, LOG.to_csv())


def test_a_name_is_one_team_however_its_accents_are_stored(empty):
    rows = "2024-11-20,Bar\u00e7a,Real,80,70\n2024-11-22,REAL,Barc\u0327a,80,70\n"
    import_text(empty, f"date,home,away,home_points,away_points\n{rows}")
    assert empty.rows("SELECT count(*) FROM teams") == [(2,)]


def test_ids_that_another_season_used_do_not_overwrite_its_games(empty):
    for year in (2023, 2024):
        import_text(empty, f"game_id,date,home,away,home_points,away_points\n1,{year}-11-20,Reds,Blues,80,70\n")
    assert empty.rows("SELECT count(DISTINCT game_id), count(DISTINCT season) FROM games") == [(2, 2)]


def test_unknown_columns_are_read_once_they_are_mapped(empty):
    text = PLAIN.replace("date,home,away,home_score,away_score", "Tag,Heim,Gast,Punkte,Punkte")
    with pytest.raises(UnmappedFile) as raised:
        import_text(empty, text)
    chosen = dict(zip(("date", "home", "away", "home_points", "away_points"), raised.value.header))
    import_text(empty, text, columns={"table.csv": chosen})
    assert empty.rows(RESULTS) == EXPECTED


def test_the_wnba_is_another_league_with_shorter_games(empty):
    plays = as_table([random_game(0, minutes=10, day="2024-07-02")]).assign(gameId=1022400001)
    import_text(empty, plays.replace({"teamId": {HOME: 1611661313, AWAY: 1611661319}}).to_csv())
    assert (empty.league(), empty.rows("SELECT DISTINCT minutes FROM team_games")) == ("wnba", [(40,)])
    assert empty.rows("SELECT season, name FROM teams ORDER BY 2") == [
        ("2024", "Las Vegas Aces"),
        ("2024", "New York Liberty"),
    ]
    assert empty.rows("SELECT sum(seconds) FROM player_games") == [(10 * 40 * 60,)]
    with pytest.raises(CourtspaceError, match="no WNBA team"):
        import_text(empty, PLAIN)


def sportsdataverse(league):
    games = league["games"][league["games"].season == SEASON]
    rows = league["possessions"].merge(games[["game_id", "home_team_id", "away_team_id"]])
    rows["offense_team_id"] = rows.home_team_id.where(rows.home_offense > 0, rows.away_team_id)
    rows["defense_team_id"] = rows.home_team_id + rows.away_team_id - rows.offense_team_id
    rows = rows.rename(columns={name: f"{name[:3]}_player_{name[-1]}" for name in OFFENSE + DEFENSE})
    # Points for the defense are rows of their own there, which do not count as possessions.
    technical = rows[rows.defense_points > 0]
    technical = technical.assign(offense_team_id=technical.defense_team_id, points=technical.defense_points)
    both = pd.concat(
        [rows.assign(points=rows.offense_points, count_as_possession=True), technical.assign(count_as_possession=False)]
    )
    kept = "^(game_id|period|possession_number|(off|def)ense_team_id|points|count_as_possession|(off|def)_player)"
    schedule = games.rename(columns={"home_points": "home_pts", "away_points": "away_pts"})
    return both.filter(regex=kept), schedule.filter(regex="game_id|game_date|team_id|_pts")


def test_sportsdataverse_possessions_with_their_schedule(league, empty, workspace, tmp_path):
    plays, schedule = sportsdataverse(league)
    broken = plays.game_id.iloc[0]
    plays.iloc[3:].to_parquet(tmp_path / "possessions.parquet")
    schedule.to_csv(tmp_path / "schedule.csv")
    with pytest.raises(CourtspaceError, match="together with a schedule"):
        import_paths(empty, [tmp_path / "possessions.parquet"])
    report = import_paths(empty, [tmp_path / "possessions.parquet", tmp_path / "schedule.csv"])
    assert report.problems == {broken: "its possessions do not add up to the final score"}
    query = (
        "SELECT game_id, possession_number, home_offense, list_sort(offense), list_sort(defense), offense_points, "
        f"defense_points FROM possessions JOIN games USING (game_id) WHERE season = '{SEASON}' AND game_id <> "
        f"'{broken}' ORDER BY ALL"
    )
    assert empty.rows(query) == workspace.rows(query)
    train(empty, Request("ridge", SEASON))
    assert len(Lineups(empty, SEASON).best("Team 2"))
    with pytest.raises(CourtspaceError, match="box scores"):
        train(empty, Request("dynamic", SEASON))


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_our_own_tables_come_back_as_they_went_out(workspace, tmp_path, kind):
    for name in ("games", "possessions"):
        getattr(workspace.query(f"FROM {name}"), f"to_{kind}")(tmp_path / f"{name}.{kind}")
    again = Workspace(tmp_path / "again.duckdb")
    import_paths(again, list(tmp_path.glob(f"*.{kind}")))
    ratings = [
        load_table(each, train(each, Request("ridge", SEASON))[0].run_id, "player_ratings")
        for each in (workspace, again)
    ]
    pd.testing.assert_frame_equal(*ratings)


def test_possessions_add_lineups_to_a_logged_game_and_leave_its_box_score(empty):
    import_text(empty, game_log([("0022400001", "2024-11-01", 3, 2)]).to_csv())
    header = ",".join(["game_id", "home_offense", "offense_points", *OFFENSE, *DEFENSE])
    report = import_text(empty, f"{header}\n22400001,1,3,a,b,c,d,e,f,g,h,i,j\n22400001,-1,2,f,g,h,i,j,a,b,c,d,e\n")
    assert report.replaced == 1 and empty.rows("SELECT count(*) FROM team_games") == [(2,)]
    assert empty.rows(
        "SELECT team_id, plus_minus, points FROM player_games JOIN players USING (player_id) WHERE name = 'a'"
    ) == [(HOME, 1, None)]
