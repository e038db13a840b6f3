"""An analyst's own models, as docs/extending.md shows them."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from leagues import SEASON, spoil
from processes import ask, run
from visits import texts, visit

import courtspace
from modeling.errors import CourtspaceError

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/extending.md").read_text()
*NOTEBOOK, PACKAGE = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
(ENTRY_POINTS,) = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)

LINEUP_PACKAGE = """
from typing import Literal
import numpy as np
import pandas as pd
from modeling.models.authoring import LINEUPS, Artifacts, Settings, Spec, StagedModel

class OddSettings(Settings):
    flag: bool = False
    text: str = "plain"
    unbounded: float = -2.5
    count: int = 3
    maybe: str | None = None
    level: Literal[1, 2] = 2

class OnCourt(StagedModel):
    def fit(self, data, progress=None):
        rows = data.possessions
        self.level = rows.offense_points.mean()
        players = rows.melt("offense_points", [f"offense_{slot}" for slot in range(1, 6)], value_name="player_id")
        above = (players.offense_points - self.level).groupby(players.player_id)
        table = {"rating": 100 * above.sum() / (above.size() + 5000), "rating_error": 1.0, "possessions": above.size()}
        self.table = pd.DataFrame(table).reset_index()
        return self
    def predict_points(self, matchups):
        values = self.table.set_index("player_id").rating.reindex(matchups.players[:, :5].ravel(), fill_value=0)
        return self.level + values.to_numpy().reshape(-1, 5).sum(1) / 100
    def ratings(self, as_of=None):
        return self.table
    def rating_covariance(self, player_ids):
        return np.eye(len(player_ids))
    def draw_ratings(self, player_ids, draws, rng):
        means = self.table.set_index("player_id").rating.reindex(player_ids, fill_value=0)
        return rng.normal(means, 1, (draws, len(means)))
    def save(self):
        return Artifacts({"player_ratings": self.table}, summary={"level": self.level})
    def load(self, saved):
        self.table, self.level = saved.tables["player_ratings"], saved.summary["level"]
        return self

SPEC = Spec(name="on-court", family="lineup", about="On.", model="on_court:OnCourt", reads=LINEUPS, quick=OddSettings())
"""

TRAIN_FROM_THE_PAGE = """
import json, sys
from processes import wait_for
from visits import control, headline, press, visit
from modeling.runs.queue import Queue
from modeling.store.workspace import Workspace

workspace = Workspace(sys.argv[1])
app = visit(workspace, "Training", models="record,on-court")
for label, value in {"Padding": 4.0, "Flag": True, "Text": "a, b", "Unbounded": -1e6, "Level": 1}.items():
    assert not control(app, label).set_value(value).run().exception
app = press(visit(workspace, "Training", **app.query_params), "Train")
job = wait_for(Queue(workspace), Queue(workspace).jobs()[0])
assert job.state == "finished", job
pages = [visit(workspace, title) for title in ("Home", "Players", "Lineup Lab", "Games", "Training")]
pages += [visit(workspace, "Model Comparison", view="inside", family=family) for family in ("lineup", "game")]
assert not [error.value for page in pages for error in page.error]
print(json.dumps([headline(page) for page in pages[1:3]]))
"""


def install(folder, monkeypatch, modules, entry_points):
    """What pip leaves of a package, on the path of every process that the test starts."""
    (about := folder / "own_models-1.0.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: own-models\nVersion: 1.0\n")
    lines = [f"{name} = {target}" for name, target in entry_points.items()]
    (about / "entry_points.txt").write_text("\n".join(["[courtspace.models]", *lines]))
    for name, source in modules.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (folder, ROOT / "tests", ROOT))))


def test_a_packages_models_reach_the_form_the_workers_and_the_leaderboards(workspace, tmp_path, monkeypatch):
    entry_points = tomllib.loads(ENTRY_POINTS)["project"]["entry-points"]["courtspace.models"]
    modules = {"record_model": PACKAGE, "on_court": LINEUP_PACKAGE}
    with monkeypatch.context() as patch:
        install(tmp_path / "site", patch, modules, entry_points | {"on-court": "on_court:SPEC"})
        done = subprocess.run(
            [sys.executable, "-c", TRAIN_FROM_THE_PAGE, workspace.path], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        players, lab = json.loads(done.stdout)
        assert "under on-court" in players and "changes this five by" in lab
        settings = {row["model"]: row["settings"] for row in ask(workspace, "runs")}
        assert settings["record"] == {"padding": 4, "count_playoffs": True}
        assert settings["on-court"] == {
            "flag": True,
            "text": "a, b",
            "unbounded": -1e6,
            "count": 3,
            "maybe": None,
            "level": 1,
        }
        ask(workspace, "train", "home-rate", "mean")
        board = {row["model"]: row for row in ask(workspace, "compare")}
    assert board["record"]["games"] == 200
    for model in ("record", "on-court"):
        assert board[model]["gain_low"] < board[model]["gain"] < board[model]["gain_high"]
    assert "record" not in {row["model"] for row in ask(workspace, "compare")}  # it is no longer installed


def test_a_broken_package_is_left_out_and_stops_nothing(workspace, tmp_path, monkeypatch):
    taken = PACKAGE.replace('name="record"', 'name="elo"')
    install(tmp_path / "site", monkeypatch, {"taken": taken}, {"gone": "nowhere:SPEC", "taken": "taken:RECORD"})
    done = run(workspace, "train", "elo")
    assert done.returncode == 0 and "No module named 'nowhere'" in done.stderr and "already called 'elo'" in done.stderr


def test_the_notebook_examples(workspace, monkeypatch):
    monkeypatch.setenv("COURTSPACE_DB", str(workspace.path))
    boards = []
    exec("\n".join(NOTEBOOK), {"print": boards.append})
    for board, label in zip(boards, ("forest (imported)", "by period (imported)"), strict=True):
        row = board.set_index("label").loc[label]
        assert row.gain_low < row.gain_high
    assert "by period (imported)" in texts(visit(workspace, "Model Comparison", view="pair"))
    assert "home edge (imported)" in set(visit(workspace, "Model Comparison", family="game").dataframe[0].value.Model)


@pytest.fixture
def notebook(workspace):
    return courtspace.open_league(workspace.path)


def test_a_models_own_predictions_handed_back_score_exactly_as_it_does(notebook):
    ridge, elo = notebook.train("ridge", "elo").run_id
    notebook.add_predictions(
        notebook.table(ridge, "possession_predictions").sample(frac=1, random_state=0), name="copy"
    )
    notebook.add_predictions(notebook.table(elo, "game_predictions"), name="copy")
    for cohort in (None, "playoffs"):
        copies = notebook.compare(cohort=cohort).query("label == 'copy (imported)'")
        assert copies.family.tolist() == ["lineup", "game"]
        assert copies[["gain", "gain_low", "gain_high"]].to_numpy() == pytest.approx(0, abs=1e-9)


def test_possession_predictions_replace_those_of_their_name_and_are_not_retrained(notebook, workspace):
    wanted = notebook.possessions_to_predict()
    assert not {"offense_points", "defense_points", "offense_lead"} & set(wanted)
    for points in (1.0, 1.1):
        notebook.add_predictions(wanted.assign(prediction=points), name="flat")
    (run_id,) = notebook.runs().run_id
    assert set(notebook.table(run_id, "possession_predictions").prediction) == {1.1}
    spoil(workspace)
    assert notebook.runs().stale.all() and ask(workspace, "runs", "refresh") == []
    assert "from your notebook" in run(workspace, "train", "given", "--season", SEASON).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.iloc[1:], "1 of the .* holdout possessions"),
        (lambda rows: rows.iloc[:-1], "1 of the .* playoffs possessions"),
        (lambda rows: pd.concat([rows, rows.head(1)]), "more than one prediction"),
        (lambda rows: rows.assign(prediction=110), "not points per 100"),
        (lambda rows: rows.drop(columns="prediction"), "need the column prediction"),
        (lambda rows: rows.assign(game_id=7), "'7' is no game"),
        (lambda rows: rows[["game_id"]].drop_duplicates().assign(home_win_probability=55), "from 0 to 1"),
    ],
)
def test_predictions_that_cannot_be_compared_fairly_are_refused(notebook, change, message):
    with pytest.raises(CourtspaceError, match=message):
        notebook.add_predictions(change(notebook.possessions_to_predict().assign(prediction=1.1)), name="mine")
    assert notebook.runs().empty
