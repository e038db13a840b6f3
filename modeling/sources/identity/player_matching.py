"""From the players in a table of possessions to the workspace's ids for them. An id outranks a name."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from modeling.sources.identity.careers import Career, Spell, sort_into_careers
from modeling.sources.identity.context import Context
from modeling.sources.identity.franchises import franchises
from modeling.sources.tables import cells
from modeling.sources.tables.cells import FIRST_MADE_ID, id_from_text, name_key
from modeling.sources.tables.sheets import Sheet, some_of

FIRST_NAMESAKE_ID = 2 * FIRST_MADE_ID  # for a player whose name has already made somebody else's id
APPEARANCE = ["season", "game_date", "team_id", "name", "player_id"]
CORRECTION = ["game_date", "team_id", "old_id", "new_id", "name"]


@dataclass
class Players:
    ids: np.ndarray  # rows by places, with NaN where a cell names nobody
    names: dict[int, str]
    corrections: pd.DataFrame


def identify_players(sheet: Sheet, places: list[pd.DataFrame], context: Context, games: pd.DataFrame) -> Players:
    """Each of the `places` has a row for each of the sheet's. The `games` are all that are known."""
    numbers = np.column_stack([cells.numbers(place.cell) for place in places])
    if all(place.name.isna().all() for place in places) and not any(
        place.cell[np.isnan(column)].notna().any() for place, column in zip(places, numbers.T)
    ):
        return Players(_linked(numbers, context.players.links), {}, pd.DataFrame(columns=CORRECTION))

    # A player is looked up once for each game and team, and not for each possession.
    distinct: list[pd.DataFrame] = []
    positions = []
    for place in places:
        codes = place.groupby(["game_date", "team_id", "cell", "name"], dropna=False, sort=False).ngroup()
        positions.append(codes.to_numpy() + sum(map(len, distinct)))
        distinct.append(_appearances(place[~codes.duplicated()]))
    listed = pd.concat(distinct, ignore_index=True)
    listed["player_id"] = _linked(listed.player_id.to_numpy(), context.players.links)
    usable = listed.team_id.notna() & (listed.player_id.notna() | (listed.name != ""))
    matcher = _Matcher(listed[usable].astype({"team_id": int}), _known_appearances(context, games), context)
    matcher.match_ids()
    matcher.match_names()
    sheet.notes += matcher.notes()
    read, known = matcher.read, matcher.known
    context.players.rows = pd.concat([known[APPEARANCE], read[APPEARANCE]], ignore_index=True)
    ids = read.player_id.reindex(listed.index).to_numpy(float)[np.column_stack(positions)]
    named = read[read.name != ""].drop_duplicates("player_id")
    corrections = pd.DataFrame(matcher.corrections, columns=CORRECTION)
    return Players(ids, dict(zip(named.player_id.astype(int), named.name)), corrections)


def _linked(ids: np.ndarray, links: dict[int, int]) -> np.ndarray:
    if not links:
        return ids
    given = pd.Series(ids.ravel())
    return given.map(links).fillna(given).to_numpy(float).reshape(ids.shape)


def _appearances(place: pd.DataFrame) -> pd.DataFrame:
    """With the `player_id` that the file gives, or NaN where it gives only a name."""
    texts = cells.id_texts(place.cell)
    is_id = (texts != "") & (texts.str.fullmatch("[0-9]+") | place.holds_ids | place.name.notna())
    names = cells.labels(place.name)
    return place[["season", "game_date", "team_id"]].assign(
        name=names.mask(names == "", cells.labels(place.cell).mask(is_id | (texts == ""), "")),
        player_id=texts[is_id].map(id_from_text).astype(float),
    )


def _known_appearances(context: Context, games: pd.DataFrame) -> pd.DataFrame:
    """Those stored, under their games' teams as this import has corrected them, and those that it has read."""
    if context.players.rows is not None:
        return context.players.rows
    stored = context.players.load()
    if stored.empty:
        kinds = ["str", "datetime64[us]", int, "str", int]
        return pd.DataFrame(columns=APPEARANCE).astype(dict(zip(APPEARANCE, kinds)))
    rows = stored.merge(games[games.stored], on="game_id")
    return rows.assign(team_id=rows.home_team_id.where(rows.at_home, rows.away_team_id))[APPEARANCE]


class _Matcher:
    """Completes the `player_id` of the appearances that were `read`, and corrects those that were `known`."""

    def __init__(self, read: pd.DataFrame, known: pd.DataFrame, context: Context) -> None:
        keys = {name: name_key(name) for name in {*read.name, *known.name}}
        self.read = read.assign(key=read.name.map(keys))
        self.known = known.assign(key=known.name.map(keys))
        pairs = known[["player_id", "name"]].drop_duplicates()
        made = [
            player for player, name in pairs.to_numpy() if player >= FIRST_NAMESAKE_ID or player == id_from_text(name)
        ]
        self.known["by_name"] = known.player_id.isin(made) & ~known.player_id.isin(context.players.links.values())
        self.links = context.players.links
        days = pd.concat([read, known])[["season", "team_id", "game_date"]].drop_duplicates()
        self.team_days = {key: sorted(rows.game_date) for key, rows in days.groupby(["season", "team_id"])}
        self.team_names = context.teams.shown | {
            team_id: team.name for league in ("nba", "wnba") for team_id, team in franchises(league).items()
        }
        self.corrections: list[tuple[pd.Timestamp, int, int, int, str]] = []
        self.moved: list[str] = []
        self.namesakes: list[str] = []
        self.doubtful: list[str] = []

    def match_ids(self) -> None:
        """A new id beside a name is the player who is stored under that name, if he alone fits."""
        new = self.read[self.read.player_id.notna() & ~self.read.player_id.isin(self.known.player_id)]
        by_name = self.known[self.known.by_name & self.known.key.isin(new.key)]
        for key, stored in by_name.groupby("key"):
            careers = self._careers(stored)
            newcomers = self._careers(new[new.key == key])
            pairs = [(one, career) for one in newcomers for career in careers if all(map(career.fits, one.spells))]
            teammates = [(one, career) for one, career in pairs if any(map(career.is_with, one.spells))]
            pairs = teammates or pairs
            claims = Counter(career for pair in pairs for career in pair)
            for newcomer, career in pairs:
                if claims[newcomer] == claims[career] == 1:
                    self._link(newcomer.spells[0].held_as[0], career.spells[0].held_as[0])

    def _link(self, given_id: int, stored_id: int) -> None:
        self.links[given_id] = stored_id
        self.read.loc[self.read.player_id == given_id, "player_id"] = stored_id
        self.known.loc[self.known.player_id == stored_id, "by_name"] = False

    def match_names(self) -> None:
        """Each name's players are worked out afresh from all of its appearances, since new games may change that."""
        nameless = self.read.player_id.isna()
        incoming = self.read.assign(by_name=nameless, is_new=True)
        everyone = pd.concat([incoming, self.known.assign(is_new=False)])
        for _, rows in everyone[everyone.key.isin(self.read.key[nameless])].groupby("key", sort=False):
            name, loose = rows.name[rows.by_name].iloc[0], rows[rows.by_name]
            careers, doubtful = sort_into_careers(self._spells(loose), self._careers(rows[~rows.by_name]))
            ids = _choose_ids(name, careers)
            of_spell = {(spell.season, spell.team_id): ids[career] for career in careers for spell in career.spells}
            loose = loose.assign(new_id=[of_spell[spell] for spell in zip(loose.season, loose.team_id)])
            self.read.loc[loose.index[loose.is_new], "player_id"] = loose.new_id[loose.is_new].to_numpy(float)
            wrong = loose[~loose.is_new & (loose.player_id != loose.new_id)]
            if len(wrong):
                self.known.loc[wrong.index, "player_id"] = wrong.new_id
                changes = zip(wrong.game_date, wrong.team_id, wrong.player_id, wrong.new_id)
                self.corrections += [(day, team, int(old), new, name) for day, team, old, new in changes]
            with_ids = rows[~rows.by_name]
            unproven = set(zip(loose.season[loose.is_new], loose.team_id[loose.is_new]))
            self._describe(name, careers, doubtful, unproven - set(zip(with_ids.season, with_ids.team_id)))

    def notes(self) -> list[str]:
        sentences = [
            (
                "Each of these names is taken for several players, since no move between teams explains it",
                self.namesakes,
            ),
            ("Each of these is taken for one player who changed teams, but could be two of one name", self.moved),
            ("Each of these could be any of several players of that name, and is kept as one more", self.doubtful),
        ]
        notes = [f"{sentence}: {some_of(names, 30)}." for sentence, names in sentences if names]
        if notes:
            notes[-1] += " To settle it, give players ids, or names that differ."
        return notes

    def _spells(self, rows: pd.DataFrame) -> list[Spell]:
        spells: dict[tuple[str, int], Spell] = {}
        for day, season, team_id, player_id in sorted(zip(rows.game_date, rows.season, rows.team_id, rows.player_id)):
            spell = spells.setdefault((season, team_id), Spell(season, team_id, [], self.team_days[season, team_id]))
            if day not in spell.days[-1:]:
                spell.days.append(day)
            if not np.isnan(player_id) and player_id not in spell.held_as:
                spell.held_as.append(int(player_id))
        return list(spells.values())

    def _careers(self, rows: pd.DataFrame) -> list[Career]:
        return [Career(self._spells(own), int(player_id)) for player_id, own in rows.groupby("player_id")]

    def _describe(
        self, name: str, careers: list[Career], doubtful: list[Spell], unproven: set[tuple[str, int]]
    ) -> None:
        """Only what concerns the `unproven` seasons and teams: those that were read, and that no id vouches for."""

        def is_unproven(spell: Spell) -> bool:
            return (spell.season, spell.team_id) in unproven

        def teams(career: Career) -> str:
            in_order = sorted(career.spells, key=lambda spell: spell.days[0])
            return ", then ".join(map(self._team, dict.fromkeys(spell.team_id for spell in in_order)))

        if len(careers) > 1 and unproven:
            self.namesakes.append(f"{name} ({'; '.join(map(teams, careers))})")
        self.doubtful += [f"{name} ({self._team(spell.team_id)})" for spell in doubtful if is_unproven(spell)]
        for career in careers:
            in_order = sorted(career.spells, key=lambda spell: spell.days[0])
            moves = [new for old, new in pairwise(in_order) if old.team_id != new.team_id]
            if any(map(is_unproven, moves)):
                self.moved.append(f"{name} ({teams(career)})")

    def _team(self, team_id: int) -> str:
        return self.team_names.get(team_id, f"Team {team_id}")


def _choose_ids(name: str, careers: list[Career]) -> dict[Career, int]:
    """A player keeps an id that he has had, unless an earlier namesake has it."""
    ids = {career: career.given_id for career in careers if career.given_id is not None}
    for career in sorted(careers, key=lambda career: not any(spell.held_as for spell in career.spells)):
        if career not in ids:
            first = career.spells[0]
            namesake_id = FIRST_MADE_ID + id_from_text(f"{name} {first.season} {first.team_id}")
            held = [player_id for spell in career.spells for player_id in spell.held_as]
            options = [*held, id_from_text(name), *range(namesake_id, namesake_id + len(careers))]
            ids[career] = next(player_id for player_id in options if player_id not in ids.values())
    return ids
