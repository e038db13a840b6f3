"""Settings of the lineup models."""

from typing import Annotated, Literal

from pydantic import Field

from modeling.training.task import Device, Seeds, Settings

Penalty = Annotated[float, Field(ge=1, le=1e8)]
ThreePointLuck = Annotated[float, Field(ge=0, le=1, description="The share of it removed from the target.")]
FreeThrowLuck = Annotated[float, Field(ge=0, le=1, description="The same for free throws.")]
SETTLED_PENALTY = 6000.0
PENALTIES = (500, 1000, 2000, 3000, 4000, 6000, 9000, 14000, 24000, 48000)


class RidgeSettings(Settings):
    penalties: tuple[Penalty, ...] = Field(
        (SETTLED_PENALTY,),
        min_length=1,
        max_length=100,
        description="How hard ratings are shrunk. The validation folds choose among several.",
    )

    @property
    def effort(self) -> float:
        return len(self.penalties)


class MultiRidgeSettings(Settings):
    offense_penalties: tuple[Penalty, ...] = Field(
        (3000,),
        min_length=1,
        max_length=10,
        description="How hard offense is shrunk. The validation folds choose among several.",
    )
    defense_penalties: tuple[Penalty, ...] = Field(
        (3000,), min_length=1, max_length=10, description="The same for defense."
    )
    half_lives: tuple[Annotated[float, Field(ge=10, le=100_000)], ...] = Field(
        (400,), min_length=1, max_length=10, description="Days after which a possession counts half."
    )
    level_half_life: float = Field(
        50, ge=1, le=100_000, description="The league's games after which one counts half in the scoring level."
    )
    playing_time_spread: float = Field(
        3,
        ge=0,
        le=20,
        description="Of the gap at each end between a regular and someone who never plays, per 100 possessions.",
    )
    three_point_luck: ThreePointLuck = 0.4
    free_throw_luck: FreeThrowLuck = 0.3

    @property
    def effort(self) -> float:
        candidates = len(self.offense_penalties) * len(self.defense_penalties) * len(self.half_lives)
        return 1 if candidates == 1 else 1 + len(self.half_lives) / 2 + candidates / 10


class NetworkSettings(Settings):
    learning_rates: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        min_length=1, max_length=10, description="A search tries each with each weight decay."
    )
    weight_decays: tuple[Annotated[float, Field(ge=0, le=100)], ...] = Field(
        min_length=1, max_length=10, description="How hard weights are pulled toward zero."
    )
    batch_size: int = Field(8192, ge=64, le=65536, description="In possessions.")
    epochs: int = Field(ge=1, le=500, description="The most in a search; without one, the length of the fit.")
    patience: int | None = Field(
        None,
        ge=1,
        le=500,
        description="Epochs without gain before a trial stops. Without it, one candidate is not searched.",
    )
    seeds: Seeds = (17,)
    device: Device = "cpu"

    @property
    def searches(self) -> bool:
        return len({*self.learning_rates}) * len({*self.weight_decays}) > 1 or self.patience is not None

    @property
    def effort(self) -> float:
        fits = 3 * len(self.learning_rates) * len(self.weight_decays) * self.searches + 2 * len(self.seeds)
        return fits * min(self.epochs, (self.patience or self.epochs) + 3) * (1 + 2048 / self.batch_size)

    @property
    def spreads(self) -> bool:
        return self.searches or len(self.seeds) > 1


class ResidualSettings(NetworkSettings):
    base_penalty: Penalty = Field(
        SETTLED_PENALTY,
        description="Of the frozen ridge base. It is fixed, so no fold's outcomes reach its base.",
    )


class PowerSettings(Settings):
    sizes: tuple[Annotated[float, Field(ge=0, le=10)], ...] = Field(
        (0, 1, 2, 4),
        min_length=1,
        max_length=20,
        description="Standard deviations of a pair's effect, in points per 100 possessions.",
    )
    seasons: tuple[Annotated[int, Field(ge=1, le=6)], ...] = Field(
        (1, 5), min_length=1, max_length=6, description="Of data."
    )
    networks: tuple[Literal["deep-sets", "transformer", "transformer-pooled"], ...] = Field(
        ("deep-sets", "transformer", "transformer-pooled"), min_length=1
    )
    leagues: int = Field(1, ge=1, le=20, description="Simulated for each size.")
    teams: int = Field(30, ge=4, le=30, multiple_of=2, description="In each league.")

    @property
    def effort(self) -> float:
        return len(self.sizes) * sum(self.seasons) * len(self.networks) * self.leagues * self.teams

    @property
    def spreads(self) -> bool:
        return True


class DynamicSettings(Settings):
    """Spreads are standard deviations, in points per 100 possessions, of what box scores do not explain."""

    offense_spread: float = Field(1.15, gt=0, le=20, description="Of the offense that box scores do not explain.")
    defense_spread: float = Field(1.2, gt=0, le=20, description="The same for defense.")
    half_life: float = Field(1500, ge=1, le=100_000, description="Days of a season over which half of that part fades.")
    carry: float = Field(0.85, ge=0, le=1, description="The share of it that lasts through a summer.")
    team_spread: float = Field(1.0, gt=0, le=20, description="Of what a team adds beyond its players.")
    team_half_life: float = Field(200, ge=1, le=100_000, description="Days of a season over which half of that fades.")
    team_carry: float = Field(0.2, ge=0, le=1, description="The share of it that lasts through a summer.")
    box_half_life: float = Field(
        400, ge=1, le=100_000, description="Days of a season after which a box score counts half."
    )
    box_carry: float = Field(0.8, gt=0, le=1, description="The weight that box scores keep through a summer.")
    box_padding: float = Field(
        70, gt=0, le=100_000, description="Minutes of average play that every box score starts with."
    )
    box_spread: float = Field(0.8, gt=0, le=20, description="Of the worth of one unit of a box-score rate.")
    three_point_luck: ThreePointLuck = 0.6
    free_throw_luck: FreeThrowLuck = 0.9
    garbage_weight: float = Field(0.3, gt=0, le=1, description="Of fourth-quarter possessions in a blowout.")
    level_drift: float = Field(0.15, gt=0, le=5, description="Of the league's scoring, over a day.")
    step: int = Field(7, ge=1, le=400, description="Days between updates in the season that is evaluated.")
    history_step: int = Field(35, ge=1, le=400, description="The same in earlier seasons.")

    @property
    def effort(self) -> float:
        return 1 / self.step + 4 / self.history_step


class ProfileSettings(NetworkSettings, DynamicSettings):
    pass


def luck_shares(settings: DynamicSettings | MultiRidgeSettings) -> list[tuple[str, int, float]]:
    """Each kind of shot with its points, and the share of its luck that is taken out of the target."""
    return [("threes", 3, settings.three_point_luck), ("free_throws", 1, settings.free_throw_luck)]
