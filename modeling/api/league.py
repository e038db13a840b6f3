"""A workspace for notebooks: one object, whose answers are DataFrames."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.api import games, players
from modeling.api.comparison import leaderboards
from modeling.api.questions import Lineups, find_team
from modeling.errors import CourtspaceError
from modeling.models.games.forecast.matchup import Side
from modeling.runs import catalogue
from modeling.runs.request import is_current, plan
from modeling.runs.train import train_all
from modeling.schema.seasons import expand_seasons
from modeling.store import league
from modeling.store.imports import ImportReport
from modeling.store.runs import Run, find_run, list_runs, load_table
from modeling.store.workspace import Workspace


class League:
    """Where a `season` is left out it is the latest. `train` and `compare` also take ``2022-23..2024-25``."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.workspace = Workspace(path)

    def import_files(
        self, *paths: str | Path, league: str | None = None, columns: Mapping[str, str] | None = None
    ) -> ImportReport:
        from modeling.runs.importing import import_paths
        from modeling.sources.batch import ANY_FILE

        return import_paths(self.workspace, paths, league=league, columns={ANY_FILE: columns or {}})

    def fetch(self, *seasons: str, league: str | None = None) -> ImportReport:
        from modeling.runs.fetching import fetch_seasons

        return fetch_seasons(self.workspace, expand_seasons(list(seasons)), league)

    def train(
        self,
        *models: str,
        season: str | None = None,
        preset: str = "quick",
        scheduler: str | None = None,
        **settings: Any,
    ) -> pd.DataFrame:
        """A row for each run. Those already stored come from the cache."""
        done = []
        for outcome in train_all(
            self.workspace, plan(models, self._seasons(season), preset, settings), scheduler=scheduler
        ):
            if outcome.run:
                done.append(_describe(outcome.run) | {"cached": outcome.cached})
            elif outcome.request.model in models:
                raise CourtspaceError(f"{outcome.request.model}: {outcome.error}")
        return pd.DataFrame(done)

    def compare(self, season: str | None = None, family: str | None = None, cohort: str | None = None) -> pd.DataFrame:
        """The leaderboards of `lineup` and `game` models, with each gain's 95% interval."""
        boards = pd.concat(leaderboards(self.workspace, self._seasons(season), cohort), ignore_index=True)
        return boards[boards.family == family].dropna(axis=1, how="all") if family else boards

    def lineups(self, season: str | None = None, model: str | None = None) -> Lineups:
        return Lineups(self.workspace, self._seasons(season)[-1], model)

    def ratings(self, season: str | None = None, model: str | None = None) -> pd.DataFrame:
        """Players, best first, under the default model or the one named."""
        run = next(iter(self.lineups(season, model).runs.values()))
        table = players.player_table(self.workspace, run).drop(columns="teams").reset_index()
        return table[["name", *table.columns.drop("name")]]

    def forecast(self, home: str, away: str, season: str | None = None, neutral: bool = False) -> pd.DataFrame:
        """A game after the season's last, with everyone fit: the home side's chance and margin, and their drivers."""
        season = self._seasons(season)[-1]
        if not (run := catalogue.by_season(list_runs(self.workspace), "forecast").get(season)):
            raise CourtspaceError(f"Train forecast for {season} first.")
        host, guest = (Side(find_team(self.workspace, season, team)) for team in (home, away))
        game = games.forecaster(self.workspace, run).forecast(host, guest, neutral)
        return pd.DataFrame([{"probability": game.probability, "margin": game.margin, **game.drivers}])

    def runs(self) -> pd.DataFrame:
        return pd.DataFrame(map(_describe, list_runs(self.workspace)))

    def table(self, run_id: str, name: str) -> pd.DataFrame:
        """One of a run's own tables, such as `curves` or `team_vectors`."""
        return load_table(self.workspace, find_run(self.workspace, run_id).run_id, name)

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        return self.workspace.query(query, parameters)

    def _seasons(self, text: str | None) -> list[str]:
        return league.require_seasons(self.workspace, [text] if text else [])


def _describe(run: Run) -> dict[str, Any]:
    facts = {
        name: getattr(run, name) for name in ("run_id", "model", "season", "preset", "name", "seconds", "finished_at")
    }
    return facts | {"stale": not is_current(run)}
