"""Building the demo league and training its models."""

from modeling.progress import Progress, part, silent
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.schema.seasons import season_label
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.workspace import Workspace

# In the order that fills the pages soonest.
MODELS = [
    *("ridge", "elo", "style", "dynamic", "one-hot", "embedding", "transfer", "forecast"),
    *("mean", "prior-ridge", "home-rate", "logistic", "deep-sets", "width-sweep"),
]


def demo_requests(settings: LeagueSettings | None = None) -> list[Request]:
    return [Request(model, season_label((settings or LeagueSettings()).last_year)) for model in MODELS]


def build_demo(workspace: Workspace, progress: Progress = silent, settings: LeagueSettings | None = None) -> None:
    """Whatever is already there is kept, so an interrupted demo goes on where it stopped."""
    settings = settings or LeagueSettings()
    described = settings.model_dump_json()
    if workspace.league() != "simulated" or workspace.rows("SELECT simulation FROM workspace") != [(described,)]:
        from modeling.sources.demo.league import simulate_league
        from modeling.store.games import store_simulation

        progress(0, "Simulating the league")
        store_simulation(workspace, simulate_league(settings), described)
    steps = len(MODELS) + 1
    for step, request in enumerate(demo_requests(settings), 1):
        train(workspace, request, part(progress, step / steps, (step + 1) / steps))
