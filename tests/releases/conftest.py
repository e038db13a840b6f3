"""Each release's own code makes a workspace, once for the whole test run."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import filelock
import pytest
from releases.history import RELEASES, Release
from releases.made_up import write_files
from releases.surfaces import command, copy_folder
from sources import serve_sources

TESTS = Path(__file__).parents[1]


def make_once(folder, make):
    """Call `make` unless this or another test process has done so. If that failed, it is tried afresh."""
    done = Path(f"{folder}.done")
    with filelock.FileLock(f"{folder}.lock"):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            make()
            done.touch()


def unpack(commit, folder):
    git = ["git", "-C", TESTS.parent]
    if not shutil.which("git") or subprocess.run([*git, "cat-file", "-e", commit], capture_output=True).returncode:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"This needs git, and a clone whose history has the release {commit[:7]}.")
    archive = subprocess.run([*git, "archive", commit, ".", ":!tests/releases"], capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


def offer_archives(site, release):
    site.files |= {f"/archives/{file.name}": file.read_bytes() for file in release.workspace.parent.glob("archives/*")}


def build(commit, release):
    unpack(commit, release.code)
    write_files(release.workspace.parent)
    with pytest.MonkeyPatch.context() as patch, serve_sources(patch) as site:
        offer_archives(site, release)
        # The release's packages and test helpers come first, so only this folder is today's.
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, [release.code, release.code / "tests", TESTS])))
        recorder = [sys.executable, "-m", "releases.record", release.folder]
        done = subprocess.run(recorder, cwd=release.code, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]


@pytest.fixture(scope="session", params=RELEASES, ids="format {}".format)
def release(request, tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own
    release = Release(shared / f"release-{request.param}")
    make_once(release.folder, lambda: build(RELEASES[request.param], release))
    return release


@pytest.fixture
def released(release, tmp_path):
    """A copy of the release's workspace, which today's code has not opened yet."""
    copy = copy_folder(release.workspace, tmp_path / "released")
    yield copy
    shutil.rmtree(copy.parent)


@pytest.fixture(scope="session")
def unrefreshed(release, tmp_path_factory):
    """The same for tests that only read, and so can share it."""
    return copy_folder(release.workspace, tmp_path_factory.mktemp("unrefreshed") / "work")


@pytest.fixture(scope="session")
def refreshed(release):
    """The release's workspace after today's `runs refresh`. Tests share it, and only read."""
    folder = Path(f"{release.folder}-refreshed")
    make_once(folder, lambda: command(copy_folder(release.workspace, folder), "runs", "refresh"))
    return folder / release.workspace.name


@pytest.fixture
def archives(site, release):
    """The made-up league's archives, on the server that `fetch` asks."""
    offer_archives(site, release)
