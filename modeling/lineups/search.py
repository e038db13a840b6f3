"""The search and refit protocol of the lineup networks. The training itself happens in workers."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Splits, Stage, split_season
from modeling.lineups.linear import LinearFit
from modeling.lineups.outputs import (
    COHORTS,
    Predicted,
    choose_winner,
    possessions_played,
    prediction_tables,
    unit_table,
)
from modeling.lineups.ridge import fit_base, rating_errors
from modeling.lineups.sample import Rows, Sample, Vocabulary
from modeling.lineups.settings import SETTLED_PENALTY, NetworkSettings, ResidualSettings
from modeling.progress import Progress, part
from modeling.tables import Tables
from modeling.training.task import Arrays, Result, Task
from modeling.training.workers import run_all

STACKABLE = ("additive",)  # so cheap that all candidates train in one tensor
CANDIDATE = ["learning_rate", "weight_decay"]
TRAINER = "modeling.lineups.fitting:fit_network"


@dataclass(frozen=True)
class StageData:
    """What a network sees at one stage. With a frozen base, targets are what the base leaves."""

    stage: Stage
    known: Vocabulary
    training: Rows
    test: Rows
    base: LinearFit | None
    training_mean: float
    profiles: np.ndarray | None = None  # by index, for a network whose tokens are profiles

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
class Order:
    """One call of the training loop: a trial if it has `validation` rows, otherwise a refit."""

    network: str
    data: StageData
    settings: NetworkSettings
    candidates: list[tuple[float, float]]
    epochs: int
    seed: int
    validation: Rows | None = None
    describes: bool = False  # whether to rate the players and predict the training rows too


@dataclass
class Fitted:
    """A trained network. The last two are filled in only if its order `describes`."""

    curves: pd.DataFrame
    parameters: int
    weights: Arrays
    test_parts: np.ndarray = field(init=False)  # (2, rows)
    training_parts: np.ndarray = field(init=False)
    effects: np.ndarray = field(init=False)  # (2, players): points a possession with him on offense, and on defense


def search_and_refit(
    network: str, splits: Splits, prepare: Callable[[Stage], StageData], settings: NetworkSettings, progress: Progress
) -> tuple[Result, list[tuple[Order, Fitted]]]:
    """The search's tables, the weights and the summary; and the refits, from which predictions are made."""
    candidates = list(product(dict.fromkeys(settings.learning_rates), dict.fromkeys(settings.weight_decays)))
    result, winner, epochs, searched = Result(), candidates[0], settings.epochs, 0.0
    if settings.searches:
        searched, folds = 0.8, [prepare(fold) for fold in splits.folds]
        result.tables = _search(network, folds, candidates, settings, part(progress, 0, searched))
        chosen = result.tables["candidates"].query("winner")[CANDIDATE]
        latest = result.tables["trials"].merge(chosen).set_index("fold").best_epoch[splits.folds[-1].name]
        winner, epochs = tuple(chosen.iloc[0]), int(latest)
        result.summary = _note_on_diverged(candidates, result.tables["candidates"])

    orders = [
        Order(
            network,
            data,
            settings,
            [winner],
            epochs,
            seed,
            describes=data.stage is splits.season and data.profiles is None,
        )
        for data in map(prepare, (splits.season, splits.holdout))
        for seed in settings.seeds
    ]
    refits = run_all(TRAINER, [(order,) for order in orders], part(progress, searched, 1), "Refit")
    curves = [_label_curves(order, refit.curves) for order, refit in zip(orders, refits)]
    result.tables["curves"] = pd.concat([result.tables.get("curves"), *curves])
    result.weights = {f"{order.data.stage.name}/{order.seed}": refit.weights for order, refit in zip(orders, refits)}
    result.summary |= {
        "network": network,
        "chosen": {**dict(zip(CANDIDATE, winner)), "epochs": epochs},
        "seeds": list(settings.seeds),
        "parameters": refits[0].parameters,
    }
    return result, list(zip(orders, refits))


def fit(task: Task[NetworkSettings], network: str) -> Result:
    sample, stages = Sample.of_season(task.data, task.season), []
    splits = split_season(sample.games, task.season)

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
    candidates: list[tuple[float, float]],
    settings: NetworkSettings,
    progress: Progress,
) -> Tables:
    stacks = [candidates] if network in STACKABLE else [[candidate] for candidate in candidates]
    orders = [
        Order(network, fold, settings, stack, settings.epochs, settings.seeds[0], validation=fold.test)
        for fold in reversed(folds)
        for stack in stacks
    ]
    tried = run_all("modeling.lineups.fitting:try_network", [(order,) for order in orders], progress, "Trial")
    curves = pd.concat(map(_label_curves, orders, tried), ignore_index=True)
    # A trial that diverged has no curve. Its candidate is out, or it would be judged on its other folds alone.
    curves = curves[curves.groupby(CANDIDATE).stage.transform("nunique") == len(folds)]
    if curves.empty:
        raise CourtspaceError("Training diverged with every candidate. Lower the learning rates or the weight decays.")
    trials = curves[curves.best].rename(columns={"stage": "fold", "epoch": "best_epoch", "validation_loss": "mse"})
    sizes = {fold.stage.name: fold.test.weight.sum() for fold in folds}
    trials = trials[["fold", *CANDIDATE, "best_epoch", "mse"]].assign(possessions=trials.fold.map(sizes))
    return {"curves": curves, "trials": trials, "candidates": choose_winner(trials, CANDIDATE)}


def _note_on_diverged(candidates: list[tuple[float, float]], finished: pd.DataFrame) -> dict[str, str]:
    """The summary's note on the candidates that left the search, if any did."""
    kept = set(finished[CANDIDATE].itertuples(index=False, name=None))
    lost = [
        f"learning rate {rate:g} with weight decay {decay:g}" for rate, decay in candidates if (rate, decay) not in kept
    ]
    return {"note": f"These candidates diverged and were left out of the search: {'; '.join(lost)}."} if lost else {}


def _label_curves(order: Order, curves: pd.DataFrame) -> pd.DataFrame:
    curves = curves.join(pd.DataFrame(order.candidates, columns=CANDIDATE), on="member")
    return curves.drop(columns="member").assign(stage=order.data.stage.name, seed=order.seed)


def _refit_tables(sample: Sample, splits: Splits, refits: list[tuple[Order, Fitted]]) -> Tables:
    predicted, ratings, units = [], [], []
    played = possessions_played(sample.rows(splits.season.train, scored=False))
    for order, refit in refits:
        data, seed = order.data, order.seed
        parts = data.add_base(data.test, refit.test_parts)
        cohort = COHORTS[data.stage.name]
        predicted.append(Predicted(cohort, data.stage.test, data.test, *parts, data.known, data.training_mean, seed))
        if order.describes:
            rows = sample.rows(data.stage.train)
            units.append(unit_table(rows, *data.add_base(rows, refit.training_parts)).assign(seed=seed))
            ratings.append(_ratings(data, refit.effects).join(played, on="player_id").assign(seed=seed))
    return prediction_tables(sample, predicted) | {
        "player_ratings": ratings[0].drop(columns="seed"),
        "seed_ratings": pd.concat(ratings),
        "units": pd.concat(units),
    }


def _ratings(data: StageData, effects: np.ndarray) -> pd.DataFrame:
    """Against the mean player. For `additive` this is 200 x (embedding - mean embedding)."""
    base = data.base.values[data.known.ids].to_numpy() if data.base else 0
    ends = 100 * np.stack([base + effects[0], base - effects[1]]).astype(float)
    return pd.DataFrame({"player_id": data.known.ids, "rating": ends.sum(0) - ends.sum(0).mean()})


def _describe_bases(sample: Sample, stages: list[StageData]) -> pd.DataFrame:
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
