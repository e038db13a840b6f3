"""The settings and specs of `forecast` and `forecast-tipoff`."""

from pydantic import Field

from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import PLAY_BY_PLAY


class ForecastSettings(DynamicSettings):
    step: int = Field(1, ge=1, le=400, description="Days between updates in the season that is evaluated.")
    history_step: int = Field(14, ge=1, le=400, description="The same in earlier seasons.")
    form_half_life: float = Field(25, ge=1, le=200, description="Games after which a surprise counts half in form.")


FORECAST = Spec(
    name="forecast",
    family="game",
    about="Dynamic ratings and expected minutes, with form, rest and home court, from earlier dates only.",
    model="modeling.models.games.forecast.model:fit_forecast",
    reads=PLAY_BY_PLAY,
    quick=ForecastSettings(),
    full={"history_step": 3},
    history=5,
    version=2,
    seconds=(25, 55),
    position=170,
    default_rank=1,
    first_load_turn=9,
    demo_turn=8,
)

FORECAST_TIPOFF = Spec(
    name="forecast-tipoff",
    family="game",
    about="The same forecast, knowing the ten starters.",
    model="modeling.models.games.forecast.model:fit_tipoff",
    reads=PLAY_BY_PLAY,
    quick=ForecastSettings(),
    full={"history_step": 3},
    history=5,
    version=2,
    seconds=(25, 55),
    position=180,
)
