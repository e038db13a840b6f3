"""Choose a lineup network's settings on the validation folds, and refit it with them.

Every candidate trains on every fold with early stopping, and the lowest validation error wins. The winner's best
epoch on the latest fold is the length of the refits: one for each seed, before the holdout and on the whole season.
The training itself happens in workers (see `fitting`), so this module does not import torch.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Splits, Stage, split_season
from modeling.features.matchups import Rows, Sample, Vocabulary
from modeling.models.base import Artifacts
from modeling.models.lineups.spec import NetworkSettings, ResidualSettings
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.outputs import (
    COHORTS,
    Predicted,
    choose_winner,
    possessions_played,
    prediction_tables,
    unit_table,
)
from modeling.models.ratings.ridge.model import fit_base, rating_errors
from modeling.models.ratings.ridge.spec import SETTLED_PENALTY
from modeling.progress import Progress, part
from modeling.schema.tables import Arrays, Tables
from modeling.training.task import Task
from modeling.training.workers import run_all

STACKED_NETWORK = "additive"  # Its steps are so small that all candidates share one trial; see `AdditiveStack`.
RUN_TRIAL = "modeling.models.lineups.fitting:run_trial"
RUN_REFIT = "modeling.models.lineups.fitting:run_refit"
SEARCH_SHARE = 0.8  # of the progress bar


class Candidate(NamedTuple):
    learning_rate: float
    weight_decay: float


CANDIDATE_COLUMNS = list(Candidate._fields)


@dataclass(frozen=True)
class StageData:
    """What a network sees at one stage. With a frozen base, targets are what the base leaves."""

    stage: Stage
    known: Vocabulary
    training: Rows
    test: Rows
    base: LinearFit | None
    training_mean: float
    profiles: np.ndarray | None = None  # the table that the rows' `profile_rows` point into

    @classmethod
    def of(cls, sample: Sample, stage: Stage, settings: NetworkSettings) -> "StageData":
        training, test = sample.rows(stage.train), sample.rows(stage.test)
        data = cls(stage, Vocabulary(training.players), training, test, None, training.mean)
        if not isinstance(settings, ResidualSettings):
            return data
        base = fit_base(sample, stage.train, settings.base_penalty)
        return replace(
            data,
            base=base,
            training=training.less(base.predict(training)),
            test=test.less(base.predict(test)),
        )

    def add_base(self, rows: Rows, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A network's additive part and residual, with the frozen base added to the first."""
        additive, residual = parts.astype(float)
        return additive + (self.base.predict(rows) if self.base else 0), residual


@dataclass(frozen=True)
class FitPlan:
    """All that a worker needs to train one network. Only a trial of `STACKED_NETWORK` has several candidates."""

    network: str
    data: StageData
    settings: NetworkSettings
    candidates: list[Candidate]
    epochs: int
    seed: int
    validation: Rows | None = None  # the rows that early stopping watches
    rates_players: bool = False  # whether to rate the players and predict the training rows too


@dataclass
class Refit:
    """A trained network and its predictions. The last two fields are filled in only if its plan `rates_players`."""

    curve: pd.DataFrame
    parameters: int
    weights: Arrays
    test_parts: np.ndarray  # (2, rows): the additive part and the residual
    training_parts: np.ndarray = field(init=False)
    effects: np.ndarray = field(init=False)  # (2, players): points a possession with him on offense, and on defense


def search_and_refit(
    network: str, splits: Splits, prepare: Callable[[Stage], StageData], settings: NetworkSettings, progress: Progress
) -> tuple[Artifacts, list[tuple[FitPlan, Refit]]]:
    """Search, if the settings ask for it, and then refit with every seed.

    Args:
        network: A name in `networks.NETWORKS`.
        prepare: Gives the rows that the network sees at a stage.

    Returns:
        A result with the search's tables, the weights and the summary; and the refits, which hold the predictions.
    """
    candidates = list_candidates(settings)
    result = Artifacts()
    if settings.searches:
        folds = [prepare(fold) for fold in splits.folds]
        result.tables = _search(network, folds, candidates, settings, part(progress, 0, SEARCH_SHARE))
        result.summary = _note_on_diverged(candidates, result.tables["candidates"])
        winner, epochs = _winner_and_epochs(result.tables, splits.folds[-1])
        progress = part(progress, SEARCH_SHARE, 1)
    else:
        winner, epochs = candidates[0], settings.epochs

    plans = []
    for stage in (splits.season, splits.holdout):
        data = prepare(stage)
        rates_players = stage is splits.season and data.profiles is None  # A network on profiles leaves it to its base.
        plans += [
            FitPlan(network, data, settings, [winner], epochs, seed, rates_players=rates_players)
            for seed in settings.seeds
        ]
    refits = run_all(RUN_REFIT, [(plan,) for plan in plans], progress, "Refit")

    result.tables["curves"] = pd.concat([result.tables.get("curves"), *(refit.curve for refit in refits)])
    result.weights = {f"{plan.data.stage.name}/{plan.seed}": refit.weights for plan, refit in zip(plans, refits)}
    result.summary |= {
        "network": network,
        "chosen": {**winner._asdict(), "epochs": epochs},
        "seeds": list(settings.seeds),
        "parameters": refits[0].parameters,
    }
    return result, list(zip(plans, refits))


def list_candidates(settings: NetworkSettings) -> list[Candidate]:
    """Each learning rate with each weight decay, in order and without repeats."""
    pairs = dict.fromkeys(product(settings.learning_rates, settings.weight_decays))
    return [Candidate(rate, decay) for rate, decay in pairs]


def fit(task: Task[NetworkSettings], network: str) -> Artifacts:
    """Fit a network on player ids to one season, and build all that its run stores."""
    sample = Sample.of_season(task.data, task.season)
    splits = split_season(sample.games, task.season)
    stages: list[StageData] = []

    def prepare(stage: Stage) -> StageData:
        stages.append(StageData.of(sample, stage, task.settings))
        return stages[-1]

    result, refits = search_and_refit(network, splits, prepare, task.settings, task.progress)
    result.tables |= _refit_tables(sample, splits, refits)
    posterior = fit_base(sample, splits.season.train, SETTLED_PENALTY, with_covariance=True)
    result.weights["season/posterior"] = posterior.to_arrays()
    errors = rating_errors(posterior).rename("rating_error")
    result.tables["player_ratings"] = result.tables["player_ratings"].join(errors, on="player_id")
    if stages[0].base:
        result.weights |= {f"{data.stage.name}/base": data.base.to_arrays() for data in stages if data.base}
        result.tables["bases"] = _describe_bases(sample, stages)
    return result


fit_additive = partial(fit, network="additive")
fit_deep_sets = partial(fit, network="deep-sets")
fit_transformer = partial(fit, network="transformer")
fit_transformer_pooled = partial(fit, network="transformer-pooled")


def _search(
    network: str,
    folds: list[StageData],
    candidates: list[Candidate],
    settings: NetworkSettings,
    progress: Progress,
) -> Tables:
    """The tables `curves` (a row an epoch), `trials` (a row a fold and candidate) and `candidates`."""
    groups = [candidates] if network == STACKED_NETWORK else [[candidate] for candidate in candidates]
    plans = [
        FitPlan(network, fold, settings, group, settings.epochs, settings.seeds[0], validation=fold.test)
        for fold in reversed(folds)  # The longest trials start first.
        for group in groups
    ]
    curves = pd.concat(run_all(RUN_TRIAL, [(plan,) for plan in plans], progress, "Trial"), ignore_index=True)
    # A trial that diverged has no curve. Its candidate is out, or it would be judged on its other folds alone.
    folds_finished = curves.groupby(CANDIDATE_COLUMNS).stage.transform("nunique")
    curves = curves[folds_finished == len(folds)]
    if curves.empty:
        raise CourtspaceError("Training diverged with every candidate. Lower the learning rates or the weight decays.")
    trials = curves[curves.best].rename(columns={"stage": "fold", "epoch": "best_epoch", "validation_loss": "mse"})
    possessions = {fold.stage.name: fold.test.weight.sum() for fold in folds}
    trials = trials[["fold", *CANDIDATE_COLUMNS, "best_epoch", "mse"]].assign(possessions=trials.fold.map(possessions))
    return {"curves": curves, "trials": trials, "candidates": choose_winner(trials, CANDIDATE_COLUMNS)}


def _winner_and_epochs(search: Tables, latest_fold: Stage) -> tuple[Candidate, int]:
    winner = search["candidates"].query("winner")[CANDIDATE_COLUMNS]
    best_epochs = search["trials"].merge(winner).set_index("fold").best_epoch
    return Candidate(*winner.iloc[0]), int(best_epochs[latest_fold.name])


def _note_on_diverged(candidates: list[Candidate], finished: pd.DataFrame) -> dict[str, str]:
    """The summary's note on the candidates that left the search, if any did."""
    kept = set(finished[CANDIDATE_COLUMNS].itertuples(index=False, name=None))
    lost = [candidate for candidate in candidates if candidate not in kept]
    if not lost:
        return {}
    names = "; ".join(f"learning rate {rate:g} with weight decay {decay:g}" for rate, decay in lost)
    return {"note": f"These candidates diverged and were left out of the search: {names}."}


def _refit_tables(sample: Sample, splits: Splits, refits: list[tuple[FitPlan, Refit]]) -> Tables:
    """The refits' predictions, and from those on the whole season the ratings of players and of five-man units."""
    predicted, ratings, units = [], [], []
    played = possessions_played(sample.rows(splits.season.train, scored=False))
    for plan, refit in refits:
        data, seed = plan.data, plan.seed
        parts = data.add_base(data.test, refit.test_parts)
        cohort = COHORTS[data.stage.name]
        predicted.append(Predicted(cohort, data.stage.test, data.test, *parts, data.known, data.training_mean, seed))
        if plan.rates_players:
            rows = sample.rows(data.stage.train)
            units.append(unit_table(rows, *data.add_base(rows, refit.training_parts)).assign(seed=seed))
            ratings.append(_ratings(data, refit.effects).join(played, on="player_id").assign(seed=seed))
    return prediction_tables(sample, predicted) | {
        "player_ratings": ratings[0].drop(columns="seed"),
        "seed_ratings": pd.concat(ratings),
        "units": pd.concat(units),
    }


def _ratings(data: StageData, effects: np.ndarray) -> pd.DataFrame:
    """Net points per 100 possessions against the mean player. For `additive`, that is 200 x (value - mean value)."""
    base = data.base.values[data.known.ids].to_numpy() if data.base else 0
    scored, allowed = effects
    net = 100 * ((base + scored) + (base - allowed))
    return pd.DataFrame({"player_id": data.known.ids, "rating": net - net.mean()})


def _describe_bases(sample: Sample, stages: list[StageData]) -> pd.DataFrame:
    """For each stage, the dates that its frozen base saw and predicts, and its error there."""
    dates = sample.games.game_date
    table = pd.DataFrame(
        {
            "stage": data.stage.name,
            "trained_through": dates[data.stage.train].max(),
            "predicts_from": dates[data.stage.test].min(),
            "mse": data.test.mse(np.zeros(len(data.test))),
        }
        for data in stages
        if len(data.test)
    )
    return table.assign(out_of_sample=table.trained_through < table.predicts_from)
