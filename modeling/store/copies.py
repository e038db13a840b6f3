"""Copies of one game: which rows are the same game, and which of them to keep.

The same game may come in several files and be stored already. `gather` lines up all such copies, `best` picks one for
each game, and `conflicts` says where the others disagree with it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from modeling.schema.tables import OFFICIAL_ID, SOURCES, made_ids
from modeling.store.rows import among

STORED = -1  # This stands in for the number of a batch where a copy is already in the workspace.


def gather(stored: pd.DataFrame, incoming: Sequence[pd.DataFrame], league: str) -> pd.DataFrame:
    """List every copy of the incoming games, worst first.

    A more trusted source is better, then a later revision, then a copy with lineups, then the later file.

    Args:
        stored: The workspace's `games`.
        incoming: The `games` of each batch.
        league: The league of them all.

    Returns:
        The columns of `games`, where `game_id` is the id that all copies of a game now share. Beside them are the
        copy's `batch`, its `own_id` there, whether that id is `official`, and the `trust` in its source. Its `teams`
        and `score` are text that is the same whichever team a source calls the host.
    """
    tables = [games.assign(batch=number) for number, games in enumerate([stored, *incoming], STORED) if len(games)]
    copies = pd.concat(tables, ignore_index=True).reindex(columns=[*stored.columns, "batch"])
    copies = copies.astype({name: int for name in copies if name.endswith(("_team_id", "_points"))})
    copies["official"] = copies.game_id.str.fullmatch(OFFICIAL_ID) & (league != "other")

    # Sources may disagree on the host, so the team with the lower id goes first.
    home_goes_first = copies.home_team_id < copies.away_team_id
    for name, column in (("teams", "team_id"), ("score", "points")):
        home, away = (copies[f"{side}_{column}"].astype(str) for side in ("home", "away"))
        copies[name] = (home + "-" + away).where(home_goes_first, away + "-" + home)

    copies["own_id"] = copies.game_id
    if not copies.official.all():
        copies["game_id"] = _shared_ids(copies)
    copies = copies[among(copies.game_id, copies.game_id[copies.batch != STORED])]

    copies["trust"] = copies.source.map(SOURCES.index)
    # A copy that lost its lineups does not displace one that has them, unless it corrects the score.
    any_has_lineups = copies.groupby(["game_id", "score"]).has_lineups.transform("any")
    copies["loses_nothing"] = copies.has_lineups | ~any_has_lineups
    return copies.sort_values(["loses_nothing", "trust", "revised_at", "has_lineups", "batch"], na_position="first")


class _Sighting(NamedTuple):
    """The first copy that was seen of some teams' game on some day."""

    game_id: str
    score: str
    batch: int


def _shared_ids(copies: pd.DataFrame) -> pd.Series:
    """Give the copies of one game the same id. An official id says which game a row is; otherwise teams and date do."""
    day_numbers = copies.game_date.to_numpy("datetime64[D]").astype(int)
    rows = copies.assign(day=day_numbers, made_id=made_ids(copies))
    rows = rows.sort_values("official", ascending=False, kind="stable")  # The others then find the official ids.
    seen: dict[tuple[str, int], _Sighting] = {}
    ids, taken = [], set()
    columns = ("own_id", "made_id", "official", "teams", "day", "score", "batch")
    for own_id, made_id, is_official, teams, day, score, batch in zip(*(rows[name].tolist() for name in columns)):
        if is_official:
            game_id = own_id
        elif same_game := _find_same_game(seen, teams, day, score, batch):
            game_id = same_game.game_id
        else:
            game_id = made_id if own_id in taken else own_id
        seen.setdefault((teams, day), _Sighting(game_id, score, batch))
        taken.add(game_id)
        ids.append(game_id)
    return pd.Series(ids, rows.index, "str")


def _find_same_game(
    seen: dict[tuple[str, int], _Sighting], teams: str, day: int, score: str, batch: int
) -> _Sighting | None:
    """Find these teams' game on this day, or another file's with the same score on the day before or after.

    In the second case, one of the two files gives its dates in another time zone.
    """
    if (teams, day) in seen:
        return seen[teams, day]
    for near_day in (day - 1, day + 1):
        near = seen.get((teams, near_day))
        if near and near.score == score and near.batch != batch:
            return near
    return None


def best(copies: pd.DataFrame) -> pd.DataFrame:
    """Pick each game's best copy from those of `gather`, indexed by game id.

    A copy with an official id has the last word on season and type. If a game has one, any copy can make it neutral.
    """
    winners = copies.groupby("game_id").tail(1).set_index("game_id")
    _keep_schedule_facts(winners, copies)
    official = copies[copies.official].groupby("game_id")[["season", "game_type"]].last()
    winners.loc[official.index, official.columns] = official
    winners.loc[official.index, "neutral"] = copies.groupby("game_id").neutral.any()[official.index]
    return winners


def _keep_schedule_facts(winners: pd.DataFrame, copies: pd.DataFrame) -> None:
    """Carry over to the winners what a plain result said and a more trusted source cannot know.

    A team box score knows of no neutral site or cup final, and a table of possessions knows no type of game.
    """
    winning_source = copies.game_id.map(winners.source)
    is_outranked = winning_source != "results"
    winners["neutral"] |= among(winners.index, copies.game_id[is_outranked & copies.neutral.astype(bool)])

    is_cup_final = copies.game_type == "cup-final"
    knows_type_better = (winning_source == "possessions") & (copies.game_type != "regular")
    types = copies[is_outranked & (is_cup_final | knows_type_better)].groupby("game_id").game_type.last()
    winners.loc[types.index, "game_type"] = types


def conflicts(copies: pd.DataFrame, winners: pd.DataFrame) -> pd.DataFrame:
    """List where the copy that is kept disagrees with another, as rows of `import_conflicts`.

    A stored copy that its own source corrects is no conflict.
    """
    kept = winners.loc[copies.game_id].set_axis(copies.index)
    is_rival = (copies.batch != STORED) | (copies.source != kept.source)
    host_differs = (copies.home_team_id != kept.home_team_id) & ~kept.neutral
    differs = host_differs | (copies.score != kept.score) | (copies.game_date != kept.game_date)
    found = [
        (copies.game_id[row], _describe_conflict(kept.loc[row], copies.loc[row], host_differs[row]))
        for row in copies.index[is_rival & differs]
    ]
    return pd.DataFrame(found, columns=["game_id", "detail"], dtype="str").drop_duplicates()


def _describe_conflict(kept: pd.Series, rival: pd.Series, host_differs: bool) -> str:
    if host_differs:
        return f"kept the home team from {kept.source}; {rival.source} has the other team at home"
    if kept.score != rival.score:
        ours, theirs = (f"{copy.home_points}-{copy.away_points}" for copy in (kept, rival))
    else:
        ours, theirs = (f"{copy.game_date:%Y-%m-%d}" for copy in (kept, rival))
    return f"kept {ours} from {kept.source}, not {theirs} from {rival.source}"
