"""What the import contracts cannot see, and the facade's small helpers."""

import pkgutil
from importlib import import_module

import modeling.api
from modeling.api.jobs import live_losses
from modeling.api.workspaces import season_span
from modeling.runs.queue import Job, Queue, Work

CHANGES = {"save_run", "delete_run", "describe_run", "set_promoted", "promote", "restore_default", "undo_import"}
CHANGES |= {"import_paths", "fetch_seasons", "train", "train_all", "build_demo", "copy_whole"}


def test_the_modules_that_pages_may_import_pass_on_nothing_that_changes_a_workspace():
    names = {module.name for module in pkgutil.iter_modules(modeling.api.__path__)} - {"changes", "league"}
    assert "runs" in names
    for name in names:
        assert not CHANGES & set(vars(import_module(f"modeling.api.{name}"))), name


def test_live_losses_follow_the_latest_fit_and_are_read_again_only_when_there_are_more(empty):
    job = Job(job_id="0123abcd", work=Work(), asked_at=0)
    assert live_losses(empty, job) is None
    file = Queue(empty).file(job, "losses")
    file.parent.mkdir(parents=True)
    file.write_text("a,1,0.9,1\na,2,0.8,1\na,1,0.7,1\na,2,0.6,1\nb,1,0.5,1\n")
    first = live_losses(empty, job)
    assert (first.piece, first.epoch, first.curve.training.tolist()) == ("b", 1, [0.7, 0.6])
    assert live_losses(empty, job) is first
    file.write_text(file.read_text() + "b,2,0.4,1\n")
    assert live_losses(empty, job).curve.training.tolist() == [0.5, 0.4]


def test_a_span_of_seasons():
    assert season_span(["2024-25", "2022-23", "2023-24"]) == "2022-23 to 2024-25"
    assert season_span(["2024", "2024"]) == "2024"
