"""Kinds of table, known by their columns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from modeling.errors import CourtspaceError

Choices = Mapping[str, str]  # from the user: the heading that holds each of our columns, or "" for none
# Shares of a layout's needed columns that a table lacks.
RESEMBLES, NEARLY_IS = 0.45, 0.2


class UnknownLayout(CourtspaceError):
    """The file is readable, but it is none of the layouts that were asked for."""

    def __init__(
        self, why: str, header: Sequence[str] = (), near: bool = False, resembles: "Layout | None" = None
    ) -> None:
        super().__init__(why)
        self.header = [heading for heading in header if heading]  # empty where naming its columns cannot help
        self.resembles = resembles
        self.near = near  # so like a layout that it is a faulty file, and not some other kind


@dataclass(frozen=True, eq=False)
class Layout:
    """Headings are matched without case, spaces or punctuation."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    one_of: tuple[tuple[str, ...], ...] = ()  # groups of columns, of which at least one must be whole
    # The headings of a column, best first, with spaces between.
    aliases: Mapping[str, str] = field(default_factory=dict)
    scores_after: Mapping[str, str] = field(default_factory=dict)  # a bare "PTS" belongs to the team on its left
    # The columns that identify one team, paired with the other's. They change sides together.
    opposites: tuple[tuple[str, str], ...] = ()
    bulk: bool = False  # has a row for each play or possession
    unique: tuple[str, ...] = ()  # columns whose values seldom repeat, so they are not read as categories
    suggested: bool = True  # whether a table that lacks a few of its columns is said to look like it
    last_resort: bool = False  # not for a table that is nearly one of the layouts before it, which hold more
    refusal: str = ""  # for a layout that is recognized but not read: what to do instead

    @cached_property
    def columns(self) -> tuple[str, ...]:
        grouped = (name for group in self.one_of for name in group)
        return tuple(dict.fromkeys((*self.required, *grouped, *self.optional)))

    @cached_property
    def _known_keys(self) -> dict[str, list[str]]:
        return {name: list(map(_key, [*self.aliases.get(name, "").split(), name])) for name in self.columns}

    def locate(self, header: Sequence[str], chosen: Choices | None = None) -> dict[str, int]:
        """The position in the header of each column that it has. A choice of a heading that it lacks is passed over."""
        at = self._guess(header)
        choices = {name: heading for name, heading in (chosen or {}).items() if name in self.columns}
        places = {name: place for name, heading in choices.items() if (place := find(header, heading)) is not None}
        if self._turns_sides(at, places):
            opposite = dict(self.opposites) | {second: first for first, second in self.opposites}
            at = {opposite.get(name, name): place for name, place in at.items()}
        at = {name: place for name, place in at.items() if choices.get(name) != ""}
        for name, place in places.items():
            at = {other: spot for other, spot in at.items() if spot != place} | {name: place}
        return at

    def _guess(self, header: Sequence[str]) -> dict[str, int]:
        keys = [_key(heading) for heading in header]
        at: dict[str, int] = {}
        for name, known in self._known_keys.items():
            free = (keys.index(key) for key in known if key in keys and keys.index(key) not in at.values())
            if (best := next(free, None)) is not None:
                at[name] = best
        beside = {name: at[team] + 1 for name, team in self.scores_after.items() if team in at}
        bare = [re.fullmatch(r"(pts|points|score)\d?", "".join(keys[place : place + 1])) for place in beside.values()]
        if len(beside) > 1 and all(bare):
            at = {name: place for name, place in at.items() if place not in beside.values()} | beside
        return at

    def _turns_sides(self, guessed: Mapping[str, int], chosen: Mapping[str, int]) -> bool:
        """Whether the user gives one team a column that was guessed to be the other's."""
        first, second = [pair[0] for pair in self.opposites], [pair[1] for pair in self.opposites]
        return any(
            chosen[name] in [guessed.get(other) for other in theirs]
            for ours, theirs in ((first, second), (second, first))
            for name in ours
            if name in chosen
        )

    def arrow_types(self, names: Iterable[str]) -> dict[str, pa.DataType]:
        return {name: pa.string() if name in self.unique else pa.dictionary(pa.int32(), pa.string()) for name in names}

    def lacking(self, found: Mapping[str, int]) -> list[str]:
        groups = [[name for name in group if name not in found] for group in self.one_of]
        return [name for name in self.required if name not in found] + (groups[0] if groups and all(groups) else [])


@dataclass(frozen=True)
class _Gap:
    """How one possible header falls short of one layout."""

    share: float  # of the needed columns
    header: Sequence[str]
    layout: Layout
    missing: list[str]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def find(header: Sequence[str], heading: str) -> int | None:
    """Where the header has this heading, in this spelling if possible."""
    if heading and heading in header:
        return header.index(heading)
    keys = [_key(cell) for cell in header]
    return keys.index(_key(heading)) if _key(heading) and _key(heading) in keys else None


def tidy_header(cells: Sequence[str]) -> list[str]:
    """A repeated heading is numbered, so that each can be chosen."""
    seen: Counter[str] = Counter()
    header = []
    for cell in map(str.strip, cells):
        seen[cell] += 1
        header.append(f"{cell} ({seen[cell]})" if cell and seen[cell] > 1 else cell)
    return header


def match(headers: Sequence[Sequence[str]], layouts: Sequence[Layout], chosen: Choices | None) -> tuple[int, Layout]:
    """The first of the possible headers that has all that some layout requires."""
    gaps: list[_Gap] = []
    for position, header in enumerate(headers):
        for layout in layouts if len(header) > 1 else ():
            if layout.last_resort and any(gap.share < NEARLY_IS for gap in gaps):
                continue
            found = layout.locate(header, chosen)
            missing = layout.lacking(found)
            if not missing and layout.refusal:
                raise UnknownLayout(f"it is {layout.name}, {layout.refusal}")
            if not missing:
                return position, layout
            if layout.suggested or len(layouts) == 1:
                present = found.keys() - layout.optional
                gaps.append(_Gap(len(missing) / (len(present) + len(missing)), header, layout, missing))
    nearest = min(gaps, key=lambda gap: gap.share, default=None)
    if nearest and nearest.share < RESEMBLES:
        why = f"it looks like {nearest.layout.name}, but it has no column {', '.join(nearest.missing)}"
        raise UnknownLayout(why, nearest.header, nearest.share < NEARLY_IS, nearest.layout)
    if nearest and len(layouts) == 1:
        raise UnknownLayout(f"as {nearest.layout.name}, it lacks {', '.join(nearest.missing)}", likeliest(headers))
    raise UnknownLayout("its columns are not those of any layout that Courtspace knows", likeliest(headers))


def likeliest(headers: Sequence[Sequence[str]]) -> Sequence[str]:
    """Of some rows that may be a table's header, the first with the most words."""
    return max(headers, key=lambda header: sum(bool(re.search(r"[^\W\d]", cell)) for cell in header), default=())
