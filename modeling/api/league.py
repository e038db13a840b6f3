"""A workspace for notebooks: one object, whose answers are DataFrames."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.api import games, players
from modeling.api.changes import own_models
from modeling.api.changes.games import fetch, import_files
from modeling.api.changes.training import Training
from modeling.api.comparison import leaderboards
from modeling.api.lineups import require_lineup_runs
from modeling.api.questions import Lineups, find_team
from modeling.api.workspaces import require_season
from modeling.runs.request import is_current
from modeling.schema.league_data import LeagueData
from modeling.schema.seasons import shift_season
from modeling.store.imports import ImportReport
from modeling.store.league import require_seasons
from modeling.store.runs import Run, find_run, list_runs, load_table
from modeling.store.workspace import Workspace

RUN_FACTS = ("run_id", "model", "season", "preset", "name", "seconds", "finished_at")


class League:
    """One league's games and the models that are trained on them, for a notebook.

    Answers are DataFrames, and what the user can put right raises `modeling.errors.CourtspaceError`. A `season` is
    written like ``"2024-25"``, and leaving it out means the latest.

    Parameters
    ----------
    path
        The workspace file, which is made when games are first added. By default the one that the app uses.

    Examples
    --------
    >>> league = courtspace.open_league("nba.duckdb")
    >>> league.fetch("2023-24..2024-25")
    >>> league.train("ridge", "dynamic")
    >>> league.ratings().head()
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.workspace = Workspace(path)

    def import_files(
        self, *paths: str | Path, league: str | None = None, columns: Mapping[str, str] | None = None
    ) -> ImportReport:
        """Store the games, lines or forecasts in some files: all of them, or none.

        Parameters
        ----------
        *paths
            Files or folders, in any supported layout.
        league
            ``"nba"``, ``"wnba"`` or ``"other"``. By default the teams tell.
        columns
            For a table whose headings are not recognized, the heading that stands for each of Courtspace's columns.

        Examples
        --------
        >>> league.import_files("liga.xlsx", columns={"date": "Fecha", "home": "Local", "away": "Visita"}).headline
        """
        return import_files(self.workspace, paths, league, columns)

    def fetch(self, *seasons: str, league: str | None = None) -> ImportReport:
        """Download real seasons and store them. A second fetch takes only what is new.

        If a season does not arrive, the others are stored, and then an error says why.

        Parameters
        ----------
        *seasons
            Each a season, or a range like ``"2022-23..2024-25"``.
        league
            ``"nba"`` or ``"wnba"``. By default the workspace's, or the NBA.
        """
        fetched = fetch(self.workspace, seasons, league)
        fetched.require_complete()
        return fetched.report

    def train(
        self,
        *models: str,
        season: str | None = None,
        preset: str = "quick",
        scheduler: str | None = None,
        **settings: Any,
    ) -> pd.DataFrame:
        """Train models, and give a row for each run. Those that are already stored come from the cache.

        If a model cannot be trained, the others are stored, and then an error says why.

        Parameters
        ----------
        *models
            Their names, as on the Training page.
        season
            The season to evaluate, or a range like ``"2022-23..2024-25"``. Earlier seasons are history.
        preset
            ``"quick"`` for settled settings and one seed, or ``"full"`` for the whole search.
        scheduler
            The address of a Dask scheduler, to train on a cluster.
        **settings
            Changes to the preset. Each goes to the models that have such a setting.

        Examples
        --------
        >>> league.train("ridge", season="2024-25", penalties=[2000, 4000, 8000])
        """
        training = Training.of_models(self.workspace, models, [season] if season else [], preset, settings)
        rows = [
            _describe(outcome.run) | {"cached": outcome.cached}
            for outcome in training.outcomes(scheduler=scheduler)
            if outcome.run
        ]
        training.require_success()
        return pd.DataFrame(rows)

    def compare(self, season: str | None = None, family: str | None = None, cohort: str | None = None) -> pd.DataFrame:
        """Give the leaderboards: each model's scores, and its gain over a simple reference with a 95% interval.

        Parameters
        ----------
        season
            A season, or a range whose games are pooled.
        family
            ``"lineup"`` or ``"game"``. By default both.
        cohort
            The games to score: ``"holdout"``, ``"regular"``, ``"playoffs"`` or ``"preseason"``. By default the holdout
            for lineup models, and the regular season for game models.

        Examples
        --------
        >>> league.compare(family="game")[["label", "brier", "gain_low", "gain_high", "verdict"]]
        """
        boards = pd.concat(leaderboards(self.workspace, self._seasons(season), cohort), ignore_index=True)
        return boards[boards.family == family].dropna(axis=1, how="all") if family else boards

    def lineups(self, season: str | None = None, model: str | None = None) -> Lineups:
        """Open the Lineup Lab's questions for a season, under every trained model or only the one that is named.

        Examples
        --------
        >>> league.lineups(model="dynamic").trade(out=["Towns"], add=["Antetokounmpo"])
        """
        return Lineups(self.workspace, require_season(self.workspace, season), model)

    def ratings(self, season: str | None = None, model: str | None = None) -> pd.DataFrame:
        """Give every player's net points per 100 possessions, best first, with a 90% interval from `low` to `high`.

        Parameters
        ----------
        season
            The ratings are those at the end of its regular season, or after its latest game.
        model
            A model's name, or a run's name or id. By default the season's default.
        """
        run, *_ = require_lineup_runs(self.workspace, require_season(self.workspace, season), model).values()
        table = players.player_table(self.workspace, run).drop(columns="teams").reset_index()
        return table[["name", *table.columns.drop("name")]]

    def forecast(self, home: str, away: str, season: str | None = None, neutral: bool = False) -> pd.DataFrame:
        """Forecast one game with everyone fit: the home side's chance and margin, and the points that drive it.

        Parameters
        ----------
        home, away
            The teams, each by its abbreviation or by part of its name.
        season
            The game is taken to come after that season's last.
        neutral
            Whether it is played on neither team's court.

        Examples
        --------
        >>> league.forecast("NYK", "Celtics")[["probability", "margin"]]
        """
        season = require_season(self.workspace, season)
        run = games.require_forecast_run(self.workspace, season)
        host, guest = (games.Side(find_team(self.workspace, season, team)) for team in (home, away))
        game = games.forecaster(self.workspace, run).forecast(host, guest, neutral)
        return pd.DataFrame([{"probability": game.probability, "margin": game.margin, **game.drivers}])

    def data(self, seasons: str | None = None) -> LeagueData:
        """Give the tables that models are fitted on, for a season or a range. By default for the latest two seasons.

        Examples
        --------
        >>> known = league.data("2022-23..2024-25").before("2025-01-15")
        >>> known.possessions.groupby("season").offense_points.mean()
        """
        wanted = self._seasons(seasons)
        first = wanted[0] if seasons else shift_season(wanted[-1], -1)
        return own_models.league_data(self.workspace, first, wanted[-1])

    def backtest(self, classifier: Any, name: str, season: str | None = None) -> pd.DataFrame:
        """Put a scikit-learn classifier on the game leaderboard, and give its `home_win_probability` for each game.

        A copy of it is trained on the pre-game features and the earlier seasons that `logistic` uses.

        Parameters
        ----------
        classifier
            Any estimator or pipeline that has `predict_proba`.
        name
            What the leaderboard calls it. Its forecasts replace any earlier ones of that name for the same games.
        season
            The season to forecast, or a range.

        Examples
        --------
        >>> league.backtest(RandomForestClassifier(min_samples_leaf=50), name="forest")
        """
        return own_models.backtest_classifier(self.workspace, classifier, name, self._seasons(season))

    def possessions_to_predict(self, season: str | None = None) -> pd.DataFrame:
        """List the possessions on which lineup models are scored, with their `cohort` and players and no outcome."""
        return own_models.possessions_to_predict(self.workspace, require_season(self.workspace, season))

    def add_predictions(self, predictions: pd.DataFrame, name: str) -> None:
        """Put predictions that were made elsewhere on a leaderboard, with the same paired test as any model's.

        Parameters
        ----------
        predictions
            For games, `game_id` and `home_win_probability`. For possessions, `game_id`, `possession_number` and
            `prediction`, the offense's expected net points, for all of one season's holdout.
        name
            What the leaderboard calls them. They replace any earlier ones of that name.

        Examples
        --------
        >>> league.add_predictions(league.possessions_to_predict().assign(prediction=1.12), name="flat")
        """
        own_models.add_predictions(self.workspace, name, predictions)

    def runs(self) -> pd.DataFrame:
        """List the stored runs, newest first. A run is `stale` once its data or its model has changed."""
        return pd.DataFrame(map(_describe, list_runs(self.workspace)))

    def table(self, run_id: str, name: str) -> pd.DataFrame:
        """Give one of a run's own tables.

        Parameters
        ----------
        run_id
            The run's id, or the start of it.
        name
            Such as ``"curves"`` or ``"team_vectors"``. ``courtspace runs show`` lists them.
        """
        return load_table(self.workspace, find_run(self.workspace, run_id).run_id, name)

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        """Run one read-only query, with `parameters` in the place of its question marks.

        Examples
        --------
        >>> league.sql("SELECT count(*) FROM games WHERE season = ?", ["2024-25"])
        """
        return self.workspace.query(query, parameters)

    def _seasons(self, text: str | None) -> list[str]:
        return require_seasons(self.workspace, [text] if text else [])


def _describe(run: Run) -> dict[str, Any]:
    return {name: getattr(run, name) for name in RUN_FACTS} | {"stale": not is_current(run)}
