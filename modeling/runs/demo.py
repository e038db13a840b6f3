"""Building the demo league and training its models."""

from modeling.progress import Progress, part, silent
from modeling.runs.registry import in_order_of
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.seasons import season_label
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.workspace import Workspace


def demo_models() -> list[str]:
    """In the order that fills the pages soonest."""
    return in_order_of(lambda spec: spec.demo_turn)


def demo_requests(settings: LeagueSettings | None = None) -> list[Request]:
    return [Request(model, season_label((settings or LeagueSettings()).last_year)) for model in demo_models()]


def build_demo(workspace: Workspace, progress: Progress = silent, settings: LeagueSettings | None = None) -> None:
    """Whatever is already there is kept, so an interrupted demo goes on where it stopped."""
    settings = settings or LeagueSettings()
    described = settings.model_dump_json()
    if workspace.league() != "simulated" or workspace.rows("SELECT simulation FROM workspace") != [(described,)]:
        from modeling.sources.demo.league import simulate_league
        from modeling.store.games import store_simulation

        progress(0, "Simulating the league")
        store_simulation(workspace, simulate_league(settings), described)
    steps = len(demo_models()) + 1
    for step, request in enumerate(demo_requests(settings), 1):
        train(workspace, request, part(progress, step / steps, (step + 1) / steps))
