"""What questions about lineups need from the workspace: a season's lineups, a run's fit, and players by name."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs import counterfactual
from modeling.analysis.what_ifs.roles import Roles
from modeling.analysis.what_ifs.roster_moves import SeasonShape
from modeling.analysis.what_ifs.scorer import Scorer
from modeling.errors import CourtspaceError
from modeling.evaluation.bootstrap import Interval, bootstrap
from modeling.runs.catalogue import can_be_default, current_runs, default_run, label, pooled
from modeling.runs.fitted import load_model
from modeling.store import league
from modeling.store.runs import Run
from modeling.store.workspace import Workspace


def lineup_runs(stored: Sequence[Run], season: str) -> dict[str, Run]:
    """By label, the fresh runs that rate players. The default comes first."""
    default, runs = (
        default_run(stored, season, "lineup"),
        filter(can_be_default, current_runs(stored, season, "lineup")),
    )
    return {label(run): run for run in sorted(runs, key=lambda run: run != default)}


def load_scorer(workspace: Workspace, run: Run) -> Scorer:
    """Its ratings are against five unknown players until `Lab.centred` shifts them."""
    return Scorer.of(load_model(workspace, run))


@dataclass(frozen=True)
class Lab:
    """One regular season's lineups and players."""

    fives: pd.DataFrame  # most used first
    rosters: pd.DataFrame  # a row for each player and team, most minutes first
    names: pd.Series  # of everyone in the workspace
    league: SeasonShape

    @classmethod
    def of(cls, workspace: Workspace, season: str) -> "Lab":
        fives, rosters = league.fives(workspace, season), league.rosters(workspace, season)
        if fives.empty:
            raise CourtspaceError(f"The workspace has no regular-season lineups for {season}.")
        games = rosters.groupby("team_id").team_games.first()
        shape = SeasonShape(
            round(rosters.minutes.sum() / games.sum() / 5),
            fives.offense_possessions.sum() / games.sum(),
            int(games.max()),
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
        """A hundred of the typical fives, spread evenly from worst to best so that they average as all do."""
        worth = scorer.ratings.reindex(self.typical.ravel(), fill_value=0).to_numpy().reshape(-1, 5).sum(1)
        return self.typical[worth.argsort()[15::30]]

    def departed(self, team_id: int) -> list[int]:
        """Those of its roster who moved on during the season."""
        return [player for player in self.roster(team_id) if self.players.team_id[player] != team_id]

    def available(self, team_id: int | None, minutes: float) -> list[int]:
        """Those who ended the season with a team, or with any, and played that many minutes in all."""
        rows = self.players[self.players.minutes >= minutes]
        return rows.index[(rows.team_id == team_id) | (team_id is None)].tolist()

    def roster(self, team_id: int, minutes: float = 0) -> list[int]:
        rows = self.rosters[(self.rosters.team_id == team_id) & (self.rosters.minutes >= minutes)]
        return rows.player_id.tolist()

    def team_fives(self, team_id: int) -> pd.DataFrame:
        return self.fives[self.fives.team_id == team_id]

    def team_minutes(self, team_id: int) -> pd.Series:
        """Minutes for each of the team's games, by player."""
        rows = self.rosters[self.rosters.team_id == team_id].set_index("player_id")
        return rows.minutes / rows.team_games

    def usual_minutes(self, players: Sequence[int]) -> pd.Series:
        """In the games that each played; a third of a game for someone who did not play."""
        return (self.players.minutes / self.players.games).reindex(players).fillna(self.league.minutes / 3)

    def centred(self, scorer: Scorer) -> Scorer:
        return scorer.centred(self.typical, 100 * self.fives.scored.sum() / self.fives.offense_possessions.sum())

    def best_fives(
        self, scorer: Scorer, fives: np.ndarray, opponent: Sequence[int] = (), any_five: bool = False, count: int = 15
    ) -> pd.DataFrame:
        """The best of some fives, by default the playable ones, with their use so far and any oddness."""
        fives = fives[self.roles.playable(fives) | any_five]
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
    exact, partly = plain == wanted, plain.str.contains(wanted, regex=False)
    found = names[exact if exact.any() else partly]
    whole_word = (" " + plain + " ").str.contains(f" {wanted} ", regex=False)
    for better in (names.index if likely is None else likely, names.index[whole_word]):
        found = found[found.index.isin(better)] if found.index.isin(better).any() else found
    if len(found) != 1:
        hint = f"It could be {' or '.join(found.head(6))}" if len(found) else "No player has that name"
        raise CourtspaceError(f"Who is '{text}'? {hint.rstrip('.')}.")
    return int(found.index[0])


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def new_lineups(workspace: Workspace, chosen: Sequence[Run]) -> tuple[pd.DataFrame, Interval]:
    """Fives that first played in the holdout, and the slope of their observed net rating on the predicted one."""
    table = pooled(workspace, chosen, "new_units").assign(predicted=lambda rows: rows.base + rows.residual)
    x, y = table.predicted.to_numpy(), table.observed.to_numpy()
    sums = np.column_stack([np.ones(len(x)), x, y, x * x, x * y]) * table.weight.to_numpy()[:, None]

    def slope(means: np.ndarray) -> np.ndarray:
        count, x, y, xx, xy = np.moveaxis(means, -1, 0)
        return (count * xy - x * y) / (count * xx - x * x)

    return table, bootstrap(sums, slope)


def swap_coverage(workspace: Workspace, run: Run) -> float:
    """In a simulated league: the share of random swaps whose 90% interval holds the true change."""
    lab, rng = Lab.of(workspace, run.season), np.random.default_rng(0)
    scorer, truth = (
        lab.centred(load_scorer(workspace, run)),
        league.true_players(workspace, run.season).set_index("player_id").sum(axis=1),
    )
    held = []
    for five in lab.typical[:40].tolist():
        pool = rng.choice(lab.players.index, 25).tolist()
        swaps = counterfactual.rank_replacements(scorer, five, five[0], pool)
        held += (
            (swaps.net - truth[swaps.player_id].to_numpy() + truth[five[0]]).abs() <= (swaps.high - swaps.net)
        ).tolist()
    return float(np.mean(held))
