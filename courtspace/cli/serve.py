"""Commands that serve and share the dashboard: `app` and `publish`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from courtspace.cli.common import Db, Json, open_workspace, print_json
from courtspace.location import SITE
from modeling.api.workspaces import Workspace, require_seasons

LARGEST_PUSH = 50e6


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    db: Db = None,
) -> None:
    """Serve the dashboard on this machine."""
    from streamlit.web import cli

    workspace = Workspace(db)
    workspace.league()  # refuse a file that is no workspace before serving
    os.environ["COURTSPACE_DB"] = str(workspace.path)
    os.chdir(SITE)
    headless = [] if browser else ["--server.headless=true"]
    cli.main(["run", str(SITE / "streamlit_app.py"), f"--server.port={port}", *headless], prog_name="streamlit")


def publish(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder, or one that was published to before.")],
    run_ids: Annotated[
        list[str] | None, typer.Option("--run", help="A run to publish. By default all current.")
    ] = None,
    seasons: Annotated[list[str] | None, typer.Option("--season", help="Publish only this season's runs.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write a folder that is ready for Streamlit deployment."""
    from courtspace.publish import publish
    from modeling.api.publishing import runs_to_publish

    workspace = open_workspace(db)
    runs = runs_to_publish(workspace, run_ids or [], require_seasons(workspace, seasons) if seasons else [])
    size = publish(workspace, folder, runs)
    terms = (
        "The games are simulated, so no terms of use apply to them."
        if workspace.league() == "simulated"
        else "The folder holds your games and lines. NBA.com's terms allow personal, non-commercial use only, and "
        "other sources have their own: check them before you make it public."
    )
    if as_json:
        print_json({"folder": folder, "bytes": size, "runs": [run.run_id for run in runs], "terms": terms})
        return
    print(f"Wrote {folder}: {len(runs)} runs with their names and notes, {size / 1e6:.1f} MB.\n{terms}")
    if size > LARGEST_PUSH:
        print("GitHub refuses files over 100 MB and warns over 50. Publish fewer runs, with --season or --run.")
    print("Push it to a repository and deploy streamlit_app.py. Its README says how to let editors in.")
