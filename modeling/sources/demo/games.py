"""Simulated games, played many side by side, one stretch at a time."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.schema.plays import AWAY, HOME
from modeling.schema.tables import BOX, Arrays, offense_lead
from modeling.sources.demo.chances import chances_of
from modeling.sources.demo.possessions import Possessions
from modeling.sources.demo.rosters import Clubs
from modeling.sources.demo.rotations import REGULATION_STRETCHES, STRETCHES_A_PERIOD, choose_fives

SECONDS_A_POSSESSION = 14.55
OVERTIME_STRETCHES, OVERTIME_SECONDS = 2, 300


@dataclass
class Played:
    """What happened in a batch of games."""

    possessions: pd.DataFrame  # Its `game` is a position in the batch.
    box: np.ndarray  # (games, side, DRESSED, len(BOX))
    seconds: np.ndarray  # (games, side, DRESSED)
    plus_minus: np.ndarray  # (games, side, DRESSED)
    starters: np.ndarray  # (games, side, DRESSED)


@dataclass(frozen=True)
class _Stretch:
    """A part of a period in which the lineups stay as they are."""

    period: int
    seconds: float
    opens_period: bool

    @classmethod
    def numbered(cls, number: int, period_seconds: int) -> "_Stretch":
        """Give a game's stretch by its number, counted from 0."""
        if number < REGULATION_STRETCHES:
            periods_before, place = divmod(number, STRETCHES_A_PERIOD)
            return cls(1 + periods_before, period_seconds / STRETCHES_A_PERIOD, opens_period=place == 0)
        overtimes_before, place = divmod(number - REGULATION_STRETCHES, OVERTIME_STRETCHES)
        return cls(5 + overtimes_before, OVERTIME_SECONDS / OVERTIME_STRETCHES, opens_period=place == 0)


class Games:
    """A batch of games, ready to be played.

    Args:
        clubs: The season's players and teams.
        teams: The home and away team of each game, shaped (games, side).
        dressed: Each side's available players, as rows of `clubs.players`, shaped (games, side, DRESSED).
        boost: What is added to each side's net rating, shaped (games, side).
        pair_effect: The standard deviation of what two teammates add together.
        rng: The simulation's random generator.
    """

    def __init__(
        self,
        clubs: Clubs,
        teams: np.ndarray,
        dressed: np.ndarray,
        boost: np.ndarray,
        pair_effect: float,
        rng: np.random.Generator,
    ) -> None:
        self.traits = {name: clubs.players[name].to_numpy() for name in clubs.players}
        self.styles = {name: clubs.styles[name].to_numpy()[teams] for name in clubs.styles}
        self.player_ids = clubs.players.index.to_numpy()
        self.dressed, self.boost, self.pair_effect, self.rng = dressed, boost, pair_effect, rng
        self.box = np.zeros((*dressed.shape, len(BOX)), np.int16)
        self.score = np.zeros(teams.shape, int)

    def play(self, period_seconds: int) -> Played:
        """Play four periods, and then overtimes in the games that are tied."""
        rng, game_count = self.rng, len(self.dressed)
        liking = rng.normal(0, 0.7, self.dressed.shape)
        pace = 1 + 0.02 * self.styles["pace"].sum(axis=1) + rng.normal(0, 0.035, game_count)
        possessions_a_second = pace / SECONDS_A_POSSESSION
        on_floor = starters = choose_fives(0, None, np.zeros(game_count), liking, rng)
        tip = rng.integers(2, size=game_count)

        seconds, plus_minus = np.zeros(self.dressed.shape), np.zeros(self.dressed.shape, int)
        possessions_so_far = np.zeros(game_count, int)
        running = np.arange(game_count)  # These are the games that have not ended.
        elapsed, logs = 0.0, []
        for number in itertools.count():
            stretch = _Stretch.numbered(number, period_seconds)
            if stretch.period > 4 and stretch.opens_period:
                running = np.flatnonzero(self._home_lead() == 0)
            if not len(running):
                break
            previous_floor, lead_before = on_floor, self._home_lead()
            if number > 0:
                on_floor = choose_fives(number, previous_floor, lead_before, liking, rng)

            # Each game plays as many possessions as bring it up to its pace, and the sides take turns.
            elapsed += stretch.seconds
            due = (elapsed * possessions_a_second[running]).astype(int) - possessions_so_far[running]
            game = running.repeat(due)
            place_in_stretch = np.arange(len(game)) - (np.cumsum(due) - due).repeat(due)
            possession_number = possessions_so_far[game] + place_in_stretch + 1
            log = self._play_possessions(game, (possession_number + tip[game]) % 2, on_floor)

            # A change of lineup within a period falls inside the first possession of the stretch.
            has_changed = (on_floor != previous_floor).any(axis=(1, 2))[game]
            is_split = has_changed & (place_in_stretch == 0) & (not stretch.opens_period)
            log |= {"game": game, "possession_number": possession_number, "period": np.full(len(game), stretch.period)}
            logs.append(log | {"single_lineup": ~is_split})

            possessions_so_far[running] += due
            seconds[running] += np.where(on_floor[running], stretch.seconds, 0)
            home_gain = self._home_lead() - lead_before
            gain_by_side = np.stack([home_gain, -home_gain], axis=1)
            plus_minus += np.where(on_floor, gain_by_side[..., None], 0)
        return Played(_possession_table(logs), self.box, seconds, plus_minus, starters)

    def _home_lead(self) -> np.ndarray:
        return self.score[:, HOME] - self.score[:, AWAY]

    def _play_possessions(self, game: np.ndarray, offense: np.ndarray, on_floor: np.ndarray) -> Arrays:
        """Play one stretch's possessions, and add them to the score and the box scores."""
        _, _, taken_seats = np.nonzero(on_floor)
        seats = taken_seats.reshape(-1, 2, 5)
        fives = np.take_along_axis(self.dressed, seats, axis=2)
        chances = chances_of(fives, self.traits, self.styles, self.boost, self.score, self.pair_effect)
        possessions = Possessions(
            game, offense, chances.of(game, offense), seats, fives, self.traits, self.box, self.rng
        )
        log = possessions.play(self.player_ids)
        np.add.at(self.score, (game, offense), log["offense_points"])
        return log


def _possession_table(logs: list[Arrays]) -> pd.DataFrame:
    """Join the stretches' columns into one table, in order of game and then of play."""
    order = np.argsort(np.concatenate([log["game"] for log in logs]), kind="stable")
    table = pd.DataFrame({name: np.concatenate([log[name] for log in logs])[order] for name in logs[0]})
    table["defense_points"] = 0
    return table.assign(offense_lead=offense_lead(table))
