"""What can be set about a simulated league."""

from pydantic import BaseModel, ConfigDict, Field


class LeagueSettings(BaseModel):
    """The size and nature of a simulated league. The defaults give the demo league."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int = Field(7, ge=0)
    teams: int = Field(30, ge=4, le=30, multiple_of=2)
    seasons: int = Field(5, ge=1, le=100)
    last_year: int = Field(2024, ge=1900, le=2200, description="The year in which the last season starts")
    games: int = Field(82, ge=2, le=500, description="Regular-season games for each team")
    period_minutes: int = Field(12, ge=4, le=20)
    playoffs: bool = True
    pair_effect: float = Field(
        0.5,
        ge=0,
        le=10,
        description="Standard deviation of what two teammates add together, per 100 possessions",
    )
    injury_rate: float = Field(0.03, ge=0, le=0.2, description="A healthy player's chance of injury in a game")
    trades: int = Field(6, ge=0, description="Two-team swaps at each deadline")
    shifted_teams: int = Field(0, ge=0, description="Teams whose strength jumps or drops at each deadline")
    shift_points: float = Field(8.0, description="The size of that change in net rating")
