"""Which models are there, and what would training one cost?

A page that is about one particular model names it by its spec, as in ``STYLE.name``.
"""

from modeling.analysis.power.spec import POWER
from modeling.analysis.transfer.spec import TRANSFER
from modeling.models.games.forecast.spec import FORECAST, FORECAST_TIPOFF
from modeling.models.games.networks.spec import EMBEDDING, ONE_HOT, WIDTH_SWEEP
from modeling.models.ratings.dynamic.spec import DYNAMIC
from modeling.models.specs import PRESETS, Spec
from modeling.models.styles.spec import STYLE
from modeling.runs.estimates import estimate_seconds
from modeling.runs.registry import MODELS, trainable_models
from modeling.runs.request import Request, plan

__all__ = [
    "DYNAMIC",
    "EMBEDDING",
    "FORECAST",
    "FORECAST_TIPOFF",
    "MODELS",
    "ONE_HOT",
    "POWER",
    "PRESETS",
    "STYLE",
    "TRANSFER",
    "WIDTH_SWEEP",
    "Request",
    "Spec",
    "estimate_seconds",
    "plan",
    "trainable_models",
]
