"""Every model, in one place. Pages, the command line and the leaderboard learn of a model from here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import pydantic

from modeling.errors import CourtspaceError
from modeling.models.games.forecast.settings import ForecastSettings
from modeling.models.games.settings import (
    FIVE_SEEDS,
    EloSettings,
    EmbeddingSettings,
    FormSettings,
    GameNetworkSettings,
    StyleSettings,
    SweepSettings,
    TransferSettings,
)
from modeling.models.lineups.settings import (
    PENALTIES,
    DynamicSettings,
    MultiRidgeSettings,
    NetworkSettings,
    PowerSettings,
    ProfileSettings,
    ResidualSettings,
    RidgeSettings,
)
from modeling.training.task import Settings

Family = Literal["lineup", "game", "study"]
PRESETS = ("quick", "full")
ALL_SEASONS = 200

LINEUPS = ("lineup_games", "possessions")
TIMELINE = ("games", *LINEUPS, "player_games")
BOXES = ("games", "team_games")


@dataclass(frozen=True)
class Model:
    name: str
    family: Family  # lineup and game models have a leaderboard each; a study has none
    about: str
    fit: str  # module:function, imported when it runs; takes a Task and returns a Result
    quick: Settings
    full: dict[str, Any]  # what the full preset changes
    reads: tuple[str, ...]  # names in store.inputs.INPUTS
    seconds: tuple[float, float] = (1, 1)  # of the two presets, for an NBA season on two cores
    history: int = 0  # how many earlier seasons it reads
    needs_last_season: bool = False
    version: int = 1  # raise it when the same settings and data would give other results
    readable_from: int = 1  # the oldest version whose stored tables today's pages can show
    brings: tuple[str, ...] = ()  # studies that the command line trains with it, to fill its pages

    @cached_property
    def preset_values(self) -> dict[str, dict[str, Any]]:
        return {preset: self.settings(preset).model_dump(mode="json") for preset in PRESETS}

    def settings(self, preset: str = "quick", changes: dict[str, Any] | None = None) -> Settings:
        if preset not in PRESETS:
            raise CourtspaceError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
        values = self.quick.model_dump() | (self.full if preset == "full" else {})
        for name, value in (changes or {}).items():
            if name not in values:
                raise CourtspaceError(f"{self.name} has no setting '{name}'. It has: {', '.join(values) or 'none'}.")
            several = isinstance(values[name], tuple) and not isinstance(value, list | tuple)
            values[name] = str(value).replace(",", " ").split() if several else value
        try:
            return type(self.quick).model_validate(values)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            raise CourtspaceError(f"{self.name}, setting {problem['loc'][0]}: {problem['msg']}.") from None


def _search(rates: tuple[float, ...], decays: tuple[float, ...], epochs: int, patience: int) -> dict[str, Any]:
    grid = {"learning_rates": rates, "weight_decays": decays}
    return grid | {"epochs": epochs, "patience": patience, "seeds": (17, 18, 19)}


_TRANSFORMER = ResidualSettings(learning_rates=(3e-4,), weight_decays=(0.01,), epochs=1)
_TRANSFORMER_SEARCH = _search((3e-4, 1e-3), (0, 0.01), epochs=10, patience=3)
_END_PENALTIES = (1000, 2000, 3000, 5000, 9000)
_SEEDS = {"seeds": FIVE_SEEDS}

_ENTRIES = [
    Model(
        "mean",
        "lineup",
        "Every possession is worth the training mean.",
        "modeling.models.ratings.ridge.model:fit_mean",
        Settings(),
        {},
        LINEUPS,
    ),
    Model(
        "ridge",
        "lineup",
        "Adjusted plus-minus: one shrunken number for each player.",
        "modeling.models.ratings.ridge.model:fit_ridge",
        RidgeSettings(),
        {"penalties": PENALTIES},
        LINEUPS,
        seconds=(1, 1.5),
    ),
    Model(
        "prior-ridge",
        "lineup",
        "Ridge, shrunk toward last season's rating instead of zero.",
        "modeling.models.ratings.ridge.model:fit_prior_ridge",
        RidgeSettings(penalties=(9000,)),
        {"penalties": PENALTIES},
        LINEUPS,
        history=1,
        needs_last_season=True,
        seconds=(1, 2),
    ),
    Model(
        "multi-ridge",
        "lineup",
        "Ridge with offense and defense for each player, over several seasons in which older games count less.",
        "modeling.models.ratings.multi_ridge.model:fit",
        MultiRidgeSettings(),
        {"offense_penalties": _END_PENALTIES, "defense_penalties": _END_PENALTIES, "half_lives": (200, 400, 800)},
        LINEUPS,
        history=5,
        seconds=(4, 25),
    ),
    Model(
        "additive",
        "lineup",
        "One number for each player, learned by gradient descent.",
        "modeling.models.lineups.search:fit_additive",
        NetworkSettings(learning_rates=(3e-4,), weight_decays=(1,), batch_size=2048, epochs=4),
        _search((1e-4, 3e-4, 1e-3, 3e-3), (0, 0.001, 0.01, 0.1, 1), epochs=30, patience=5),
        LINEUPS,
        seconds=(4, 6),
    ),
    Model(
        "deep-sets",
        "lineup",
        "The additive model plus a network over the two sets of five.",
        "modeling.models.lineups.search:fit_deep_sets",
        NetworkSettings(learning_rates=(3e-4,), weight_decays=(0.01,), epochs=7),
        _search((3e-4, 1e-3, 3e-3), (0, 0.001, 0.01, 0.1), epochs=15, patience=5),
        LINEUPS,
        seconds=(4, 28),
    ),
    Model(
        "transformer",
        "lineup",
        "Frozen ridge plus a Transformer in which all ten players attend to each other.",
        "modeling.models.lineups.search:fit_transformer",
        _TRANSFORMER,
        _TRANSFORMER_SEARCH,
        LINEUPS,
        seconds=(5, 50),
    ),
    Model(
        "transformer-pooled",
        "lineup",
        "The same Transformer, read out by averaging each side.",
        "modeling.models.lineups.search:fit_transformer_pooled",
        _TRANSFORMER,
        _TRANSFORMER_SEARCH,
        LINEUPS,
        seconds=(5, 60),
    ),
    Model(
        "dynamic",
        "lineup",
        "Offense and defense for each player, followed through the seasons with box scores as the prior.",
        "modeling.models.ratings.dynamic.model:fit",
        DynamicSettings(),
        {"history_step": 7},
        TIMELINE,
        history=5,
        seconds=(8, 20),
        version=2,
    ),
    Model(
        "profile-sets",
        "lineup",
        "Frozen dynamic plus a set network over how the ten players play, trained on all seasons.",
        "modeling.models.lineups.profile_sets:fit",
        ProfileSettings(learning_rates=(1e-3,), weight_decays=(0.1,), epochs=3),
        _search((3e-4, 1e-3, 3e-3), (0.01, 1), epochs=8, patience=2),
        TIMELINE,
        history=5,
        seconds=(20, 120),
        version=2,
    ),
    Model(
        "home-rate",
        "game",
        "The share of earlier games that the home side won.",
        "modeling.models.games.baselines.model:fit_home_rate",
        Settings(),
        {},
        ("games",),
        history=3,
    ),
    Model(
        "elo",
        "game",
        "Elo with margin of victory, updated after every game.",
        "modeling.models.games.baselines.model:fit_elo",
        EloSettings(),
        {},
        ("games",),
        history=5,
    ),
    Model(
        "logistic",
        "game",
        "Logistic regression on each side's form and rest.",
        "modeling.models.games.baselines.model:fit_logistic",
        FormSettings(),
        {},
        BOXES,
        history=5,
        version=2,
    ),
    Model(
        "one-hot",
        "game",
        "A network on form, with each team as a column of its own.",
        "modeling.models.games.networks.model:fit_one_hot",
        GameNetworkSettings(),
        _SEEDS,
        BOXES,
        history=5,
        seconds=(4, 6),
        version=2,
    ),
    Model(
        "embedding",
        "game",
        "The same network with a learned vector for each team.",
        "modeling.models.games.networks.model:fit_embedding",
        EmbeddingSettings(),
        _SEEDS,
        BOXES,
        history=5,
        brings=("style", "transfer"),
        seconds=(4, 6),
        version=2,
        readable_from=2,
    ),
    Model(
        "embedding-players",
        "game",
        "The embedding network plus vectors for the players of each team's last game.",
        "modeling.models.games.networks.model:fit_embedding_players",
        EmbeddingSettings(),
        _SEEDS,
        (*BOXES, "player_games"),
        history=5,
        seconds=(5, 10),
        version=2,
    ),
    Model(
        "forecast",
        "game",
        "Dynamic ratings and expected minutes, with form, rest and home court, from earlier dates only.",
        "modeling.models.games.forecast.model:fit_forecast",
        ForecastSettings(),
        {"history_step": 3},
        TIMELINE,
        history=5,
        seconds=(25, 55),
        version=2,
    ),
    Model(
        "forecast-tipoff",
        "game",
        "The same forecast, knowing the ten starters.",
        "modeling.models.games.forecast.model:fit_tipoff",
        ForecastSettings(),
        {"history_step": 3},
        TIMELINE,
        history=5,
        seconds=(25, 55),
        version=2,
    ),
    Model(
        "style",
        "study",
        "A vector for each team and season that explains margin, pace, shot mix and the four factors.",
        "modeling.models.styles.model:fit",
        StyleSettings(),
        {"steps": 1200},
        (*BOXES, "player_games"),
        history=ALL_SEASONS,
        seconds=(5, 9),
        version=2,
        readable_from=2,
    ),
    Model(
        "transfer",
        "study",
        "A walk through the season from a cold start and from last season's vectors.",
        "modeling.analysis.transfer.study:fit",
        TransferSettings(),
        _SEEDS,
        (*BOXES, *LINEUPS),
        history=4,
        needs_last_season=True,
        seconds=(9, 18),
        version=2,
        readable_from=2,
    ),
    Model(
        "width-sweep",
        "study",
        "The embedding network at widths 4, 8, 15 and 30.",
        "modeling.models.games.networks.model:sweep_widths",
        SweepSettings(),
        _SEEDS,
        BOXES,
        history=5,
        seconds=(10, 13),
        version=2,
    ),
    Model(
        "power",
        "study",
        "How large pair effects must be, in simulated leagues, before each network finds them.",
        "modeling.analysis.power.study:fit",
        PowerSettings(),
        {"sizes": (0, 0.5, 1, 1.5, 2, 3, 4), "leagues": 3},
        (),
        seconds=(300, 1600),
    ),
]
MODELS = {model.name: model for model in _ENTRIES}


def get_model(name: str) -> Model:
    if name not in MODELS:
        raise CourtspaceError(f"There is no model '{name}'. Choose from: {', '.join(MODELS)}.")
    return MODELS[name]
