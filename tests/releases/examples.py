"""The commands and Python calls in a release's docs, and how to run them on the made-up league."""

import contextlib
import os
import re
import shlex
import shutil
from unittest import mock

import pandas as pd
from releases.surfaces import ask, command, copy_folder, stored_runs

import courtspace

# These would serve until stopped, reach another machine, or train for minutes. They must still be understood.
NOT_RUN = re.compile(r"^(app|demo|train power)\b|--scheduler|--device")
PRINTS_NO_RESULT = re.compile(r"^runs (name|promote|cancel|delete)\b")
EXAMPLE_RUN, EXAMPLE_JOB = "3fa2", "9c41d07e"
STALE_RUN = "Short memory"  # the name of the run that the release's last import leaves stale
GUIDE_TO_ADDING_A_MODEL = re.compile(r"^## Adding a model$.*?(?=^## )", re.MULTILINE | re.DOTALL)

# What the docs describe in sentences, without an example.
DESCRIBED_COMMANDS = [
    "compare --season 2023-24..2024-25",
    "compare --cohort playoffs",
    "import logs/ --league other --db other.duckdb",
    "lineup Brunson Hart Anunoby Towns McBride --model ridge",
    f"publish site/ --run {EXAMPLE_RUN}",
    f"runs promote {EXAMPLE_RUN} --undo",
    f"runs show {EXAMPLE_RUN}",
    "train deep-sets --device cuda",
    "train deep-sets --device mps",
]
FIVE = ["Brunson", "Hart", "Anunoby", "Towns", "McBride"]
DESCRIBED_CALLS = [
    "courtspace.open_league('fetched.duckdb').fetch('2024', league='wnba')",
    "league.train('ridge', 'elo', season='2024-25', preset='quick', scheduler=None)",
    "league.compare(season='2024-25', family='game', cohort='regular')",
    "league.ratings(season='2024-25', model='ridge')",
    "league.ratings(model='dynamic')",
    "league.forecast(home='NYK', away='BOS', season='2024-25', neutral=True)",
    f"league.lineups(season='2024-25', model='ridge').score({FIVE})",
    f"league.lineups().replacements({FIVE}, 'Brunson')",
    "league.lineups().best('NYK')",
    f"league.lineups().real({FIVE}, (18, 150))",
    "league.lineups().splits(['Brunson', 'Towns'])",
    f"league.lineups().shapley({FIVE})",
    "league.lineups().trade(out=['Towns'], add=['Antetokounmpo'])",
    "league.runs()",
    "league.table(run_id=league.train('ridge').run_id[0], name='player_ratings')",
    "league.sql(query='SELECT * FROM games WHERE season = ?', parameters=['2024-25'])",
    "league.import_files('liga.xlsx', league='nba', columns={'date': 'Fecha', 'home': 'Local', 'away': 'Visita'})",
]


def read_docs(code):
    """The user docs of an unpacked release, as one text."""
    pages = [code / "README.md", *sorted(code.glob("docs/*.md"))]
    return GUIDE_TO_ADDING_A_MODEL.sub("", "\n".join(page.read_text("utf-8") for page in pages))


def blocks(docs, language):
    return re.findall(rf"```{language}\n(.*?)```", docs, re.DOTALL)


def shell_lines(docs):
    """Each line of a shell example, and each piece of code within a sentence, without comments."""
    in_blocks = [line for block in blocks(docs, "sh") for line in block.splitlines()]
    in_sentences = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", docs, flags=re.DOTALL))
    return [" ".join(line.partition(" #")[0].split()) for line in in_blocks + in_sentences]


def command_lines(docs):
    """What follows `courtspace` in each example. Where a sentence just names a command, its examples stand for it."""
    found = [match[1] for line in shell_lines(docs) if (match := re.fullmatch(r"(?:\S*/)?courtspace (.+)", line))]
    examples = [line for line in found if line not in ("fetch", "import", "publish", "sql")]
    return list(dict.fromkeys(examples + DESCRIBED_COMMANDS))


def is_run(line):
    """Whether the line is run with the other examples. Canceling needs a job under way, so it has a test of its own."""
    return not NOT_RUN.search(line) and EXAMPLE_JOB not in line


@contextlib.contextmanager
def working_in_a_copy(workspace, folder):
    """Stand in a copy of the workspace's folder, with the copy as the usual workspace."""
    copy = copy_folder(workspace, folder)
    with contextlib.chdir(folder), mock.patch.dict(os.environ, COURTSPACE_DB=str(copy)):
        yield copy
    shutil.rmtree(folder)


@contextlib.contextmanager
def prepared(line, workspace, folder):
    """Set the scene for an example in a copy of the workspace, and give the workspace and the words to run."""
    with working_in_a_copy(workspace, folder) as copy:
        if line.startswith("fetch"):  # there must be something to fetch
            copy = folder / "new.duckdb"
        if line == "runs refresh":  # and something to refresh
            for run in stored_runs(copy):
                if run["name"] == STALE_RUN and not run["stale"]:
                    command(copy, "runs", "delete", run["run_id"])
        if EXAMPLE_RUN in line:
            searched = next(run for run in stored_runs(copy) if run["model"] == "additive" and not run["stale"])
            line = line.replace(EXAMPLE_RUN, searched["run_id"][:8])
        yield copy, shlex.split(line)


def json_columns(workspace, words):
    """Run a command with `--json`, if it takes that, and give the columns that it prints."""
    return [] if PRINTS_NO_RESULT.search(" ".join(words)) else columns_of(ask(workspace, *words))


def run_python(docs, workspace, folder):
    """Run the notebook examples, then the described calls, and give the columns of each answer."""
    printed = []
    with working_in_a_copy(workspace, folder):
        exec("\n".join(blocks(docs, "python")), {"print": printed.append})
        answers = {f"print number {number}": answer for number, answer in enumerate(printed, 1)}
        names = {"courtspace": courtspace, "league": courtspace.open_league()}
        answers |= {call: eval(call, names) for call in DESCRIBED_CALLS}
    return {call: columns_of(answer) for call, answer in answers.items()}


def columns_of(answer):
    """The columns of a DataFrame or of JSON rows, or the fields of one JSON object or report. No rows give none."""
    if isinstance(answer, pd.DataFrame):
        return [f"DataFrame column {name}" for name in answer.columns] if len(answer) else []
    if isinstance(answer, list):
        return sorted({f"column {name}" for row in answer for name in row})
    if isinstance(answer, dict):
        return [f"key {name}" for name in answer]
    return [f"attribute {name}" for name in dir(answer) if not name.startswith("_")]
