"""The settings and specs of `forecast` and `forecast-tipoff`."""

from pydantic import Field

from modeling.models.ratings.dynamic.spec import DYNAMIC, DynamicSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import PLAY_BY_PLAY


class ForecastSettings(DynamicSettings):
    """Those of the `dynamic` run that it builds on, and one of its own."""

    form_half_life: float = Field(25, ge=1, le=200, description="Games after which a surprise counts half in form.")

    @property
    def effort(self) -> float:
        return 1  # The filter's time is that of the `dynamic` run.


FORMER_PRESETS = {1: {"quick": {"step": 1, "history_step": 14}, "full": {"step": 1, "history_step": 3}}}

FORECAST = Spec(
    name="forecast",
    family="game",
    about="Dynamic ratings and expected minutes, with form, rest and home court, from earlier dates only.",
    model="modeling.models.games.forecast.model:Forecast",
    reads=PLAY_BY_PLAY,
    quick=ForecastSettings(),
    full=DYNAMIC.full,
    history=DYNAMIC.history,
    builds_on=(DYNAMIC,),
    needs_bases=False,  # A league's first games can be forecast before `dynamic` has enough for a holdout.
    version=2,
    former_presets=FORMER_PRESETS,
    seconds=(4, 4),
    position=170,
    default_rank=1,
    first_load_turn=9,
    demo_turn=8,
)

FORECAST_TIPOFF = Spec(
    name="forecast-tipoff",
    family="game",
    about="The same forecast, knowing the ten starters.",
    model="modeling.models.games.forecast.model:TipoffForecast",
    reads=PLAY_BY_PLAY,
    quick=ForecastSettings(),
    full=DYNAMIC.full,
    history=DYNAMIC.history,
    builds_on=(DYNAMIC,),
    needs_bases=False,
    version=2,
    former_presets=FORMER_PRESETS,
    seconds=(4, 4),
    position=180,
)
