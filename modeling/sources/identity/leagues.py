"""Which league a table's teams belong to, and the NBA's or WNBA's ids for them."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import LEAGUES
from modeling.sources.identity.context import Context
from modeling.sources.identity.franchises import franchise_ids, is_unmistakable

MAJOR_LEAGUES = ("nba", "wnba")
RECOGNIZED = 0.8  # of a table's team cells, for it to be a league's
UNMISTAKABLE = 0.5  # the same for full names and official ids, where the workspace already holds a league


def official_ids(mentions: pd.DataFrame, league: str) -> pd.Series:
    """NBA.com's id for each mention of a team, or NaN.

    An official id outranks the name beside it. Another source's id, such as ESPN's, is no guide to the franchise,
    but a row with an unknown name is the same team as the other rows with its id.
    """
    by_name = pd.Series(franchise_ids(mentions.name, league, mentions.game_date), mentions.index)
    by_id = pd.Series(franchise_ids(mentions.id, league, mentions.game_date), mentions.index)
    teams = by_id.where(is_unmistakable(mentions.id, league) | (mentions.name == ""), by_name)
    same_id = teams.groupby(mentions.id)
    agreed = same_id.transform("first").where((same_id.transform("nunique") == 1) & (mentions.id != ""))
    return teams.fillna(agreed)


def find_league(mentions: pd.DataFrame, context: Context) -> str:
    """The league whose teams these are. A workspace that holds one takes no other."""
    held = context.league
    if mentions.empty or (held and context.league_is_said):
        return held or "other"
    known = {league: _known(mentions, league) for league in MAJOR_LEAGUES}
    by_calendar = _league_by_calendar(mentions.game_date)
    nearest = max(MAJOR_LEAGUES, key=lambda league: (known[league].mean(), league == by_calendar, league == held))
    is_major = known[nearest].mean() >= RECOGNIZED
    if held:
        is_major |= _unmistakable(mentions, nearest).mean() >= UNMISTAKABLE
    labels = mentions.name.mask(mentions.name == "", mentions.id)

    if held in MAJOR_LEAGUES:
        if nearest == held and is_major:
            return held
        strangers = labels[~known[held]]
        cause = f"its games are on dates of the {LEAGUES[nearest]}'s season"
        if len(strangers):
            cause = f"'{strangers.iloc[0]}' is no {LEAGUES[held]} team"
        raise CourtspaceError(
            f"{cause}, and one workspace holds one league. Use another workspace or, if these are "
            f"{LEAGUES[held]} games after all, say so with --league {held} or the box on the Data page"
        )
    if not is_major:
        return "other"
    if held is None:
        return nearest
    ours = {label: bool(context.teams.called(label)) for label in labels.unique()}
    if labels.map(ours).mean() >= RECOGNIZED:
        return "other"
    newcomer = labels[known[nearest]].iloc[0]
    raise CourtspaceError(
        f"its teams, such as '{newcomer}', are the {LEAGUES[nearest]}'s, but this workspace holds another league, and "
        "one workspace holds one league. Use another workspace or, if your league's teams only share these names, "
        "say so with --league other or the box on the Data page"
    )


def _unmistakable(mentions: pd.DataFrame, league: str) -> np.ndarray:
    return is_unmistakable(mentions.name, league) | is_unmistakable(mentions.id, league)


def _known(mentions: pd.DataFrame, league: str) -> pd.Series:
    """Which mentions are of the league's teams. Two Hawks with different ids in one year are not Atlanta."""
    teams = official_ids(mentions, league)
    ids = mentions.id.mask(mentions.id == "")
    namesakes = ids.groupby([teams, mentions.game_date.dt.year]).transform("nunique") > 1
    return teams.notna() & (~namesakes | _unmistakable(mentions, league))


def _league_by_calendar(days: pd.Series) -> str | None:
    """The two leagues share cities and abbreviations, but not their months."""
    if (~days.dt.month.between(5, 10)).mean() > 0.5:
        return "nba"
    nba_played_late = days.dt.year.isin([2020, 2021])
    return "wnba" if (days.dt.month.between(7, 9) & ~nba_played_late).mean() > 0.5 else None
