"""What a lineup network is given, and what it gives back."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modeling.features.matchups import Matchups, Rows, Vocabulary
from modeling.training.batches import Batch, Loader

MOST_POINTS = 100  # A network that predicts more for a possession has diverged, although its numbers are finite.


@dataclass(frozen=True, kw_only=True)
class Lineups(Batch):
    """Ten players and their situation in each row. Player index 0 is anyone who was not seen in training."""

    offense: Tensor  # (rows, 5) player indices
    defense: Tensor  # (rows, 5)
    home_sign: Tensor  # (rows,) +1 if the offense is at home, -1 if it is away, and 0 at a neutral site
    period: Tensor | None = None  # (rows,) from 1; None stands for the first
    playoffs: Tensor | None = None  # (rows,) booleans; None stands for the regular season
    profile_rows: Tensor | None = None  # (rows, 10) rows of a table of profiles; None stands for the players' own

    @staticmethod
    def of(matchups: Matchups, known: Vocabulary) -> "Lineups":
        def optional(values: np.ndarray | None, dtype: torch.dtype) -> Tensor | None:
            return None if values is None else torch.tensor(values, dtype=dtype)

        return Lineups(
            offense=torch.tensor(known.encode(matchups.offense)),
            defense=torch.tensor(known.encode(matchups.defense)),
            home_sign=torch.tensor(matchups.home_sign, dtype=torch.float32),
            period=optional(matchups.period, torch.long),
            playoffs=optional(matchups.playoffs, torch.bool),
            profile_rows=optional(matchups.profile_rows, torch.long),
        )

    def token_rows(self, players: int) -> Tensor:
        """The ten players' rows (rows, 10) in a table that lists all `players` on offense, then all on defense."""
        return torch.cat([self.offense, players + self.defense], dim=1)

    def site_rows(self) -> Tensor:
        """The offense's row (rows,) in a table that lists away, neutral and home."""
        return self.home_sign.long() + 1


@dataclass(frozen=True, kw_only=True)
class ScoredLineups(Lineups):
    """Lineups with what happened in them. A row stands for all the possessions of one matchup."""

    target: Tensor  # (rows,) mean net points a possession
    weight: Tensor  # (rows,) in proportion to possessions, and scaled so that a batch's add up to 1 on average
    within_variance: Tensor  # (rows,) of possessions around their matchup's mean, pooled over all matchups

    def mean_squared_error(self, points: Tensor) -> Tensor:
        """The error of predictions (..., rows). Its mean over an epoch's batches is that over all possessions."""
        squared_errors = (points - self.target).square() + self.within_variance
        return (squared_errors * self.weight).sum(-1)


class Prediction(NamedTuple):
    """Points a possession in two parts, each shaped (rows,): one that is additive in the players, and the rest."""

    additive: Tensor
    residual: Tensor

    @staticmethod
    def of_residual(residual: Tensor) -> "Prediction":
        """The prediction of a network whose additive part is a frozen base, which its caller adds."""
        return Prediction(torch.zeros_like(residual), residual)

    @property
    def total(self) -> Tensor:
        return self.additive.float() + self.residual

    def is_plausible(self) -> bool:
        return bool(are_plausible(self.additive) & are_plausible(self.residual))


def are_plausible(points: Tensor) -> Tensor:
    """Whether all predictions along the last axis are numbers of a possible size."""
    return (points.abs() <= MOST_POINTS).all(dim=-1)


def training_loader(
    rows: Rows, known: Vocabulary, batch_size: int, seed: int, device: torch.device
) -> Loader[ScoredLineups]:
    """Shuffled batches of `batch_size` possessions on average. Equal counts of rows keep to one compiled kernel."""
    count = min(math.ceil(rows.weight.sum() / batch_size), len(rows))
    return Loader(_scored(rows, known, count).to(device), count, shuffle_seed=seed)


def validation_loader(rows: Rows, known: Vocabulary, device: torch.device) -> Loader[ScoredLineups]:
    """All rows as one batch."""
    return Loader(_scored(rows, known, batches=1).to(device))


def _scored(rows: Rows, known: Vocabulary, batches: int) -> ScoredLineups:
    possessions = rows.weight.sum()
    return ScoredLineups(
        **vars(Lineups.of(rows, known)),
        target=torch.tensor(rows.target, dtype=torch.float32),
        weight=torch.tensor(rows.weight * batches / possessions, dtype=torch.float32),
        within_variance=torch.full((len(rows),), rows.within_squared_error / possessions, dtype=torch.float32),
    )
