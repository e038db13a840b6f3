"""A page's state: everything that the analyst has chosen on it, which is also everything that its link says.

A page shows a function of its state and the workspace, and of nothing else. So a copied link, the Back button and a
reload all show what was there. `page_states` declares each page's choices, `controls` draws them, and `address`
carries the state to and from the browser.
"""

import csv
import io
import math
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Link = Mapping[str, str]  # the parameters of a URL


@dataclass(frozen=True)
class Spelling(Generic[T]):
    """How values of one type are written in a link. `read` raises `ValueError` for text that is no such value."""

    read: Callable[[str], T]
    write: Callable[[T], str]


def _read_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number


def _read_list(text: str) -> list[str]:
    try:
        return next(csv.reader([text]))
    except csv.Error as error:
        raise ValueError(text) from error


def _write_list(items: Sequence[object]) -> str:
    """Commas stand between the items, and an item that holds one is quoted."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    return line.getvalue()


def _read_minutes(text: str) -> dict[int, float]:
    pairs = (pair.split(":") for pair in _read_list(text))
    return {int(player): _read_number(minutes) for player, minutes in pairs}


def _write_minutes(minutes: dict[int, float]) -> str:
    return _write_list([f"{player}:{value}" for player, value in minutes.items()])


TEXT: Spelling[str] = Spelling(str, str)
WHOLE_NUMBER: Spelling[int] = Spelling(int, str)
NUMBER: Spelling[float] = Spelling(_read_number, str)
TEXTS: Spelling[list[str]] = Spelling(_read_list, _write_list)
IDS: Spelling[list[int]] = Spelling(lambda text: [int(item) for item in _read_list(text)], _write_list)
MINUTES_BY_PLAYER: Spelling[dict[int, float]] = Spelling(_read_minutes, _write_minutes)


@dataclass(eq=False)
class Choice(Generic[T]):
    """One thing that can be chosen on a page. It outlives its control, which only some views of the page draw."""

    state: "PageState"
    name: str  # in the link
    spelling: Spelling[T]
    within: Sequence["Choice[Any]"]  # its context: it is forgotten when any of these changes
    pins_default: bool
    chosen: T | None = None  # by the analyst, or by the link
    shown: T | None = None  # by its control in this run, which is the default if nothing is chosen

    def change(self, value: T | None) -> None:
        """The analyst has chosen a value, or asked for the default. The rest of what was on screen stays as it was."""
        for other in self.state.choices:
            other.chosen = other.linked
        runs = self.state.runs
        runs.chosen = [run_id for run_id in runs.chosen or () if run_id in (runs.shown or ())]
        self.state.just_changed = self.state.has_unsaved_change = True
        self._replace(value)

    def settle(self, allowed: T | None, default: T) -> T:
        """The value to show, given how much of the chosen value its control allows (None for nothing)."""
        self._replace(allowed)
        self.shown = default if allowed is None else allowed
        return self.shown

    @property
    def linked(self) -> T | None:
        """The value that the link holds."""
        return self.shown if self.chosen is None and self.pins_default else self.chosen

    def _replace(self, value: T | None) -> None:
        if value != self.chosen:
            self._forget()
            self.chosen = value

    def _forget(self) -> None:
        self.chosen = self.shown = None
        for other in self.state.choices:
            if self in other.within:
                other._forget()


class PageState:
    """What every page has. A page with controls adds its choices in `declare`."""

    def __init__(self, link: Link) -> None:
        self._opening_link = link
        self.identity = uuid.uuid4().hex  # tells this state from the one that Back or another link replaces
        self.choices: list[Choice[Any]] = []
        self.just_changed = False  # by the analyst, and this run is the result
        self.has_unsaved_change = False  # by the analyst, and the browser's history does not have it yet
        self.workspace = self.choice("workspace", TEXT)
        self.declare()
        # The runs that the link has brought back are `chosen`, and those that the page uses are `shown`.
        self.runs = Choice(self, "runs", TEXTS, within=(), pins_default=False)
        self._read(self.runs)

    def declare(self) -> None:
        """Add the page's choices as attributes."""

    def choice(
        self, name: str, spelling: Spelling[T], within: Sequence[Choice[Any]] = (), pins_default: bool = True
    ) -> Choice[T]:
        """Declare a choice, and read it from the link.

        A default is normally pinned: it goes into the link, and counts as chosen once the analyst changes anything.
        A default that is not pinned follows the other choices until the analyst picks a value.
        """
        choice = Choice(self, name, spelling, within, pins_default)
        self._read(choice)
        self.choices.append(choice)
        return choice

    def begin_run(self) -> None:
        self.just_changed = False
        for choice in (*self.choices, self.runs):
            choice.shown = None

    def forget_choices(self) -> None:
        """Start again from the defaults, in the same workspace."""
        for choice in (*self.choices, self.runs):
            if choice is not self.workspace:
                choice.chosen = choice.shown = None

    def follow_latest_runs(self) -> None:
        """Let go of the runs that the link has brought back."""
        self.runs.chosen = None

    def link(self) -> dict[str, str]:
        values = [(choice, choice.linked) for choice in self.choices] + [(self.runs, self.runs.shown or None)]
        return {choice.name: choice.spelling.write(value) for choice, value in values if value is not None}

    def _read(self, choice: Choice[T]) -> None:
        """A value that cannot be read is left to the default, since anyone can edit a link."""
        if choice.name in self._opening_link:
            with suppress(ValueError):
                choice.chosen = choice.spelling.read(self._opening_link[choice.name])
