"""Simulated possessions played out, many at once, with each event credited to a player."""

import numpy as np

from modeling.schema.plays import AWAY, HOME
from modeling.schema.tables import BOX, DEFENSE, OFFENSE, SHOOTING, Arrays
from modeling.sources.demo.chances import THREE_TO_TWO, Chances

COMMON_FOUL = 0.085  # the share of possessions with a foul that gives no free throws
STOLEN = 0.57  # the share of turnovers
BLOCKED = 0.2  # the share of missed twos
ASSISTED = 0.63  # the share of baskets

Players = tuple[np.ndarray, np.ndarray, np.ndarray]  # Each one's game, side and seat, which index the box scores.


class Possessions:
    """The possessions of one stretch of many games. Methods take `rows`: the numbers of the possessions concerned.

    Args:
        game: The game of each possession.
        offense: The side that has the ball in each.
        chances: The chances in each.
        seats: Who is on the floor, as positions among the dressed players, shaped (games, side, 5).
        fives: The same players as positions in `traits`.
        traits: Each talent and habit of every player in the league.
        box: The box scores that `play` adds to, shaped (games, side, DRESSED, len(BOX)).
        rng: The simulation's random generator.
    """

    def __init__(
        self,
        game: np.ndarray,
        offense: np.ndarray,
        chances: Chances,
        seats: np.ndarray,
        fives: np.ndarray,
        traits: Arrays,
        box: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.game, self.offense, self.defense = game, offense, np.where(offense == HOME, AWAY, HOME)
        self.chances, self.seats, self.fives, self.traits = chances, seats, fives, traits
        self.box, self.rng = box, rng
        self.counts = {name: np.zeros(len(game), np.int16) for name in ("points", *SHOOTING)}
        self._cumulative_shares: dict[tuple[str, float], np.ndarray] = {}

    def play(self, player_ids: np.ndarray) -> Arrays:
        """Play every possession to its end, and give their columns of the table `possessions`."""
        rows = np.arange(len(self.game))
        fouled, _ = self._split(rows, COMMON_FOUL)
        self._credit(self._pick(fouled, self.defense, "size", 0.2), fouls=1)
        while len(rows):
            rows = self._attempt(rows)

        offense_ids = player_ids[self.fives[self.game, self.offense]]
        defense_ids = player_ids[self.fives[self.game, self.defense]]
        return {
            "home_offense": np.where(self.offense == HOME, 1, -1),
            "offense_points": self.counts["points"],
            **{name: self.counts[name] for name in SHOOTING},
            **dict(zip(OFFENSE, offense_ids.T)),
            **dict(zip(DEFENSE, defense_ids.T)),
        }

    def _attempt(self, rows: np.ndarray) -> np.ndarray:
        """Play one attempt to score in each possession, and give the rows that an offensive rebound keeps alive."""
        chances = self.chances
        turnovers, rows = self._split(rows, chances.turnover[rows])
        self._turn_over(turnovers)
        fouled, rows = self._split(rows, chances.shooting_foul[rows])
        self._shoot_free_throws(fouled)
        threes, twos = self._split(rows, chances.shot_is_three[rows])
        misses = np.concatenate([self._shoot_threes(threes), self._shoot_twos(twos)])

        kept, lost = self._split(misses, chances.offensive_rebound[misses])
        self._credit(self._pick(kept, self.offense, "rebounding", 0.65), offensive_rebounds=1)
        self._credit(self._pick(lost, self.defense, "rebounding", 0.35), defensive_rebounds=1)
        return kept

    def _turn_over(self, rows: np.ndarray) -> None:
        self._credit(self._pick(rows, self.offense, "usage", 0.3), turnovers=1)
        stolen, _ = self._split(rows, STOLEN)
        self._credit(self._pick(stolen, self.defense, "stealing", 0.35), steals=1)

    def _shoot_free_throws(self, rows: np.ndarray) -> None:
        made = self.rng.binomial(2, self.chances.free_throw_made[rows])
        shooters = self._pick(rows, self.offense, "usage", 0.4)
        self._score(rows, shooters, points=made, free_throws_made=made, free_throws_attempted=2)
        self._credit(self._pick(rows, self.defense, "size", 0.2), fouls=1)

    def _shoot_threes(self, rows: np.ndarray) -> np.ndarray:
        """Shoot a three in each possession, and give the rows of the misses."""
        made = self.rng.random(len(rows)) < self.chances.two_made[rows] * THREE_TO_TWO
        shooters = self._pick(rows, self.offense, "range", 0.55)
        self._score(rows, shooters, points=np.where(made, 3, 0), field_goals_made=made, field_goals_attempted=1)
        self._score(rows, shooters, threes_made=made, threes_attempted=1)
        self._assist(rows[made])
        return rows[~made]

    def _shoot_twos(self, rows: np.ndarray) -> np.ndarray:
        """Shoot a two in each possession, and give the rows of the misses."""
        made = self.rng.random(len(rows)) < self.chances.two_made[rows]
        shooters = self._pick(rows, self.offense, "usage", 0.45)
        self._score(rows, shooters, points=np.where(made, 2, 0), field_goals_made=made, field_goals_attempted=1)
        blocked, _ = self._split(rows[~made], BLOCKED)
        self._credit(self._pick(blocked, self.defense, "blocking", 0.7), blocks=1)
        self._assist(rows[made])
        return rows[~made]

    def _assist(self, baskets: np.ndarray) -> None:
        assisted, _ = self._split(baskets, ASSISTED)
        self._credit(self._pick(assisted, self.offense, "passing", 0.55), assists=1)

    def _split(self, rows: np.ndarray, chance: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Draw the rows in which something happens, and those in which it does not."""
        happens = self.rng.random(len(rows)) < chance
        return rows[happens], rows[~happens]

    def _pick(self, rows: np.ndarray, sides: np.ndarray, habit: str, strength: float) -> Players:
        """Draw one of a side's five in each possession, with a chance in proportion to exp(strength * habit)."""
        if (habit, strength) not in self._cumulative_shares:
            cumulative_weights = np.exp(strength * self.traits[habit][self.fives]).cumsum(axis=-1)
            self._cumulative_shares[habit, strength] = cumulative_weights / cumulative_weights[..., -1:]
        game, side = self.game[rows], sides[rows]
        draw = self.rng.random((len(rows), 1))
        slot = (draw > self._cumulative_shares[habit, strength][game, side]).sum(axis=1)
        return game, side, self.seats[game, side, slot]

    def _credit(self, players: Players, **amounts: np.ndarray | int) -> None:
        """Add to the players' box scores."""
        for name, amount in amounts.items():
            np.add.at(self.box[..., BOX.index(name)], players, amount)

    def _score(self, rows: np.ndarray, shooters: Players, **amounts: np.ndarray | int) -> None:
        """Add to the shooters' box scores, and to the counts that each possession keeps."""
        self._credit(shooters, **amounts)
        for name in self.counts.keys() & amounts.keys():
            self.counts[name][rows] += np.asarray(amounts[name], np.int16)
