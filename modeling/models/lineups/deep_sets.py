"""`deep-sets`: the additive model, plus a network over the two sets of five."""

from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.network_model import NetworkModel
from modeling.models.lineups.spec import NetworkSettings


class DeepSetsModel(NetworkModel):
    """Minimize the squared error of an additive model plus a network that reads the sum of each side's players.

    The two parts are trained together. The network can learn that players fit or clash, whatever their order.

    References
    ----------
    Zaheer et al., "Deep Sets", NeurIPS 2017.
    """

    architecture = Architecture("deep-sets", "modeling.models.lineups.networks.deep_sets:DeepSets")
    single_fit_settings = NetworkSettings(learning_rates=(1e-3,), weight_decays=(0.01,), epochs=15, patience=5)
