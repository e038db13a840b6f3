"""What would a change of players do? Each of the Lineup Lab's questions is answered here, and only here.

The page, ``courtspace lineup`` and `questions.Lineups` all ask these, so they share every default. Players and teams
are given by id. An empty `opponent` means a league-average one. Ratings are points per 100 possessions, and `low` to
`high` is a 90% interval.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs import counterfactual, evidence, roster_moves
from modeling.analysis.what_ifs.counterfactual import check_five
from modeling.analysis.what_ifs.scorer import Z_90, Centering, Scorer
from modeling.api import abilities
from modeling.api.lineups import Lab
from modeling.errors import CourtspaceError
from modeling.store.runs import Run

__all__ = ["BestFives", "Centering", "LabAnswers", "ObservedInteraction", "Scorer", "check_five"]


@dataclass(frozen=True)
class BestFives:
    table: pd.DataFrame  # the best few, best first
    ranked: int  # how many fives they were chosen from


@dataclass(frozen=True)
class ObservedInteraction:
    """What two teammates did together beyond what an additive `model` expects of them."""

    model: str
    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class LabAnswers:
    """The questions about one season's lineups.

    Parameters
    ----------
    lab
        The season's lineups and players.
    runs
        By label, the runs that rate players. A question that uses one run uses the first.
    centered_scorer
        Gives a run's scorer after `Lab.centered`. It is called often, so it should keep what it has loaded.
    """

    lab: Lab
    runs: Mapping[str, Run]
    centered_scorer: Callable[[Run], Scorer]

    @property
    def model(self) -> str:
        """The label of the run that answers."""
        return next(iter(self.runs))

    def scorer(self, model: str | None = None) -> Scorer:
        return self.centered_scorer(self.runs[model or self.model])

    def score(
        self, five: Sequence[int], swap: tuple[int, int] | None = None, opponent: Sequence[int] = ()
    ) -> pd.DataFrame:
        """The five, and with a `swap` (out, in) also the new five and the change, under the first seed."""
        return counterfactual.score_lineup(self.scorer().first_seed(), five, swap, opponent)

    def score_under_every_model(
        self, five: Sequence[int], swap: tuple[int, int] | None = None, opponent: Sequence[int] = ()
    ) -> pd.DataFrame:
        """As `score`, for each `model` and `seed`."""
        tables = [
            counterfactual.score_lineup(self.scorer(model), five, swap, opponent).assign(model=model)
            for model in self.runs
        ]
        return pd.concat(tables)

    def replacements(
        self,
        five: Sequence[int],
        leaving: int,
        team_id: int | None,
        minutes: float | None = None,
        opponent: Sequence[int] = (),
    ) -> pd.DataFrame:
        """The change that each candidate would bring in the place of the player who is `leaving`, best first.

        Candidates ended the season with the team, or with any if `team_id` is None, and played at least `minutes`.
        """
        pool = self.lab.available(team_id, self._floor(minutes))
        table = counterfactual.rank_replacements(self.scorer(), five, leaving, pool, opponent)
        return table.assign(little_seen=table.player_id.isin(self.lab.little_seen(pool).index))

    def best_fives(
        self,
        team_id: int,
        locked_in: Sequence[int] = (),
        locked_out: Sequence[int] = (),
        minutes: float | None = None,
        opponent: Sequence[int] = (),
        any_five: bool = False,
        with_departed: bool = False,
    ) -> BestFives:
        """A roster's best playable fives, or with `any_five` its best of all.

        Unless he is locked in, a player must have played `minutes` for the team, and must not have left it during the
        season. `with_departed` lifts the second rule.
        """
        departed = [] if with_departed else self.lab.departed(team_id)
        candidates = [player for player in self.lab.roster(team_id, self._floor(minutes)) if player not in departed]
        fives = counterfactual.possible_fives(candidates, locked_in, [*locked_out, *opponent])
        table = self.lab.best_fives(self.scorer(), fives, opponent, any_five)
        return BestFives(table, ranked=len(fives) if any_five else int(self.lab.roles.playable(fives).sum()))

    def own_record(self, five: Sequence[int]) -> tuple[float, int] | None:
        """The five's net rating to a tenth, and its possessions at each end. None if it never played at both ends."""
        record = evidence.observed(self.lab.record(five)[evidence.ENDS]).dropna()
        if record.empty:
            return None
        return round(float(record.net.iloc[0]), 1), round(record.possessions.iloc[0])

    def is_it_real(self, five: Sequence[int], observed: tuple[float, int] | None = None) -> pd.DataFrame:
        """An `observed` net rating and its possessions, by default the five's own, beside the model's and the blend."""
        check_five(five)
        record = observed or self.own_record(five)
        if record is None:
            raise CourtspaceError("These five did not play together. Give an observed net rating and its possessions.")
        net, possessions = record
        scorer = self.scorer()
        lineup_std = evidence.own_std(scorer, self.lab.fives)
        return evidence.judge(scorer, five, net, possessions, lineup_std)

    def splits(self, team_id: int, players: Sequence[int], model: str | None = None) -> pd.DataFrame:
        """The team's record by which of some players were `on` the floor, with what the model `expected`."""
        return evidence.with_and_without(self.scorer(model), self.lab.team_fives(team_id), players)

    def observed_interaction(self, team_id: int, pair: Sequence[int]) -> ObservedInteraction | None:
        """None unless the two played together, each without the other, and both sat."""
        linear = (
            model for model, run in self.runs.items() if abilities.is_additive(run) and not abilities.is_network(run)
        )
        model = next(linear, self.model)
        found = evidence.observed_interaction(self.splits(team_id, pair, model))
        if found is None:
            return None
        value, standard_error = found
        return ObservedInteraction(model, value, value - Z_90 * standard_error, value + Z_90 * standard_error)

    def fitted_interactions(self, team_id: int, pair: Sequence[int]) -> pd.DataFrame:
        """For each `model` that can find interactions, the pair's in their most-used five.

        The columns are the number of `seeds`, and their `mean`, `lowest` and `highest`.
        """
        five = next(five.tolist() for five in self.lab.team_fives(team_id).players if set(pair) <= set(five))
        rows = []
        for model, run in self.runs.items():
            if not abilities.is_additive(run):
                by_seed = counterfactual.pair_interaction(self.scorer(model), five, pair)
                rows.append((model, len(by_seed), by_seed.mean(), by_seed.min(), by_seed.max()))
        return pd.DataFrame(rows, columns=["model", "seeds", "mean", "lowest", "highest"])

    def contributions(self, five: Sequence[int], opponent: Sequence[int] = ()) -> pd.DataFrame:
        """Each player's exact Shapley value at each end, in the order of the five."""
        scorer = self.scorer()
        return counterfactual.shapley(scorer, five, self.lab.background(scorer), opponent)

    def points(self, five: Sequence[int], opponent: Sequence[int] = ()) -> tuple[float, float]:
        """What the five scores and allows per 100 possessions, under the first seed."""
        scored, allowed = self.scorer().rate(np.array([five]), opponent)[0, 0]
        return scored, allowed

    def trade_minutes(self, team_id: int, leaving: Sequence[int], joining: Sequence[int]) -> pd.DataFrame:
        """By player, the most used first: minutes a game `before` and `after` a trade or an absence, to a tenth."""
        before = roster_moves.scaled(self.lab.team_minutes(team_id), self.lab.shape)
        after = roster_moves.moved(before, list(leaving), self.lab.usual_minutes(joining))
        minutes = pd.DataFrame({"before": before, "after": after}).fillna(0).round(1)
        return minutes.loc[minutes.max(axis=1).sort_values(ascending=False).index]

    def trade(self, minutes: pd.DataFrame) -> pd.DataFrame:
        """Net rating and wins before and after, and the change, from `trade_minutes` or an edited copy of it."""
        return roster_moves.outlook(self.scorer(), minutes.before, minutes.after, self.lab.shape)

    def _floor(self, minutes: float | None) -> float:
        return self.lab.usual_floor if minutes is None else minutes
