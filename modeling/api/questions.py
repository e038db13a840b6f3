"""The Lineup Lab's questions with players by name, for notebooks and the command line."""

from collections.abc import Sequence

import pandas as pd

from modeling.analysis.what_ifs import counterfactual, evidence, roster_moves
from modeling.analysis.what_ifs.scorer import LITTLE_SEEN, Scorer
from modeling.api.lineups import Lab, lineup_runs, load_scorer
from modeling.errors import CourtspaceError
from modeling.runs.catalogue import default_models
from modeling.store import league
from modeling.store.runs import list_runs
from modeling.store.workspace import Workspace

Players = Sequence[str | int]  # by name, part of a name, or id


class Lineups:
    """Ratings are per 100 possessions, and `low` to `high` is a 90% interval."""

    def __init__(self, workspace: Workspace, season: str, model: str | None = None) -> None:
        runs = lineup_runs(list_runs(workspace), season)
        self.runs = {name: run for name, run in runs.items() if model in (None, run.model, run.name, run.run_id, name)}
        if not self.runs:
            wanted = model or default_models("lineup")[0]
            raise CourtspaceError(f"Train a lineup model first: `courtspace train {wanted} --season {season}`.")
        self.workspace, self.season, self.lab = workspace, season, Lab.of(workspace, season)
        self._scorers: dict[str, Scorer] = {}

    def score(self, five: Players, swap: Players = (), against: Players = ()) -> pd.DataFrame:
        """Under every model and seed. With a `swap` (out, in): before, after and the change."""
        ours, pair, theirs = self._ids(five), self._ids(swap), self._opponent(against)
        if len(pair) not in (0, 2):
            raise CourtspaceError("A swap is two players: the one to take out, and the one to put in.")
        change = (pair[0], pair[1]) if pair else None
        tables = [
            counterfactual.score_lineup(self.scorer(name), ours, change, theirs).assign(model=name)
            for name in self.runs
        ]
        unsure = ", ".join(self.little_seen([*five, *swap, *against]).index)
        return self._named(pd.concat(tables).assign(little_seen=unsure or None))

    def replacements(
        self, five: Players, out: str | int, league_wide: bool = False, minutes: float = 0, against: Players = ()
    ) -> pd.DataFrame:
        ours, (leaving,), players = self._ids(five), self._ids([out]), self.lab.players
        pool = self.lab.available(None if league_wide else self._team(None, ours), minutes)
        table = counterfactual.rank_replacements(self.scorer(), ours, leaving, pool, self._opponent(against))
        return self._named(table.assign(little_seen=table.player_id.map(players.possessions) < LITTLE_SEEN))

    def best(
        self,
        team: str | None = None,
        locked_in: Players = (),
        locked_out: Players = (),
        minutes: float = 0,
        against: Players = (),
        any_five: bool = False,
    ) -> pd.DataFrame:
        ours, barred, theirs = self._ids(locked_in), self._ids(locked_out), self._opponent(against)
        roster = self.lab.roster(self._team(team, [*ours, *barred]), minutes)
        fives = counterfactual.possible_fives(roster, ours, [*barred, *theirs])
        return self._named(self.lab.best_fives(self.scorer(), fives, theirs, any_five))

    def real(self, five: Players, observed: tuple[float, int] | None = None) -> pd.DataFrame:
        """An observed net rating and its possessions, by default the five's own, beside the model's and the blend."""
        ours, scorer = counterfactual.check_five(self._ids(five)).tolist(), self.scorer()
        record = evidence.observed(self.lab.record(ours)[evidence.ENDS]).dropna()
        if record.empty and not observed:
            raise CourtspaceError("These five did not play together. Give an observed net rating and its possessions.")
        net, possessions = observed or (record.net.iloc[0], record.possessions.iloc[0])
        spread = evidence.own_spread(scorer, self.lab.fives)
        return self._named(evidence.judge(scorer, ours, net, possessions, spread).reset_index())

    def splits(self, players: Players, team: str | None = None) -> pd.DataFrame:
        ours = self._ids(players)
        return self._named(evidence.with_and_without(self.scorer(), self.lab.team_fives(self._team(team, ours)), ours))

    def shapley(self, five: Players, against: Players = ()) -> pd.DataFrame:
        typical = self.lab.background(self.scorer())
        return self._named(counterfactual.shapley(self.scorer(), self._ids(five), typical, self._opponent(against)))

    def trade(self, out: Players = (), add: Players = (), team: str | None = None) -> pd.DataFrame:
        leaving, joining = self._ids(out), self._ids(add)
        before = self.lab.team_minutes(self._team(team, leaving))
        after = roster_moves.moved(before, leaving, self.lab.usual_minutes(joining))
        return self._named(roster_moves.outlook(self.scorer(), before, after, self.lab.league).reset_index())

    def little_seen(self, players: Players) -> pd.Series:
        """By name, the possessions of those whose ratings are mostly a guess."""
        seen = self.lab.players.possessions.reindex(self._ids(players), fill_value=0)
        return seen[seen < LITTLE_SEEN].rename(self.lab.names.get)

    def scorer(self, name: str | None = None) -> Scorer:
        name = name or next(iter(self.runs))
        if name not in self._scorers:
            self._scorers[name] = self.lab.centred(load_scorer(self.workspace, self.runs[name]))
        return self._scorers[name]

    def _ids(self, players: Players) -> list[int]:
        return [self.lab.find(str(player)) for player in players]

    def _opponent(self, players: Players) -> list[int]:
        return counterfactual.check_five(self._ids(players)).tolist() if len(players) else []

    def _team(self, team: str | None, players: list[int]) -> int:
        """The one that is named, or else the first player's."""
        theirs = self.lab.players.team_id.reindex(players).dropna()
        return int(theirs.iloc[0]) if len(theirs) and not team else find_team(self.workspace, self.season, team or "")

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Players by name, and the columns that say what a row is before its figures."""
        names = self.lab.names
        if "model" not in table:
            table = table.assign(model=next(iter(self.runs)))
        if "player_id" in table:
            table = table.assign(player=table.player_id.map(names))
        for column in {"players", "on"} & set(table):
            table = table.assign(**{column: [", ".join(names[list(ids)]) or "nobody" for ids in table[column]]})
        first = [name for name in ("model", "seed", "scenario", "estimate", "player", "players", "on") if name in table]
        return table[[*first, *table.columns.drop(first)]].reset_index(drop=True)


def find_team(workspace: Workspace, season: str, text: str) -> int:
    """By its abbreviation, or by part of its name."""
    teams, wanted = league.teams(workspace).loc[lambda rows: rows.season == season], text.strip().casefold()
    short = teams.abbreviation.str.casefold() == wanted
    found = teams.team_id[short if short.any() else teams.name.str.casefold().str.contains(wanted, regex=False)]
    if len(found) != 1:
        raise CourtspaceError(f"Name one of these teams: {', '.join(sorted(teams.abbreviation))}.")
    return int(found.iloc[0])
