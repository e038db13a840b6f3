"""Nothing is lost: real processes are killed, disks fill, and other programs hold the workspace."""

import contextlib
import random
import shutil
import subprocess
import sys
import time

import psutil
import pytest
from browser import needs_chromium, serve, tab
from feeds import as_table, random_game
from leagues import SEASON
from processes import command, hold_open, latest, run, until, wait_for

from modeling.runs.importing import import_paths
from modeling.runs.queue import Queue, Work
from modeling.runs.request import Request
from modeling.store.runs import list_runs, load_table
from modeling.store.workspace import Workspace
from modeling.training import losses

GAMES = ("games", "possessions", "player_games", "team_games", "teams", "players", "imports")
RUNS = ("runs", "run_files", "contents", "player_ratings", "possession_predictions")
RIDGE = Work(requests=[Request("ridge", SEASON)])
SEARCH = Request("deep-sets", SEASON, "full", {"learning_rates": [1e-3, 3e-3], "weight_decays": [0], "seeds": [17]})


def sizes(workspace, tables):
    counts = ", ".join(f"(SELECT count(*) FROM {name})" for name in tables)
    return workspace.rows(f"SELECT {counts}")[0] if workspace.path.exists() else (0,) * len(tables)


@pytest.fixture(scope="module")
def season_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("season") / "season.csv"
    as_table(map(random_game, range(40))).to_csv(path, index=False)
    return path


def upload(queue, file):
    shutil.copytree(file.parent, queue.uploads("a") / "0")
    return Work(upload="a")


@pytest.fixture(scope="module")
def whole(_untrained, season_file, tmp_path_factory):
    """What the import and the training leave when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("whole")
    imported, trained = Workspace(folder / "new.duckdb"), Workspace(shutil.copy(_untrained.path, folder))
    import_paths(imported, [season_file])
    wait_for(Queue(trained), Queue(trained).submit(RIDGE))
    return {GAMES: sizes(imported, GAMES), RUNS: sizes(trained, RUNS)}


def is_writing(job, workspace):
    with contextlib.suppress(psutil.Error):
        files = psutil.Process(job.pid).open_files()
        return any(file.path.endswith(".duckdb") and getattr(file, "mode", "r+") != "r" for file in files)
    return False


@pytest.mark.parametrize("seed", range(50))
def test_a_worker_killed_at_any_moment_leaves_all_or_nothing(seed, workspace, empty, season_file, whole):
    """Half import and half train; and of each, half are killed as they work and half as they commit."""
    importing, committing, rng = seed % 2, seed % 4 > 1, random.Random(seed)
    workspace, tables = (empty, GAMES) if importing else (workspace, RUNS)
    queue = Queue(workspace)
    job = queue.submit(upload(queue, season_file) if importing else RIDGE)
    worker = psutil.Process(job.pid)
    if committing:
        until(lambda: is_writing(job, workspace) or not latest(queue, job).active, pause=0.001)
    else:
        wait_for(queue, job, lambda now: now.state != "queued")
    time.sleep(rng.uniform(0, (0.25 if importing else 0.04) if committing else 0.7))
    with contextlib.suppress(psutil.Error):
        worker.kill()
    state, held = wait_for(queue, job).state, sizes(workspace, tables)
    assert held == whole[tables] if state == "finished" else held in (whole[tables], (0,) * len(tables))
    assert state in ("interrupted", "finished")
    with workspace.write() as db:
        db.execute("UPDATE workspace SET league = league")
    assert sizes(workspace, tables) == held


@needs_chromium
def test_a_job_outlives_the_browser_and_the_server_that_started_it(empty):
    queue = Queue(empty.demo)
    with serve(empty) as (url, server):
        with tab() as page:
            page.goto(url)
            (job,) = until(queue.jobs)
        server.kill()
        server.wait()
        until(lambda: empty.demo.league() and list_runs(empty.demo))
        assert latest(queue, job).active


def test_a_restarted_search_reuses_its_finished_trials(workspace, _untrained, tmp_path):
    queue, work = Queue(workspace), Work(requests=[SEARCH])
    first = wait_for(queue, queue.submit(work), lambda job: job.share > 0.35)  # three trials of six
    psutil.Process(first.pid).kill()
    assert wait_for(queue, first).state == "interrupted" and list_runs(workspace) == []
    second = wait_for(queue, queue.submit(work))
    tried = set(losses.read(queue.file(second, "losses")).piece)
    assert second.state == "finished" and "deep-sets refit 1" in tried
    assert tried.isdisjoint(f"deep-sets trial {number}" for number in (1, 2, 3))
    assert not any((workspace.jobs_folder / "trials").iterdir())

    unbroken = Workspace(shutil.copy(_untrained.path, tmp_path / "unbroken.duckdb"))
    (run_id,) = wait_for(Queue(unbroken), Queue(unbroken).submit(work)).run_ids
    for name in ("trials", "player_ratings"):
        assert load_table(workspace, run_id, name).equals(load_table(unbroken, run_id, name))


def test_finished_work_waits_for_a_shell_to_close(workspace):
    queue = Queue(workspace)
    job = wait_for(queue, queue.submit(Work(requests=[Request("deep-sets", SEASON)])), lambda job: "Refit" in job.step)
    with hold_open(workspace) as shell:
        wait_for(queue, job, lambda job: "Another program has" in job.step and job.share == 1)
        refused = run(workspace, "train", "elo")
        assert refused.returncode == 1 and "Another program has" in refused.stderr
        shell.communicate(b"\n")
    assert wait_for(queue, job).run_ids == [run.run_id for run in list_runs(workspace)] != []


@pytest.mark.skipif(sys.platform != "linux", reason="a running process's limits can be changed only on Linux")
def test_finished_work_waits_for_room_on_the_disk(workspace):
    """A limit on the size of files makes writes fail as they do on a full disk."""
    with psutil.Popen(command(workspace, "train", "deep-sets"), stderr=subprocess.PIPE, text=True) as training:
        training.rlimit(psutil.RLIMIT_FSIZE, (20_000, psutil.RLIM_INFINITY))
        assert any("The disk is full" in line for line in training.stderr)
        assert list_runs(workspace) == []
        training.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        assert training.wait() == 0
    assert [run.model for run in list_runs(workspace)] == ["deep-sets"]
