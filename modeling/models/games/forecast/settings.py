"""Settings of the forecasts."""

from pydantic import Field

from modeling.models.lineups.settings import DynamicSettings


class ForecastSettings(DynamicSettings):
    step: int = Field(1, ge=1, le=400, description="Days between updates in the season that is evaluated.")
    history_step: int = Field(14, ge=1, le=400, description="The same in earlier seasons.")
    form_half_life: float = Field(25, ge=1, le=200, description="Games after which a surprise counts half in form.")
