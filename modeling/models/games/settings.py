"""Settings of the game models and the team studies."""

from typing import Annotated

from pydantic import Field

from modeling.training.task import Device, Seeds, Settings

Width = Annotated[int, Field(ge=1, le=256, description="Numbers in a team's vector.")]
FIVE_SEEDS = (17, 18, 19, 20, 21)


class EloSettings(Settings):
    step: float = Field(16, gt=0, le=200, description="Rating points at stake in a game.")
    home_edge: float = Field(60, ge=0, le=400, description="In rating points.")
    carry: float = Field(0.7, ge=0, le=1, description="The share of a rating that lasts into the next season.")


class FormSettings(Settings):
    half_life: float = Field(30, ge=1, le=1000, description="Games after which a result counts half in a team's form.")
    carry: float = Field(0.4, ge=0, le=1, description="The weight that last season's games keep in it.")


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
        return (3 + len(self.seeds)) * min(self.epochs, self.patience + 15) / self.batch_size


class EmbeddingSettings(GameNetworkSettings):
    width: Width = 15


class SweepSettings(GameNetworkSettings):
    widths: tuple[Width, ...] = Field((4, 8, 15, 30), min_length=2, max_length=10)
    seeds: Seeds = FIVE_SEEDS[:3]

    @property
    def effort(self) -> float:
        return super().effort * len(self.widths)

    @property
    def spreads(self) -> bool:
        return True


class TransferSettings(EmbeddingSettings):
    carry: float = Field(0, ge=0, le=0, description="Form restarts each season, or it would carry the transfer.")
    learning_rate: float = Field(5e-3, gt=0, le=1)
    weight_decay: float = Field(1e-3, ge=0, le=1)
    batch_size: int = Field(256, ge=8, le=4096)
    seeds: Seeds = FIVE_SEEDS[:2]

    @property
    def effort(self) -> float:
        return len(self.seeds) * min(self.epochs, self.patience + 15) / self.batch_size

    @property
    def spreads(self) -> bool:
        return True


class StyleSettings(Settings):
    width: Width = 10
    steps: int = Field(400, ge=10, le=5000)
    seeds: Seeds = FIVE_SEEDS

    @property
    def effort(self) -> float:
        return self.steps * len(self.seeds)
