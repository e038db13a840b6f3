"""The settings and specs of the game networks, and of the sweep over their widths."""

from typing import Annotated

from pydantic import Field

from modeling.features.settings import FormSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import BOX_SCORES
from modeling.schema.settings import FIVE_SEEDS, Device, Seeds

Width = Annotated[int, Field(ge=1, le=256, description="Numbers in a team's vector.")]


class GameNetworkSettings(FormSettings):
    learning_rate: float = Field(1e-3, gt=0, le=1)
    weight_decay: float = Field(1e-4, ge=0, le=1)
    batch_size: int = Field(64, ge=8, le=4096)
    epochs: int = Field(80, ge=1, le=500)
    patience: int = Field(15, ge=1, le=500, description="Epochs without gain before a seed stops.")
    seeds: Seeds = (17,)
    device: Device = "cpu"

    @property
    def effort(self) -> float:
        return len(self.seeds) * min(self.epochs, self.patience + 15) / self.batch_size

    @property
    def fills_workers(self) -> bool:
        return len(self.seeds) > 1


class EmbeddingSettings(GameNetworkSettings):
    width: Width = 15


class SweepSettings(GameNetworkSettings):
    widths: tuple[Width, ...] = Field((4, 8, 15, 30), min_length=2, max_length=10)
    seeds: Seeds = FIVE_SEEDS[:3]

    @property
    def effort(self) -> float:
        return super().effort * len(self.widths)

    @property
    def fills_workers(self) -> bool:
        return True


ONE_HOT = Spec(
    name="one-hot",
    family="game",
    about="A network on form, with each team as a column of its own.",
    model="modeling.models.games.networks.one_hot:OneHot",
    reads=BOX_SCORES,
    quick=GameNetworkSettings(),
    full={"seeds": FIVE_SEEDS},
    history=5,
    version=2,
    seconds=(4, 6),
    position=140,
    reference_rank=3,
    first_load_turn=6,
    demo_turn=5,
)

EMBEDDING = Spec(
    name="embedding",
    family="game",
    about="The same network with a learned vector for each team.",
    model="modeling.models.games.networks.embedding:Embedding",
    reads=BOX_SCORES,
    quick=EmbeddingSettings(),
    full={"seeds": FIVE_SEEDS},
    history=5,
    version=2,
    readable_from=2,
    seconds=(4, 6),
    position=150,
    first_load_turn=7,
    demo_turn=6,
)

EMBEDDING_PLAYERS = Spec(
    name="embedding-players",
    family="game",
    about="The embedding network plus vectors for the players of each team's last game.",
    model="modeling.models.games.networks.embedding_players:EmbeddingPlayers",
    reads=(*BOX_SCORES, "player_games"),
    quick=EmbeddingSettings(),
    full={"seeds": FIVE_SEEDS},
    history=5,
    version=2,
    seconds=(5, 10),
    position=160,
)

WIDTH_SWEEP = Spec(
    name="width-sweep",
    family="study",
    about="The embedding network at widths 4, 8, 15 and 30.",
    model="modeling.models.games.networks.width_sweep:WidthSweep",
    reads=BOX_SCORES,
    quick=SweepSettings(),
    full={"seeds": FIVE_SEEDS},
    history=5,
    version=2,
    seconds=(10, 13),
    position=210,
    demo_turn=14,
    shown_on="Transfer Learning",
)
