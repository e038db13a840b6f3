"""A real Dask scheduler and two workers, on loopback."""

import shutil
import subprocess
import sys
from pathlib import Path

import distributed
import pytest
from leagues import SEASON
from processes import free_port, run, until, wait_for

from modeling.errors import CourtspaceError
from modeling.runs.queue import Queue, Work
from modeling.runs.request import Request, plan
from modeling.runs.train import train, train_all
from modeling.store.runs import load_table
from modeling.store.workspace import Workspace
from modeling.training import losses

DASK = Path(sys.executable).with_name("dask")
SEARCH = Request(
    "deep-sets", SEASON, "full", {"learning_rates": [1e-3, 3e-3], "weight_decays": [0, 0.1], "seeds": [17, 18]}
)


@pytest.fixture
def cluster(tmp_path):
    address, quiet = f"tcp://127.0.0.1:{free_port()}", {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = subprocess.Popen([DASK, "scheduler", "--host", address, *local], **quiet)
    options = ["--nthreads", "1", "--no-nanny", "--host", "127.0.0.1", "--local-directory", tmp_path, *local]
    workers = [subprocess.Popen([DASK, "worker", address, *options], **quiet) for _ in range(2)]
    with distributed.Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, 60)
    yield address, scheduler, workers
    for process in (*workers, scheduler):
        process.kill()
        process.wait()


def test_results_match_the_local_ones_though_a_worker_is_lost(workspace, cluster, tmp_path, monkeypatch):
    address, scheduler, workers = cluster
    local, queue = Workspace(shutil.copy(workspace.path, tmp_path / "local.duckdb")), Queue(workspace)
    monkeypatch.setenv("COURTSPACE_SCHEDULER", address)
    job = wait_for(queue, queue.submit(Work(requests=[SEARCH])), lambda job: job.share > 0.1)
    workers[0].kill()
    (run_id,) = wait_for(queue, job).run_ids
    assert train(local, SEARCH)[0].run_id == run_id
    for name in ("trials", "curves", "possession_predictions", "seed_ratings"):
        assert load_table(workspace, run_id, name).equals(load_table(local, run_id, name))
    assert len(load_table(workspace, run_id, "trials")) == 12
    assert losses.read(queue.file(job, "losses")).piece.nunique() >= 12

    # Whole seasons go the same way, to the one worker that is left, and each call's data is shipped once.
    with distributed.Client(address, set_as_default=False) as client:

        def executed():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        before = executed()
        done = list(train_all(workspace, plan(["ridge"], ["2023-24", SEASON]), scheduler=address))
        assert executed() == before + 2 and all(outcome.run for outcome in done)
        assert not any(
            name.startswith("courtspace")
            for names in client.run(lambda dask_worker: list(dask_worker.plugins)).values()
            for name in names
        )

    job = queue.submit(Work(requests=[Request("deep-sets", SEASON, "full")]))
    until(lambda: len(losses.read(queue.file(job, "losses"))))
    scheduler.kill()
    assert "stopped answering" in wait_for(queue, job).error


def test_an_unreachable_scheduler_is_a_clear_error(workspace):
    with pytest.raises(CourtspaceError, match="No Dask scheduler answers"):
        list(train_all(workspace, [SEARCH], scheduler=f"tcp://127.0.0.1:{free_port()}"))
    done = run(workspace, "train", "ridge", "--scheduler", "127.0.0.1:port")
    assert done.returncode == 1 and "No Dask scheduler" in done.stderr and "Traceback" not in done.stderr
