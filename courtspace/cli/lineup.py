"""`courtspace lineup`: the Lineup Lab's questions. Ratings are per 100 possessions, with 90% intervals."""

from enum import StrEnum
from typing import Annotated

import typer

from courtspace.cli.common import Db, Json, Season, note, open_workspace, print_table
from modeling.api.workspaces import require_season
from modeling.errors import CourtspaceError


class Ask(StrEnum):
    score = "score"
    replacements = "replacements"
    best = "best"
    real = "real"
    splits = "splits"
    shapley = "shapley"
    trade = "trade"


Names = Annotated[str, typer.Option(help="Players, with commas between.")]


def _split(names: str) -> list[str]:
    return [name for name in names.split(",") if name.strip()]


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
    with_departed: Annotated[
        bool, typer.Option("--with-departed", help="Let best fives have players who left during the season.")
    ] = False,
    minutes: Annotated[
        int | None,
        typer.Option(min=0, help="The fewest minutes that a candidate has played. By default as in the Lab."),
    ] = None,
    observed: Annotated[tuple[float, int] | None, typer.Option(help="A net rating and its possessions.")] = None,
    model: Annotated[str | None, typer.Option(help="By default all for a score, or the default.")] = None,
    season: Season = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Score a five, a swap or a matchup, or put another of the Lineup Lab's questions."""
    from modeling.api.questions import Lineups

    workspace = open_workspace(db)
    lineups = Lineups(workspace, require_season(workspace, season), model)
    five, pair = players or [], swap or ()
    opponent, leaving, joining = _split(against), _split(out), _split(add)
    for name, seen in lineups.little_seen([*five, *pair, *opponent, *joining]).items():
        note(f"{name} played {seen:,.0f} possessions in {lineups.season}, so the rating is mostly a guess.")
    match ask:
        case Ask.score:
            table = lineups.score(five, pair, opponent)
        case Ask.replacements:
            if len(leaving) != 1:
                raise CourtspaceError("Say who is to be replaced with --out.")
            table = lineups.replacements(five, leaving[0], league_wide, minutes, opponent, team)
        case Ask.best:
            table = lineups.best(team, five, leaving, minutes, opponent, any_five, with_departed)
        case Ask.real:
            table = lineups.real(five, observed)
        case Ask.splits:
            table = lineups.splits(five, team)
        case Ask.shapley:
            table = lineups.shapley(five, opponent)
        case Ask.trade:
            table = lineups.trade(leaving, joining, team)
    print_table(table if as_json else table.dropna(axis=1, how="all").round(2), as_json)
