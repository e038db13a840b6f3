"""Transfer and width curves from stored runs. Bands draw both games and seeds again."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import Interval, mean_draws, mean_interval
from modeling.evaluation.leaderboard import FEWEST_GAMES

STRETCH_TEAM_GAMES = 13  # about how many games each team plays in one stretch of a transfer curve
STRETCH_LENGTHS = (20, 50, 100, 200, 500, 1000)  # in league games
Verdict = Literal["clear gain", "clear loss", "unclear", "too few games"]


def by_seed(table: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """Games as rows, in order of their `number` in the season, and seeds as columns.

    A season with fewer seeds than the rest fills the gap with its mean.
    """
    wide = table.assign(value=values).pivot(index=["number", "game_id"], columns="seed", values="value")
    return wide.where(wide.notna(), wide.mean(axis=1), axis=0).droplevel("game_id")


def brier_losses(table: pd.DataFrame, column: str = "probability") -> pd.DataFrame:
    """The Brier loss of a column of chances, laid out as by `by_seed`."""
    return by_seed(table, (table[column] - table.home_won) ** 2)


def margin_losses(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The squared error of a column of margins, laid out as by `by_seed`, with one seed."""
    return by_seed(table.assign(seed=0), (table[column] - table.margin) ** 2)


@dataclass(frozen=True)
class Stretch:
    """One arm's paired gain over the cold start, from the league's `first_game` of a season to its `last_game`."""

    arm: str
    first_game: int
    last_game: int
    games: int  # that were scored, in all seasons
    loss: Interval
    gain: Interval

    @property
    def verdict(self) -> Verdict:
        if self.games < FEWEST_GAMES:
            return "too few games"
        if self.gain.sign == 0:
            return "unclear"
        return "clear gain" if self.gain.sign > 0 else "clear loss"


@dataclass(frozen=True)
class Transfer:
    """Some arms' losses through a season, in stretches of league games. All that is said of them comes from these."""

    stretches: dict[str, list[Stretch]]  # by arm; the first is the cold start, and the second the warm one
    teams: int
    seasons: list[str]

    @classmethod
    def of(cls, losses: dict[str, pd.DataFrame], teams: int, seasons: list[str]) -> "Transfer":
        """`losses` has a table of `by_seed` for each arm."""
        cold = next(iter(losses.values()))
        stretches: dict[str, list[Stretch]] = {arm: [] for arm in losses}
        for first, last in _divide_season(int(cold.index.max()), teams):
            within = (cold.index >= first) & (cold.index <= last)
            if not within.any():  # no game of this stretch has play-by-play
                continue
            for arm, loss in losses.items():
                level = mean_interval(loss[within].to_numpy())
                gain = mean_interval((cold - loss)[within].to_numpy())
                stretches[arm].append(Stretch(arm, first, last, int(within.sum()), level, gain))
        return cls(stretches, teams, seasons)

    @property
    def warm(self) -> list[Stretch]:
        """The stretches of the arm that starts from last season."""
        return list(self.stretches.values())[1]

    @property
    def opening(self) -> Stretch:
        """The warm arm's first stretch."""
        return self.warm[0]

    @property
    def last_game(self) -> int:
        return self.warm[-1].last_game

    @property
    def last_clear_gain(self) -> Stretch | None:
        """The latest stretch in which some arm clearly beats the cold start; the warm arm's, if it is among them."""
        clear = [each for arm in self.stretches.values() for each in arm if each.verdict == "clear gain"]
        return max(clear, key=lambda stretch: stretch.last_game, default=None)

    def team_games(self, league_games: int) -> int:
        """About how many games a team has played when the league has played that many."""
        return round(2 * league_games / self.teams)

    def table(self) -> pd.DataFrame:
        """A row for each arm and stretch."""
        return pd.DataFrame(
            {"arm": each.arm, "first_game": each.first_game, "last_game": each.last_game, "verdict": each.verdict}
            | {"loss": each.loss.value, "loss_low": each.loss.low, "loss_high": each.loss.high}
            | {"gain": each.gain.value, "gain_low": each.gain.low, "gain_high": each.gain.high}
            for arm in self.stretches.values()
            for each in arm
        )


def _divide_season(games: int, teams: int) -> list[tuple[int, int]]:
    """Each stretch's first and last game. They have a round length, and the last takes in a short remainder."""
    wanted = STRETCH_TEAM_GAMES * teams / 2
    length = min(STRETCH_LENGTHS, key=lambda length: abs(np.log(length / wanted)))
    shortest_remainder = length // 2
    ends = [*range(length, games - shortest_remainder + 1, length), games]
    starts = [1, *(end + 1 for end in ends[:-1])]
    return list(zip(starts, ends))


def contrast(gain: pd.DataFrame, within: np.ndarray) -> Interval | None:
    """The mean gain in some games less that in the others."""
    if within.all() or not within.any():
        return None
    ours, others = gain[within].to_numpy(), gain[~within].to_numpy()
    return Interval.of(ours.mean() - others.mean(), mean_draws(ours) - mean_draws(others))


def width_curve(scores: pd.DataFrame) -> pd.DataFrame:
    """Brier by width, with the paired gain over the narrowest."""
    scores = scores[scores.game_type == "regular"]
    losses = {width: brier_losses(rows) for width, rows in scores.groupby("width")}
    narrowest = losses[min(losses)]
    rows = []
    for width, loss in losses.items():
        gain = mean_interval((narrowest - loss).to_numpy())
        parameters = scores.parameters[scores.width == width].iloc[0]
        rows.append((width, parameters, loss.to_numpy().mean(), gain.value, gain.low, gain.high))
    return pd.DataFrame(rows, columns=["width", "parameters", "brier", "gain", "gain_low", "gain_high"])
