"""A spec tells Courtspace all that it needs to know of a model without importing it.

Each package of models keeps its specs and their settings in a `spec.py`, where the registry finds them. Those files
import neither pandas nor torch, so that a command which answers from the cache starts at once.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

import pydantic

from modeling.errors import CourtspaceError
from modeling.schema.league_data import TableName
from modeling.schema.settings import Settings

Family = Literal["lineup", "game", "study"]  # lineup and game models have a leaderboard each; a study has none
PRESETS = ("quick", "full")
ALL_SEASONS = 200  # as a `history`


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec:
    """Only the first five fields are needed."""

    name: str  # as it is typed in commands
    family: Family
    about: str  # one sentence, for the Training page
    model: str  # a `Model` or a `Study`, written ``module:Class``; it is imported when it is needed
    reads: tuple[TableName, ...]

    quick: Settings = field(default_factory=Settings)
    full: dict[str, Any] = field(default_factory=dict)  # what the full preset changes
    history: int = 0  # how many earlier seasons it reads
    needs_last_season: bool = False
    builds_on: tuple["Spec", ...] = ()  # their runs of the same season are trained first, and given to it fitted
    needs_bases: bool = True  # if not, it is trained without a base that the data cannot serve
    version: int = 1  # raise it when the same settings and data would give other results
    readable_from: int = 1  # the oldest version whose stored runs the pages can still show
    # By an earlier version and preset: the values that have changed since. Its runs still count as that preset's.
    former_presets: dict[int, dict[str, dict[str, Any]]] = field(default_factory=dict)
    trainable: bool = True  # False for predictions that are handed in
    seconds: tuple[float, float] = (1, 1)  # of the two presets, for an NBA season on two cores

    # Its place among the others. The lowest number comes first, and None keeps it out of that list.
    position: int = 1000  # in menus and tables
    default_rank: int | None = None  # as the run that pages open on, until the analyst promotes another
    reference_rank: int | None = None  # as the simple model that the rest of its leaderboard must beat
    first_load_turn: int | None = None  # among the models that are trained after a fetch
    demo_turn: int | None = None  # among those that are trained on the demo league

    comes_with: tuple["Spec", ...] = ()  # for a study: `train` runs it with these models, to fill their pages
    counterpart: "Spec | None" = None  # for a network: the additive model that it sets out to improve on
    shown_on: str | None = None  # for a study: the title of the page that shows it

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.name):
            raise ValueError(f"a model's name has small letters, digits and dashes, unlike '{self.name}'")
        if self.family not in get_args(Family):
            raise ValueError(f"a model's family is one of {', '.join(get_args(Family))}")
        if not set(self.reads) <= set(get_args(TableName)):
            raise ValueError(f"a model reads some of {', '.join(get_args(TableName))}")

    @property
    def run_version(self) -> int:
        """The version that its runs carry. It also rises when that of a model that it builds on does."""
        return self.version + sum(base.run_version for base in self.builds_on)

    @cached_property
    def preset_values(self) -> dict[str, dict[str, Any]]:
        return {preset: self.settings(preset).model_dump(mode="json") for preset in PRESETS}

    def settings(self, preset: str = "quick", changes: dict[str, Any] | None = None) -> Settings:
        """A preset's settings with some changes, checked. A list may be given as text with commas between."""
        if preset not in PRESETS:
            raise CourtspaceError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
        values = self.quick.model_dump() | (self.full if preset == "full" else {})
        for name, value in (changes or {}).items():
            if name not in values:
                raise CourtspaceError(f"{self.name} has no setting '{name}'. It has: {', '.join(values) or 'none'}.")
            is_list_as_text = isinstance(values[name], tuple | list) and not isinstance(value, list | tuple)
            values[name] = str(value).replace(",", " ").split() if is_list_as_text else value
        try:
            return type(self.quick).model_validate(values)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            which = f", setting {problem['loc'][0]}" if problem["loc"] else ""
            raise CourtspaceError(f"{self.name}{which}: {problem['msg']}.") from None
