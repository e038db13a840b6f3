"""Matching a table's teams to a workspace's, in a league of which nothing is known beforehand.

An id says which team it is, whatever the name. Names decide only between teams that ids do not tell apart, and only
where one team fits. Where they leave it open, a game that both the table and the workspace hold can settle it.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from modeling.sources.identity.directory import Directory, Identity
from modeling.sources.tables.cells import FIRST_MADE_ID, id_from_text, name_key
from modeling.sources.tables.sheets import Sheet, some_of

SHORT_NAMES = ("nickname", "city", "abbreviation")
TELLING_ID_LENGTH = 5  # a shorter game id may be a mere row number
OTHER_SOURCE_TEAMS = 4  # with known names and unknown ids, after which the ids are taken to be another source's


@dataclass(eq=False)
class _Team:
    """One of the table's teams."""

    identity: Identity
    spellings: list[str]  # of its name, the commonest first
    rows: pd.Index  # of its mentions
    lookalikes: set[int] = field(default_factory=set)  # known teams that go by one of its names
    team_id: int | None = None

    @property
    def given_id(self) -> str:
        return next(iter(self.identity.ids), "")

    @property
    def label(self) -> str:
        return self.spellings[0] if self.spellings else self.given_id


class TeamMatcher:
    """Matches the `mentions` of one sheet, and teaches the `directory` what they add."""

    def __init__(self, sheet: Sheet, mentions: pd.DataFrame, directory: Directory, known: pd.DataFrame) -> None:
        self.sheet, self.mentions, self.directory = sheet, mentions, directory
        self.sides = _sides(known)
        self.ids = pd.Series(np.nan, mentions.index)
        self.corrected: dict[tuple[str, int], int] = {}  # (stored game, wrong id): right id
        self.knows_these_ids = False  # whether the table's ids are, as far as can be seen, the workspace's

    def match(self) -> pd.Series:
        """Each mention's team id, or NaN where its row is skipped."""
        known_before = set(self.directory.teams)
        with_ids, without = self._teams(with_ids=True), self._teams(with_ids=False)
        teams = [*with_ids, *without]
        self._find_lookalikes(teams)
        for team in with_ids:
            team.team_id = self.directory.with_id(team.given_id)
        self.knows_these_ids = any(team.team_id is not None for team in with_ids)
        twins = self._twins(teams)
        for group in (with_ids, without):
            if group is without and with_ids:
                self._find_lookalikes(without)
            self._match_by_name(group)
            self._match_by_games(group, teams, twins)
            self._settle(group)
        self._compare_with(twins, teams)
        self._describe(teams, known_before)
        return self.ids

    def corrections(self) -> pd.DataFrame:
        rows = [(game_id, old_id, new_id) for (game_id, old_id), new_id in self.corrected.items()]
        return pd.DataFrame(rows, columns=["game_id", "old_id", "new_id"])

    def _teams(self, with_ids: bool) -> list[_Team]:
        mentions = self.mentions[(self.mentions.id != "") == with_ids]
        keys = mentions.id if with_ids else mentions.name.map({name: name_key(name) for name in mentions.name.unique()})
        teams = []
        for key, rows in mentions.sort_values("row", kind="stable").groupby(keys, sort=False):
            spellings = [name for name, _ in Counter(rows.name).most_common() if name]
            names = set(map(name_key, spellings))
            short_names = {name_key(name) for part in SHORT_NAMES for name in set(rows[part]) if name}
            identity = Identity({str(key)} if with_ids else set(), names, short_names - names)
            teams.append(_Team(identity, spellings, rows.index))
        return teams

    def _find_lookalikes(self, teams: list[_Team]) -> None:
        holders = defaultdict(set)
        for team_id, known in self.directory.teams.items():
            for text in known.everything:
                holders[text].add(team_id)
        for team in teams:
            near = {team_id for text in team.identity.everything for team_id in holders[text]}
            team.lookalikes = {team_id for team_id in near if team.identity.resembles(self.directory.teams[team_id])}
            # A team that only lines have mentioned has no name but the one that made its id.
            team.lookalikes |= set(map(id_from_text, team.spellings)) & self.directory.teams.keys()

    def _twins(self, teams: list[_Team]) -> pd.DataFrame:
        """Each `mention` beside the same side of a known game that is the same game.

        It has the same score, and either the same id within a day, or the same date and a team in common.
        """
        mentions = self.mentions[["game", "game_id", "game_date", "points", "against"]].reset_index(names="mention")
        by_date = mentions.merge(self.sides, on=["game_date", "points", "against"])
        by_id = mentions.merge(
            self.sides, left_on=["game_id", "points", "against"], right_on=["known_id", "points", "against"]
        )
        by_id = by_id[(by_id.game_date_x - by_id.game_date_y).abs() <= pd.Timedelta(days=1)]
        columns = ["mention", "game", "game_id", "known_id", "known_game", "team_id", "stored"]
        pairs = pd.concat([by_date[columns], by_id[columns]]).drop_duplicates(ignore_index=True)
        team_of = _by_mention(teams)
        in_common = [
            team_id == team_of[mention].team_id or team_id in team_of[mention].lookalikes
            for mention, team_id in zip(pairs.mention, pairs.team_id)
        ]
        pairs["same_id"] = (pairs.game_id == pairs.known_id) & (pairs.known_id.str.len() >= TELLING_ID_LENGTH)
        signs = pairs.same_id.astype(int) + np.array(in_common, int)
        likeness = signs.groupby([pairs.game, pairs.known_game]).transform("sum")
        return pairs[(likeness > 0) & (likeness == likeness.groupby(pairs.known_game).transform("max"))]

    def _match_by_name(self, group: list[_Team]) -> None:
        known = self.directory.teams
        open_teams = [team for team in group if team.team_id is None]
        other_source = not self.knows_these_ids and sum(bool(team.lookalikes) for team in group) >= OTHER_SOURCE_TEAMS
        taken = {team.team_id for team in group}
        fitting: dict[_Team, set[int]] = {}
        for team in open_teams:
            free = team.lookalikes - taken
            free = {each for each in free if other_source or not team.identity.has_another_id(known[each])}
            fitting[team] = {each for each in free if team.identity.shares_a_name(known[each])} or free
        claims = Counter(team_id for team_ids in fitting.values() for team_id in team_ids)
        for team, team_ids in fitting.items():
            if team.given_id or team.identity.short_names:  # these differ from any other that fits the same team
                team_ids = {team_id for team_id in team_ids if claims[team_id] == 1}
            own = id_from_text(team.label)
            if len(team_ids) == 1 or self._are_one(team, team_ids):
                team.team_id = own if own in team_ids else min(team_ids)
                for other in team_ids - {team.team_id}:
                    self._merge(other, team.team_id)
            elif own in team_ids and not known[own].ids:
                team.team_id = own

    def _are_one(self, team: _Team, team_ids: set[int]) -> bool:
        """Whether known teams are this one under several of its names, which were once taken for different teams."""
        known = [self.directory.teams.get(team_id) for team_id in team_ids]
        if not known or not all(each and not each.ids and each.shares_a_name(team.identity) for each in known):
            return False
        sides = self.sides[self.sides.team_id.isin(team_ids)]
        return bool(sides.stored.all()) and not sides.opponent_id.isin(team_ids).any()

    def _merge(self, old_id: int, new_id: int) -> None:
        old = self.sides.team_id == old_id
        self.corrected |= {(game_id, old_id): new_id for game_id in self.sides.known_id[old]}
        self.directory.learn(new_id, self.directory.teams[old_id])
        self.directory.forget(old_id)

    def _match_by_games(self, group: list[_Team], teams: list[_Team], twins: pd.DataFrame) -> None:
        team_of = _by_mention(teams)
        played_as: dict[_Team, set[int]] = defaultdict(set)
        for mention, team_id in zip(twins.mention, twins.team_id):
            played_as[team_of[mention]].add(team_id)
        claims = Counter(team_id for team_ids in played_as.values() for team_id in team_ids)
        claims.update(team.team_id for team in teams if team.team_id is not None)
        for team in group:
            if team.team_id is not None or len(played_as[team]) != 1 or self._is_ambiguous(team):
                continue
            (team_id,) = played_as[team]
            if claims[team_id] == 1 and self._is_no_coincidence(team, team_id, twins[twins.mention.isin(team.rows)]):
                team.team_id = team_id
                name = self._name(team_id)
                self.sheet.notes.append(f"'{team.label}' is taken to be '{name}', since they have the same games.")

    def _is_no_coincidence(self, team: _Team, team_id: int, twins: pd.DataFrame) -> bool:
        """One game with the same date, opponent and score is enough only with its id, or a word of the name."""
        known = self.directory.teams.get(team_id)
        if known is None or (self.knows_these_ids and team.identity.has_another_id(known)):
            return False
        ours, theirs = (set(re.findall(r"\w{3,}", name.casefold())) for name in (team.label, self._name(team_id)))
        return twins.game.nunique() > 1 or bool(twins.same_id.any() or ours & theirs)

    def _is_ambiguous(self, team: _Team) -> bool:
        """A name alone, which several known teams go by."""
        return team.team_id is None and not team.given_id and not team.identity.short_names and len(team.lookalikes) > 1

    def _settle(self, group: list[_Team]) -> None:
        """A team that is still unmatched is new, unless it may be one of several."""
        ambiguous = [team for team in group if self._is_ambiguous(team)]
        for team in group:
            if team not in ambiguous:
                if team.team_id is None:
                    team.team_id = id_from_text(team.given_id or team.label)
                self.ids[team.rows] = team.team_id
                self.directory.learn(team.team_id, team.identity, team.label if team.spellings else "")
        if ambiguous:
            self._match_by_opponent(ambiguous)

    def _match_by_opponent(self, ambiguous: list[_Team]) -> None:
        """Row by row: the one candidate who is known to have met that opponent on that date."""
        team_of = _by_mention(ambiguous)
        candidates = {mention: {team_id} for mention, team_id in self.ids.dropna().items()}
        candidates |= {mention: team.lookalikes for mention, team in team_of.items()}
        meetings = set(zip(self.sides.game_date, self.sides.team_id, self.sides.opponent_id))
        by_game = self.mentions.groupby("game").groups
        for mention, team in team_of.items():
            game, day, row = self.mentions.loc[mention, ["game", "game_date", "row"]]
            opponents = {each for other in by_game[game] if other != mention for each in candidates[other]}
            played = [each for each in team.lookalikes if any((day, each, other) in meetings for other in opponents)]
            if len(played) == 1:
                self.ids[mention] = played[0]
            else:
                names = " or ".join(sorted(f"'{self._name(each)}'" for each in team.lookalikes)[:4])
                self.sheet.skipped.setdefault(row, f"'{team.label}' could be {names}; give its id or its full name")

    def _compare_with(self, twins: pd.DataFrame, teams: list[_Team]) -> None:
        """Where the same game is known under another team, correct the stored game, or else skip the row.

        It is corrected if that team was made from one of this team's names: a mascot, say, or an earlier sponsor's.
        """
        team_of = _by_mention(teams)
        twins = twins.assign(new_id=self.ids[twins.mention].to_numpy()).dropna(subset="new_id")
        twins = twins.assign(differs=twins.team_id != twins.new_id)
        agreed = twins.game[~twins.groupby(["game", "known_game"]).differs.transform("any")]
        for (game, _), sides in twins[twins.differs].groupby(["game", "known_game"]):
            wrong = [
                side
                for side in sides.itertuples()
                if not (side.stored and side.team_id >= FIRST_MADE_ID)
                or side.team_id not in team_of[side.mention].lookalikes
            ]
            if not wrong:
                self.corrected |= {(side.known_id, side.team_id): int(side.new_id) for side in sides.itertuples()}
            elif not (agreed == game).any():
                theirs, ours = self._name(wrong[0].team_id), team_of[wrong[0].mention].label
                reason = f"this game is already known, with '{theirs}' in place of '{ours}'"
                self.sheet.skipped.setdefault(self.mentions.row[wrong[0].mention], reason)
        emptied = {old_id for _, old_id in self.corrected} - set(self.ids)
        for team_id in emptied:
            if all(
                (game_id, team_id) in self.corrected for game_id in self.sides.known_id[self.sides.team_id == team_id]
            ):
                self.directory.forget(team_id)

    def _describe(self, teams: list[_Team], known_before: set[int]) -> None:
        notes = self.sheet.notes
        spelled = [
            " and ".join(f"'{name}'" for name in team.spellings[:3])
            for team in teams
            if len({*map(str.casefold, team.spellings)}) > 1
        ]
        notes += [f"{names} are read as one team." for names in spelled]
        new = [team for team in teams if team.team_id is not None and team.team_id not in known_before]
        if new and known_before:
            notes.append(f"These teams are new: {some_of([team.label for team in new])}.")
        for team in teams:
            others = (team.lookalikes & known_before & self.directory.teams.keys()) - {each.team_id for each in teams}
            if team.team_id is not None and team.team_id not in team.lookalikes and others:
                notes.append(f"'{team.label}' is kept apart from '{self._name(min(others))}', which has a like name.")
        if self.corrected:
            games = len({game_id for game_id, _ in self.corrected})
            notes.append(f"Stored games whose teams were misread, and are corrected: {games:,}.")

    def _name(self, team_id: int) -> str:
        return self.directory.shown.get(team_id, f"Team {team_id}")


def _by_mention(teams: list[_Team]) -> dict[int, _Team]:
    return {mention: team for team in teams for mention in team.rows}


def _sides(known: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each known game, one from each team's side."""
    kinds = {"game_id": "str", "game_date": "datetime64[us]", "stored": bool, "home_team_id": int, "away_team_id": int}
    kinds |= {"home_points": float, "away_points": float}
    games = known.reindex(columns=list(kinds)).astype(kinds)
    sides = [
        pd.DataFrame(
            {
                "known_game": games.index,
                "known_id": games.game_id,
                "game_date": games.game_date,
                "stored": games.stored,
                "team_id": games[f"{side}_team_id"],
                "opponent_id": games[f"{other}_team_id"],
                "points": games[f"{side}_points"],
                "against": games[f"{other}_points"],
            }
        )
        for side, other in (("home", "away"), ("away", "home"))
    ]
    return pd.concat(sides, ignore_index=True)
