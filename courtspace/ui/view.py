"""What a page reads through, and how it asks for what is missing."""

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd
import streamlit as st

from courtspace import access
from courtspace.ui import actions
from courtspace.ui.controls import choose
from courtspace.ui.state import Choice, PageState
from courtspace.ui.widgets import errors_shown, plain
from modeling.api import catalogue, data
from modeling.api.jobs import Job, Work, list_jobs
from modeling.api.lab import Scorer
from modeling.api.lineups import Lab, load_scorer
from modeling.api.models import Request
from modeling.api.runs import Run, is_current, list_runs
from modeling.api.workspaces import Workspace

T = TypeVar("T")
ALL_TEAMS = 0  # in a link, in place of a team's id
POOLED = "pooled"  # in a link, in place of a season


def _cache(size: int) -> Callable[..., Any]:
    """Answers by (function, workspace, stamp, *arguments). Visitors who ask the same at once wait for one answer."""
    turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
    guard = threading.Lock()

    @lru_cache(maxsize=size)
    def answer(function: Callable[..., Any], workspace: Workspace, stamp: Hashable, *arguments: Hashable) -> Any:
        return function(workspace, *arguments)

    def ask(*question: Hashable) -> Any:
        with guard:
            turn = turns.setdefault(question, threading.RLock())
        with turn:
            return answer(*question)

    return ask


cached, _cached_scorers, _cached_labs = _cache(96), _cache(14), _cache(2)


@dataclass(frozen=True)
class View:
    """Answers are shared between visitors, so a page must not change them."""

    workspace: Workspace
    target: Workspace = field(compare=False)  # where imports go; the demo league is shown while it has no games
    state: PageState = field(compare=False)
    stamp: tuple[int, ...] = field(compare=False)

    def read(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """``function(workspace, *arguments)``, kept until the workspace changes."""
        return cached(function, self.workspace, self.stamp, *arguments)

    def ask(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """The same for a question about given runs, whose answer never changes."""
        return cached(function, self.workspace, None, *arguments)

    def lab(self, season: str) -> Lab:
        return _cached_labs(Lab.of, self.workspace, self.stamp, season)

    def scorer(self, run: Run) -> Scorer:
        return _cached_scorers(load_scorer, self.workspace, None, run)

    def look_for_jobs(self) -> list[tuple[Workspace, Job]]:
        """Newest first, each with the workspace that it changes."""
        found = [(workspace, job) for workspace in {self.workspace, self.target} for job in list_jobs(workspace)]
        return sorted(found, key=lambda pair: -pair[1].asked_at)

    @cached_property
    def jobs(self) -> list[tuple[Workspace, Job]]:
        return self.look_for_jobs()

    @cached_property
    def runs(self) -> list[Run]:
        """The stored runs, except that those of a link take the place of later ones."""
        return catalogue.pinned(self.read(list_runs), self.state.runs.chosen or ())

    def hold(self, used: Iterable[Run]) -> None:
        """Put runs that the page uses into its link, so that the link brings them back after a retrain."""
        held = self.state.runs
        held.shown = sorted({*(held.shown or ()), *(run.run_id for run in used)})

    def explain_linked_runs(self) -> None:
        """Say so if the link has brought back older runs, or could not."""
        linked, shown = set(self.state.runs.chosen or ()), set(self.state.runs.shown or ())
        current = {run.run_id for run in catalogue.current_runs(self.read(list_runs))} if shown else set()
        if linked and not linked <= {run.run_id for run in self.runs if is_current(run)}:
            st.warning("This link names runs that this workspace cannot show, so the latest stand in for them.")
        elif not shown <= current:
            st.warning("This link shows runs that have been retrained, or whose data or model has changed since.")
            st.button("Show the latest", on_click=self.state.runs.change, args=[None])

    @property
    def seasons(self) -> pd.DataFrame:
        return self.read(data.seasons)

    @property
    def simulated(self) -> bool:
        return self.read(Workspace.league) == "simulated"

    @property
    def demo_chosen(self) -> bool:
        """Whether the demo league was asked for, and does not just stand in for a workspace with no games."""
        return self.target == Workspace().demo

    @property
    def busy(self) -> bool:
        return any(job.active for _, job in self.jobs)

    def can_train(self, model: str, season: str) -> bool:
        return catalogue.can_train(model, season, self.seasons)

    def usual_season(self, seasons: list[str]) -> str:
        """The latest in which something is trained, or else the latest."""
        trained = {run.season for run in self.runs}.intersection(seasons)
        return max(trained or seasons)

    def choose_season(self, choice: Choice[str], seasons: list[str] | None = None) -> str:
        seasons = sorted(seasons or self.seasons.season, reverse=True)
        return choose(choice, "Season", seasons, self.usual_season(seasons))

    def choose_seasons(self, choice: Choice[str], possible: list[str], trained: list[str], default: str) -> list[str]:
        """One of the `possible` seasons, or all the `trained` ones if there are several. `default` may be `POOLED`."""
        names = {POOLED: f"All {len(trained)}, pooled"} if len(trained) > 1 else {}
        names |= {season: season for season in sorted(possible, reverse=True)}
        season = choose(choice, "Season", list(names), default, names.__getitem__)
        return trained if season == POOLED else [season]

    def lineup_season(self, choice: Choice[str]) -> str:
        """A season with play-by-play. Without one, the page says so and ends."""
        seasons = data.seasons_with_lineups(self.seasons)
        if not seasons:
            st.info("This page needs play-by-play, and only game results are loaded. Add it on the Data page.")
            st.stop()
        return self.choose_season(choice, seasons)

    def team_names(self, season: str) -> pd.DataFrame:
        """That season's teams by id, in order of name."""
        return self.read(data.season_teams, season)

    def choose_run(self, choice: Choice[str], runs: Iterable[Run]) -> Run:
        """One of some runs of a season; at first, the first. The link holds its recipe, which outlives a new name."""
        by_recipe = {catalogue.recipe(run): run for run in runs}
        return by_recipe[
            choose(choice, "Model", list(by_recipe), name=lambda recipe: catalogue.label(by_recipe[recipe]))
        ]

    def choose_team(self, choice: Choice[int], season: str) -> int | None:
        """One of a season's teams, or None for all of them."""
        names = {ALL_TEAMS: "All teams"} | self.team_names(season).name.to_dict()
        team = choose(choice, "Team", list(names), name=names.__getitem__)
        return None if team == ALL_TEAMS else team

    def offer(self, why: str, button: str, requests: list[Request]) -> None:
        """Say what is missing, with the button that trains it, or how that training is going.

        No `requests` stand for the demo league.
        """
        if requests:
            mine = [job for _, job in self.jobs if catalogue.job_trains(job, requests)]
        else:
            mine = [job for _, job in self.jobs if job.work.demo]
        if any(job.active for job in mine):
            st.info(f"{why} Training is under way, and this fills in when it is done.", icon=":material/hourglass:")
            return
        if requests and not any(self.can_train(request.model, request.season) for request in requests):
            needs = catalogue.data_needed(requests[0].model)
            st.info(f"{why} It needs more {needs} than is loaded; the Data page adds it.")
            return
        if not access.is_editor():
            st.info(f"{why} An editor can train it.")
            return
        st.info(why)
        if mine and mine[0].state == "failed":
            st.error(plain(mine[0].error))
        if st.button(button, type="primary", icon=":material/play_arrow:"):
            self.submit(Work(requests=requests, demo=not requests))

    def submit(self, work: Work) -> None:
        with errors_shown():
            actions.submit(self.workspace, work)
            self.state.follow_latest_runs()
            st.rerun()
