"""Box-score profiles as of a date: fading per-minute rates, padded toward the league's."""

import numpy as np
import pandas as pd

from modeling.features.matchups import Vocabulary

# Each rate per 36 minutes, with a typical standard deviation between players that puts them on one scale.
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
RECENT_COUNTS = ["recent_minutes", "recent_games"]
# `dated_minutes` sums each minute times the number of summers that have passed since it was played.
COUNTS = [*RATES, "minutes", "games", "starts", *RECENT_COUNTS, "dated_minutes"]
RECENT_HALF_LIFE = 20  # days
SHOTS_PADDED = {"threes": 250, "free_throws": 25}  # attempts at the league's percentage
VOLUME_PADDED = 50  # minutes of taking shots at the league's rate
SCORING = {"twos_made": 0.6, "threes_made": 0.5, "free_throws_made": 0.3}  # the weights of rates in a scoring index


def box_counts(box_scores: pd.DataFrame) -> np.ndarray:
    """Shaped (rows of `player_games`, COUNTS)."""
    minutes = box_scores.seconds / 60
    twos_made = box_scores.field_goals_made - box_scores.threes_made
    twos_attempted = box_scores.field_goals_attempted - box_scores.threes_attempted
    counts = box_scores.assign(
        twos_made=twos_made,
        twos_missed=twos_attempted - twos_made,
        minutes=minutes,
        games=1,
        starts=box_scores.starter,
        recent_minutes=minutes,
        recent_games=1,
        dated_minutes=0,
    )
    return counts[COUNTS].to_numpy(float)


class Profiles:
    """Running sums of every player's `COUNTS`. Index 0 stays empty, and gives the profile of someone never seen.

    Parameters
    ----------
    vocabulary
        It numbers the players.
    half_life
        The days of a season after which a box score counts half.
    carry
        The share of its weight that a box score keeps through a summer.
    padding
        The minutes of average play that every player starts with.
    """

    def __init__(self, vocabulary: Vocabulary, half_life: float, carry: float, padding: float) -> None:
        self.carry = carry
        self.padding = padding
        self.sums = np.zeros((len(vocabulary), len(COUNTS)))
        self.half_lives = np.array([RECENT_HALF_LIFE if name in RECENT_COUNTS else half_life for name in COUNTS])

    def __getitem__(self, name: str) -> np.ndarray:
        """One of `COUNTS`, by player."""
        return self.sums[:, COUNTS.index(name)]

    def add(self, players: np.ndarray, counts: np.ndarray, days_ago: np.ndarray) -> None:
        """Count some rows of `box_counts`, each faded by its age."""
        np.add.at(self.sums, players, counts * 0.5 ** (days_ago[:, None] / self.half_lives))

    def fade(self, days: float) -> None:
        self.sums *= 0.5 ** (days / self.half_lives)

    def pass_summer(self) -> None:
        self["dated_minutes"][:] += self["minutes"]
        self.sums *= self.carry

    def features(self) -> np.ndarray:
        """Shaped (players, FEATURES). Each is near zero for a typical rotation player, and varies by about one."""
        if not self["minutes"].any():
            return np.zeros((len(self.sums), len(FEATURES)))
        rates = self._rates()
        features = rates | self._role(rates)
        return np.column_stack([features[name] for name in FEATURES])

    def expected_percentage(self, shot: str, fives: np.ndarray) -> np.ndarray:
        """How often each five, shaped (fives, 5), should make `threes` or `free_throws`, going by who takes them."""
        made, attempted, minutes = self[f"{shot}_made"], self[f"{shot}_attempted"], self["minutes"]
        league_percentage, league_volume = made.sum() / attempted.sum(), attempted.sum() / minutes.sum()
        percentage = (made + SHOTS_PADDED[shot] * league_percentage) / (attempted + SHOTS_PADDED[shot])
        volume = (attempted + VOLUME_PADDED * league_volume) / (minutes + VOLUME_PADDED)
        return (volume * percentage)[fives].sum(1) / volume[fives].sum(1)

    def _rates(self) -> dict[str, np.ndarray]:
        """By how many typical standard deviations each of a player's `RATES` is above the league's."""
        minutes, rates = self["minutes"], {}
        for name, typical_std in RATES.items():
            above_league = self[name] - minutes * self[name].sum() / minutes.sum()
            rates[name] = 36 * above_league / (minutes + self.padding) / typical_std
        return rates

    def _role(self, rates: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The `ROLE` features. Their factors only put them on the scale of the rates."""
        minutes, games = self["minutes"], self["games"]
        padded_minutes = minutes + self.padding
        league_minutes_a_game = minutes.sum() / games.sum()
        # Everyone begins with two games off the bench, at half the league's minutes.
        minutes_a_game = (minutes + league_minutes_a_game) / (games + 2)
        recent_minutes_a_game = (self["recent_minutes"] + minutes_a_game) / (self["recent_games"] + 1)
        # Ids are handed out in order, so the share of minutes played by lower ids says how new a player is.
        youth = np.append(1, minutes[1:].cumsum() / minutes.sum()) - 0.5
        scoring = sum(weight * rates[name] for name, weight in SCORING.items())
        return {
            "minutes": 3 * (minutes_a_game / league_minutes_a_game - 1),
            "starts": 2.5 * (self["starts"] / (games + 2) - 0.5),
            "recent_minutes": 6 * (recent_minutes_a_game - minutes_a_game) / league_minutes_a_game,
            "unknown": 3 * self.padding / padded_minutes,
            "youth": np.where(minutes > 0, 3 * youth, 0),
            "growth": 4 * youth * self["dated_minutes"] / padded_minutes,  # The young outgrow their old numbers.
            "creation": scoring * rates["assists"] / 2,
        }
