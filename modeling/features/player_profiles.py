"""Box-score profiles as of a date: fading per-minute rates, padded toward the league's."""

import numpy as np
import pandas as pd

from modeling.features.matchups import Vocabulary

# Each rate per 36 minutes, with a typical spread between players that puts them on one scale.
RATES = {
    "twos_made": 1.8,
    "twos_missed": 1.3,
    "threes_made": 1.0,
    "threes_attempted": 2.5,
    "free_throws_made": 1.4,
    "free_throws_attempted": 1.8,
    "offensive_rebounds": 1.2,
    "defensive_rebounds": 1.9,
    "assists": 2.0,
    "steals": 0.35,
    "blocks": 0.55,
    "turnovers": 0.75,
    "fouls": 0.85,
}
ROLE = ["minutes", "starts", "recent_minutes", "unknown", "youth", "growth", "creation"]
FEATURES = [*RATES, *ROLE]
COUNTS = [*RATES, "minutes", "games", "starts", "recent_minutes", "recent_games", "minutes_dated"]
RECENT_HALF_LIFE = 20  # days
SHOTS_PADDED = {"threes": 250, "free_throws": 25}  # attempts at the league's percentage


def box_counts(played: pd.DataFrame) -> np.ndarray:
    """`COUNTS` for each row of `player_games`."""
    twos_made, minutes = played.field_goals_made - played.threes_made, played.seconds / 60
    twos_missed = played.field_goals_attempted - played.threes_attempted - twos_made
    more = {"twos_made": twos_made, "twos_missed": twos_missed, "minutes": minutes, "games": 1}
    more |= {"starts": played.starter, "recent_minutes": minutes, "recent_games": 1, "minutes_dated": 0}
    return played.assign(**more)[COUNTS].to_numpy(float)


class Profiles:
    """Running sums for every player. Index 0 stays empty, and gives the profile of someone never seen."""

    def __init__(self, vocabulary: Vocabulary, half_life: float, carry: float, padding: float) -> None:
        """A box score counts half after `half_life` days of a season, and keeps the share `carry` of its weight
        through a summer. Every player starts with `padding` minutes of average play.
        """
        self.carry, self.padding, self.sums = carry, padding, np.zeros((len(vocabulary), len(COUNTS)))
        self.half_lives = np.array([RECENT_HALF_LIFE if "recent" in n else half_life for n in COUNTS])

    def __getitem__(self, name: str) -> np.ndarray:
        return self.sums[:, COUNTS.index(name)]

    def add(self, players: np.ndarray, counts: np.ndarray, days_ago: np.ndarray) -> None:
        np.add.at(self.sums, players, counts * 0.5 ** (days_ago[:, None] / self.half_lives))

    def fade(self, days: float) -> None:
        self.sums *= 0.5 ** (days / self.half_lives)

    def pass_summer(self) -> None:
        self["minutes_dated"][:] += self["minutes"]
        self.sums *= self.carry

    def features(self) -> np.ndarray:
        """(players, FEATURES), each near zero for a typical rotation player and about one unit in spread."""
        minutes, padding = self["minutes"], self.padding
        if not minutes.any():
            return np.zeros((len(minutes), len(FEATURES)))
        counts = self.sums[:, : len(RATES)]
        above = counts - np.outer(minutes, counts.sum(0) / minutes.sum())
        rates = 36 * above / (minutes + padding)[:, None] / list(RATES.values())
        usual = minutes.sum() / self["games"].sum()
        a_game = (minutes + usual) / (self["games"] + 2)
        recent = (self["recent_minutes"] + a_game) / (self["recent_games"] + 1)
        # Ids are handed out in order, so the share of minutes played by lower ids says how new a player is.
        youth = np.append(1, minutes[1:].cumsum() / minutes.sum()) - 0.5
        scoring = rates[:, [0, 2, 4]] @ [0.6, 0.5, 0.3]
        role = {
            "minutes": 3 * (a_game / usual - 1),
            "starts": 2.5 * (self["starts"] / (self["games"] + 2) - 0.5),
            "recent_minutes": 6 * (recent - a_game) / usual,
            "unknown": 3 * padding / (minutes + padding),
            "youth": 3 * youth * (minutes > 0),
            "growth": 4 * youth * self["minutes_dated"] / (minutes + padding),  # the young outgrow old numbers
            "creation": scoring * rates[:, list(RATES).index("assists")] / 2,
        }
        return np.column_stack([rates, *role.values()])

    def expected_percentage(self, shot: str, fives: np.ndarray) -> np.ndarray:
        """How often each five should make `threes` or `free_throws`, going by who takes them."""
        made, attempted = self[f"{shot}_made"], self[f"{shot}_attempted"]
        league, padding = made.sum() / attempted.sum(), SHOTS_PADDED[shot]
        percentage = (made + padding * league) / (attempted + padding)
        volume = (attempted + 50 * attempted.sum() / self["minutes"].sum()) / (self["minutes"] + 50)
        return (volume * percentage)[fives].sum(1) / volume[fives].sum(1)
