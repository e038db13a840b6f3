"""The settings and specs of `home-rate`, `elo` and `logistic`."""

from pydantic import Field

from modeling.features.settings import FormSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import BOX_SCORES, RESULTS
from modeling.schema.settings import Settings


class EloSettings(Settings):
    step: float = Field(16, gt=0, le=200, description="Rating points at stake in a game.")
    home_edge: float = Field(60, ge=0, le=400, description="In rating points.")
    carry: float = Field(0.7, ge=0, le=1, description="The share of a rating that lasts into the next season.")


HOME_RATE = Spec(
    name="home-rate",
    family="game",
    about="The share of earlier games that the home side won.",
    model="modeling.models.games.baselines.home_rate:HomeRate",
    reads=RESULTS,
    history=3,
    version=2,
    position=110,
    reference_rank=4,
    first_load_turn=5,
    demo_turn=11,
)

ELO = Spec(
    name="elo",
    family="game",
    about="Elo with margin of victory, updated after every game.",
    model="modeling.models.games.baselines.elo:Elo",
    reads=RESULTS,
    quick=EloSettings(),
    history=5,
    version=2,
    position=120,
    default_rank=2,
    reference_rank=1,
    first_load_turn=1,
    demo_turn=2,
)

LOGISTIC = Spec(
    name="logistic",
    family="game",
    about="Logistic regression on each side's form and rest.",
    model="modeling.models.games.baselines.logistic:Logistic",
    reads=BOX_SCORES,
    quick=FormSettings(),
    history=5,
    version=2,
    position=130,
    reference_rank=2,
    demo_turn=12,
)
