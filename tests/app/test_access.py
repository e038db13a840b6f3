import ast
from pathlib import Path

import pytest
from leagues import SEASON
from visits import visit

from courtspace import access
from courtspace.ui import actions
from courtspace.ui.frame import PAGES
from modeling.errors import CourtspaceError
from modeling.runs.queue import Queue

ROOT = Path(__file__).parents[2]
OWN = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}
URL = "http://localhost:8501/Training"
PASSWORD = "correct horse battery"


def named(host):
    return {"Host": host, "Origin": f"http://{host}"}, None, f"http://{host}/"


@pytest.mark.parametrize(
    "visit", [(OWN, None, URL), (OWN, "127.0.0.1", URL), named("127.0.0.1:8501"), named("[::1]:8501")]
)
def test_the_analysts_own_browser_is_direct(visit):
    assert access.is_direct(*visit, 8501)


@pytest.mark.parametrize(
    "visit",
    [
        (OWN, "192.0.2.7", URL),
        *((OWN | {header: "192.0.2.7"}, None, URL) for header in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")),
        named("courtspace.example:8501"),
        named("localhost.example:8501"),
        named("localhost:9000"),
        named("localhost:port"),
        (OWN | {"Origin": "https://courtspace.example"}, None, URL),
        (OWN, None, "https://courtspace.example/Training"),
        ({"Host": "localhost:8501"}, None, URL),
        ({}, None, None),  # a browser that has gone while its script still runs
    ],
)
def test_anyone_else_is_not(visit):
    assert not access.is_direct(*visit, 8501)


@pytest.mark.parametrize(
    ("user", "listed"),
    [
        ({"is_logged_in": True, "email": "Coach@example.org", "email_verified": True}, True),
        ({"is_logged_in": True, "email": "coach@example.org", "email_verified": False}, False),
        ({"is_logged_in": True, "email": "oach@example.org"}, False),
        ({"is_logged_in": False, "email": "coach@example.org"}, False),
        ({}, False),
    ],
)
def test_the_allow_list(user, listed):
    assert access.is_listed(user, ["coach@example.org"]) == access.is_listed(user, "coach@example.org") == listed


def test_every_action_refuses_a_viewer(monkeypatch):
    monkeypatch.setattr(access, "is_editor", lambda: False)
    tree = ast.parse((ROOT / "courtspace/ui/actions.py").read_text())
    names = [
        node.name if isinstance(node, ast.FunctionDef) else node.targets[0].id
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.Assign)
    ]
    assert "submit" in names
    names.remove("start_demo")  # the server's own act, which takes nothing from the visitor
    for name in filter(str.islower, names):
        with pytest.raises(CourtspaceError, match="Only an editor"):
            getattr(actions, name)()


@pytest.mark.parametrize("title", PAGES)
def test_a_viewer_on_a_deep_link_reads_the_page_and_gets_no_control_or_path(trained, title):
    app = visit(trained, title, secrets={"shared": True}, workspace="another")
    assert len(app.dataframe) and not app.error and not app.button and not app.get("file_uploader")
    assert "only an editor" in app.warning[0].value
    assert not any(trained.path.parent.name in str(text.value) for text in (*app.markdown, *app.caption, *app.info))


def test_a_viewer_is_shown_no_path_in_an_error(empty):
    empty.path.write_text("not a workspace")
    assert empty.path.parent.name in visit(empty, "Home").error[0].value.replace("\\", "")
    assert empty.path.parent.name not in visit(empty, "Home", secrets={"shared": True}).error[0].value.replace("\\", "")


def unlock(app, password):
    app.sidebar.text_input[0].set_value(password)
    return next(button for button in app.button if button.label == "Unlock").click().run()


def test_a_password_makes_an_editor_until_it_changes_and_guesses_are_limited(workspace, monkeypatch):
    monkeypatch.setattr(access, "_failures", type(access._failures)(maxlen=access.MOST_TRIES))
    app = visit(workspace, "Players", secrets={"shared": True, "password": PASSWORD}, season=SEASON)
    assert "not the password" in unlock(app, "guess").error[0].value
    train = next(button for button in unlock(app, PASSWORD).button if "Train" in button.label)
    app.secrets["courtspace"]["password"] = "a new and longer one"
    assert "An editor can" in train.click().run().info[0].value and Queue(workspace).jobs() == []
    for _ in range(access.MOST_TRIES):
        unlock(app, "guess")
    assert "Too many" in unlock(app, "a new and longer one").error[0].value


def test_a_short_password_is_not_used(workspace):
    assert not visit(workspace, "Home", secrets={"shared": True, "password": "abc"}).text_input
