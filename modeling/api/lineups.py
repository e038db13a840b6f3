"""Who played together? A season's lineups, a run's fit and players by name, which the questions of `lab` need."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs import counterfactual
from modeling.analysis.what_ifs.roles import Roles
from modeling.analysis.what_ifs.roster_moves import SeasonShape
from modeling.analysis.what_ifs.scorer import LITTLE_SEEN, Scorer
from modeling.api import abilities
from modeling.api.catalogue import default_first
from modeling.api.players import minutes_floor
from modeling.errors import CourtspaceError
from modeling.evaluation.bootstrap import Interval, bootstrap
from modeling.evaluation.calibration import reliability
from modeling.runs.catalogue import current_runs, default_models, label, pooled, recipe
from modeling.runs.fitted import load_model
from modeling.store import league
from modeling.store.runs import Run, list_runs
from modeling.store.workspace import Workspace

CANDIDATE_SHARE = 0.1  # of the most minutes that anyone played; the Lab's usual floor is a round number below it


def lineup_runs(stored: Sequence[Run], season: str) -> dict[str, Run]:
    """By label, the fresh runs that rate players. The default comes first."""
    return {label(run): run for run in default_first(stored, season, "lineup") if abilities.rates_players(run)}


def require_lineup_runs(workspace: Workspace, season: str, model: str | None = None) -> dict[str, Run]:
    """As `lineup_runs`, but at least one. `model` keeps only those with that model, name, id or label."""
    runs = lineup_runs(list_runs(workspace), season)
    wanted = {name: run for name, run in runs.items() if model in (None, run.model, run.name, run.run_id, name)}
    if not wanted:
        suggestion = model or default_models("lineup")[0]
        raise CourtspaceError(f"Train a lineup model first: `courtspace train {suggestion} --season {season}`.")
    return wanted


def load_scorer(workspace: Workspace, run: Run) -> Scorer:
    """Its ratings are against five unknown players until `Lab.centered` shifts them."""
    return Scorer.of(load_model(workspace, run))


@dataclass(frozen=True)
class Lab:
    """One regular season's lineups and players."""

    fives: pd.DataFrame  # most used first
    rosters: pd.DataFrame  # a row for each player and team, most minutes first
    names: pd.Series  # of everyone in the workspace
    shape: SeasonShape

    @classmethod
    def of(cls, workspace: Workspace, season: str) -> "Lab":
        fives, rosters = league.fives(workspace, season), league.rosters(workspace, season)
        if fives.empty:
            raise CourtspaceError(f"The workspace has no regular-season lineups for {season}.")
        games = rosters.groupby("team_id").team_games.first()
        shape = SeasonShape(
            minutes=round(rosters.minutes.sum() / games.sum() / 5),
            possessions=fives.offense_possessions.sum() / games.sum(),
            games=int(games.max()),
        )
        return cls(fives, rosters, league.players(workspace), shape)

    @cached_property
    def players(self) -> pd.DataFrame:
        """By player, most minutes first: his latest team, minutes, games, role and possessions at both ends."""
        by_player = self.rosters.sort_values("last_date").groupby("player_id")
        table = by_player.agg(team_id=("team_id", "last"), minutes=("minutes", "sum"), games=("games", "sum"))
        played = self.fives.possessions.repeat(5).groupby(self._lineups.ravel()).sum()
        table = table.assign(name=self.names, role=self.roles.names, possessions=played).fillna({"possessions": 0})
        return table.sort_values("minutes", ascending=False)

    @cached_property
    def roles(self) -> Roles:
        box = self.rosters.drop(columns=["team_id", "last_date", "games", "team_games"]).groupby("player_id").sum()
        return Roles.of(box, self.fives)

    @cached_property
    def typical(self) -> np.ndarray:
        """Fives drawn as often as they played, with their players in random order."""
        drawn = self.fives.sample(3000, replace=True, weights=self.fives.possessions, random_state=0)
        return np.random.default_rng(0).permuted(np.stack(drawn.players.tolist()), axis=1)

    def background(self, scorer: Scorer) -> np.ndarray:
        """A hundred of the typical fives, spread evenly from worst to best so that they average as all do.

        A player's Shapley value is measured against those in his place in these fives. So each five is arranged to
        keep the five places level: its best player takes the place that has had the worst so far.
        """
        ratings = scorer.ratings.reindex(self.typical.ravel(), fill_value=0).to_numpy().reshape(-1, 5)
        chosen = ratings.sum(axis=1).argsort()[15::30]
        fives, place_totals = np.empty((len(chosen), 5), int), np.zeros(5)
        for five, row in zip(fives, chosen):
            places, best_first = place_totals.argsort(), (-ratings[row]).argsort()
            five[places] = self.typical[row, best_first]
            place_totals[places] += ratings[row, best_first]
        return fives

    def departed(self, team_id: int) -> list[int]:
        """Those of its roster who moved on during the season."""
        return [player for player in self.roster(team_id) if self.players.team_id[player] != team_id]

    def available(self, team_id: int | None, minutes: float) -> list[int]:
        """Those who ended the season with a team, or with any, and played that many minutes in all."""
        rows = self.players[self.players.minutes >= minutes]
        if team_id is not None:
            rows = rows[rows.team_id == team_id]
        return rows.index.tolist()

    def roster(self, team_id: int, minutes: float = 0) -> list[int]:
        """Everyone who played that many minutes for the team, with the most first."""
        rows = self.rosters[(self.rosters.team_id == team_id) & (self.rosters.minutes >= minutes)]
        return rows.player_id.tolist()

    @property
    def usual_floor(self) -> int:
        """The fewest minutes that a candidate for a five must have played, unless the analyst says otherwise."""
        return minutes_floor(CANDIDATE_SHARE * self.players.minutes.max())

    def little_seen(self, players: Sequence[int]) -> pd.Series:
        """By id, the possessions of those among `players` whose ratings are mostly a guess."""
        possessions = self.players.possessions.reindex(players, fill_value=0)
        return possessions[possessions < LITTLE_SEEN]

    def team_of(self, players: Sequence[int]) -> int | None:
        """The team of the first of them who played that season, or None if none did.

        If he had several, it is the one for which most of the others played, and of those his latest.
        """
        first = next((player for player in players if player in self.players.index), None)
        if first is None:
            return None
        stints = self.rosters[self.rosters.player_id == first].sort_values("last_date", ascending=False)
        return max(stints.team_id.tolist(), key=lambda team_id: len(set(players) & set(self.roster(team_id))))

    def usual_five(self, team_id: int) -> list[int]:
        """The team's most-used five, with the most minutes first."""
        return sorted(self.team_fives(team_id).players.iloc[0].tolist(), key=self.players.index.get_loc)

    def team_fives(self, team_id: int) -> pd.DataFrame:
        return self.fives[self.fives.team_id == team_id]

    def team_minutes(self, team_id: int) -> pd.Series:
        """Minutes for each of the team's games, by player."""
        rows = self.rosters[self.rosters.team_id == team_id].set_index("player_id")
        return rows.minutes / rows.team_games

    def usual_minutes(self, players: Sequence[int]) -> pd.Series:
        """In the games that each played; a third of a game for someone who did not play."""
        return (self.players.minutes / self.players.games).reindex(players).fillna(self.shape.minutes / 3)

    def centered(self, scorer: Scorer) -> Scorer:
        return scorer.centered(self.typical, 100 * self.fives.scored.sum() / self.fives.offense_possessions.sum())

    def best_fives(
        self, scorer: Scorer, fives: np.ndarray, opponent: Sequence[int] = (), any_five: bool = False, count: int = 15
    ) -> pd.DataFrame:
        """The best of some fives, by default the playable ones, with their use so far and any oddness."""
        if not any_five:
            fives = fives[self.roles.playable(fives)]
        if not len(fives):
            raise CourtspaceError("None of these fives is playable. Loosen the locks, or allow any five.")
        table = counterfactual.rank_fives(scorer, fives, opponent).head(count)
        best = fives[table.index]
        together = [self.record(five).possessions.sum() / 2 for five in best]
        return table.assign(
            players=best.tolist(),
            together=together,
            unusual=self.roles.unusual(best),
            playable=self.roles.playable(best),
        )

    @cached_property
    def _lineups(self) -> np.ndarray:
        return np.stack(self.fives.players.tolist())

    def record(self, five: Sequence[int]) -> pd.DataFrame:
        """The rows of `fives` for exactly these players."""
        return self.fives[(self._lineups == np.sort(five)).all(1)]

    def find(self, text: str) -> int:
        return find_player(self.names, text, self.players.index)


def find_player(names: pd.Series, text: str, likely: pd.Index | None = None) -> int:
    """By id or any part of a name, with or without accents. Of several, the `likely` and whole words win."""
    if text.strip().isdecimal() and int(text) in names.index:
        return int(text)
    plain, wanted = names.map(without_accents).str.casefold(), without_accents(text.strip()).casefold()
    found = names[plain == wanted]
    if found.empty:
        found = names[plain.str.contains(wanted, regex=False)]
    has_whole_word = (" " + plain + " ").str.contains(f" {wanted} ", regex=False)
    for preferred in (names.index if likely is None else likely, names.index[has_whole_word]):
        if found.index.isin(preferred).any():
            found = found[found.index.isin(preferred)]
    if len(found) != 1:
        hint = f"It could be {' or '.join(found.head(6))}" if len(found) else "No player has that name"
        raise CourtspaceError(f"Who is '{text}'? {hint.rstrip('.')}.")
    return int(found.index[0])


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def runs_with_new_lineups(workspace: Workspace, stored: Sequence[Run], like: Run) -> tuple[Run, ...]:
    """The current runs with the same recipe, in every season that has a holdout."""
    same_recipe = (run for run in current_runs(stored) if recipe(run) == recipe(like))
    return tuple(run for run in same_recipe if abilities.has_new_lineups(workspace, run))


def new_lineups(workspace: Workspace, chosen: Sequence[Run]) -> tuple[pd.DataFrame, Interval]:
    """Fives that first played in the holdout, and the slope of their observed net rating on the predicted one."""
    table = pooled(workspace, chosen, "new_units").assign(predicted=lambda rows: rows.base + rows.residual)
    x, y = table.predicted.to_numpy(), table.observed.to_numpy()
    sums = np.column_stack([np.ones(len(x)), x, y, x * x, x * y]) * table.weight.to_numpy()[:, None]

    def slope(means: np.ndarray) -> np.ndarray:
        """Of weighted least squares."""
        count, x, y, xx, xy = np.moveaxis(means, -1, 0)
        return (count * xy - x * y) / (count * xx - x * x)

    return table, bootstrap(sums, slope)


def observed_against_predicted(fives: pd.DataFrame) -> pd.DataFrame:
    """The fives of `new_lineups` in groups by predicted net rating (`x`), with the observed one and its interval."""
    return reliability(fives.predicted, fives.observed, weights=fives.weight)


def swap_coverage(workspace: Workspace, run: Run) -> float:
    """In a simulated league: the share of random swaps whose 90% interval holds the true change."""
    lab, rng = Lab.of(workspace, run.season), np.random.default_rng(0)
    scorer = lab.centered(load_scorer(workspace, run))
    truth = league.true_players(workspace, run.season).set_index("player_id").sum(axis=1)
    held = []
    for five in lab.typical[:40].tolist():
        leaving, pool = five[0], rng.choice(lab.players.index, 25).tolist()
        swaps = counterfactual.rank_replacements(scorer, five, leaving, pool)
        true_change = swaps.player_id.map(truth) - truth[leaving]
        held += true_change.between(swaps.low, swaps.high).tolist()
    return float(np.mean(held))
