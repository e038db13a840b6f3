"""One seed's walk through a season: the teams' vectors are refitted as games arrive, under a frozen network."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.analysis.transfer.spec import TransferSettings
from modeling.analysis.transfer.study import SeedWalk, TeamSeason, Walk
from modeling.models.games.networks.network import INITIAL_STD, GameNetwork, Games, train_network
from modeling.training.batches import Batch, Repeat
from modeling.training.curves import require_finite
from modeling.training.loop import seeded, train
from modeling.training.module import TrainingModule
from modeling.training.speedups import lookup

SHRINK_FACTORS = np.linspace(0, 1, 11)
USUAL_SHRINK = 0.6  # For when only one earlier season is loaded, so that no factor can be chosen.
REFIT_STEPS = 30
REFIT_LEARNING_RATE = 0.05


@dataclass(frozen=True)
class RefitGames(Batch):
    """In each row, a game and the refit that learns from it or predicts it."""

    refit: Tensor  # (rows,) the refit's number
    teams: Tensor  # (rows, 2) the home and away teams' numbers
    features: Tensor  # (rows, features)
    home_won: Tensor  # (rows,)


class RefitModule(TrainingModule):
    """Minimize the log loss of the games so far, plus a Gaussian pull of each team's vector toward its start.

    Every arm and refit has vectors of its own, so all train at once and none sees another's games. The length of
    the fit is fixed, and there is no validation: the games that come next are the test.

    Args:
        network: Trained on earlier seasons. It is frozen here.
        starts: Where each arm's vectors start, shaped (arms, teams, width).
        prior_std: The standard deviation of the pull.
        refits: The number of refits in the season.
    """

    def __init__(self, network: GameNetwork, starts: Tensor, prior_std: float, refits: int) -> None:
        super().__init__()
        arms, teams, width = starts.shape
        self.network = network.requires_grad_(False).eval()
        self.starts = starts
        self.prior_std = prior_std
        self.moves = nn.Parameter(torch.zeros(arms, refits, teams, width))  # in prior standard deviations

    def forward(self, games: RefitGames) -> Tensor:
        """Each arm's log odds of a home win: (arms, rows)."""
        arms, refits, teams, width = self.moves.shape
        vectors = self.starts[:, None] + self.prior_std * self.moves  # (arms, refits, teams, width)
        vector_numbers = torch.arange(arms * refits * teams).view(arms, refits, teams)
        playing = vector_numbers[:, games.refit[:, None], games.teams]  # (arms, rows, 2)
        sides = lookup(vectors.view(-1, width), playing.flatten(0, 1))  # (arms * rows, 2, width)
        return self.network.from_vectors(sides, games.features.repeat(arms, 1)).view(arms, -1)

    def training_step(self, games: RefitGames) -> Tensor:
        logits = self(games)
        home_won = games.home_won.expand_as(logits)
        log_loss = functional.binary_cross_entropy_with_logits(logits, home_won, reduction="sum")
        return log_loss + self.moves.square().sum() / 2

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam([self.moves], REFIT_LEARNING_RATE, fused=True)


def walk_season(walk: Walk, settings: TransferSettings, seed: int) -> SeedWalk:
    """Train the network on the earlier seasons, and then walk every arm through the new one. A worker runs this."""
    with seeded(seed, settings.device):
        network, _ = train_network(walk.data, settings, settings.width, seed)
        network.cpu().requires_grad_(False)
        assert network.teams is not None
        learned = network.teams  # (earlier team-seasons, width)
        inherited = _last_seasons_vectors(learned, walk)
        shrink = _choose_shrink(network, inherited, walk)

        in_season = walk.data.split.test
        playing, teams = np.unique(walk.sides[in_season], return_inverse=True)
        cold = _random_vectors([walk.team_seasons[position] for position in playing], settings.width, seed)
        warm = inherited[playing]
        starts = torch.stack([cold, warm, shrink * warm])  # in the order of `ARMS`

        games = Games.of(walk.data, in_season)
        chances = predict_with_refits(network, starts, _largest_std(learned), games, teams, walk.games_seen)
    return SeedWalk(chances, shrink)


def predict_with_refits(
    network: GameNetwork, starts: Tensor, prior_std: float, games: Games, teams: np.ndarray, games_seen: np.ndarray
) -> np.ndarray:
    """Each arm's chances (arms, games), each from the latest refit before its game.

    Args:
        network, starts, prior_std: As for `RefitModule`.
        games: The season's games, in order.
        teams: Their teams' rows in `starts`, shaped (games, 2).
        games_seen: For each game, how many of the season's first games its refit learns from.
    """
    refit_sizes, latest_refit = np.unique(games_seen, return_inverse=True)
    game_numbers = np.arange(len(games))

    def pair(refit: np.ndarray, game: np.ndarray) -> RefitGames:
        return RefitGames(torch.tensor(refit), torch.tensor(teams[game]), games.features[game], games.home_won[game])

    module = RefitModule(network, starts, prior_std, len(refit_sizes))
    learns_from = game_numbers < refit_sizes[:, None]  # (refits, games)
    if learns_from.any():
        train(module, Repeat(pair(*np.nonzero(learns_from)), REFIT_STEPS), epochs=1)
    return require_finite(module(pair(latest_refit, game_numbers)).sigmoid().detach().numpy())


def _random_vectors(team_seasons: list[TeamSeason], width: int, seed: int) -> Tensor:
    """Cold starts, shaped (teams, width). Each team has its own draw, whichever others will play."""
    draws = [np.random.default_rng([seed, each.team]).normal(0, INITIAL_STD, width) for each in team_seasons]
    return torch.tensor(np.stack(draws), dtype=torch.float32)


def _last_seasons_vectors(learned: Tensor, walk: Walk) -> Tensor:
    """For each of the walk's team-seasons, the same team's vector a season before. A new team's is zero."""
    trained = [walk.team_seasons[position] for position in walk.data.encoding.team_ids]
    vector_of = dict(zip(trained, learned))
    zero = torch.zeros(learned.shape[1])
    return torch.stack([vector_of.get(each.previous, zero) for each in walk.team_seasons])


def _choose_shrink(network: GameNetwork, inherited: Tensor, walk: Walk) -> float:
    """The factor on last season's vectors that best predicted the first games of earlier seasons."""
    if not walk.early.any():
        return USUAL_SHRINK
    games = Games.of(walk.data, walk.early)
    sides = inherited[torch.tensor(walk.sides[walk.early])]  # (games, 2, width)

    def log_loss(factor: float) -> float:
        logits = network.from_vectors(factor * sides, games.features)
        return functional.binary_cross_entropy_with_logits(logits, games.home_won).item()

    return float(min(SHRINK_FACTORS, key=log_loss))


def _largest_std(vectors: Tensor) -> float:
    """The standard deviation of the vectors along their first principal component."""
    centered = vectors - vectors.mean(0)
    return torch.linalg.matrix_norm(centered, 2).item() / len(vectors) ** 0.5
