"""A choice lasts as long as its context, and a page's link says all that the page shows."""

import random

import pytest
from leagues import SEASON
from visits import control, controls, headline, pick, picked, press, screen, texts, visit

from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store.runs import list_runs

FIRST, SECOND = "Brackwater Herons", "Cinder Falls Smiths"
EARLIER = "2023-24"
WALKS = {
    "Home": 3,
    "Team Map": 10,
    "Transfer Learning": 4,
    "Lineup Lab": 60,
    "Players": 16,
    "Games": 16,
    "Model Comparison": 24,
    "Training": 16,
    "Data": 4,
}
NOT_CHOICES = ("Name", "Note", "Open another, or type a name for a new one")  # each waits for its own action
SIGNPOSTS = ("Question", "View", "Team")  # tried more often, since they change which controls there are


def change_at_random(widget, rng):
    if widget.type == "multiselect":
        kept = [widget.format_func(value) for value in widget.value]
        if kept and (len(kept) == widget.max_selections or rng.random() < 0.3):
            kept.remove(rng.choice(kept))
        if (others := [option for option in widget.options[:30] if option not in kept]) and rng.random() < 0.9:
            kept.append(rng.choice(others))
        widget.set_value(kept)
    elif widget.type == "number_input":
        widget.set_value(type(widget.step)(min(widget.max, widget.min + rng.randint(1, 300) * widget.step)))
    elif widget.type == "text_input":
        widget.set_value(rng.choice(["10, 20", "7", "none"]))
    else:
        widget.set_value(rng.choice(widget.options))


@pytest.mark.parametrize("title", WALKS)
def test_after_any_walk_through_the_controls_a_fresh_session_on_the_link_shows_the_same(trained, title):
    rng, app = random.Random(title), visit(trained, title)
    history = [(dict(app.query_params), screen(app))]
    for _ in range(WALKS[title]):
        if len(history) > 1 and rng.random() < 0.1:  # Back
            history.pop()
            app.query_params = dict(history[-1][0])
            assert screen(app.run()) == history[-1][1]
            continue
        widgets = [each for each in controls(app) if each.label not in NOT_CHOICES]
        (widget,) = rng.choices(widgets, [3 if each.label in SIGNPOSTS else 1 for each in widgets])
        change_at_random(widget, rng)
        assert not app.run().exception
        history.append((dict(app.query_params), screen(app)))
        assert screen(visit(trained, title, **app.query_params)) == screen(app), (widget.label, app.query_params)
    assert len({repr(shown) for _, shown in history}) > 1


@pytest.mark.parametrize("title", WALKS)
def test_a_link_full_of_nonsense_opens_the_defaults(trained, title):
    usual = visit(trained, title)
    names = {*usual.query_params, "edits", "net", "day", "players", "load", "dynamic.carry"} - {"runs"}
    assert headline(visit(trained, title, **dict.fromkeys(names, "nan,:x"))) == headline(usual)


def lab(workspace, team, question):
    return pick(pick(visit(workspace, "Lineup Lab"), "Question", question), "Team", team)


@pytest.mark.parametrize(
    ("question", "elsewhere"),
    [
        ("Is it real?", "Swap"),
        ("Replacements", "Best fives"),
        ("Swap", "Trade or absence"),
        ("With and without", "Swap"),
        ("Trade or absence", "Contributions"),
    ],
)
def test_a_change_of_team_made_under_another_question_reaches_this_one(trained, question, elsewhere):
    app = pick(pick(lab(trained, FIRST, question), "Question", elsewhere), "Team", SECOND)
    assert headline(pick(app, "Question", question)) == headline(lab(trained, SECOND, question))


def test_a_poll_that_left_the_browser_before_a_change_of_team_does_not_bring_the_old_five_back(trained):
    app = lab(trained, FIRST, "Swap")
    control(app, "Team").set_value(SECOND)
    in_the_browser = app._tree.get_widget_states()  # the new team, and still the old team's five
    answer = headline(app.run())
    assert headline(app._run(in_the_browser)) == answer == headline(lab(trained, SECOND, "Swap"))


def test_a_typed_record_belongs_to_its_five(trained):
    app = lab(trained, FIRST, "Is it real?")
    control(app, "Observed net rating").set_value(33.0).run()
    pick(pick(app, "Question", "Swap"), "Question", "Is it real?")
    assert headline(app).startswith("##### +33.0 over") and "not the five's own" in texts(app)
    pick(app, "Question", "Swap")
    pick(app, "Lineup", *picked(app, "Lineup")[:4], picked(app, "Put in"))
    assert not headline(pick(app, "Question", "Is it real?")).startswith("##### +33.0 over")


@pytest.mark.parametrize(("label", "option"), [("Season", EARLIER), ("Team", SECOND)])
def test_locked_players_do_not_outlive_their_season_or_team(workspace, label, option):
    for season in (SEASON, EARLIER):
        train(workspace, Request("ridge", season))
    app = lab(workspace, FIRST, "Best fives")
    pick(app, "Locked in", *control(app, "Locked in").options[:3])
    pick(pick(app, "Question", "Swap"), "Question", "Best fives")
    assert len(picked(app, "Locked in")) == 3
    assert picked(pick(app, label, option), "Locked in") == []


def test_edited_minutes_last_until_the_move_changes(trained):
    unedited = lab(trained, FIRST, "Trade or absence")
    reserve = unedited.data_editor[0].value.index[-1]
    app = visit(trained, "Lineup Lab", **unedited.query_params, edits=f"{reserve}:30")
    edited = headline(app)
    assert edited != headline(unedited)
    assert headline(pick(pick(app, "Question", "Swap"), "Question", "Trade or absence")) == edited
    assert "edits" not in pick(app, "Traded away or absent").query_params


def test_compared_players_stay_through_a_change_of_team_or_date(trained):
    app = visit(trained, "Players")
    compared = control(app, "Players").options[20:23]
    pick(app, "Players", *compared)
    pick(app, "Team", SECOND)
    pick(app, "As of", control(app, "As of").options[0])
    assert picked(app, "Players") == compared


def test_under_each_model_follows_the_date(trained):
    def ratings(app):
        side_by_side, by_model = (table.value for table in app.dataframe[1:3])
        return side_by_side.Net.iloc[0], by_model.set_index("Model").Net

    app = visit(trained, "Players")
    final, by_model = ratings(app)
    assert by_model["dynamic"] == pytest.approx(final) and "ridge" in by_model
    early, by_model = ratings(pick(app, "As of", control(app, "As of").options[2]))
    assert early != pytest.approx(final) and by_model.to_dict() == {"dynamic": pytest.approx(early)}
    assert "left out: ridge" in texts(app)


def test_an_older_run_is_named_promoted_and_noted(workspace):
    older, _, _ = (train(workspace, Request(model, SEASON))[0] for model in ("prior-ridge", "ridge", "elo"))
    app = pick(visit(workspace, "Training"), "Look at one run", "prior-ridge")
    control(app, "Name").set_value("Mine")
    press(app, "Save")
    assert picked(app, "Look at one run").startswith("Mine")
    press(app, "Make it the default")
    control(app, "Note").set_value("For the report")
    press(app, "Save")
    marked = [run for run in list_runs(workspace) if run.name or run.note or run.promoted_at]
    assert [(run.run_id, run.name, run.note) for run in marked] == [(older.run_id, "Mine", "For the report")]
    assert marked[0].promoted_at


def test_two_teams_of_one_name_can_each_be_chosen(workspace):
    train(workspace, Request("ridge", SEASON))
    with workspace.write() as db:
        db.execute("UPDATE teams SET name = 'Tigers' WHERE team_id IN (1, 2)")
    app = visit(workspace, "Players")
    both = [option for option in control(app, "Team").options if option.startswith("Tigers")]
    assert {pick(app, "Team", option).query_params["team"] for option in both} == {"1", "2"}
