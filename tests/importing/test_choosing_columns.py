"""Saying which column is which: with --map, and in the Data page's form."""

import pandas as pd
from processes import ask, run, wait_for
from uploads import MISREAD, RESULTS
from visits import press, visit

from modeling.runs.queue import Queue

SPANISH = "Fecha,Casa,Fuera,PC,PF\n2024-10-30,Unicaja,Breogán,90,81\n"
MAPPING = dict(zip(RESULTS.split(","), ("Fecha", "Casa", "Fuera", "PC", "PF")))
LABELS = dict(zip(("Date", "Home team", "Away team", "Home points", "Away points"), MAPPING.values()))
PLAIN = f"{RESULTS}\n2024-11-02,Breogán,Unicaja,70,75\n"


def test_the_command_maps_a_table_inside_an_archive(desk):
    archive = desk.archive({"liga/octubre.csv": SPANISH})
    message = " ".join(run(desk.workspace, "import", archive).stderr.split())
    assert "octubre.csv" in message and "Fecha, Casa, Fuera, PC, PF" in message and "--map" in message
    archive = desk.archive({"liga/octubre.csv": SPANISH, "liga/november.csv": PLAIN})
    options = [f"--map={ours}={theirs}" for ours, theirs in MAPPING.items()]
    assert ask(desk.workspace, "import", archive, *options)["added"] == 2


def test_a_mapping_can_be_for_one_table_alone(desk):
    archive = desk.archive({"right.csv": PLAIN, "turned.csv": PLAIN.replace("11-02", "11-09"), "old.csv": "x,y\n1,2"})
    turned = {"home": "away", "away": "home", "home_points": "away_points", "away_points": "home_points"}
    columns = {f"turned.csv:{ours}": theirs for ours, theirs in turned.items()} | {"old.csv:layout": "none"}
    desk.load(archive, columns=columns)
    assert desk.games("home.name, home_points") == [("Breogán", 70), ("Unicaja", 75)]


def test_ids_change_sides_with_their_names(desk):
    turned = {"home": "A_TEAM", "away": "H_TEAM", "home_points": "A_SCORE", "away_points": "H_SCORE"}
    desk.load("sponsor_rename.csv", columns=turned)
    desk.load("date,home_id,away_id,home_points,away_points\n2022-02-01,HIL,RIV,60,50\n")
    assert desk.games("home.name")[::2] == [("HILLSIDE BC",)] * 2


def test_a_mapping_that_reaches_nothing_is_refused(desk):
    assert "'Playof'" in desk.refusal(PLAIN, columns={"playoffs": "Playof"})
    assert "no column 'hom'" in desk.refusal(PLAIN, columns={"hom": "home"})
    assert "no layout 'odds'" in desk.refusal(PLAIN, columns={"layout": "odds"})


def upload(desk, *paths):
    app = visit(desk.workspace, "Data")
    app.file_uploader[0].set_value([(path.name, path.read_bytes(), "text/plain") for path in paths])
    assert not app.run().exception
    return app


def menu(app, label):
    return next(box for box in app.selectbox if box.label.removesuffix(" \\*") == label)


def choose(app, choices):
    for label, heading in choices.items():
        assert not menu(app, label).set_value(heading).run().exception


def games_to_add(app):
    return sum(table.value["To add"].sum() for table in app.dataframe if "To add" in table.value)


def test_the_form_puts_a_wrong_guess_right_and_the_import_follows_it(desk):
    desk.load(PLAIN)
    app = upload(desk, desk.file(f"{RESULTS},played_on,round\n2024-01-01,Unicaja,Breogán,90,81,2024-12-24,yes\n"))
    assert menu(app, "Date").value == "date" and games_to_add(app) == 1
    choose(app, {"Date": "played_on", "Playoffs (yes or no)": "round"})
    press(app, "Import")
    queue = Queue(desk.workspace)
    wait_for(queue, queue.jobs()[0])
    assert desk.games("game_date::TEXT, game_type")[-1] == ("2024-12-24", "playoffs")


def test_the_form_reaches_each_table_of_an_archive_and_a_workbook(desk, tmp_path):
    desk.load(PLAIN)
    with pd.ExcelWriter(workbook := tmp_path / "liga.xlsx") as book:
        for name, day in (("Enero", "2025-01-05"), ("Febrero", "2025-02-05")):
            rows = pd.DataFrame([[day, "Unicaja", "Breogán", 80, 70]], columns=list(MAPPING.values()))
            rows.to_excel(book, sheet_name=name, index=False)
    app = upload(desk, desk.archive({"a.csv": PLAIN.replace("11-02", "11-20"), "b.csv": SPANISH}), workbook)
    assert menu(app, "Table").options == [
        "1. a.csv in tables.zip",
        "2. b.csv in tables.zip",
        "3. liga.xlsx, Enero",
        "4. liga.xlsx, Febrero",
    ]
    for table in (3, 1):
        choose(app, {"Table": table, **LABELS})
    assert games_to_add(app) == 3
    choose(app, {"Table": 0})
    next(radio for radio in app.radio if radio.label.startswith("Read")).set_value("none").run()
    choose(app, {"Table": 3})
    assert games_to_add(app) == 2 and menu(app, "Home team").value == "Casa"


def test_the_page_refuses_the_nba_in_another_leagues_workspace_until_told_otherwise(desk):
    desk.load(PLAIN)
    app = upload(desk, MISREAD / "utc_midnight.csv")
    assert "are the NBA's" in app.error[0].value and not any(button.label == "Import" for button in app.button)
    next(box for box in app.checkbox if "not NBA" in box.label).check().run()
    assert not app.error and games_to_add(app) == 3
