"""What the analyst has chosen at the top of the Lineup Lab, and the pickers that its questions share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from courtspace.ui.controls import choose, choose_many
from courtspace.ui.page_states import LabState
from courtspace.ui.view import View
from courtspace.ui.widgets import Column, plain, searchable
from modeling.api.lab import Centering, LabAnswers, Scorer, check_five
from modeling.api.lineups import Lab
from modeling.api.players import MINUTES_FLOORS
from modeling.api.runs import Run
from modeling.api.workspaces import Workspace

RATING = "%+.1f"
INTERVAL: dict[str, Column] = {"low": ("90% low", RATING), "high": ("90% high", RATING)}
AVERAGE_OPPONENT = 0  # in a link, in place of a team's id


def _centering(workspace: Workspace, run: Run, view: View) -> Centering:
    return view.lab(run.season).centered(view.scorer(run)).centering


@dataclass(frozen=True)
class Scenario:
    view: View
    state: LabState
    lab: Lab
    runs: dict[str, Run]  # by label, the chosen one first
    teams: pd.DataFrame
    team: int

    @cached_property
    def answers(self) -> LabAnswers:
        return LabAnswers(self.lab, self.runs, self._centered_scorer)

    @property
    def run(self) -> Run:
        return self.runs[self.answers.model]

    def _centered_scorer(self, run: Run) -> Scorer:
        """A run's fit never changes, but its centering follows the workspace, so the two are cached apart."""
        return replace(self.view.scorer(run), centering=self.view.read(_centering, run, self.view))

    @cached_property
    def everyone(self) -> list[int]:
        """The team's players, then the league's, then those of other seasons."""
        with_repeats = [*self.lab.roster(self.team), *self.lab.players.index.tolist(), *self.lab.names.index.tolist()]
        return list(dict.fromkeys(with_repeats))

    def name(self, player: int) -> str:
        return self.lab.names[player]

    @cached_property
    def option(self) -> Callable[[int], str]:
        return self.view.read(_options, self.run.season, self.view).__getitem__

    def names(self, players: Sequence[int]) -> str:
        return ", ".join(map(self.name, players))

    def choose_five(self) -> list[int]:
        five = choose_many(
            self.state.five, "Lineup", self.everyone, self.lab.usual_five(self.team), self.option, most=5
        )
        check_five(five)
        return five

    def choose_opponent(self, place: DeltaGenerator | None = None) -> list[int]:
        """The five to play against. An empty list means a league-average opponent."""
        names = {AVERAGE_OPPONENT: "An average five"} | self.teams.name.drop(self.team).to_dict()
        with place or st.columns(3)[0]:
            team = choose(self.state.opponent, "Against", list(names), name=names.__getitem__)
        if team == AVERAGE_OPPONENT:
            return []
        five = choose_many(
            self.state.their_five, "Their five", self.everyone, self.lab.usual_five(team), self.option, most=5
        )
        check_five(five)
        return five

    def choose_floor(self) -> int:
        return choose(self.state.minutes_floor, "Minutes played, at least", MINUTES_FLOORS, self.lab.usual_floor)

    def warn_of_little_seen(self, players: Sequence[int]) -> None:
        for player, seen in self.lab.little_seen(players).items():
            played = f"played only {seen:,.0f} possessions" if seen else "did not play"
            text = (
                f"{self.name(player)} {played} that season, so his rating is mostly a guess and its interval is wide."
            )
            st.warning(plain(text))

    def describe(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows with a `player_id` gain his name, team, role and minutes, and a mark if he is little seen."""
        table = table.join(self.lab.players, on="player_id")
        little_seen = self.lab.little_seen(table.player_id.tolist()).index
        marks = pd.Series("Little seen", table.index).where(table.player_id.isin(little_seen))
        return table.assign(
            name=table.player_id.map(self.lab.names), team=table.team_id.map(self.teams.abbreviation), mark=marks
        )


def _options(workspace: Workspace, season: str, view: View) -> dict[int, str]:
    lab = view.lab(season)
    teams = lab.players.team_id.map(view.team_names(season).abbreviation)
    return {player: f"{searchable(name)} ({teams.get(player, 'did not play')})" for player, name in lab.names.items()}
