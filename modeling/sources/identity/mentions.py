"""From the teams that a table's rows mention to the workspace's ids for them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.schema.tables import LEAGUES, Tables
from modeling.sources.identity.context import Context
from modeling.sources.identity.directory import Identity
from modeling.sources.identity.leagues import find_league, official_ids
from modeling.sources.identity.team_matching import SHORT_NAMES, TeamMatcher
from modeling.sources.identity.teams import describe_teams
from modeling.sources.tables import cells
from modeling.sources.tables.sheets import Sheet


def team_columns(team: str) -> tuple[str, ...]:
    """The columns that may go with a `team` column: its id, and its shorter names."""
    return tuple(f"{team}_{part}" for part in ("id", *SHORT_NAMES))


def mention(sheet: Sheet, team: str, **facts: pd.Series | np.ndarray) -> pd.DataFrame:
    """For each row, the `id`, `name` and short names that it gives for a team.

    The `facts` are its `game` (any key that both teams of a game share), `game_id`, `game_date`, `points` and the
    points `against` it. A number in place of a name is an id.
    """
    names, ids = cells.labels(sheet[team]), cells.id_texts(sheet[f"{team}_id"])
    as_ids = cells.id_texts(sheet[team])
    numbered = as_ids.str.fullmatch("[0-9]+") & ((ids == "") | (ids == as_ids))
    short_names = {part: cells.labels(sheet[f"{team}_{part}"]) for part in SHORT_NAMES}
    columns = {"id": ids.mask(numbered, as_ids), "name": names.mask(numbered, ""), **short_names, **facts}
    return pd.DataFrame(columns, sheet.raw.index).assign(row=sheet.raw.index, column=team)


@dataclass
class Teams:
    league: str
    ids: dict[str, pd.Series]  # by team column: the id in each row, or NaN
    mentions: pd.DataFrame  # with each one's `team_id`
    corrections: Tables
    known_names: Mapping[int, str]

    def describe(self, games: pd.DataFrame) -> pd.DataFrame:
        """The `teams` table for some games. A team goes by the name that it had most often in each season."""
        if games.empty:
            return describe_teams(games, self.league, {})
        named = self.mentions[self.mentions.name != ""].sort_values("row", kind="stable")
        seasons = []
        for _, played in games.groupby("season"):
            then = named[named.game_date.between(played.game_date.min(), played.game_date.max())]
            counts = then.groupby(["team_id", "name"], sort=False).size()
            commonest = {int(team): name for team, name in counts.groupby("team_id").idxmax()}
            seasons.append(describe_teams(played, self.league, {**self.known_names, **commonest}))
        return pd.concat(seasons, ignore_index=True)


def identify_teams(sheet: Sheet, mentions: pd.DataFrame, context: Context, known: pd.DataFrame) -> Teams:
    """Find the league and the teams of a sheet's `mentions`, and skip the rows whose teams cannot be told."""
    columns = list(mentions.column.unique())
    unnamed = (mentions.id == "") & (mentions.name == "")
    for column in columns:
        sheet.skip(unnamed[mentions.column == column], "is no team", column)
    mentions = mentions[~mentions.row.isin(list(sheet.skipped))].reset_index(drop=True)
    league = find_league(mentions, context)
    corrections: Tables = {}
    if league == "other":
        matcher = TeamMatcher(sheet, mentions, context.teams, known)
        mentions["team_id"] = matcher.match()
        corrections["team_corrections"] = matcher.corrections()
    else:
        mentions["team_id"] = official_ids(mentions, league)
        # A table of possessions may give its teams by the same source's ids.
        for given, team_id in mentions[["id", "team_id"]].dropna().drop_duplicates().itertuples(index=False):
            if given and given != str(int(team_id)):
                context.teams.learn(int(team_id), Identity({given}))
    ids = {}
    for column in columns:
        ids[column] = mentions[mentions.column == column].set_index("row").team_id.reindex(sheet.raw.index)
        sheet.skip(ids[column].isna(), f"is no {LEAGUES[league]} team", column)
    return Teams(league, ids, mentions, corrections, context.teams.shown)
