"""Which of the belief's unknowns is whose: every player and team has one on offense and one on defense."""

from dataclasses import dataclass

import numpy as np

from modeling.models.ratings.dynamic.belief import ABSENT

OFFENSE, DEFENSE = 0, 1  # along the axis `end` of any array that has one


@dataclass(frozen=True)
class Keys:
    """The names of some unknowns. Each field is shaped (keys,)."""

    owner: np.ndarray  # an index of the timeline's players, or of its teams
    is_team: np.ndarray
    is_defense: np.ndarray

    @classmethod
    def at_one_end(cls, owners: np.ndarray, *, is_team: bool, is_defense: bool) -> "Keys":
        return cls(owners, np.full(len(owners), is_team), np.full(len(owners), is_defense))

    @classmethod
    def at_both_ends(cls, owners: np.ndarray, *, is_team: bool) -> "Keys":
        """All of them on offense, and then all of them on defense."""
        return cls.join(*(cls.at_one_end(owners, is_team=is_team, is_defense=end) for end in (False, True)))

    @classmethod
    def join(cls, *parts: "Keys") -> "Keys":
        return cls(
            np.concatenate([part.owner for part in parts]),
            np.concatenate([part.is_team for part in parts]),
            np.concatenate([part.is_defense for part in parts]),
        )

    @property
    def end(self) -> np.ndarray:
        return np.where(self.is_defense, DEFENSE, OFFENSE)

    def __len__(self) -> int:
        return len(self.owner)

    def __getitem__(self, chosen: np.ndarray) -> "Keys":
        return Keys(self.owner[chosen], self.is_team[chosen], self.is_defense[chosen])


class Directory:
    """The `keys` of a belief's unknowns, in its order, after the `shared_count` unknowns that have none."""

    def __init__(self, keys: Keys, shared_count: int, most_owners: int) -> None:
        self.keys = keys
        self._positions = np.full((most_owners, 2, 2), ABSENT)  # (owner, player or team, end)
        self._positions[self._cells(keys)] = shared_count + np.arange(len(keys))

    def locate(self, keys: Keys) -> np.ndarray:
        """Their positions in the belief, or `ABSENT`."""
        return self._positions[self._cells(keys)]

    @staticmethod
    def _cells(keys: Keys) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return keys.owner, keys.is_team.astype(int), keys.end
