"""Settings of the features that several models share."""

from pydantic import Field

from modeling.schema.settings import Settings


class FormSettings(Settings):
    half_life: float = Field(30, ge=1, le=1000, description="Games after which a result counts half in a team's form.")
    carry: float = Field(0.4, ge=0, le=1, description="The weight that last season's games keep in it.")
