"""`one-hot`: the game network without embeddings, which `embedding` sets out to beat."""

from modeling.models.games.networks.model import NetworkModel
from modeling.models.games.networks.spec import GameNetworkSettings


class OneHot(NetworkModel[GameNetworkSettings]):
    """Predict a home win from both sides' form and rest, with each team as an input column of its own."""

    @property
    def width(self) -> None:
        return None
