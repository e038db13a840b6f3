"""The settings and specs of the lineup networks."""

from typing import Annotated, Any

from pydantic import Field

from modeling.models.ratings.ridge.spec import RIDGE, SETTLED_PENALTY, Penalty
from modeling.models.specs import Spec
from modeling.schema.league_data import LINEUPS
from modeling.schema.settings import Device, Seeds, Settings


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
        """Whether the validation folds choose among candidates, or choose the number of epochs."""
        candidates = len(set(self.learning_rates)) * len(set(self.weight_decays))
        return candidates > 1 or self.patience is not None

    @property
    def effort(self) -> float:
        trials = 3 * len(self.learning_rates) * len(self.weight_decays) if self.searches else 0
        refits = 2 * len(self.seeds)
        likely_epochs = self.epochs if self.patience is None else min(self.epochs, self.patience + 3)
        cost_of_an_epoch = 1 + 2048 / self.batch_size  # Smaller batches take more steps.
        return (trials + refits) * likely_epochs * cost_of_an_epoch

    @property
    def fills_workers(self) -> bool:
        return self.searches or len(self.seeds) > 1


class ResidualSettings(NetworkSettings):
    """For a network that learns what a frozen ridge fit misses."""

    base_penalty: Penalty = Field(
        SETTLED_PENALTY,
        description="Of the frozen ridge base. It is fixed, so no fold's outcomes reach its base.",
    )


def full_search(rates: tuple[float, ...], decays: tuple[float, ...], epochs: int, patience: int) -> dict[str, Any]:
    """The full preset: each learning rate with each weight decay, and three seeds of the winner."""
    grid = {"learning_rates": rates, "weight_decays": decays}
    return grid | {"epochs": epochs, "patience": patience, "seeds": (17, 18, 19)}


_TRANSFORMER = ResidualSettings(learning_rates=(3e-4,), weight_decays=(0.01,), epochs=1)

_TRANSFORMER_SEARCH = full_search((3e-4, 1e-3), (0, 0.01), epochs=10, patience=3)

ADDITIVE = Spec(
    name="additive",
    family="lineup",
    about="One number for each player, learned by gradient descent.",
    model="modeling.models.lineups.additive:AdditiveModel",
    reads=LINEUPS,
    quick=NetworkSettings(learning_rates=(0.0003,), weight_decays=(1,), batch_size=2048, epochs=4),
    full=full_search((0.0001, 0.0003, 0.001, 0.003), (0, 0.001, 0.01, 0.1, 1), epochs=30, patience=5),
    version=2,
    seconds=(4, 6),
    position=50,
    reference_rank=2,
)

DEEP_SETS = Spec(
    name="deep-sets",
    family="lineup",
    about="The additive model plus a network over the two sets of five.",
    model="modeling.models.lineups.deep_sets:DeepSetsModel",
    reads=LINEUPS,
    quick=NetworkSettings(learning_rates=(0.0003,), weight_decays=(0.01,), epochs=7),
    full=full_search((0.0003, 0.001, 0.003), (0, 0.001, 0.01, 0.1), epochs=15, patience=5),
    version=2,
    seconds=(4, 28),
    position=60,
    demo_turn=13,
    counterpart=ADDITIVE,
)

TRANSFORMER = Spec(
    name="transformer",
    family="lineup",
    about="Frozen ridge plus a Transformer in which all ten players attend to each other.",
    model="modeling.models.lineups.transformer:TransformerModel",
    reads=LINEUPS,
    quick=_TRANSFORMER,
    full=_TRANSFORMER_SEARCH,
    version=2,
    seconds=(5, 50),
    position=70,
    counterpart=RIDGE,
)

TRANSFORMER_POOLED = Spec(
    name="transformer-pooled",
    family="lineup",
    about="The same Transformer, read out by averaging each side.",
    model="modeling.models.lineups.transformer:PooledTransformerModel",
    reads=LINEUPS,
    quick=_TRANSFORMER,
    full=_TRANSFORMER_SEARCH,
    version=2,
    seconds=(5, 60),
    position=80,
    counterpart=RIDGE,
)
