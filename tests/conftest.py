import shutil
import socket

import pytest
from hypothesis import settings
from leagues import SEASON, SMALL, model_inputs
from sources import serve_sources

from modeling.runs.registry import trainable_models
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.sources.demo.league import simulate_league
from modeling.store.games import store_simulation
from modeling.store.workspace import Workspace

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_workspace_and_no_workers(tmp_path_factory):
    """No test can reach a user's workspace or the internet, and training stays in this process by default."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURTSPACE_DB", str(tmp_path_factory.mktemp("default") / "default.duckdb"))
        patch.setenv("COURTSPACE_WORKERS", "1")
        patch.delenv("COURTSPACE_SCHEDULER", raising=False)
        with socket.socket() as closed:  # bound and not listening, so a download is refused on this machine
            closed.bind(("127.0.0.1", 0))
            for name in ("COURTSPACE_ARCHIVE_URL", "COURTSPACE_NBA_URL"):
                patch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}/")
            yield


@pytest.fixture(scope="session")
def league():
    return simulate_league(SMALL)


@pytest.fixture(scope="session")
def data(league):
    return model_inputs(league)


@pytest.fixture(scope="session")
def _untrained(league, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("small") / "small.duckdb")
    store_simulation(workspace, league, SMALL.model_dump_json())
    return workspace


@pytest.fixture
def workspace(_untrained, tmp_path):
    """The small league, with nothing trained."""
    return Workspace(shutil.copy(_untrained.path, tmp_path))


@pytest.fixture(scope="session")
def trained(_untrained, tmp_path_factory):
    """The small league with every model trained. Tests share it, and only read."""
    workspace = Workspace(shutil.copy(_untrained.path, tmp_path_factory.mktemp("trained")))
    small = {"power": {"sizes": (0, 8), "seasons": (1,), "networks": ("deep-sets",), "teams": 6}}
    for model in trainable_models():
        train(workspace, Request(model, SEASON, changes=small.get(model, {})))
    train(workspace, Request("ridge", SEASON, "full"))
    train(workspace, Request("additive", SEASON, "full"))
    train(workspace, Request("transfer", "2023-24"))
    train(workspace, Request("embedding", "2023-24", "full"))
    return workspace


@pytest.fixture
def empty(tmp_path):
    return Workspace(tmp_path / "league.duckdb")


@pytest.fixture
def site(monkeypatch):
    with serve_sources(monkeypatch) as server:
        yield server
