"""`courtspace runs`: stored runs, and the jobs under way."""

from typing import Annotated

import typer

from courtspace.cli.common import Db, Json, open_workspace, print_json, print_table
from courtspace.cli.models import Scheduler, train_and_print

app = typer.Typer(help="List, show, name, promote, refresh, cancel and delete runs.")
RunId = Annotated[str, typer.Argument(help="A run's id, or the start of it.")]


@app.callback(invoke_without_command=True)
def default(context: typer.Context, db: Db = None, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_all(db, as_json)
    else:  # options may stand before the subcommand too
        context.default_map = {context.invoked_subcommand: {"db": db, "as_json": as_json}}


@app.command("list")
def list_all(db: Db = None, as_json: Json = False) -> None:
    """Stored runs, newest first, after any jobs that are under way or have just failed."""
    from modeling.api.jobs import jobs_to_watch
    from modeling.api.runs import runs_with_staleness

    workspace = open_workspace(db)
    jobs, stored = jobs_to_watch(workspace), runs_with_staleness(workspace)
    if as_json:
        under_way = [{"job_id": job.job_id, "title": job.work.title, "status": job.state} for job in jobs]
        print_json([*under_way, *(vars(run) | {"status": "finished"} for run in stored)])
        return
    for job in jobs:
        print(f"{job.job_id:12}  {job.work.title}: {job.state}, {job.share:.0%}")
    for run in stored:
        when = f"{run.finished_at:%Y-%m-%d %H:%M} UTC {run.seconds:6.1f} s"
        marks = f"stale  {run.name}" if run.stale else run.name
        print(f"{run.run_id}  {run.model:19} {run.season} {run.preset:5} {when}  {marks}".rstrip())
    if not jobs and not stored:
        print("No runs yet.")


@app.command()
def show(
    run_id: RunId,
    table: Annotated[str | None, typer.Option(help="Print one of the run's tables.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """A run's settings, summary and tables."""
    from modeling.api import runs

    workspace = open_workspace(db)
    run = runs.find_run(workspace, run_id)
    if table:
        print_table(runs.load_table(workspace, run.run_id, table), as_json)
        return
    facts = vars(run) | {"tables": runs.table_names(workspace, run.run_id)}
    if as_json:
        print_json(facts)
    else:
        print("\n".join(f"{name:14} {value}" for name, value in facts.items()))


@app.command()
def cancel(job_id: str, db: Db = None) -> None:
    """Stop a job that a page started."""
    from modeling.api.changes import jobs

    print(f"Cancelling {jobs.cancel(open_workspace(db), job_id).work.title}.")


@app.command()
def delete(run_id: RunId, db: Db = None) -> None:
    """Remove a run and everything that it stored."""
    from modeling.api.changes import runs
    from modeling.api.runs import find_run

    workspace = open_workspace(db)
    run = find_run(workspace, run_id)
    runs.delete_run(workspace, run.run_id)
    print(f"Deleted {run.model} for {run.season} ({run.run_id}).")


@app.command()
def name(
    run_id: RunId,
    text: Annotated[str | None, typer.Argument(help="The name; empty to remove it.")] = None,
    note: Annotated[str | None, typer.Option(help="A note to keep with the run.")] = None,
    db: Db = None,
) -> None:
    """Name a run, or annotate it."""
    from modeling.api.changes import runs
    from modeling.api.runs import find_run

    workspace = open_workspace(db)
    runs.describe_run(workspace, find_run(workspace, run_id).run_id, text, note)
    print("Saved.")


@app.command()
def promote(
    run_id: RunId,
    undo: Annotated[bool, typer.Option("--undo", help="Restore the default that this run replaced.")] = False,
    db: Db = None,
) -> None:
    """Make a run the default that pages open on for its season."""
    from modeling.api.catalogue import label
    from modeling.api.changes import runs
    from modeling.api.runs import find_run

    workspace = open_workspace(db)
    run = find_run(workspace, run_id)
    if undo:
        runs.demote(workspace, run)
        print(f"{label(run)} is no longer promoted for {run.season}.")
    else:
        runs.promote(workspace, run)
        print(f"{label(run)} is now the default for {run.season}.")


@app.command()
def refresh(scheduler: Scheduler = None, db: Db = None, as_json: Json = False) -> None:
    """Train every stale run again, with its own settings."""
    from modeling.api.changes.training import Training

    training = Training.of_stale_runs(open_workspace(db))
    if training.requests or as_json:
        train_and_print(training, scheduler, as_json)
    else:
        print("Every run is up to date.")
