"""Use a release as an analyst would, and write down what it answered. This runs on the release's own code.

``python -m releases.record FOLDER`` expects the release in FOLDER/code and the league's files in FOLDER/work.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from processes import until
from releases import examples, links
from releases.history import Release
from releases.made_up import SEASON
from releases.surfaces import ask, command, link_of, open_page, selections, stored_runs
from visits import press

import courtspace

# With their usual settings, so that links name them plainly.
USUAL_MODELS = ["mean", "ridge", "prior-ridge", "deep-sets", "transformer", "transformer-pooled", "dynamic"]
USUAL_MODELS += ["home-rate", "elo", "logistic", "one-hot", "embedding", "forecast"]
# With settings that make them quick.
CHANGED_MODELS = {
    "additive": ["learning_rates=0.001,0.003", "epochs=2"],
    "profile-sets": ["epochs=1", "step=30"],
    "embedding-players": ["epochs=2"],
    "forecast-tipoff": ["step=30", "history_step=60"],
    "style": ["steps=30", "seeds=17,18"],
    "transfer": ["epochs=2"],
    "width-sweep": ["epochs=2", "widths=2,4", "seeds=17"],
    "power": ["sizes=0,8", "seasons=1", "networks=deep-sets", "teams=4"],
}


def train(workspace, model, settings, season=SEASON):
    options = [word for setting in settings for word in ("--set", setting)]
    return ask(workspace, "train", model, "--season", season, *options)[0]["run_id"]


def keep(workspace, run_id, name):
    command(workspace, "runs", "name", run_id, name, "--note", f"Why we keep '{name}'.")


def fill_workspace(release):
    """Imports, and runs of every model. The last import leaves one run stale, whatever later versions change."""
    workspace, files = release.workspace, release.workspace.parent
    command(workspace, "import", files / "seasons")
    command(workspace, "import", files / "lines.csv", files / "hunch.csv")
    forecast = train(workspace, "forecast", ["carry=0.7", "step=30", "history_step=60"])
    keep(workspace, forecast, examples.STALE_RUN)
    command(workspace, "runs", "promote", forecast)
    shutil.copy(workspace, release.before_last_import)
    command(workspace, "import", files / "corrections.csv")

    for model in USUAL_MODELS:  # given any setting, `embedding` leaves out the studies that it brings
        train(workspace, model, ["device=cpu"] if model == "embedding" else [])
    command(workspace, "train", "elo", "ridge", "--season", "2023-24", "--preset", "full")
    changed = {model: train(workspace, model, settings) for model, settings in CHANGED_MODELS.items()}
    keep(workspace, changed["style"], "Our map")
    ridge = train(workspace, "ridge", ["penalties=500"])
    keep(workspace, ridge, "Light ridge")
    command(workspace, "runs", "promote", ridge)
    command(workspace, "publish", release.site, "--run", ridge, "--run", changed["style"])


def leave_jobs(workspace):
    """A job that finished, and one whose worker was killed."""

    def unfinished_jobs():
        return [row for row in ask(workspace, "runs") if "job_id" in row]

    press(open_page(workspace, "Training", {"models": "home-rate", "season": "2023-24"}), "Train")
    until(lambda: not unfinished_jobs(), pause=0.5)
    press(open_page(workspace, "Training", {"models": "power"}), "Train")
    (job,) = unfinished_jobs()
    job_file = Path(f"{workspace}.jobs", f"{job['job_id']}.json")
    worker = psutil.Process(json.loads(job_file.read_text())["pid"])
    worker.kill()
    worker.wait()
    return unfinished_jobs()


def add_neighbors(workspace):
    """Another workspace in the same folder. A copy stands in for the demo league, which takes minutes to build."""
    other = workspace.with_name(f"{links.OTHER_WORKSPACE}.duckdb")
    command(other, "import", workspace.with_name("archives") / "wnba_cdnnba_2024.tar.xz")
    shutil.copy(other, workspace.with_suffix(".demo.duckdb"))


def write_links(workspace):
    written = {}
    for name, (title, choices) in links.CHOICES.items():
        page = open_page(workspace, title, choices)
        assert choices.items() <= link_of(page).items(), f"The release did not take the choices of '{name}'."
        written[name] = {"title": title, "link": link_of(page), "selections": selections(page)}
    return written


def run_examples(release, scratch):
    commands = {}
    for number, line in enumerate(filter(examples.is_run, examples.command_lines(release.docs))):
        with examples.prepared(line, release.workspace, scratch / str(number)) as (workspace, words):
            commands[line] = examples.json_columns(workspace, words)
    return {"commands": commands, "python": examples.run_python(release.docs, release.workspace, scratch / "python")}


def record(release):
    assert Path(courtspace.__file__).is_relative_to(release.code), "This is not the release's code."
    fill_workspace(release)
    add_neighbors(release.workspace)
    answers = {"jobs": leave_jobs(release.workspace), "links": write_links(release.workspace)}
    answers |= {"runs": stored_runs(release.workspace), "published runs": stored_runs(release.published)}
    with TemporaryDirectory(dir=release.folder) as scratch:
        answers |= run_examples(release, Path(scratch))
    release.answers_file.write_text(json.dumps(answers))


if __name__ == "__main__":
    record(Release(Path(sys.argv[1])))
