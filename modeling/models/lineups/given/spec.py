"""The spec under which an analyst's own possession predictions are stored."""

from pydantic import Field

from modeling.models.specs import Spec
from modeling.schema.league_data import LINEUPS
from modeling.schema.settings import Settings


class GivenSettings(Settings):
    name: str = Field("", description="What the analyst calls the model that made the predictions.")


GIVEN = Spec(
    name="given",
    family="lineup",
    about="Predictions that were made outside Courtspace, which cannot check that they used only earlier games.",
    model="modeling.models.lineups.given.model:GivenPredictions",
    reads=LINEUPS,
    quick=GivenSettings(),
    trainable=False,
)
