"""A folder that Streamlit Community Cloud, or any other host, can serve."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from courtspace.location import PACKAGE, SITE
from modeling.api.publishing import copy_compact
from modeling.api.runs import Run
from modeling.api.workspaces import PUBLISHED, ROOT, Workspace
from modeling.errors import CourtspaceError, disk_errors

CPU_TORCH = "# PyPI's torch for Linux brings 4 GB of CUDA.\n--extra-index-url https://download.pytorch.org/whl/cpu\n"
RECEIPT = ".published"  # the digest of the workspace that was written
IGNORED = ".streamlit/secrets.toml\n__pycache__/\n.venv/\ndownloads/\n*.duckdb.*\n"
README = """# Courtspace

Basketball ratings, lineups and forecasts. Deploy `streamlit_app.py` on Streamlit Community Cloud, or run:

    pip install -r requirements.txt
    streamlit run streamlit_app.py

Every visitor is a viewer. To let editors retrain, put this in the host's secrets, and never in a repository:

    [courtspace]
    password = "at least twelve characters"
"""


def publish(workspace: Workspace, folder: Path, runs: Sequence[Run]) -> int:
    """Write the folder, and give its size in bytes. Publishing again keeps its `.git`, its secrets and the like."""
    folder = folder.expanduser().resolve()
    if not runs:
        raise CourtspaceError("There is no current run to publish. Train something first.")
    _check_folder(folder, workspace)
    with disk_errors():
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=folder) as name:
            draft = Path(name, "site")
            copy_compact(workspace, Workspace(Path(name, PUBLISHED)), runs)
            _write_app(draft)
            Path(name, PUBLISHED).replace(draft / PUBLISHED)
            (draft / RECEIPT).write_text(_digest(draft / PUBLISHED))
            files = [file for file in draft.rglob("*") if file.is_file()]
            for code in ("courtspace", "modeling", "pages"):
                shutil.rmtree(folder / code, ignore_errors=True)
            for file in files:
                target = folder / file.relative_to(draft)
                target.parent.mkdir(parents=True, exist_ok=True)
                if not (target.exists() and file.name in ("README.md", ".gitignore")):
                    file.replace(target)
            return sum((folder / file.relative_to(draft)).stat().st_size for file in files)


def _check_folder(folder: Path, workspace: Workspace) -> None:
    stored, receipt = folder / PUBLISHED, folder / RECEIPT
    if folder.is_file() or folder == ROOT or stored == workspace.path:
        raise CourtspaceError(f"Cannot publish into {folder}. Name a new folder.")
    if not receipt.exists():
        if any(not file.name.startswith((".git", ".draft-", "README", "LICENSE")) for file in folder.glob("*")):
            raise CourtspaceError(f"{folder} already holds other files. Name a new or empty folder.")
    elif stored.exists() and (receipt.read_text() != _digest(stored) or Path(f"{stored}.wal").exists()):
        raise CourtspaceError(f"{stored} has changed since it was published. Move it away, or its runs would be lost.")


def _write_app(draft: Path) -> None:
    sources = {Path("streamlit_app.py"): SITE / "streamlit_app.py", Path("LICENSE"): SITE / "LICENSE"}
    for root, name in ((SITE, "pages"), (ROOT, "courtspace"), (ROOT, "modeling")):
        files = (
            file for file in (root / name).rglob("*.py") if root == SITE or not file.is_relative_to(PACKAGE / "site")
        )
        sources |= {file.relative_to(root): file for file in files}
    texts = {place: file.read_text("utf-8") for place, file in sources.items()}
    settings = (SITE / ".streamlit/config.toml").read_text()
    texts[Path(".streamlit/config.toml")] = re.sub(r"(?m)^address = .*$", "headless = true", settings)
    texts[Path("requirements.txt")] = CPU_TORCH + (SITE / "requirements.txt").read_text().partition("\n")[2]
    for place, text in (texts | {Path("README.md"): README, Path(".gitignore"): IGNORED}).items():
        (draft / place).parent.mkdir(parents=True, exist_ok=True)
        (draft / place).write_text(text, "utf-8")


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
