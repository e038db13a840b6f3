"""How a run's forecasts did, against the results and against the betting lines."""

from collections.abc import Callable

import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.games import FORECAST
from courtspace.ui.view import View
from courtspace.ui.widgets import plain
from modeling.api import games
from modeling.api.games import FEWEST_BETS, SPREAD_PRICE
from modeling.api.runs import Run


def forecasts(view: View, run: Run, team: int | None, say: Callable[[str], None]) -> None:
    """The season's games, or one `team`'s."""
    rows, teams = view.read(games.past_games, (run,), team), view.team_names(run.season)
    if rows.empty:
        st.info("This model has forecast none of that team's games.")
        return
    text = f"The favourite won {games.favorites_record(rows):.0%} of these {len(rows):,} games."
    if errors := games.margin_errors(rows):
        ours, theirs = errors
        text += (
            f" On those with a line, the forecast missed the margin by {ours:.1f} points on average and the "
            f"line by {theirs:.1f}."
        )
    say(text)
    rows = rows.assign(
        date=rows.game_date.dt.date,
        home=rows.home_team_id.map(teams.name),
        away=rows.away_team_id.map(teams.name),
        probability=100 * rows.probability,
        score=rows.home_points.astype(str) + "–" + rows.away_points.astype(str),
    )
    columns = FORECAST | {"line": ("Line", "%+.1f", "Home margin")}
    widgets.table(rows[::-1], columns | {"margin": ("Result", "%+d", "Home margin"), "score": "Score"}, "past-games")


def betting(view: View, run: Run, team: int | None) -> None:
    """On the same games as `forecasts`."""
    st.subheader("Would disagreeing with the line have paid?", anchor=False)
    which = run.season if team is None else f"the {plain(view.team_names(run.season).name[team])} in {run.season}"
    record = view.read(games.against_the_line, (run,), team)
    if record.empty:
        st.info(f"Fewer than {FEWEST_BETS} games of {which} have a line to bet against. The Data page imports lines.")
        return
    first = record.iloc[0]
    verdict = _verdict(first.low, first.high)
    st.write(
        f"**{verdict}.** Betting the forecast's side of the {first.kind} in {first.bets:,} games of {which} "
        f"returned {first.value:+.1f}% (95% interval {first.low:+.1f}% to {first.high:+.1f}%)."
    )
    rules = [_rule(kind, gap) for kind, gap in zip(record.kind, record.gap)]
    widgets.chart(estimates.dots(record.assign(label=rules), "Return on stakes (%), with its 95% interval", "+.1f"))
    columns: dict[str, widgets.Column] = {"label": "Bet when", "bets": ("Bets", "%,d"), "won": ("Won", "%.1f%%")}
    columns |= {"value": ("Return", "%+.1f%%"), "low": ("95% low", "%+.1f%%"), "high": ("95% high", "%+.1f%%")}
    widgets.table(record.assign(label=rules), columns, "betting")
    st.caption(
        f"One unit a bet, with spreads priced at {SPREAD_PRICE} and moneylines as quoted. Every rule "
        "tried is shown, and "
        "among this many one can look good by luck. A line may have been set before or after the starters were known."
    )


def _verdict(low: float, high: float) -> str:
    """From the interval of the return on stakes."""
    if low > 0:
        return "Yes"
    return "No" if high < 0 else "There is no sign of it"


def _rule(kind: str, gap: float) -> str:
    if kind != "spread":
        return f"Moneyline, edge over {gap:.0%}"
    return f"Spread, off by over {gap:g}" if gap else "Spread, every game"
