"""The process behind one queued job: ``python -m modeling.runs.worker WORKSPACE JOB``."""

import os
import shutil
import sys
import time
import traceback
from contextlib import suppress

from modeling.errors import CourtspaceError, disk_errors
from modeling.progress import Progress, part, patiently, silent
from modeling.runs.queue import Job, Queue
from modeling.runs.request import Request
from modeling.store.workspace import Workspace

POLL_SECONDS = 0.2


class Worker:
    """Each kind of work imports what it needs, so that a job which waits its turn holds little memory."""

    def __init__(self, queue: Queue, job: Job) -> None:
        self.queue, self.job, self.workspace = queue, job, queue.workspace

    def progress(self, share: float, step: str) -> None:
        if step != self.job.step:
            self.log(step)
        self.job.share, self.job.step = share, step
        with suppress(OSError):  # on a full disk the work goes on
            self.queue.save(self.job)

    def log(self, text: str) -> None:
        with suppress(OSError):
            os.write(sys.stderr.fileno(), f"{time.strftime('%H:%M:%S')} {text}\n".encode())

    def run(self) -> None:
        job, work = self.job, self.job.work
        while any(other.active and other.asked_at < job.asked_at for other in self.queue.jobs()):
            time.sleep(POLL_SECONDS)
        if hasattr(os, "nice") and not work.demo:  # pages come first, unless they are waiting for this
            os.nice(10)
        started, job.state = time.time(), "running"
        self.progress(0, "Starting")
        try:
            patiently(self.workspace.league, self.progress, 0)
            if work.demo:
                from modeling.runs.demo import build_demo

                build_demo(self.workspace, self.progress)
            elif work.fetch:
                self.fetch()
            elif work.upload:
                self.upload()
            else:
                job.error = "\n".join(self.train(work.requests, self.progress))
        except Exception as error:
            self.log(traceback.format_exc())
            job.error = str(error) if isinstance(error, CourtspaceError) else f"{type(error).__name__}: {error}"
        job.state, job.seconds = "failed" if job.error else "finished", time.time() - started
        job.share, job.step = 1, "Done"
        patiently(self.save, silent)

    def save(self) -> None:
        with disk_errors():
            self.queue.save(self.job)

    def train(self, requests: list[Request], progress: Progress) -> list[str]:
        """The reasons of those that failed."""
        from modeling.runs.train import train_all

        scheduler, losses = os.environ.get("COURTSPACE_SCHEDULER"), self.queue.file(self.job, "losses")
        reasons = []
        for outcome in train_all(self.workspace, requests, progress, scheduler, losses, patient=True):
            if outcome.run:
                self.job.run_ids.append(outcome.run.run_id)
            else:
                reasons.append(outcome.failure)
                self.log(reasons[-1])
        return reasons

    def fetch(self) -> None:
        from modeling.runs.catalogue import starting_requests
        from modeling.runs.fetching import IncompleteFetch, fetch_seasons

        job, work = self.job, self.job.work
        try:
            report = fetch_seasons(self.workspace, work.fetch, work.league, part(self.progress, 0, 0.5), patient=True)
        except IncompleteFetch as incomplete:
            report, job.shortfalls = incomplete.report, incomplete.shortfalls
        job.notes = [report.headline, *report.notes]
        job.first_models = patiently(lambda: starting_requests(self.workspace), self.progress, 0.5)
        job.notes += self.train(job.first_models, part(self.progress, 0.5, 1))

    def upload(self) -> None:
        from modeling.runs.importing import import_paths

        work = self.job.work
        files = self.queue.uploaded(work.upload)
        report = import_paths(self.workspace, files, self.progress, work.league, work.columns, patient=True)
        self.job.notes = [report.headline, *report.notes]
        shutil.rmtree(self.queue.uploads(work.upload), ignore_errors=True)


if __name__ == "__main__":
    jobs = Queue(Workspace(sys.argv[1]))
    with jobs.lock():  # held by the submitter until the job's file is written
        mine = [job for job in jobs.jobs() if job.job_id == sys.argv[2]]
    if mine:
        Worker(jobs, mine[0]).run()
