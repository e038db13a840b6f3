"""The Lineup Lab's questions with players by name, for notebooks and the command line. `lab` answers them."""

from collections.abc import Sequence

import pandas as pd

from modeling.api.data import season_teams
from modeling.api.lab import LabAnswers, Scorer, check_five
from modeling.api.lineups import Lab, load_scorer, require_lineup_runs
from modeling.errors import CourtspaceError
from modeling.store.runs import Run
from modeling.store.workspace import Workspace

Players = Sequence[str | int]  # by name, part of a name, or id
LEADING_COLUMNS = ("model", "seed", "scenario", "estimate", "player", "players", "on")  # they say what a row is


class Lineups:
    """Ask what a change of players would do, and get the Lineup Lab's answer as a DataFrame.

    Players are given by name, part of a name or id, and teams by abbreviation or part of a name. Ratings are points
    per 100 possessions on a neutral floor, and `low` to `high` is a 90% interval. Where a question takes `against`,
    that is the five opponents, and leaving it out means a league-average five. Where it takes `team`, leaving that
    out means the first player's team.

    Parameters
    ----------
    workspace
        Where the runs are stored.
    season
        Such as ``"2024-25"``.
    model
        A model's name, or a run's name or id. By default `score` uses every trained model, and the other questions
        use the season's default.

    Examples
    --------
    >>> lineups = courtspace.open_league().lineups()
    >>> five = ["Brunson", "Hart", "Anunoby", "Towns", "Mikal Bridges"]
    >>> lineups.score(five, swap=("Hart", "McBride"))
    >>> lineups.best("NYK", locked_in=["Brunson"])
    """

    def __init__(self, workspace: Workspace, season: str, model: str | None = None) -> None:
        self.workspace, self.season = workspace, season
        self.runs = require_lineup_runs(workspace, season, model)
        self.lab = Lab.of(workspace, season)
        self._scorers: dict[Run, Scorer] = {}
        self._answers = LabAnswers(self.lab, self.runs, self._centered_scorer)

    def score(self, five: Players, swap: Players = (), against: Players = ()) -> pd.DataFrame:
        """Rate a five under every model and seed.

        Parameters
        ----------
        five
            The lineup.
        swap
            The player to take out, and the one to put in. It adds rows for the new five and for the change.
        """
        ours, pair, theirs = self._ids(five), self._ids(swap), self._opponent(against)
        if len(pair) not in (0, 2):
            raise CourtspaceError("A swap is two players: the one to take out, and the one to put in.")
        table = self._answers.score_under_every_model(ours, (pair[0], pair[1]) if pair else None, theirs)
        mostly_guessed = ", ".join(self.little_seen([*ours, *pair, *theirs]).index)
        return self._named(table.assign(little_seen=mostly_guessed or None))

    def replacements(
        self,
        five: Players,
        out: str | int,
        league_wide: bool = False,
        minutes: float | None = None,
        against: Players = (),
        team: str | None = None,
    ) -> pd.DataFrame:
        """Rank those who could take one player's place, by the change that each would bring.

        Parameters
        ----------
        five
            The lineup.
        out
            The player to be replaced.
        league_wide
            Take candidates from every team, and not only from those who ended the season with this one.
        minutes
            The fewest that a candidate has played. By default the page's floor, which is up to a tenth of the most
            that anyone played. With 0, everyone is a candidate.
        """
        ours, (leaving,) = self._ids(five), self._ids([out])
        team_id = None if league_wide else self._team(team, ours)
        return self._named(self._answers.replacements(ours, leaving, team_id, minutes, self._opponent(against)))

    def best(
        self,
        team: str | None = None,
        locked_in: Players = (),
        locked_out: Players = (),
        minutes: float | None = None,
        against: Players = (),
        any_five: bool = False,
        with_departed: bool = False,
    ) -> pd.DataFrame:
        """Find a roster's best fives, best first.

        Parameters
        ----------
        locked_in, locked_out
            Players who must be in every five, and players who may be in none.
        minutes
            The fewest that a player who is not locked in has played for the team. By default the page's floor, as
            in `replacements`.
        any_five
            Also rank fives whose size, ball handling or shooting is unlike what teams really play.
        with_departed
            Also choose among those who left the team during the season.
        """
        ours, barred, theirs = self._ids(locked_in), self._ids(locked_out), self._opponent(against)
        team_id = self._team(team, [*ours, *barred])
        best = self._answers.best_fives(team_id, ours, barred, minutes, theirs, any_five, with_departed)
        return self._named(best.table)

    def real(self, five: Players, observed: tuple[float, int] | None = None) -> pd.DataFrame:
        """Weigh an observed net rating against the model's. The rows are `observed`, `expected` and `shrunk`.

        Parameters
        ----------
        five
            The lineup.
        observed
            A net rating and its possessions at each end, such as ``(18, 150)``. By default the five's own.
        """
        return self._named(self._answers.is_it_real(self._ids(five), observed).reset_index())

    def splits(self, players: Players, team: str | None = None) -> pd.DataFrame:
        """Give the team's record with and without some `players`, beside what the model expected of the same fives."""
        ours = self._ids(players)
        return self._named(self._answers.splits(self._team(team, ours), ours))

    def shapley(self, five: Players, against: Players = ()) -> pd.DataFrame:
        """Divide among the players of a `five` what it does beyond an average one, by exact Shapley values."""
        return self._named(self._answers.contributions(self._ids(five), self._opponent(against)))

    def trade(self, out: Players = (), add: Players = (), team: str | None = None) -> pd.DataFrame:
        """Give a team's net rating and wins `before` and `after` a trade or an absence, and the `change`.

        Parameters
        ----------
        out
            Those who leave or are absent. Those who stay share out their minutes.
        add
            Those who join. Each brings his own minutes a game.
        """
        leaving, joining = self._ids(out), self._ids(add)
        minutes = self._answers.trade_minutes(self._team(team, leaving), leaving, joining)
        return self._named(self._answers.trade(minutes).reset_index())

    def little_seen(self, players: Players) -> pd.Series:
        """By name, the possessions of those among `players` whose ratings are mostly a guess."""
        return self.lab.little_seen(self._ids(players)).rename(self.lab.names.get)

    def scorer(self, name: str | None = None) -> Scorer:
        """The fitted model behind the answers, or that of the run with this label."""
        return self._answers.scorer(name)

    def _centered_scorer(self, run: Run) -> Scorer:
        if run not in self._scorers:
            self._scorers[run] = self.lab.centered(load_scorer(self.workspace, run))
        return self._scorers[run]

    def _ids(self, players: Players) -> list[int]:
        return [self.lab.find(str(player)) for player in players]

    def _opponent(self, players: Players) -> list[int]:
        return check_five(self._ids(players)).tolist() if len(players) else []

    def _team(self, team: str | None, players: list[int]) -> int:
        """The one that is named, or else the first player's."""
        theirs = None if team else self.lab.team_of(players)
        return find_team(self.workspace, self.season, team or "") if theirs is None else theirs

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Players by name, and the columns that say what a row is before its figures."""
        names = self.lab.names
        if "model" not in table:
            table = table.assign(model=self._answers.model)
        if "player_id" in table:
            table = table.assign(player=table.player_id.map(names))
        for column in {"players", "on"} & set(table):
            table = table.assign(**{column: [", ".join(names[list(ids)]) or "nobody" for ids in table[column]]})
        leading = [column for column in LEADING_COLUMNS if column in table]
        return table[[*leading, *table.columns.drop(leading)]].reset_index(drop=True)


def find_team(workspace: Workspace, season: str, text: str) -> int:
    """A team's id, from its abbreviation or from part of its name."""
    teams, wanted = season_teams(workspace, season), text.strip().casefold()
    found = teams.index[teams.abbreviation.str.casefold() == wanted]
    if found.empty:
        found = teams.index[teams.name.str.casefold().str.contains(wanted, regex=False)]
    if len(found) != 1:
        raise CourtspaceError(f"Name one of these teams: {', '.join(sorted(teams.abbreviation))}.")
    return int(found[0])
