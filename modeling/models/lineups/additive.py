"""`additive`: ridge's form, learned as the other networks are."""

from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.network_model import NetworkModel
from modeling.models.lineups.spec import NetworkSettings


class AdditiveModel(NetworkModel):
    """Minimize the squared error of intercept + home term + the offense's values - the defense's, by gradient descent.

    Weight decay and a short fit shrink the values, as a penalty does in `ridge`. It is the rung that `deep-sets` must
    beat, since the two differ only in that model's network.
    """

    architecture = Architecture(
        "additive", "modeling.models.lineups.networks.additive:Additive", stacks_candidates=True
    )
    single_fit_settings = NetworkSettings(
        learning_rates=(3e-4,), weight_decays=(1,), batch_size=2048, epochs=30, patience=5
    )
