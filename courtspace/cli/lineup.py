"""`courtspace lineup`: the Lineup Lab's questions. Ratings are per 100 possessions, with 90% intervals."""

from enum import StrEnum
from typing import Annotated

import typer

from courtspace.cli.common import Db, Json, Season, note, open_workspace, print_table
from modeling.errors import CourtspaceError
from modeling.store.league import require_seasons


class Ask(StrEnum):
    score = "score"
    replacements = "replacements"
    best = "best"
    real = "real"
    splits = "splits"
    shapley = "shapley"
    trade = "trade"


Names = Annotated[str, typer.Option(help="Players, with commas between.")]


def lineup(
    players: Annotated[list[str] | None, typer.Argument(help="By name, part of a name, or id.")] = None,
    ask: Annotated[Ask, typer.Option(help="The question. docs/commands.md has an example of each.")] = Ask.score,
    swap: Annotated[tuple[str, str] | None, typer.Option(help="The player to take out, and the one to put in.")] = None,
    against: Names = "",
    out: Names = "",
    add: Names = "",
    team: Annotated[str | None, typer.Option(help="An abbreviation. By default the first player's team.")] = None,
    league_wide: Annotated[bool, typer.Option("--league", help="Take replacements from every team.")] = False,
    any_five: Annotated[bool, typer.Option("--any-five", help="Rank unplayable fives too.")] = False,
    minutes: Annotated[int, typer.Option(min=0, help="The fewest minutes that a candidate has played.")] = 0,
    observed: Annotated[tuple[float, int] | None, typer.Option(help="A net rating and its possessions.")] = None,
    model: Annotated[str | None, typer.Option(help="By default all for a score, or the default.")] = None,
    season: Season = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Score a five, a swap or a matchup, or put another of the Lineup Lab's questions."""
    from modeling.api.questions import Lineups

    workspace = open_workspace(db)
    lineups = Lineups(workspace, require_seasons(workspace, [season] if season else [])[-1], model)
    five, pair = players or [], swap or ()
    opponent, leaving, joining = ([name for name in names.split(",") if name.strip()] for names in (against, out, add))
    for name, seen in lineups.little_seen([*five, *pair, *opponent, *joining]).items():
        note(f"{name} played {seen:,.0f} possessions in {lineups.season}, so the rating is mostly a guess.")
    if ask is Ask.replacements and len(leaving) != 1:
        raise CourtspaceError("Say who is to be replaced with --out.")
    table = {
        Ask.score: lambda: lineups.score(five, pair, opponent),
        Ask.replacements: lambda: lineups.replacements(five, leaving[0], league_wide, minutes, opponent),
        Ask.best: lambda: lineups.best(team, five, leaving, minutes, opponent, any_five),
        Ask.real: lambda: lineups.real(five, observed),
        Ask.splits: lambda: lineups.splits(five, team),
        Ask.shapley: lambda: lineups.shapley(five, opponent),
        Ask.trade: lambda: lineups.trade(leaving, joining, team),
    }[ask]()
    print_table(table if as_json else table.dropna(axis=1, how="all").round(2), as_json)
