"""Who may import what."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("pages/*.py"), ROOT / "streamlit_app.py"]
SHELL, MODELING = [*ROOT.glob("courtspace/**/*.py"), *PAGES], list(ROOT.glob("modeling/**/*.py"))
MODELS = [
    path
    for name in ("lineups", "teams", "forecasts", "training", "evaluation")
    for path in ROOT.glob(f"modeling/{name}/**/*.py")
]
CHANGES = ("save_run", "delete_run", "describe_run", "set_promoted", "promote", "restore_default", "undo_import")
CHANGES += ("import_paths", "fetch_seasons", "train", "train_all", "copy_whole")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (".".join(filter(None, [getattr(node, "module", ""), alias.name])) for alias in node.names)


def outside(paths, *allowed):
    return [path for path in paths if not any(path.is_relative_to(ROOT / place) for place in allowed)]


@pytest.mark.parametrize(
    ("paths", "barred"),
    [
        pytest.param(MODELING, ("streamlit", "plotly", "courtspace"), id="modeling draws nothing"),
        pytest.param(outside(SHELL + MODELING, "modeling/store"), ("duckdb",), id="only the store opens the workspace"),
        pytest.param(MODELS, ("modeling.store", "modeling.runs", "modeling.api"), id="models do no I/O"),
        pytest.param(SHELL, ("torch", "lightning", "sklearn", "scipy"), id="pages hold no modelling"),
        pytest.param(SHELL + MODELING, ("pickle",), id="nothing is unpickled"),
    ],
)
def test_layers(paths, barred):
    assert paths and not [(path, name) for path in paths for name in imports(path) if name.startswith(barred)]


def test_pages_change_things_only_through_the_checked_actions():
    pages = outside(SHELL, "courtspace/cli", "courtspace/ui/actions.py")
    assert not [
        (path, name)
        for path in pages
        for name in imports(path)
        if name.startswith("modeling") and name.rpartition(".")[2] in CHANGES
    ]
