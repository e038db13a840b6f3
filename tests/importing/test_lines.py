import pytest
from feeds import game_log

from modeling.api.comparison import compare
from modeling.errors import CourtspaceError
from modeling.runs.importing import import_paths
from modeling.runs.request import Request
from modeling.runs.train import train

GAMES = [(f"00224000{day}", f"2024-11-{day}", 100 + day % 2 * 20, 110) for day in range(13, 23)]
HEADER = "date,away,home,whos_favored,spread,moneyline_away,moneyline_home\n"


def load(workspace, **files):
    for name, text in files.items():
        workspace.path.with_name(f"{name}.csv").write_text(text)
    return import_paths(workspace, [workspace.path.with_name(f"{name}.csv") for name in files])


def test_lines_find_their_games_whichever_comes_first_and_whoever_is_called_home(empty):
    load(empty, lines=HEADER + "11/13/24,ny,bos,home,6.5,210,-250\n11/14/24,Celtics,New York Knicks,away,3,,\n")
    assert empty.league() is None
    load(empty, log=game_log(GAMES).to_csv(), other="date,team1,team2,prob1\n2024-11-13,Celtics,Knicks,0.75\n")
    assert empty.rows("FROM outside_forecasts ORDER BY ALL") == [
        ("0022400013", "FiveThirtyEight", 0.75, 0.25),
        ("0022400013", "moneyline", -250, 210),
        ("0022400013", "spread", -6.5, 6.5),
        ("0022400014", "spread", -3, 3),
    ]


def test_a_stray_price_is_skipped_and_named_and_the_rest_join_the_leaderboard(empty):
    rows = [
        f'11/{day}/24,ny,bos,home,"2,5",{"8,-300" if day == 13 else "120,-140" if day < 18 else ","}\n'
        for day in range(13, 23)
    ]
    report = load(empty, lines=HEADER + "".join(rows), log=game_log(GAMES).to_csv())
    assert [(each["row"], each["reason"][:40]) for each in report.skipped] == [
        (2, "'8' in moneyline_away is not in American")
    ]
    runs = [train(empty, Request("elo", "2024-25"))[0]]
    whole, part = (compare(empty, runs, "regular", also=also) for also in ([], ["moneyline"]))
    assert (set(whole.label), set(whole.games)) == ({"elo", "point spread"}, {10})
    assert (set(part.label), set(part.games)) == ({"elo", "point spread", "moneyline"}, {4})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("11/13/24,xyz,bos,home,6.5,210,-250", "'xyz' in away is no NBA team"),
        ("11/13/24,ny,bos,bos,6.5,210,-250", "not 'home' or 'away'"),
        ("11/13/24,ny,bos,home,six,210,-250", "'six' in spread is not a point spread"),
    ],
)
def test_a_line_that_cannot_be_read_is_skipped_with_its_reason(empty, row, cause):
    report = load(empty, lines=f"{HEADER}{row}\n11/14/24,ny,bos,home,1,,\n11/15/24,ny,bos,home,1,,\n")
    assert [each["row"] for each in report.skipped] == [2] and cause in report.skipped[0]["reason"]
    assert report.outside["spread"]["read"] == 2


@pytest.mark.parametrize("prices", ["-250;+150", "1,4;2,5", "1.40;2.50"])
def test_american_and_decimal_odds_are_the_same_line(empty, prices):
    load(empty, log=game_log(GAMES).to_csv(), odds=f"Date;Home;Away;Home odds;Away odds\n2024-11-13;BOS;NYK;{prices}\n")
    assert empty.rows("FROM outside_forecasts") == [("0022400013", "moneyline", -250, 150)]


@pytest.mark.parametrize("key", ["date,home,away", "game_id"])
def test_an_analysts_forecasts_join_the_leaderboard(empty, key):
    rows = [
        f"{game[2:] if key == 'game_id' else f'{day},BOS,NYK'},{90 if home > away else 10}"
        for game, day, home, away in GAMES
    ]
    load(empty, log=game_log(GAMES).to_csv(), elo="\n".join([f"{key},home_win_probability", *rows]))
    board = compare(empty, [train(empty, Request("elo", "2024-25"))[0]], "regular").set_index("label")
    assert board.brier["elo (imported)"] == pytest.approx(0.01) and board.brier["elo"] > 0.2


def test_spreads_without_signs_or_with_the_wrong_ones_are_refused(empty):
    games = [(f"00224000{day}", f"2024-12-{day}", 100 + day % 2 * 20, 110) for day in range(10, 30)]
    load(empty, log=game_log(games).to_csv())
    for spread, cause in ((abs, "has no signs"), (int, "other way round")):
        rows = "".join(f"{day},BOS,NYK,{spread(home - away)}\n" for _, day, home, away in games)
        with pytest.raises(CourtspaceError, match=cause):
            load(empty, lines=f"date,home,away,spread\n{rows}")
    assert empty.rows("FROM outside_numbers") == []
