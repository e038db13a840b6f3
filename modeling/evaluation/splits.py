"""Chronological splits. They go by game and never divide a date."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError

# Where the three validation folds and the holdout begin, as shares of the regular season's games.
STARTS = (0.55, 0.65, 0.75, 0.85)
# The smallest regular season that can be split.
FEWEST_GAMES = 40
FEWEST_DATES = 10


@dataclass(frozen=True)
class Stage:
    """One fit: masks over the games that it learns from and those that it predicts."""

    name: str
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Splits:
    """A season's stages. The folds choose settings, and the holdout is scored once they are chosen."""

    folds: list[Stage]
    holdout: Stage
    season: Stage  # the whole regular season, predicting the playoffs


def split_season(games: pd.DataFrame, season: str) -> Splits:
    """Divide one season's games at `STARTS`. Each stage learns from all regular-season games before its own."""
    regular = (games.game_type == "regular").to_numpy()
    day = games.game_date.to_numpy()
    dates, games_by_date = np.unique(day[regular], return_counts=True)
    if regular.sum() < FEWEST_GAMES or len(dates) < FEWEST_DATES:
        raise CourtspaceError(
            f"{season} has {regular.sum()} usable regular-season games on {len(dates)} dates. The validation folds "
            f"and the holdout need at least {FEWEST_GAMES} games on {FEWEST_DATES} dates."
        )
    # Block 0 only ever trains, blocks 1 to 3 are the folds, and block 4 is the holdout.
    block = np.searchsorted(dates[_first_dates(games_by_date)], day, side="right")

    def stage(name: str, number: int) -> Stage:
        return Stage(name, train=regular & (block < number), test=regular & (block == number))

    playoffs = (games.game_type == "playoffs").to_numpy() & (day > dates[-1])
    folds = [stage(f"fold-{number}", number) for number in (1, 2, 3)]
    return Splits(folds, stage("holdout", 4), Stage("season", regular, playoffs))


def _first_dates(games_by_date: np.ndarray) -> list[int]:
    """The position of the date nearest to each of `STARTS`, moved if need be so that every block has a date."""
    share_before = (games_by_date.cumsum() - games_by_date) / games_by_date.sum()
    positions = []
    earliest = 1
    for number, share in enumerate(STARTS):
        blocks_left = len(STARTS) - number
        latest = len(games_by_date) - blocks_left
        nearest = int(np.abs(share_before - share).argmin())
        positions.append(min(max(nearest, earliest), latest))
        earliest = positions[-1] + 1
    return positions
