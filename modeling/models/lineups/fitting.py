"""Training one lineup network as its plan says. `run_trial` and `run_refit` are what a worker runs."""

import numpy as np
import pandas as pd
import torch
from torch import nn

from modeling.features.matchups import Matchups, Rows, Vocabulary
from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.networks import predict, save_network
from modeling.models.lineups.networks.additive import Additive
from modeling.models.lineups.networks.additive_stack import AdditiveStack
from modeling.models.lineups.networks.batch import Lineups, ScoredLineups, training_loader, validation_loader
from modeling.models.lineups.networks.module import LineupModule
from modeling.models.lineups.search import Candidate, FitPlan, Refit, StageData
from modeling.training.batches import Loader
from modeling.training.curves import Curve, Diverged, require_finite
from modeling.training.loop import fit_quietly, make_trainer, seeded, train
from modeling.training.weights import count_parameters

CONTEXTS = 32  # The matchups into which each player is put, at each end, to rate him.


def train_network(plan: FitPlan, restore_best: bool = False) -> tuple[nn.Module, pd.DataFrame]:
    """Train the plan's one candidate, and return the network and its loss curve. Call it within `seeded`."""
    (candidate,) = plan.candidates
    device = torch.device(plan.settings.device)
    network = _new_network(plan.network, plan.data).to(device)
    module = LineupModule(network, candidate.learning_rate, candidate.weight_decay)
    training, validation = _loaders(plan, device)
    patience = None if validation is None else plan.settings.patience
    curve = train(module, training, validation, epochs=plan.epochs, patience=patience, restore_best=restore_best)
    return network, _label(curve, plan, candidate)


def run_trial(plan: FitPlan) -> pd.DataFrame:
    """The loss curves of the plan's candidates. A candidate that diverges has no rows."""
    with seeded(plan.seed, plan.settings.device) as device:
        try:
            return _train_stack(plan, device) if len(plan.candidates) > 1 else train_network(plan)[1]
        except Diverged:
            return _label(Curve().table(), plan, plan.candidates[0])


def run_refit(plan: FitPlan) -> Refit:
    """Train a network, and predict its stage's test rows. With validation rows, it ends at its best epoch."""
    data = plan.data
    with seeded(plan.seed, plan.settings.device):
        network, curve = train_network(plan, restore_best=plan.validation is not None)
        weights = save_network(network, data.known)
        refit = Refit(curve, count_parameters(network), weights, _predict_parts(network, data.test, data.known))
        if plan.rates_players:
            refit.training_parts = _predict_parts(network, data.training, data.known)
            refit.effects = require_finite(player_effects(network, data.training, data.known))
    return refit


def player_effects(network: nn.Module, rows: Rows, known: Vocabulary) -> np.ndarray:
    """The mean prediction with each known player put into the same real matchups, drawn from `rows`.

    The result is shaped (2, players): points a possession with him on offense, and with him on defense.
    """
    rng = np.random.default_rng(0)
    contexts = rng.choice(len(rows), CONTEXTS, p=rows.weight / rows.weight.sum())
    signs = np.tile(rows.home_sign[contexts], len(known.ids))
    effects = []
    for first_slot in (0, 5):  # of the offense, and of the defense
        slots = first_slot + rng.integers(5, size=CONTEXTS)
        players = np.tile(rows.players[contexts], (len(known.ids), 1, 1))  # (players, contexts, 10)
        players[:, np.arange(CONTEXTS), slots] = known.ids[:, None]
        prediction = predict(network, Lineups.of(Matchups(players.reshape(-1, 10), signs), known))
        points = prediction.additive.double() + prediction.residual
        effects.append(points.view(-1, CONTEXTS).mean(1).numpy())
    return np.stack(effects)


def _new_network(architecture: Architecture, data: StageData) -> nn.Module:
    if data.profiles is None:
        network = architecture.build(len(data.known))
    else:
        network = architecture.build(len(data.profiles))
        network.get_buffer("profiles").copy_(torch.from_numpy(data.profiles))
    _start_at_the_mean(network, data.training)
    return network


def _start_at_the_mean(network: nn.Module, training: Rows) -> None:
    for part in network.modules():
        if isinstance(part, Additive):
            nn.init.constant_(part.intercept, training.mean)


def _loaders(plan: FitPlan, device: torch.device) -> tuple[Loader[ScoredLineups], Loader[ScoredLineups] | None]:
    known = plan.data.known
    training = training_loader(plan.data.training, known, plan.settings.batch_size, plan.seed, device)
    validation = None if plan.validation is None else validation_loader(plan.validation, known, device)
    return training, validation


def _train_stack(plan: FitPlan, device: torch.device) -> pd.DataFrame:
    network = plan.network.build(len(plan.data.known), copies=len(plan.candidates))
    assert isinstance(network, Additive), "Only an additive network can be stacked."
    _start_at_the_mean(network, plan.data.training)
    learning_rates, weight_decays = zip(*plan.candidates)
    stack = AdditiveStack(network, learning_rates, weight_decays, plan.settings.patience)
    fit_quietly(make_trainer(device, plan.epochs), stack, *_loaders(plan, device))
    if not stack.curves:
        raise Diverged
    curves = [_label(curve.table(), plan, plan.candidates[number]) for number, curve in stack.curves.items()]
    return pd.concat(curves, ignore_index=True)


def _label(curve: pd.DataFrame, plan: FitPlan, candidate: Candidate) -> pd.DataFrame:
    return curve.assign(**candidate._asdict(), stage=plan.data.stage.name, seed=plan.seed)


def _predict_parts(network: nn.Module, rows: Rows, known: Vocabulary) -> np.ndarray:
    """The additive part and the residual, shaped (2, rows)."""
    prediction = predict(network, Lineups.of(rows, known))
    if not prediction.is_plausible():
        raise Diverged
    return torch.stack(prediction).numpy()
