"""Games played possession by possession, many side by side.

At a tied score a possession is worth, in expectation, exactly

    BASE + (offense's talent + its pairs' fit - defense's talent + home court) / 100.

Styles decide how those points come, and the chance of making a shot is solved to fit.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.schema.tables import BOX, DEFENSE, OFFENSE, SHOOTING, offense_lead
from modeling.sources.demo.rosters import Clubs
from modeling.sources.demo.rotations import STRETCHES, choose_fives

BASE = 1.12  # points a possession
HOME_COURT = 1.3  # points per 100 possessions, at each end
EASING_OFF = 0.28  # points per 100 possessions that a team gives up for each point that it leads by
SECONDS_A_POSSESSION = 14.55
OVERTIME_STRETCHES, OVERTIME_SECONDS = 2, 300
THREE_TO_TWO = 0.66  # how often a three goes in, relative to a two
STAT = {name: column for column, name in enumerate(BOX)}


@dataclass
class Played:
    possessions: pd.DataFrame  # with `game`, a row number of the schedule
    box: np.ndarray  # (games, side, DRESSED, len(BOX))
    seconds: np.ndarray  # (games, side, DRESSED)
    plus_minus: np.ndarray  # (games, side, DRESSED)
    starters: np.ndarray  # (games, side, DRESSED)


def pair_fit(fits: np.ndarray) -> np.ndarray:
    """The sum over a lineup's ten pairs of fit(i) . fit(j), scaled so that one pair has unit spread."""
    return ((fits.sum(-2) ** 2).sum(-1) - (fits**2).sum((-2, -1))) / 2 / np.sqrt(fits.shape[-1])


class Games:
    """A batch of games. Side 0 is at home; `boost` is added to a side's net rating."""

    def __init__(
        self,
        clubs: Clubs,
        teams: np.ndarray,  # (games, side)
        dressed: np.ndarray,  # (games, side, DRESSED)
        boost: np.ndarray,  # (games, side)
        pair_effect: float,
        rng: np.random.Generator,
    ) -> None:
        self.trait = {name: clubs.players[name].to_numpy() for name in clubs.players}
        self.style = {name: clubs.styles[name].to_numpy()[teams] for name in clubs.styles}
        self.ids = clubs.players.index.to_numpy()
        self.dressed, self.boost, self.pair_effect, self.rng = dressed, boost, pair_effect, rng
        self.box = np.zeros((*dressed.shape, len(BOX)), np.int16)
        self.score = np.zeros(teams.shape, int)

    def play(self, period_seconds: int) -> Played:
        rng, games = self.rng, len(self.dressed)
        mood = rng.normal(0, 0.7, self.dressed.shape)
        pace = (1 + 0.02 * self.style["pace"].sum(1) + rng.normal(0, 0.035, games)) / SECONDS_A_POSSESSION
        seconds, plus_minus = np.zeros(self.dressed.shape), np.zeros(self.dressed.shape, int)
        floor = starters = choose_fives(0, None, np.zeros(games), mood, rng)
        tip = rng.integers(2, size=games)
        clock, taken, stretch, live, logs = 0.0, np.zeros(games, int), 0, np.arange(games), []
        while len(live):
            overtime, within = divmod(stretch - 4 * STRETCHES, OVERTIME_STRETCHES)
            period, within = (
                (5 + overtime, within) if overtime >= 0 else (stretch // STRETCHES + 1, stretch % STRETCHES)
            )
            length = OVERTIME_SECONDS / OVERTIME_STRETCHES if overtime >= 0 else period_seconds / STRETCHES
            before, lead = floor, self.score @ [1, -1]
            if stretch:
                floor = choose_fives(stretch, before, lead, mood, rng)
            clock += length
            count = (clock * pace[live]).astype(int) - taken[live]
            game = live.repeat(count)
            nth = np.arange(len(game)) - (np.cumsum(count) - count).repeat(count)
            number = taken[game] + nth + 1
            log = self._possessions(game, (number + tip[game]) % 2, np.nonzero(floor)[2].reshape(games, 2, 5))
            # A change of lineup within a period falls inside the first possession of the stretch.
            split = (floor != before).any((1, 2))[game] & (nth == 0) & (within > 0)
            log |= {"game": game, "possession_number": number, "period": np.full(len(game), period)}
            logs.append(log | {"single_lineup": ~split})
            taken[live] += count
            seconds[live] += length * floor[live]
            plus_minus += floor * np.outer(self.score @ [1, -1] - lead, [1, -1])[..., None]
            stretch += 1
            if stretch >= 4 * STRETCHES and (stretch - 4 * STRETCHES) % OVERTIME_STRETCHES == 0:
                live = np.flatnonzero(self.score @ [1, -1] == 0)
        return Played(_possession_table(logs), self.box, seconds, plus_minus, starters)

    def _possessions(self, game: np.ndarray, side: np.ndarray, seats: np.ndarray) -> dict[str, np.ndarray]:
        """Play possessions out, adding them to the score and box scores. `seats` is (games, side, 5)."""
        rng, trait = self.rng, self.trait
        fives = np.take_along_axis(self.dressed, seats, axis=2)
        odds = {name: values[game, side] for name, values in self._odds(fives).items()}
        counts = {name: np.zeros(len(game), np.int16) for name in ("points", *SHOOTING)}
        cumulative: dict[tuple[str, float], np.ndarray] = {}

        def pick(rows: np.ndarray, habit: str, pull: float, defending: bool = False) -> tuple[np.ndarray, ...]:
            """One of the five for each possession, likelier the more he has of a habit."""
            if (habit, pull) not in cumulative:
                weights = np.exp(pull * trait[habit][fives]).cumsum(-1)
                cumulative[habit, pull] = weights / weights[..., -1:]
            at = game[rows], side[rows] ^ defending
            return (*at, seats[(*at, (rng.random((len(rows), 1)) > cumulative[habit, pull][at]).sum(1))])

        def credit(who: tuple[np.ndarray, ...], **amounts: np.ndarray | int) -> None:
            for name, amount in amounts.items():
                np.add.at(self.box[..., STAT[name]], who, amount)

        def score(rows: np.ndarray, who: tuple[np.ndarray, ...], **amounts: np.ndarray | int) -> None:
            credit(who, **amounts)
            for name in counts.keys() & amounts.keys():
                counts[name][rows] += np.asarray(amounts[name], np.int16)

        def some(rows: np.ndarray, chance: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            happens = rng.random(len(rows)) < (chance[rows] if isinstance(chance, np.ndarray) else chance)
            return rows[happens], rows[~happens]

        rows = np.arange(len(game))
        credit(pick(some(rows, 0.085)[0], "size", 0.2, defending=True), fouls=1)
        while len(rows):
            lost, rows = some(rows, odds["turnover"])
            credit(pick(lost, "usage", 0.3), turnovers=1)
            credit(pick(some(lost, 0.57)[0], "stealing", 0.35, defending=True), steals=1)
            fouled, rows = some(rows, odds["foul"])
            made = rng.binomial(2, odds["free_throw"][fouled])
            score(
                fouled,
                pick(fouled, "usage", 0.4),
                points=made,
                free_throws_made=made,
                free_throws_attempted=2,
            )
            credit(pick(fouled, "size", 0.2, defending=True), fouls=1)
            misses = []
            for worth, shots in zip((3, 2), some(rows, odds["three"])):
                made = rng.random(len(shots)) < odds["make"][shots] * (THREE_TO_TWO if worth == 3 else 1)
                shooter = pick(shots, "range", 0.55) if worth == 3 else pick(shots, "usage", 0.45)
                score(shots, shooter, points=worth * made, field_goals_made=made, field_goals_attempted=1)
                if worth == 3:
                    score(shots, shooter, threes_made=made, threes_attempted=1)
                else:
                    credit(pick(some(shots[~made], 0.2)[0], "blocking", 0.7, defending=True), blocks=1)
                credit(pick(some(shots[made], 0.63)[0], "passing", 0.55), assists=1)
                misses.append(shots[~made])
            rows, ended = some(np.concatenate(misses), odds["rebound"])
            credit(pick(rows, "rebounding", 0.65), offensive_rebounds=1)
            credit(pick(ended, "rebounding", 0.35, defending=True), defensive_rebounds=1)
        np.add.at(self.score, (game, side), counts["points"])
        lineups = {
            name: self.ids[fives[game, side ^ end, slot]]
            for end, names in enumerate((OFFENSE, DEFENSE))
            for slot, name in enumerate(names)
        }
        return {"home_offense": 1 - 2 * side, "offense_points": counts.pop("points"), **counts, **lineups}

    def _odds(self, fives: np.ndarray) -> dict[str, np.ndarray]:
        """The chances within one play, for each game and side on offense."""
        style = self.style

        def total(name: str) -> np.ndarray:
            return self.trait[name][fives].sum(-1)

        fit = pair_fit(np.stack([self.trait[name][fives] for name in ("fit_1", "fit_2")], -1))
        offense = total("offense") + self.pair_effect * fit + self.boost / 2
        defense = total("defense") + self.boost / 2
        edge = offense - defense[:, ::-1] + HOME_COURT * np.array([1, -1])
        edge -= EASING_OFF * (self.score - self.score[:, ::-1])
        worth = BASE + (edge - (self.trait["offense"] - self.trait["defense"]).mean() * 5) / 100

        turnover = 0.125 + 0.008 * (style["ball_losing"] + style["pressing"][:, ::-1]) - 0.0006 * edge
        foul = 0.105 + 0.007 * (style["drawing"] + style["fouling"][:, ::-1]) + 0.0004 * edge
        three = 0.41 + 0.032 * style["threes"] + 0.01 * total("range")
        rebound = 0.25 + 0.02 * style["crashing"] + 0.005 * (total("rebounding") - total("rebounding")[:, ::-1])
        free_throw = 0.77 + 0.009 * total("touch")
        # worth = free throws + shot * make * value + shot * (1 - make * hits) * rebound * worth, solved for make
        shot = (1 - turnover) * (1 - foul)
        hits, value = 1 - three + three * THREE_TO_TWO, 2 * (1 - three) + 3 * three * THREE_TO_TWO
        make = (worth * (1 - shot * rebound) - (1 - turnover) * foul * 2 * free_throw) / (
            shot * (value - hits * rebound * worth)
        )
        odds = {
            "turnover": turnover,
            "foul": foul,
            "three": three,
            "rebound": rebound,
            "free_throw": free_throw,
        }
        return {name: chance.clip(0.01, 0.99) for name, chance in (odds | {"make": make}).items()}


def _possession_table(logs: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    order = np.argsort(np.concatenate([log["game"] for log in logs]), kind="stable")
    table = pd.DataFrame({name: np.concatenate([log[name] for log in logs])[order] for name in logs[0]})
    table["defense_points"] = 0
    return table.assign(offense_lead=offense_lead(table))
