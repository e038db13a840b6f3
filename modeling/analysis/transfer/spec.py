"""The settings and spec of the `transfer` study."""

from pydantic import Field

from modeling.models.games.networks.spec import EMBEDDING, EmbeddingSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import BOX_SCORES, LINEUPS
from modeling.schema.settings import FIVE_SEEDS, Seeds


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
    def fills_workers(self) -> bool:
        return True


TRANSFER = Spec(
    name="transfer",
    family="study",
    about="A walk through the season from a cold start and from last season's vectors.",
    model="modeling.analysis.transfer.study:TransferStudy",
    reads=(*BOX_SCORES, *LINEUPS),
    quick=TransferSettings(),
    full={"seeds": FIVE_SEEDS},
    history=4,
    needs_last_season=True,
    version=2,
    readable_from=2,
    seconds=(9, 18),
    position=200,
    first_load_turn=8,
    demo_turn=7,
    comes_with=(EMBEDDING,),
    shown_on="Transfer Learning",
)
