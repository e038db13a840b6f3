"""Copies of one game: which rows are the same game, and which of them to keep."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.schema.tables import OFFICIAL_ID, SOURCES, made_ids
from modeling.store.rows import among

STORED = -1  # in place of a batch's number


def gather(stored: pd.DataFrame, incoming: Sequence[pd.DataFrame], league: str) -> pd.DataFrame:
    """Every copy of the incoming games, worst first, with its `batch`, its `own_id` there and the `game_id` it gets.

    A more trusted source is better, then a later revision, then a copy with lineups, then the later file.
    """
    tables = [games.assign(batch=number) for number, games in enumerate([stored, *incoming], STORED) if len(games)]
    copies = pd.concat(tables, ignore_index=True).reindex(columns=[*stored.columns, "batch"])
    copies = copies.astype({name: int for name in copies if name.endswith(("_team_id", "_points"))})
    copies["official"] = copies.game_id.str.fullmatch(OFFICIAL_ID) & (league != "other")
    # Sources may disagree on the host, so the team with the lower id goes first.
    in_order = copies.home_team_id < copies.away_team_id
    for name, column in (("teams", "team_id"), ("score", "points")):
        home, away = (copies[f"{side}_{column}"].astype(str) for side in ("home", "away"))
        copies[name] = (home + "-" + away).where(in_order, away + "-" + home)
    copies["own_id"] = copies.game_id
    if not copies.official.all():
        copies["game_id"] = _identify(copies)
    copies = copies[among(copies.game_id, copies.game_id[copies.batch != STORED])]
    copies["trust"] = copies.source.map(SOURCES.index)
    # A copy that lost its lineups does not displace one that has them, unless it corrects the score.
    copies["sound"] = copies.has_lineups | ~copies.groupby(["game_id", "score"]).has_lineups.transform("any")
    return copies.sort_values(["sound", "trust", "revised_at", "has_lineups", "batch"], na_position="first")


def _identify(copies: pd.DataFrame) -> pd.Series:
    """An official id says which game a row is. Without one, its teams and date do.

    Another file's game with the same teams and score on the day before or after is the same too: one of them
    gives the date in another time zone.
    """
    days = copies.game_date.to_numpy("datetime64[D]").astype(int)
    rows = copies.assign(day=days, made=made_ids(copies)).sort_values("official", ascending=False, kind="stable")
    seen: dict[tuple[str, int], tuple[str, str, int]] = {}
    ids, taken = [], set()
    columns = ("own_id", "made", "official", "teams", "day", "score", "batch")
    for own, made, official, teams, day, score, batch in zip(*(rows[name].tolist() for name in columns)):
        game_id = own
        if not official:
            beside = (seen.get((teams, day + step)) for step in (-1, 1))
            same = seen.get((teams, day)) or next((s for s in beside if s and s[1] == score and s[2] != batch), None)
            game_id = same[0] if same else made if own in taken else own
        seen.setdefault((teams, day), (game_id, score, batch))
        taken.add(game_id)
        ids.append(game_id)
    return pd.Series(ids, rows.index, "str")


def best(copies: pd.DataFrame) -> pd.DataFrame:
    """By game, its best copy. An official id has the last word on season and type, and any copy on a neutral site."""
    winners, official = copies.groupby("game_id").tail(1).set_index("game_id"), copies[copies.official]
    facts = official.groupby("game_id").agg(season=("season", "last"), game_type=("game_type", "last"))
    _keep_schedule_facts(winners, copies)
    winners.loc[facts.index, facts.columns] = facts
    winners.loc[facts.index, "neutral"] = copies.groupby("game_id").neutral.any()[facts.index]
    return winners


def _keep_schedule_facts(winners: pd.DataFrame, copies: pd.DataFrame) -> None:
    """What a plain result said outlasts it: a team box knows no neutral site or cup final, and possessions no type."""
    winning_source = copies.game_id.map(winners.source)
    outranked = winning_source != "results"
    winners["neutral"] |= among(winners.index, copies.game_id[outranked & copies.neutral.astype(bool)])
    is_special = (copies.game_type == "cup-final") | (
        (winning_source == "possessions") & (copies.game_type != "regular")
    )
    telling = copies[outranked & is_special]
    types = telling.groupby("game_id").game_type.last()
    winners.loc[types.index, "game_type"] = types


def conflicts(copies: pd.DataFrame, winners: pd.DataFrame) -> pd.DataFrame:
    """Where the copy that is kept disagrees with another. A stored copy that its own source corrects is no rival."""
    kept = winners.loc[copies.game_id].set_axis(copies.index)
    rival = (copies.batch != STORED) | (copies.source != kept.source)
    differs = {
        "score": copies.score != kept.score,
        "date": copies.game_date != kept.game_date,
        "host": (copies.home_team_id != kept.home_team_id) & ~kept.neutral,
    }
    found = []
    for row in copies.index[rival & np.any(list(differs.values()), axis=0)]:
        ours, theirs = kept.loc[row], copies.loc[row]
        if differs["host"][row]:
            detail = f"kept the home team from {ours.source}; {theirs.source} has the other team at home"
        else:
            told = [
                f"{game.home_points}-{game.away_points}" if differs["score"][row] else f"{game.game_date:%Y-%m-%d}"
                for game in (ours, theirs)
            ]
            detail = f"kept {told[0]} from {ours.source}, not {told[1]} from {theirs.source}"
        found.append((theirs.game_id, detail))
    return pd.DataFrame(found, columns=["game_id", "detail"], dtype="str").drop_duplicates()
