"""The settings and spec of `profile-sets`."""

from modeling.models.lineups.spec import NetworkSettings, full_search
from modeling.models.ratings.dynamic.spec import DYNAMIC, DynamicSettings
from modeling.models.specs import Spec
from modeling.schema.league_data import PLAY_BY_PLAY


class ProfileSettings(NetworkSettings, DynamicSettings):
    """Those of the network, and those of the `dynamic` run that it builds on."""


PROFILE_SETS = Spec(
    name="profile-sets",
    family="lineup",
    about="Frozen dynamic plus a set network over how the ten players play, trained on all seasons.",
    model="modeling.models.lineups.profile_sets.model:ProfileSetsModel",
    reads=PLAY_BY_PLAY,
    quick=ProfileSettings(learning_rates=(0.001,), weight_decays=(0.1,), epochs=3),
    full=full_search((0.0003, 0.001, 0.003), (0.01, 1), epochs=8, patience=2),
    history=DYNAMIC.history,
    builds_on=(DYNAMIC,),
    version=2,
    seconds=(14, 114),
    position=100,
    counterpart=DYNAMIC,
)
