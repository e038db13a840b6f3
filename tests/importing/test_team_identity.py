"""Which rows are about the same team, and which league they belong to."""

import hashlib
from itertools import permutations

import pytest
from feeds import content
from uploads import MISREAD, RESULTS, reasons

from modeling.store.imports import undo_import

WITH_IDS = "date,home_id,home,away_id,away,home_points,away_points"
MASCOTS, BOX = "espn_schedule_mascots.csv", "espn_team_box_same_games.csv"
BY_NAME = f"{RESULTS}\n2025-02-01,Southport Tigers,lakeside owls,61,62\n"
NBA = f"{RESULTS}\n2024-11-01,Boston Celtics,Miami Heat,110,100\n"


@pytest.mark.parametrize("order", [*permutations([MASCOTS, BOX, BY_NAME]), None])
def test_ids_part_two_tigers_and_names_still_meet_them(desk, order):
    reports = [desk.load(file) for file in order] if order else [desk.load(BY_NAME, BOX, MASCOTS)]
    assert desk.counts() == (4, 3) and not any(report.conflicts or report.skipped for report in reports)
    assert desk.column("SELECT game_id FROM team_games") == ["900000001"] * 2


def test_a_mascot_that_two_teams_share_is_settled_by_the_game_or_reported(desk):
    desk.load(MASCOTS)
    report = desk.load("date,home,away,spread\n2025-01-07,Tigers,Owls,3\n2025-03-01,Tigers,Owls,-1\n")
    assert desk.workspace.rows("SELECT game_id, home FROM outside_forecasts") == [("900000002", 3)]
    assert "'Northfield Tigers' or 'Southport Tigers'" in reasons(report)[3]


def test_a_box_score_leaves_a_neutral_site_neutral(desk):
    desk.load(MASCOTS)
    rows = (MISREAD / BOX).read_text().replace("900000001,2025-01-04", "900000003,2025-01-11")
    box = rows.replace("home,70", "home,81").replace("21,Lakeside Owls,away,60", "12,Southport Tigers,away,77")
    assert desk.load(box).changes and not desk.load(box).changes
    assert desk.games("source, neutral")[-1] == ("hoopR", True)


def test_a_club_keeps_its_id_through_its_sponsors(desk):
    desk.load("sponsor_rename.csv")
    assert desk.counts() == (2, 2)
    desk.load(f"{RESULTS}\n2022-02-01,Zenithbank Riverton,Hillside BC,70,60\n")
    desk.load(f"{WITH_IDS}\n2022-11-01,RIV,Orbit Riverton,HIL,Hillside BC,90,60\n")
    assert desk.counts() == (4, 2) and desk.games("home.name")[-1] == ("Orbit Riverton",)


def test_an_id_is_remembered_for_a_team_that_came_by_name_until_that_is_undone(desk):
    desk.load(f"{RESULTS}\n2024-01-01,Riverton,Hillside,80,70\n")
    desk.load(f"{WITH_IDS}\n2024-01-02,1,Riverton,2,Hillside,81,70\n")
    only_ids = f"{RESULTS}\n2024-01-03,2,1,82,70\n"
    desk.load(only_ids)
    assert desk.games("home.name") == [("Riverton",), ("Riverton",), ("Hillside",)]
    for _ in range(2):
        undo_import(desk.workspace)
    desk.load(only_ids)
    assert desk.counts() == (2, 4)


def test_another_id_is_another_team_whatever_its_name(desk):
    desk.load(f"{WITH_IDS}\n2024-01-02,1,Tigers,2,Owls,81,70\n")
    report = desk.load(f"{WITH_IDS}\n2024-01-05,3,Tigers,2,Owls,66,70\n")
    assert desk.counts() == (2, 3) and "kept apart" in report.notes[-1]


@pytest.mark.parametrize(
    "header, stored, other", [(WITH_IDS, "1,Lions A,2,Owls", "3,Lions B,2,Owls"), (RESULTS, "Lions,Owls", "Bears,Owls")]
)
def test_one_like_game_does_not_make_two_teams_one(desk, header, stored, other):
    desk.load(f"{header}\n2024-01-02,{stored},81,70\n")
    report = desk.load(f"{header}\n2024-01-02,{other},81,70\n2024-01-09,{other},60,70\n")
    assert desk.counts() == (2, 3) and "already known" in reasons(report)[2]


def test_a_team_that_came_as_a_number_takes_its_name_later(desk):
    desk.load(f"{RESULTS}\n2025-01-01,11,21,50,40\n")
    desk.load(MASCOTS)
    assert desk.games()[0] == ("2025-01-01", "Northfield Tigers", 50, 40, "Lakeside Owls")


def test_the_same_games_show_that_two_names_are_one_team(desk):
    desk.load(f"{RESULTS}\n2024-01-01,Riverton,Hillside,80,70\n2024-01-02,Lakeside,Southport,60,50\n")
    report = desk.load(f"{RESULTS}\n2024-01-01,Riverton BC,Hillside,80,70\n2024-01-09,Hillside,Riverton BC,66,70\n")
    assert desk.counts() == (3, 4) and "'Riverton BC' is taken to be 'Riverton'" in report.notes[0]
    report = desk.load(f"{RESULTS}\n2024-01-01,Lakeside,Hillside,80,70\n2024-01-20,Lakeside,Hillside,81,70\n")
    assert "already known, with 'Riverton' in place of 'Lakeside'" in reasons(report)[2]


def test_spellings_of_one_name_are_one_team(desk):
    desk.load("trailing_period_team.csv")
    assert desk.counts() == (2, 2)
    rows = ["01,St. Mary's,Barça", "02,St Marys,BARCA", "03,U-18,hillside*", "04,U 18,Riverton B"]
    desk.load(RESULTS + "".join(f"\n2024-11-{row},80,70" for row in rows))
    names = ["Barça", "Hillside", "Riverton", "Riverton B", "St. Mary's", "U-18"]
    assert desk.column("SELECT name FROM teams ORDER BY 1") == names


def test_the_wnbas_history(desk):
    desk.load("wnba_history.csv", f"{RESULTS}\n2001-06-01,UTA,ORL,70,60\n2001-06-02,Comets,Miami,70,60\n")
    assert desk.workspace.league() == "wnba"
    assert desk.column("SELECT name FROM teams WHERE team_id = 1611661321 ORDER BY season") == [
        "Detroit Shock",
        "Tulsa Shock",
        "Dallas Wings",
    ]
    assert desk.games("home_team_id, away_team_id")[:2] == [(1611661319, 1611661323), (1611661316, 1611661326)]
    assert desk.games("g.season, neutral")[-2:] == [("2016", False), ("2020", True)]


def test_in_the_nba_an_official_id_outranks_a_name_and_espns_is_no_official_id(desk):
    desk.load(
        f"{WITH_IDS}\n2024-11-01,1610612746,Los Angeles,1610612747,Boston,110,100\n",
        f"{WITH_IDS}\n"
        + "".join(f"2024-11-0{day},2,Celtics,14,Heat,99,98\n" for day in (2, 3))
        + "2024-11-04,2,Celts,14,Heat,99,90\n",
        f"{RESULTS}\n2009-11-01,Hornets,Bobcats,90,80\n",
    )
    teams = desk.games("home.abbreviation, away.abbreviation")
    assert teams == [("NOH", "CHA"), ("LAC", "LAL"), *[("BOS", "MIA")] * 3]


@pytest.mark.parametrize(
    ("held", "file", "cause"),
    [
        ("trailing_period_team.csv", NBA, "are the NBA's, but this workspace holds another league"),
        ("trailing_period_team.csv", "date,home,away,spread\n2024-11-01,BOS,MIA,-3\n", "are the NBA's"),
        ("trailing_period_team.csv", "mirrored_rows.csv", "are the WNBA's"),
        (NBA, f"{RESULTS}\n2024-11-02,Boston,Miami,70,60\n2024-11-03,Denver,Riverton,70,60\n", "'Riverton' is no NBA"),
        (NBA, f"{RESULTS}\n2024-07-12,ATL,CHI,70,60\n", "dates of the WNBA's season"),
        ("mirrored_rows.csv", f"{RESULTS}\n2024-12-12,ATL,CHI,120,110\n", "dates of the NBA's season"),
    ],
    ids=["NBA", "NBA lines", "WNBA", "cities", "summer", "winter"],
)
def test_one_leagues_games_do_not_join_anothers(desk, held, file, cause):
    desk.load(held)
    before = content(desk.workspace)
    assert cause in desk.refusal(file) and content(desk.workspace) == before


def test_a_league_whose_teams_share_the_nbas_names_says_so_once(desk):
    desk.load("trailing_period_team.csv")
    namesakes = f"{RESULTS}\n2024-11-01,Hawks,Kings,70,60\n"
    assert "--league other" in desk.refusal(namesakes)
    desk.load(namesakes, league="other")
    desk.load(namesakes.replace("11-01", "11-09"))
    assert desk.counts() == (4, 4) and desk.workspace.league() == "other"


def released_id(name):
    return 10**14 + int.from_bytes(hashlib.sha256(name.casefold().encode()).digest()[:5])


def fill_as_released(desk, season, games):
    """What 0.1.0 stored: a team for each name, under an id made from it."""
    with desk.workspace.write() as db:
        db.execute("UPDATE workspace SET league = 'other'")
        for game_id, day, home, away, *points in games:
            row = [game_id, season, day, released_id(home), released_id(away), *points]
            db.execute("INSERT INTO games VALUES (?, ?, 'regular', ?, ?, ?, ?, ?, false, false, 'results', NULL)", row)
            for name in (home, away):
                team = [season, released_id(name), name[:3], name]
                db.execute("INSERT OR IGNORE INTO teams VALUES (?, ?, ?, ?, NULL, NULL, '#777777')", team)


RELEASED = {
    MASCOTS: [
        ("900000001", "2025-01-04", "Tigers", "Owls", 70, 60),
        ("900000002", "2025-01-07", "Tigers", "Owls", 55, 66),
        ("box", "2025-01-04", "Northfield Tigers", "Lakeside Owls", 70, 60),
    ],
    "sponsor_rename.csv": [
        ("a", "2021-10-14", "ACME RIVERTON", "HILLSIDE BC", 80, 70),
        ("b", "2022-01-20", "HILLSIDE BC", "ZENITHBANK RIVERTON", 75, 77),
    ],
    "trailing_period_team.csv": [
        ("a", "2024-10-05", "Riverton", "Hillside", 80, 70),
        ("b", "2024-10-17", "Hillside.", "Riverton", 78, 86),
    ],
}


@pytest.mark.parametrize(
    ("file", "season", "counts"),
    [
        (MASCOTS, "2024-25", (3, 3)),
        ("sponsor_rename.csv", "2021-22", (2, 2)),
        ("trailing_period_team.csv", "2024-25", (2, 2)),
    ],
)
def test_importing_a_file_again_mends_what_the_release_made_of_it(desk, file, season, counts):
    fill_as_released(desk, season, RELEASED[file])
    _, day, home, away, *_ = RELEASED[file][1]
    sides = sorted([(released_id(home), -3), (released_id(away), 3)])
    with desk.workspace.write() as db:
        line = [day, sides[0][0], sides[1][0], sides[0][1], sides[1][1]]
        db.execute("INSERT INTO outside_numbers VALUES ('spread', ?, ?, ?, ?, ?)", line)
    before = content(desk.workspace)
    assert "corrected" in desk.load(file).notes[-1]
    assert desk.counts() == counts == (len(desk.games()), counts[1])
    assert desk.column("SELECT home FROM outside_forecasts") == [-3]
    assert not desk.load(file).changes
    undo_import(desk.workspace)
    assert content(desk.workspace) == before


def test_teams_that_the_release_stored_by_name_keep_their_ids(desk):
    fill_as_released(desk, "2024-25", [("7", "2025-01-04", "Tigers", "Owls", 70, 60)])
    header = (MISREAD / MASCOTS).read_text().splitlines()[0]
    same = f"{header}\n7,2025-01-04,2,FALSE,11,Tigers,Northfield Tigers,70,21,Owls,Lakeside Owls,60\n"
    assert not desk.load(same).changes
    desk.load(same.replace("7,2025-01-04", "8,2025-11-04"))
    assert desk.games("home_team_id, away_team_id") == [(released_id("Tigers"), released_id("Owls"))] * 2
