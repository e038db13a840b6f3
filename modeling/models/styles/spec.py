"""The settings and spec of `style`."""

from pydantic import Field

from modeling.models.games.networks.spec import EMBEDDING, Width
from modeling.models.specs import ALL_SEASONS, Spec
from modeling.schema.league_data import BOX_SCORES
from modeling.schema.settings import FIVE_SEEDS, Seeds, Settings


class StyleSettings(Settings):
    width: Width = 10
    steps: int = Field(400, ge=10, le=5000)
    seeds: Seeds = FIVE_SEEDS

    @property
    def effort(self) -> float:
        return self.steps * len(self.seeds)


STYLE = Spec(
    name="style",
    family="study",
    about="A vector for each team and season that explains margin, pace, shot mix and the four factors.",
    model="modeling.models.styles.model:StyleStudy",
    reads=(*BOX_SCORES, "player_games"),
    quick=StyleSettings(),
    full={"steps": 1200},
    history=ALL_SEASONS,
    version=2,
    readable_from=2,
    seconds=(5, 9),
    position=190,
    first_load_turn=3,
    demo_turn=3,
    comes_with=(EMBEDDING,),
    shown_on="Team Map",
)
