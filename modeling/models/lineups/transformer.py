"""`transformer` and `transformer-pooled`: frozen ridge, plus a network in which the ten players see each other."""

from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.network_model import NetworkModel
from modeling.models.lineups.spec import ResidualSettings


class TransformerModel(NetworkModel):
    """Minimize the squared error of what a frozen ridge fit misses, read from a token that attends to all ten players.

    Its settings are `ResidualSettings`, whose `base_penalty` is that of the ridge fit.

    References
    ----------
    Vaswani et al., "Attention Is All You Need", NeurIPS 2017.
    """

    architecture = Architecture("transformer", "modeling.models.lineups.networks.transformer:StateTransformer")
    single_fit_settings = ResidualSettings(learning_rates=(1e-3,), weight_decays=(0.01,), epochs=10, patience=3)


class PooledTransformerModel(TransformerModel):
    """The same, read from the mean of each side's five tokens."""

    architecture = Architecture("transformer-pooled", "modeling.models.lineups.networks.transformer:PooledTransformer")
