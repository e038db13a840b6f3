import contextlib
import json
import subprocess
from dataclasses import replace

import psutil
import pytest
from leagues import SEASON, spoil
from processes import command, latest, until, wait_for

from modeling.errors import CourtspaceError
from modeling.runs import registry
from modeling.runs.estimates import estimate_seconds
from modeling.runs.queue import Queue, Work
from modeling.runs.request import Request, is_current, plan, stale_requests
from modeling.runs.train import train
from modeling.store.inputs import mark_stale
from modeling.store.runs import list_runs
from modeling.training import losses

SLOW = Work(requests=[Request("transformer", SEASON, changes={"epochs": 500})])


def test_a_run_is_cached_by_settings_and_model_version(workspace, monkeypatch):
    first, cached = train(workspace, Request("ridge", SEASON))
    assert not cached
    assert train(workspace, Request("ridge", SEASON, changes={"penalties": "6000"})) == (first, True)
    assert not train(workspace, Request("ridge", SEASON, changes={"penalties": "100"}))[1]
    monkeypatch.setitem(registry.MODELS, "ridge", replace(registry.MODELS["ridge"], version=99))
    assert not is_current(first)
    assert not train(workspace, Request("ridge", SEASON))[1]


def test_changed_data_makes_stale_only_the_runs_that_read_it(workspace):
    requests = [Request(model, SEASON) for model in ("ridge", "prior-ridge", "elo")]
    for request in requests:
        train(workspace, request)
    with workspace.write() as db:
        db.execute("UPDATE possessions SET offense_points = 9 WHERE game_id = 'D202300001' AND possession_number = 1")
        mark_stale(db)
    assert [run.model for run in list_runs(workspace) if run.stale] == ["prior-ridge"]
    assert [train(workspace, request)[1] for request in requests] == [True, False, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["lasso"], SEASON), "no model 'lasso'"),
        ((["ridge"], "2024-26"), "not a season"),
        ((["ridge"], SEASON, "slow"), "no preset"),
        ((["ridge"], SEASON, "quick", {"depth": 3}), "no setting 'depth'"),
        ((["ridge"], SEASON, "quick", {"penalties": "-1"}), "greater than"),
    ],
)
def test_a_bad_request_is_refused_before_anything_trains(arguments, message):
    with pytest.raises(CourtspaceError, match=message):
        plan(*arguments)


def test_stale_runs_are_repeated_once_with_their_own_settings(workspace):
    requests = [Request("ridge", SEASON), Request("ridge", SEASON, changes={"penalties": 50}), Request("elo", SEASON)]
    for request in requests:
        train(workspace, request)
    spoil(workspace)
    assert sorted(stale_requests(list_runs(workspace)), key=repr) == sorted(requests[:2], key=repr)
    train(workspace, requests[0])
    assert stale_requests(list_runs(workspace)) == [requests[1]]


def test_the_estimate_grows_with_the_work_and_is_nothing_for_what_is_stored(trained):
    def seconds(preset, **changes):
        return estimate_seconds([Request("deep-sets", SEASON, preset, changes)], list_runs(trained), {SEASON: 200})

    assert 0 == seconds("quick") < seconds("quick", epochs=9) < seconds("full") < seconds("full", seeds=list(range(20)))


def test_jobs_run_in_turn_are_shared_and_can_be_cancelled(workspace, monkeypatch):
    monkeypatch.setenv("COURTSPACE_WORKERS", "2")
    queue = Queue(workspace)
    slow, quick = queue.submit(SLOW), queue.submit(Work(requests=[Request("elo", SEASON)]))
    assert queue.submit(SLOW).job_id == slow.job_id
    until(lambda: len(losses.read(queue.file(slow, "losses"))))
    assert queue.jobs()[0].state == "queued"
    family = [psutil.Process(slow.pid), *psutil.Process(slow.pid).children(recursive=True)]
    queue.cancel(slow.job_id)
    assert latest(queue, slow).state == "cancelled" and len(family) > 2
    until(lambda: not any(map(is_alive, family)))
    done = wait_for(queue, quick)
    assert (done.state, done.run_ids) == ("finished", [run.run_id for run in list_runs(workspace)])


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_two_commands_that_ask_for_the_same_train_it_once(workspace):
    both = [
        subprocess.Popen(command(workspace, "train", "dynamic", "--json"), stdout=subprocess.PIPE) for _ in range(2)
    ]
    runs = [json.loads(process.communicate()[0])[0] for process in both]
    assert sorted(run["cached"] for run in runs) == [False, True] and len(list_runs(workspace)) == 1


def test_a_failure_gives_its_reason_and_its_log_and_the_rest_goes_on(workspace):
    queue = Queue(workspace)
    job = wait_for(queue, queue.submit(Work(requests=[Request("prior-ridge", "2022-23"), Request("elo", "2022-23")])))
    assert (job.state, len(job.run_ids)) == ("failed", 1)
    assert "needs play-by-play for 2021-22" in job.error and job.error in queue.log(job)


def test_a_jobs_size_and_the_queues_length_are_limited(workspace, monkeypatch):
    queue = Queue(workspace)
    huge = {"learning_rates": [0.1 / n for n in range(1, 11)], "epochs": 500, "patience": 500}
    with pytest.raises(CourtspaceError, match="hours of work"):
        queue.submit(Work(requests=[Request("transformer", SEASON, "full", huge)]))
    monkeypatch.setattr("modeling.runs.queue.MOST_WAITING", 1)
    job = queue.submit(SLOW)
    with pytest.raises(CourtspaceError, match="already waiting"):
        queue.submit(Work(requests=[Request("elo", SEASON)]))
    queue.cancel(job.job_id)
