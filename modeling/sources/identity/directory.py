"""The ids and names under which files have given each team, so that later files find the same team."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field

from modeling.sources.tables.cells import FIRST_MADE_ID, id_from_text, name_key

Record = dict[str, list[str]]  # an `Identity`, as it is kept in JSON


@dataclass
class Identity:
    """What a team is known by. Names are held as their `name_key`."""

    ids: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    short_names: set[str] = field(default_factory=set)  # mascots, cities and abbreviations, which teams may share

    def shares_a_name(self, other: "Identity") -> bool:
        return not self.names.isdisjoint(other.names)

    def resembles(self, other: "Identity") -> bool:
        """Whether one goes by something that the other is called. Two mascots in common are not enough."""
        return bool(self.names & other.everything or other.names & self.everything)

    def has_another_id(self, other: "Identity") -> bool:
        """Whether ids tell the two apart. A number and a code come from different sources, and so say nothing."""
        return any(ours.isdecimal() == theirs.isdecimal() for ours in self.ids for theirs in other.ids)

    @property
    def everything(self) -> set[str]:
        return self.ids | self.names | self.short_names


class Directory:
    def __init__(self) -> None:
        self.teams: dict[int, Identity] = {}
        self.shown: dict[int, str] = {}  # each team's latest name, as it is written
        self.changed: set[int] = set()

    @classmethod
    def of(cls, teams: Iterable[tuple[int, str | None]], records: Iterable[Mapping[str, Record | None]]) -> "Directory":
        """From the stored teams' ids and names, and what the imports so far have recorded; both oldest first."""
        directory = cls()
        for changes in records:
            for number, record in changes.items():
                directory.teams.pop(int(number), None)
                if record is not None:
                    directory.teams[int(number)] = Identity(**{part: set(texts) for part, texts in record.items()})
        for team_id, name in teams:
            team = directory.teams.setdefault(team_id, Identity())
            if team_id < FIRST_MADE_ID:
                team.ids.add(str(team_id))
            if name and name != f"Team {team_id}":
                directory.shown[team_id] = name
                team.names |= {name_key(name)} - team.short_names
        return directory

    def records(self) -> dict[str, Record | None]:
        """What has been learned since it was made, for `of`. None stands for a team that is gone."""
        records: dict[str, Record | None] = dict.fromkeys(map(str, sorted(self.changed)))
        for team_id in self.changed & self.teams.keys():
            records[str(team_id)] = {part: sorted(texts) for part, texts in asdict(self.teams[team_id]).items()}
        return records

    def learn(self, team_id: int, given: Identity, shown: str = "") -> None:
        known = self.teams.get(team_id, Identity())
        names = (known.names - given.short_names) | (given.names - known.short_names)
        learned = Identity(known.ids | given.ids, names, known.short_names | given.short_names)
        if learned != self.teams.get(team_id):
            self.teams[team_id] = learned
            self.changed.add(team_id)
        if shown:
            self.shown[team_id] = shown

    def forget(self, team_id: int) -> None:
        self.teams.pop(team_id, None)
        self.changed.add(team_id)

    def with_id(self, given: str) -> int | None:
        """The team that a file's id stands for."""
        holders = (team_id for team_id, team in self.teams.items() if given in team.ids)
        own = id_from_text(given)
        return next(holders, own if own in self.teams else None)

    def called(self, text: str) -> set[int]:
        """Every team that a lone cell may mean, be it an id or a name."""
        keys, own = {text, name_key(text)}, id_from_text(text)
        return {team_id for team_id, team in self.teams.items() if team_id == own or keys & team.everything}
