"""Who is who in a table of possessions."""

import pytest
from feeds import content
from uploads import RESULTS, reasons

from modeling.schema.tables import DEFENSE, OFFENSE
from modeling.store.imports import undo_import

HEADER = ",".join(["game_id", "offense_team", "points", *OFFENSE, *DEFENSE])
SMITH = "Jo Smith"


def tables(*games):
    """A schedule and its possessions, from (day of January, home, away, the teams for which a Jo Smith played)."""
    schedule, possessions = [f"game_id,{RESULTS}"], [HEADER]
    for day, home, away, with_smith in games:
        fives = {
            team: [SMITH if team in with_smith else f"{team} sub", *(f"{team} {word}" for word in "wxyz")]
            for team in (home, away)
        }
        game_id = f"{day}{home}"
        schedule.append(f"{game_id},2024-01-{day:02d},{home} BC,{away} BC,3,2")
        possessions.append(",".join([game_id, f"{home} BC", "3", *fives[home], *fives[away]]))
        possessions.append(",".join([game_id, f"{away} BC", "2", *fives[away], *fives[home]]))
    return "\n".join(schedule), "\n".join(possessions)


def smiths(desk):
    """Each one's teams, which the lineups and the minutes must agree on."""
    in_lineups = (
        "SELECT game_id, if(home_offense = 1, home_team_id, away_team_id), unnest(offense) "
        "FROM possessions JOIN games USING (game_id) ORDER BY ALL"
    )
    in_minutes = "SELECT game_id, team_id, player_id FROM player_games ORDER BY ALL"
    assert desk.workspace.rows(in_lineups) == desk.workspace.rows(in_minutes)
    return sorted(
        desk.column(
            "SELECT string_agg(DISTINCT t.name[1], '' ORDER BY t.name[1]) FROM players p "
            "LEFT JOIN player_games USING (player_id) LEFT JOIN teams t USING (team_id) "
            f"WHERE p.name = '{SMITH}' GROUP BY player_id"
        )
    )


@pytest.mark.parametrize(
    ("games", "players", "note"),
    [
        ([(1, "A", "B", "AB")], ["A", "B"], "several players"),
        ([(1, "A", "B", "A"), (1, "C", "D", "C")], ["A", "C"], "several players"),
        ([(1, "A", "B", "A"), (2, "C", "D", "C")], ["A", "C"], "several players"),
        ([(1, "A", "B", "A"), (9, "C", "B", "C"), (17, "A", "B", "A")], ["A", "C"], "several players"),
        ([(1, "A", "C", "A"), (3, "A", "C", "C"), (5, "B", "C", "C")], ["AC"], "changed teams, but could be two"),
        ([(1, "A", "B", "A"), (9, "A", "B", "B"), (20, "A", "B", "A")], ["AB"], "changed teams"),
        ([(1, "A", "B", "AB"), (20, "C", "D", "C")], ["A", "B", "C"], "could be any of several"),
        ([(1, "A", "B", "AB"), (20, "B", "C", "BC")], ["AC", "B"], "A BC, then C BC"),
    ],
    ids=["opponents", "same day", "next day", "by turns", "traded", "and back", "either", "one of two traded"],
)
def test_namesakes_are_two_and_a_traded_player_is_one(desk, games, players, note):
    files = tables(*games)
    report = desk.load(*files)
    assert smiths(desk) == players and not report.problems
    assert note in " ".join(report.notes)
    assert not desk.load(*files).changes


def test_a_later_file_shows_that_one_stored_player_is_two(desk):
    desk.load(*tables((1, "A", "B", "A"), (20, "C", "D", "C")))
    assert smiths(desk) == ["AC"]
    before = content(desk.workspace)
    desk.load(*tables((22, "A", "C", "AC")))
    assert smiths(desk) == ["A", "C"]
    assert desk.column("SELECT count(*) FROM players") == [20]
    undo_import(desk.workspace)
    assert content(desk.workspace) == before


def test_namesakes_in_two_files_of_one_import(desk):
    desk.load(*tables((1, "A", "B", "A"), (20, "C", "D", "C")), *tables((22, "A", "C", "AC")))
    assert smiths(desk) == ["A", "C"]


def test_teammates_of_one_name_are_reported(desk):
    schedule, possessions = tables((1, "A", "B", "A"))
    report = desk.load(schedule, possessions.replace("A w", SMITH))
    assert list(report.problems) == ["1A"] and f"cannot be told apart: {SMITH}" in report.notes[0]


def with_ids(possessions, id_of):
    """The same table with a column of ids beside each column of names."""
    header, *rows = (line.split(",") for line in possessions.splitlines())
    lines = [[*header, *(f"{slot}_id" for slot in header[3:])]]
    lines += [[*row, *(str(id_of(row[0], name)) for name in row[3:])] for row in rows]
    return "\n".join(map(",".join, lines))


def test_ids_outrank_names_and_meet_the_players_who_came_by_name(desk):
    desk.load(*tables((1, "A", "B", "A")))
    stored = desk.column("SELECT player_id FROM players ORDER BY 1")
    numbers = {}
    schedule, possessions = tables((3, "A", "B", "A"))
    desk.load(schedule, with_ids(possessions, lambda game, name: numbers.setdefault(name, len(numbers) + 1)))
    assert desk.column("SELECT player_id FROM players ORDER BY 1") == stored

    schedule, possessions = tables((5, "A", "C", "A"), (25, "A", "C", "C"))  # by their names, one who was traded
    numbered = with_ids(
        possessions,
        lambda game, name: 99 if (game, name) == ("25A", SMITH) else numbers.setdefault(name, len(numbers) + 1),
    )
    desk.load(schedule, numbered)
    assert smiths(desk) == ["A", "C"]


def test_names_meet_the_players_who_came_with_ids(desk):
    numbers = {}
    schedule, possessions = tables((1, "A", "B", "A"))
    desk.load(schedule, with_ids(possessions, lambda game, name: numbers.setdefault(name, len(numbers) + 1)))
    schedule, possessions = tables((3, "A", "B", "A"))
    desk.load(schedule, possessions.replace(SMITH, "JO SMITH."))
    assert desk.column("SELECT DISTINCT player_id FROM player_games ORDER BY 1") == list(range(1, 11))


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [
        ("home_offense", ("home", "Away"), "both"),
        ("single_lineup", ("sí", "no"), "mostly"),
        ("count_as_possession", ("TRUE", "1"), "half"),
    ],
)
def test_a_flag_of_a_possession_that_is_not_understood_is_reported(desk, heading, good, bad):
    schedule, possessions = tables((1, "A", "B", ""), (2, "A", "B", ""))
    cells = [heading, *good, good[0], bad]
    report = desk.load(schedule, "\n".join(f"{line},{cell}" for line, cell in zip(possessions.splitlines(), cells)))
    assert list(report.problems) == ["2A"] and f"'{bad}' in {heading}" in reasons(report)[5]
    assert desk.column("SELECT game_id FROM possessions") == ["1A"] * 2


def test_the_team_with_the_ball_may_be_given_by_the_schedules_own_id(desk):
    schedule = "game_id,date,home_id,home,away_id,away,home_points,away_points\n1A,2024-01-01,2,Celtics,14,Heat,3,2\n"
    desk.load(schedule, tables((1, "A", "B", ""))[1].replace("A BC", "2").replace("B BC", "14"))
    assert desk.column("SELECT home_offense FROM possessions ORDER BY possession_number") == [1, -1]
