"""Checks on real NBA files, which cannot be distributed. docs/architecture.md says how to supply them."""

import os
from pathlib import Path

import pandas as pd
import pytest
from import_accuracy import measure

from modeling.api.teams import style_map
from modeling.runs.importing import import_paths
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store.runs import load_table
from modeling.store.workspace import Workspace

DATA = Path(os.environ.get("COURTSPACE_REAL_DATA", Path(__file__).parents[2] / "shared" / "data"))
pytestmark = pytest.mark.skipif(not (DATA / "archives").exists(), reason="COURTSPACE_REAL_DATA holds no real seasons")


@pytest.fixture(scope="module")
def nba(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("nba") / "nba.duckdb")
    import_paths(workspace, [DATA / "archives", DATA / "game_logs"])
    return workspace


def test_the_archives_match_the_official_box_scores(nba):
    found = measure(nba, pd.concat(map(pd.read_parquet, (DATA / "answers").glob("box_*.parquet"))))
    assert found["date, sides and score right"] == 1
    assert found["possessions add up"] >= 0.998
    assert found["plus-minus exact"] >= 0.993
    assert found["seconds within 5"] >= 0.995
    assert 0.88 <= found["single lineup"] <= 0.92


def test_per_game_json_agrees_with_the_archives(nba, tmp_path):
    json = Workspace(tmp_path / "json.duckdb")
    assert import_paths(json, [DATA / "live_json.tar.xz"]).added > 150
    ours, theirs = (
        set(workspace.rows("SELECT game_id, sum(hash(p)) FROM possessions p GROUP BY 1")) for workspace in (json, nba)
    )
    archived = {game_id for game_id, _ in theirs}
    assert {row for row in ours if row[0] in archived} <= theirs


def test_ridge_agrees_with_an_independent_rapm(nba):
    run, _ = train(nba, Request("ridge", "2024-25"))
    answer = pd.read_csv(DATA / "answers" / "rapm_2024-25.csv").query("POSS >= 2000")
    both = load_table(nba, run.run_id, "player_ratings").merge(answer, left_on="player_id", right_on="PLAYER_ID")
    assert len(both) == len(answer)
    assert both.rating.corr(both.RAPM) >= 0.95


def test_seeds_agree_on_the_style_map(nba):
    space = style_map(nba, train(nba, Request("style", "2024-25"))[0])
    assert space.teams.season.nunique() == 21
    assert space.agreement(*space.by_seed[:2]) >= 0.7
