"""Each page's choices: their types, their names in its link, and the context that each belongs to.

Analysts keep links, so a released name goes on meaning what it meant.
"""

from dataclasses import dataclass

from courtspace.ui.state import IDS, MINUTES_BY_PLAYER, NUMBER, TEXT, TEXTS, WHOLE_NUMBER, Choice, PageState
from modeling.api.models import MODELS


class LoadState(PageState):
    """The form that loads real seasons, which is all that the Data page has to choose."""

    def declare(self) -> None:
        self.league = self.choice("league", TEXT, pins_default=False)
        self.seasons_to_load = self.choice("load", TEXTS, within=[self.league], pins_default=False)


class HomeState(LoadState):
    def declare(self) -> None:
        super().declare()
        self.season = self.choice("season", TEXT)


class TeamMapState(PageState):
    def declare(self) -> None:
        self.map = self.choice("map", TEXT)
        self.projection = self.choice("projection", TEXT)
        self.color = self.choice("colour", TEXT)
        self.season = self.choice("season", TEXT)
        self.team = self.choice("team", WHOLE_NUMBER)


class TransferState(PageState):
    def declare(self) -> None:
        self.season = self.choice("season", TEXT)


class LabState(PageState):
    def declare(self) -> None:
        self.season = self.choice("season", TEXT)
        self.team = self.choice("team", WHOLE_NUMBER)
        self.model = self.choice("model", TEXT)
        self.question = self.choice("question", TEXT)
        roster = (self.season, self.team)

        # Several questions share these.
        self.five = self.choice("five", IDS, within=roster)
        self.player_out = self.choice("out", WHOLE_NUMBER, within=roster)
        self.opponent = self.choice("against", WHOLE_NUMBER)
        self.their_five = self.choice("their-five", IDS, within=[self.season, self.opponent])
        self.minutes_floor = self.choice("minutes", WHOLE_NUMBER, pins_default=False)

        self.player_in = self.choice("in", WHOLE_NUMBER, within=roster)
        self.replacements_from = self.choice("from", TEXT)
        self.locked_in = self.choice("lock-in", IDS, within=roster)
        self.locked_out = self.choice("lock-out", IDS, within=roster)
        self.kind_of_five = self.choice("fives", TEXT)
        self.observed_net = self.choice("net", NUMBER, within=[self.five])
        self.observed_possessions = self.choice("possessions", WHOLE_NUMBER, within=[self.five])
        self.split_players = self.choice("players", IDS, within=roster)
        self.leaving = self.choice("leaving", IDS, within=roster)
        self.joining = self.choice("joining", IDS, within=roster)
        self.edited_minutes = self.choice("edits", MINUTES_BY_PLAYER, within=[self.leaving, self.joining])


class PlayersState(PageState):
    def declare(self) -> None:
        self.season = self.choice("season", TEXT)
        self.model = self.choice("model", TEXT)
        self.team = self.choice("team", WHOLE_NUMBER)
        self.minutes_floor = self.choice("minutes", WHOLE_NUMBER, pins_default=False)
        self.day = self.choice("day", TEXT, within=[self.season], pins_default=False)
        self.compared = self.choice("players", IDS, pins_default=False)
        self.rating_part = self.choice("part", TEXT)


@dataclass(frozen=True)
class SideChoices:
    """One side of a game that is to be forecast."""

    team: Choice[int]
    rest: Choice[int]
    out: Choice[list[int]]
    starters: Choice[list[int]]


class GamesState(PageState):
    def declare(self) -> None:
        self.season = self.choice("season", TEXT)
        self.site = self.choice("site", TEXT)
        self.rotations = self.choice("rotations", TEXT)
        self.home = self._side("home")
        self.away = self._side("away")
        self.model = self.choice("model", TEXT)
        self.team = self.choice("team", WHOLE_NUMBER)

    def _side(self, side: str) -> SideChoices:
        team = self.choice(side, WHOLE_NUMBER)
        return SideChoices(
            team=team,
            rest=self.choice(f"{side}-rest", WHOLE_NUMBER),
            out=self.choice(f"{side}-out", IDS, within=[self.season, team]),
            starters=self.choice(f"{side}-starters", IDS, within=[self.season, team]),
        )


class ComparisonState(PageState):
    def declare(self) -> None:
        self.family = self.choice("family", TEXT)
        self.season = self.choice("season", TEXT)
        self.cohort = self.choice("cohort", TEXT)
        self.outside_sources = self.choice("also", TEXTS)
        self.view = self.choice("view", TEXT)
        self.challenger = self.choice("this", TEXT, within=[self.family])
        self.reference = self.choice("that", TEXT, within=[self.family])
        self.grouping = self.choice("by", TEXT)
        self.inspected_run = self.choice("run", TEXT)
        self.rival = self.choice("rival", TEXT)


class TrainingState(PageState):
    def declare(self) -> None:
        self.models = self.choice("models", TEXTS)
        self.seasons = self.choice("season", TEXTS)
        self.preset = self.choice("preset", TEXT)
        self.inspected_run = self.choice("run", TEXT)
        # By model and setting, as typed. The link holds only those that differ from the preset.
        self.settings = {
            (name, setting): self.choice(f"{name}.{setting}", TEXT, within=[self.preset], pins_default=False)
            for name, model in MODELS.items()
            for setting in type(model.quick).model_fields
        }
