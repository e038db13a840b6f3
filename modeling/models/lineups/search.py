"""Choose a lineup network's settings on the validation folds, and refit it with them.

Every candidate trains on every fold with early stopping, and the lowest validation error wins. The winner's best
epoch on the latest fold is the length of the refits: one for each seed, before the holdout and on the whole season.
The training itself happens in workers (see `fitting`), so this module does not import torch.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Splits, Stage
from modeling.features.matchups import Rows, Sample, Vocabulary
from modeling.models.base import Artifacts
from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.spec import NetworkSettings, ResidualSettings
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.outputs import COHORTS, Predicted, choose_winner
from modeling.models.ratings.regression import fit_ridge
from modeling.progress import Progress, part
from modeling.schema.tables import Arrays, Tables
from modeling.training.workers import run_all

RUN_TRIAL = "modeling.models.lineups.fitting:run_trial"
RUN_REFIT = "modeling.models.lineups.fitting:run_refit"
SEARCH_SHARE = 0.8  # of the progress bar


class Candidate(NamedTuple):
    """One combination of the settings that a search chooses among."""

    learning_rate: float
    weight_decay: float


CANDIDATE_COLUMNS = list(Candidate._fields)


@dataclass(frozen=True)
class StageData:
    """What a network sees at one stage.

    Attributes
    ----------
    known
        The players of the training rows.
    training, test
        The scored rows of the stage's two sets of games. With a frozen base, their targets are what it leaves.
    base
        The frozen linear fit that the network adds to, if it has one.
    training_mean
        The mean points of a training possession, before any base is taken from them.
    profiles
        For a network that reads players' profiles, the table that the rows' `profile_rows` point into.
    """

    stage: Stage
    known: Vocabulary
    training: Rows
    test: Rows
    base: LinearFit | None
    training_mean: float
    profiles: np.ndarray | None = None

    @classmethod
    def of(cls, sample: Sample, stage: Stage, settings: NetworkSettings) -> "StageData":
        """For a network on player ids. If the settings ask for a base, it is fitted on the training games alone."""
        training, test = sample.rows(stage.train), sample.rows(stage.test)
        base = fit_ridge(sample, stage.train, settings.base_penalty) if isinstance(settings, ResidualSettings) else None
        data = cls(stage, Vocabulary(training.players), training, test, base, training.mean)
        return replace(data, training=data.less_base(training), test=data.less_base(test))

    def less_base(self, rows: Rows) -> Rows:
        """The rows, with the targets that are left for the network."""
        return rows.less(self.base.predict(rows)) if self.base else rows

    def add_base(self, rows: Rows, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A network's additive part and residual, shaped (2, rows), with the frozen base added to the first."""
        additive, residual = parts.astype(float)
        if self.base:
            additive = additive + self.base.predict(rows)
        return additive, residual

    def predicted(self, test_parts: np.ndarray, seed: int = 0) -> Predicted:
        """The whole model's predictions for the test rows, from the network's two parts."""
        additive, residual = self.add_base(self.test, test_parts)
        cohort = COHORTS[self.stage.name]
        return Predicted(cohort, self.stage.test, self.test, additive, residual, self.known, self.training_mean, seed)


@dataclass(frozen=True)
class FitPlan:
    """All that a worker needs to train one network.

    Attributes
    ----------
    candidates
        There is only one, but for a trial of a network that `stacks_candidates`.
    epochs
        The length of the fit, or with `validation` the most that it may take.
    validation
        The rows that early stopping watches.
    rates_players
        Whether to rate the players and predict the training rows too.
    """

    network: Architecture
    data: StageData
    settings: NetworkSettings
    candidates: list[Candidate]
    epochs: int
    seed: int
    validation: Rows | None = None
    rates_players: bool = False


@dataclass
class Refit:
    """A trained network and its predictions. The last two fields are filled in only if its plan `rates_players`.

    Attributes
    ----------
    curve
        Its losses, with a row for each epoch.
    parameters
        How many it has.
    test_parts, training_parts
        Its additive part and its residual, shaped (2, rows), without any frozen base.
    effects
        Points a possession with each known player on offense, and on defense, shaped (2, players).
    """

    curve: pd.DataFrame
    parameters: int
    weights: Arrays
    test_parts: np.ndarray
    training_parts: np.ndarray = field(init=False)
    effects: np.ndarray = field(init=False)


@dataclass(frozen=True)
class Choice:
    """How the refits are to be trained. `search` has the tables and any note of the search that chose this."""

    candidate: Candidate
    epochs: int
    search: Artifacts = field(default_factory=Artifacts)


def search_and_refit(
    architecture: Architecture,
    splits: Splits,
    prepare: Callable[[Stage], StageData],
    settings: NetworkSettings,
    progress: Progress,
) -> tuple[Artifacts, list[tuple[FitPlan, Refit]]]:
    """A backtest's training: search if the settings ask for it, and refit on the season and before the holdout.

    Parameters
    ----------
    prepare
        Gives the rows that the network sees at a stage.

    Returns
    -------
    artifacts
        The search's tables, the loss curves, the refits' weights and the summary.
    refits
        For each of the two stages and each seed. They hold the predictions.
    """
    folds = [prepare(fold) for fold in splits.folds] if settings.searches else []
    choice = choose_candidate(architecture, folds, settings, progress)
    refits = refit_seeds(architecture, [prepare(splits.season), prepare(splits.holdout)], choice, settings, progress)

    curves = pd.concat([choice.search.tables.get("curves"), *(refit.curve for _, refit in refits)])
    weights = {f"{plan.data.stage.name}/{plan.seed}": refit.weights for plan, refit in refits}
    _, first_refit = refits[0]
    summary = {
        "network": architecture.name,
        "chosen": {**choice.candidate._asdict(), "epochs": choice.epochs},
        "seeds": list(settings.seeds),
        "parameters": first_refit.parameters,
    }
    return choice.search | Artifacts({"curves": curves}, weights, summary), refits


def choose_candidate(
    architecture: Architecture, folds: list[StageData], settings: NetworkSettings, progress: Progress
) -> Choice:
    """The winner of a search on the folds. Settings that ask for no search are taken as they are."""
    candidates = list_candidates(settings)
    if not settings.searches:
        return Choice(candidates[0], settings.epochs)
    tables = _run_trials(architecture, folds, candidates, settings, part(progress, 0, SEARCH_SHARE))
    winner = tables["candidates"].query("winner")[CANDIDATE_COLUMNS]
    best_epoch_by_fold = tables["trials"].merge(winner).set_index("fold").best_epoch
    return Choice(
        candidate=Candidate(*winner.iloc[0]),
        epochs=int(best_epoch_by_fold[folds[-1].stage.name]),
        search=Artifacts(tables, summary=_note_on_diverged(candidates, tables["candidates"])),
    )


def refit_seeds(
    architecture: Architecture, stages: list[StageData], choice: Choice, settings: NetworkSettings, progress: Progress
) -> list[tuple[FitPlan, Refit]]:
    """Train the chosen candidate at each stage with each seed. It reports on what a search has left of `progress`."""
    plans = []
    for data, seed in product(stages, settings.seeds):
        # A network on profiles leaves the rating of players to its base.
        rates_players = data.stage.name == "season" and data.profiles is None
        plans.append(
            FitPlan(architecture, data, settings, [choice.candidate], choice.epochs, seed, None, rates_players)
        )
    if settings.searches:
        progress = part(progress, SEARCH_SHARE, 1)
    return list(zip(plans, run_all(RUN_REFIT, [(plan,) for plan in plans], progress, "Refit")))


def list_candidates(settings: NetworkSettings) -> list[Candidate]:
    """Each learning rate with each weight decay, in order and without repeats."""
    pairs = dict.fromkeys(product(settings.learning_rates, settings.weight_decays))
    return [Candidate(rate, decay) for rate, decay in pairs]


def _run_trials(
    architecture: Architecture,
    folds: list[StageData],
    candidates: list[Candidate],
    settings: NetworkSettings,
    progress: Progress,
) -> Tables:
    """The tables `curves` (a row for each epoch), `trials` (for each fold and candidate) and `candidates`."""
    groups = [candidates] if architecture.stacks_candidates else [[candidate] for candidate in candidates]
    plans = [
        FitPlan(architecture, fold, settings, group, settings.epochs, settings.seeds[0], validation=fold.test)
        for fold in reversed(folds)  # The longest trials start first.
        for group in groups
    ]
    curves = pd.concat(run_all(RUN_TRIAL, [(plan,) for plan in plans], progress, "Trial"), ignore_index=True)

    # A trial that diverged has no curve. Its candidate is out, or it would be judged on its other folds alone.
    folds_finished = curves.groupby(CANDIDATE_COLUMNS).stage.transform("nunique")
    curves = curves[folds_finished == len(folds)]
    if curves.empty:
        raise CourtspaceError("Training diverged with every candidate. Lower the learning rates or the weight decays.")

    best_epochs = curves[curves.best].rename(columns={"stage": "fold", "epoch": "best_epoch", "validation_loss": "mse"})
    trials = best_epochs[["fold", *CANDIDATE_COLUMNS, "best_epoch", "mse"]]
    possessions_by_fold = {fold.stage.name: fold.test.weight.sum() for fold in folds}
    trials = trials.assign(possessions=trials.fold.map(possessions_by_fold))
    return {"curves": curves, "trials": trials, "candidates": choose_winner(trials, CANDIDATE_COLUMNS)}


def _note_on_diverged(candidates: list[Candidate], finished: pd.DataFrame) -> dict[str, str]:
    """The summary's note on the candidates that left the search, if any did."""
    kept = set(finished[CANDIDATE_COLUMNS].itertuples(index=False, name=None))
    lost = [candidate for candidate in candidates if candidate not in kept]
    if not lost:
        return {}
    names = "; ".join(f"learning rate {rate:g} with weight decay {decay:g}" for rate, decay in lost)
    return {"note": f"These candidates diverged and were left out of the search: {names}."}
