"""Cells and columns that were once guessed or ignored: each is understood, or reported."""

import json

import pandas as pd
import pytest
from feeds import game_log
from uploads import MISREAD, RESULTS, reasons


def with_column(heading, cells):
    """A game for each cell, on the days from 1 January."""
    rows = [f"2024-01-{day:02d},Reds,Blues,80,{50 + day},{cell}" for day, cell in enumerate(cells, 1)]
    return "\n".join([f"{RESULTS},{heading}", *rows])


def on_dates(cells, heading="date"):
    rows = [f'"{cell}",Reds,Team {chr(65 + number)},80,{50 + number}' for number, cell in enumerate(cells)]
    return "\n".join([RESULTS.replace("date", heading), *rows])


@pytest.mark.parametrize(
    ("file", "days"),
    [
        ("utc_midnight.csv", ["2024-01-10"] * 3),
        ("start_time_heading.csv", ["2018-01-10"]),
        (on_dates(["Thu, 11 Jan 2024 00:00:00 GMT", "14/01/2024 1:30 am UTC"]), ["2024-01-10", "2024-01-13"]),
        (on_dates(["2024-01-11 00:00", "2024-01-12 18:00"], "Date (UTC)"), ["2024-01-10", "2024-01-12"]),
        (on_dates(["2024-01-11T00:00:00Z"], "commence_time"), ["2024-01-10"]),
    ],
    ids=["midnight", "start_time", "other spellings", "zone in the heading", "one tip-off"],
)
def test_a_time_in_utc_gives_the_eastern_date(desk, file, days):
    desk.load(file)
    assert desk.column("SELECT game_date::TEXT FROM games ORDER BY 1") == days


def test_dates_that_a_program_stamped_as_midnight_stay_and_the_report_says_so(desk):
    report = desk.load(on_dates(["2024-01-11T00:00:00.000Z", "2024-01-12T00:00:00.000Z"]))
    assert desk.column("SELECT game_date::TEXT FROM games ORDER BY 1") == ["2024-01-11", "2024-01-12"]
    assert "midnight" in report.notes[0]


@pytest.mark.parametrize("mark", "./-")
def test_a_day_that_cannot_be_told_from_its_month_is_refused(desk, mark):
    assert "day and month" in desk.refusal(on_dates([f"01{mark}02{mark}2024", f"03{mark}02{mark}2024"]))


def test_a_result_in_the_future_is_skipped_but_its_line_is_kept(desk):
    results = f"{RESULTS},spread\n2024-11-01,BOS,MIA,110,100,-3\n2092-11-02,DEN,UTA,120,105,\n2092-11-03,DEN,UTA,,,-7\n"
    report = desk.load(results, game_log([("0022400005", "2092-11-05", 101, 99)]).to_csv())
    assert len(report.skipped) == 3 and all("future" in each["reason"] for each in report.skipped)
    assert desk.column("SELECT season FROM games") == ["2024-25"] and report.outside["spread"]["read"] == 2


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        ("moneyline_three_decimals.csv", [(-250.5, 205.25), (-184.333, 153.778)]),
        (["-184,333;153,778"], [(-184.333, 153.778)]),
        (["-1,400;+900", "-100,000;+5,000"], [(-100000, 5000), (-1400, 900)]),
        (["-1.400;812,125", "-110,000;-110,000"], [(-1400, 812.125), (-110, -110)]),
    ],
)
def test_a_mark_in_a_moneyline_groups_digits_only_where_it_must(desk, prices, expected):
    if isinstance(prices, list):
        rows = [f"2024-11-{day};BOS;MIA;{both}" for day, both in enumerate(prices, 13)]
        prices = "\n".join(["date;home;away;home_ml;away_ml", *rows])
    desk.load(prices)
    assert desk.workspace.rows("SELECT home, away FROM outside_numbers ORDER BY 1") == expected


@pytest.mark.parametrize(
    ("heading", "cells", "column", "values"),
    [
        ("playoffs", ["Sí", "No", "WAHR", "", "maybe"], "game_type", ["playoffs", "regular", "playoffs", "regular"]),
        ("Is Playoff", ["Playoffs", "Regular", "2"], "game_type", ["playoffs", "regular"]),
        ("stage", ["Final Four", "Group A", "Play-In", "Copa"], "game_type", ["playoffs", "regular", "play-in"]),
        ("season_type", ["2", "3", "5", "7"], "game_type", ["regular", "playoffs", "play-in"]),
        ("game_type", ["Regular", "1"], "game_type", ["regular"]),
        ("neutral_site", ["oui", "non", "Neutral", "abroad"], "neutral", [True, False, True]),
        ("neutral", ["H", "N", "?"], "neutral", [False, True]),
        ("status", ["Final/OT", "FT", "closed", "disputed"], "home_points", [80] * 3),
        ("completed", ["TRUE", "nearly"], "home_points", [80]),
    ],
)
def test_a_value_is_understood_or_reported(desk, heading, cells, column, values):
    report = desk.load(with_column(heading, cells))
    assert desk.column(f"SELECT {column} FROM games ORDER BY game_date") == values
    assert list(reasons(report)) == [len(cells) + 1]
    assert f"'{cells[-1]}' in {heading}" in report.skipped[0]["reason"] and "leave the column out" in report.notes[0]


def test_a_column_that_is_not_understood_can_be_left_out(desk):
    file = with_column("type", ["TV", "Radio"])
    assert "--map game_type=" in desk.refusal(file)
    assert desk.load(file, columns={"game_type": ""}).added == 2


@pytest.mark.parametrize(
    "file",
    [
        "espn_status_not_final.csv",
        with_column("season_type", [2, 1, 4]),
        with_column("status", ["", "Postponed", "Forfeit"]),
        with_column("game_status", ["Final", "Not final", "3rd Qtr", ""]),
        with_column("is_preseason", ["no", "yes"]),
        f"{RESULTS}\n2024-01-01,Reds,Blues,80,70\n2024-01-02,Reds,Blues,20,0\n",
    ],
    ids=["ESPN", "preseason", "only exceptions", "running", "preseason flag", "forfeit"],
)
def test_only_games_that_count_and_were_played_out_are_results(desk, file):
    report = desk.load(file)
    assert report.added == 1 and 2 not in reasons(report) and 3 in reasons(report)


def test_a_team_box_of_the_preseason_or_of_an_unknown_type_is_reported(desk):
    box = (MISREAD / "espn_team_box_same_games.csv").read_text()
    assert "exhibition" in desk.refusal(box.replace("-04,2,", "-04,1,"))
    assert "'9' in season_type" in desk.refusal(box.replace("-04,2,", "-04,9,"))
    assert "'left' in team_home_away" in desk.refusal(box.replace(",home,", ",left,"))


def test_a_postseason_flag_and_a_spread_are_read(desk):
    desk.load("postseason_flag_and_spread.csv")
    assert desk.games("game_type, neutral") == [("regular", False), ("playoffs", True)]
    assert desk.column("SELECT home FROM outside_forecasts ORDER BY game_id") == [-4.5, 2.5]


def test_the_visitors_spread_is_turned_and_a_telling_column_that_is_not_read_is_named(desk):
    report = desk.load(with_column("away_spread,was_playoff_match", ["4.5,yes"]))
    assert desk.column("SELECT home FROM outside_forecasts") == [-4.5]
    assert "--map playoffs=was_playoff_match" in report.notes[0]


SEATTLE = [("2024-06-01", "Seattle Storm", 80, 70, "Chicago Sky")]


@pytest.mark.parametrize(
    "file",
    [
        "mirrored_rows.csv",
        "date,team,opponent,pts,opp_pts,location\n2024-06-01,Sky,Storm,70,80,Away\n2024-06-01,Storm,Sky,80,70,Home\n",
        "game_id,date,team,home_away,points\n7,2024-06-01,Sky,A,70\n7,2024-06-01,Storm,H,80\n",
        "date,team,opponent,site,points\n2024-06-01,Storm,Sky,,80\n2024-06-01,Sky,Storm,@,70\n",
        "date,team,opponent,is_home,result\n2024-06-01,Sky,Storm,N,L 80-70\n",
        "date,winner,loser,winner_score,loser_score,WLoc\n2024-06-01,Storm,Sky,80,70,H\n",
    ],
    ids=["mirrored", "words", "no opponent", "own points only", "one side", "winner and loser"],
)
def test_rows_from_one_side_give_one_game_with_the_right_host(desk, file):
    assert not desk.load(file).skipped
    assert desk.games() == SEATTLE and desk.games("neutral") == [(False,)]


def test_a_sides_forecast_and_line_are_the_home_teams_once_stored(desk):
    desk.load("date,team,opponent,pts,opp_pts,is_home,win_prob,spread\n2024-06-01,Sky,Storm,70,80,0,0.25,6\n")
    assert desk.column("SELECT home FROM outside_forecasts ORDER BY 1") == [-6, 0.75]


def test_two_sides_rows_must_agree(desk):
    rows = ["01,Reds,Blues,80,70,N", "01,Blues,Reds,70,80,N", "02,Reds,Blues,80,70,H", "02,Blues,Reds,70,80,H"]
    rows += ["03,Reds,Blues,80,70,H", "03,Blues,Reds,71,80,A", "04,Reds,Blues,80,70,Q"]
    report = desk.load("date,team,opponent,pts,opp_pts,site\n" + "".join(f"2024-01-{row}\n" for row in rows))
    assert desk.games("neutral") == [(True,)]
    causes = ["another host"] * 2 + ["another result"] * 2 + ["'Q' in site"]
    assert all(cause in each["reason"] for cause, each in zip(causes, report.skipped, strict=True))


def test_both_scores_in_one_cell_are_read_where_their_order_is_clear(desk):
    desk.load("score_in_one_cell.csv")
    visitor_first = "Date,Visitor,Home,Score\n2025-10-30,Heat,Jazz,101:111 (OT)\n"
    assert "--map away_home_score=Score" in desk.refusal(visitor_first)
    desk.load(visitor_first, columns={"away_home_score": "Score"})
    assert desk.games("home.abbreviation, home_points, away_points") == [
        ("BOS", 110, 104),
        ("UTA", 99, 108),
        ("UTA", 111, 101),
    ]
    winner_first = "".join(f"2024-01-{day},BOS,MIA,110-{70 + day}\n" for day in range(10, 30))
    assert "does not tell who won" in desk.refusal(f"date,home,away,score\n{winner_first}")


def test_tables_in_json(desk):
    desk.load("raw_resultsets.json")
    assert desk.games() == [("2019-02-01", "Boston Celtics", 105, 99, "Miami Heat")]
    assert desk.column("SELECT assists FROM team_games ORDER BY 1") == [22, 25]
    record = {"date": "2019-02-03", "home_team": {"id": 2, "full_name": "Boston Celtics"}, "home_team_score": 90}
    record |= {"visitor_team": {"id": 16, "full_name": "Miami Heat"}, "visitor_team_score": 91, "postseason": False}
    assert desk.load(desk.file(json.dumps({"data": [record]}), "games.json")).added == 1


def test_fivethirtyeights_elo_file_gives_results_and_forecasts(desk):
    finals = (MISREAD / "elo_538.csv").read_text() + "2022-06-02,2022,0,f,GSW,BOS,0.5,0.5,0.4,0.6,108,120\n"
    desk.load(finals)
    assert desk.games("game_type, home_points") == [("regular", 101), ("play-in", 120), ("playoffs", 108)]
    raptor = "SELECT home FROM outside_forecasts WHERE kind = 'FiveThirtyEight RAPTOR' ORDER BY game_id"
    assert desk.column(raptor) == [0.72, 0.62, 0.4]


def test_tables_that_name_games_by_id_ask_for_them_and_are_then_read(desk):
    assert "Import the games first" in desk.refusal("odds_by_game_id.csv")
    desk.load("odds_by_game_id.csv", "espn_status_not_final.csv")
    assert desk.workspace.rows("SELECT kind, home FROM outside_forecasts ORDER BY 1") == [
        ("moneyline", -220),
        ("spread", -5.5),
    ]


def test_possessions_under_short_headings(desk):
    assert "together with a schedule" in desk.refusal("rapm_possessions.csv")
    desk.load("rapm_possessions.csv", f"game_id,{RESULTS}\n1022300901,2023-07-01,Mercury,Aces,0,2\n")
    assert desk.workspace.rows("SELECT home_offense, offense FROM possessions ORDER BY possession_number") == [
        (-1, [1, 2, 3, 4, 5]),
        (1, [11, 12, 13, 14, 15]),
    ]


def test_play_by_play_of_another_feed_is_refused_by_its_name(desk):
    actions = json.loads((MISREAD / "playbyplay_v3.json").read_text())["game"]["actions"]
    for file in ("playbyplay_v3.json", pd.DataFrame(actions).to_csv(index=False)):
        assert "PlayByPlayV3" in (message := desk.refusal(file)) and "courtspace fetch" in message
    assert "PlayByPlayV2" in desk.refusal("GAME_ID,EVENTNUM,EVENTMSGTYPE,PCTIMESTRING\n1,1,12,12:00\n")


def test_kaggles_day_numbers_need_its_seasons(desk):
    assert "has no dates" in desk.refusal("kaggle_winner_loser.csv")
    desk.load("kaggle_winner_loser.csv", "Season,DayZero,RegionW\n2024,11/06/2023,East\n")
    assert desk.games("game_date::TEXT, home_team_id, home_points, away_points, neutral") == [
        ("2023-11-16", 9001, 80, 70, False),
        ("2023-11-20", 9001, 64, 66, False),
        ("2023-11-26", 9002, 71, 59, True),
    ]
