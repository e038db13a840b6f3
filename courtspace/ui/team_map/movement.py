"""How teams moved through the season: their paths, their regime changes, and the rosters around those."""

from typing import Any

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import teams as charts
from courtspace.ui.team_map.selection import Selection
from courtspace.ui.view import View
from modeling.api.data import player_names
from modeling.api.runs import Run
from modeling.api.teams import (
    FALSE_ALARM_RATE,
    FIRST_POINT,
    LABELS,
    NEAR_DAYS,
    SWING_GAMES,
    SeasonMovement,
    in_sentence,
    season_movement,
)

MOST_NAMED = 3  # players, in a row of the league's table
ROSTER: dict[str, widgets.Column] = {
    "player": "Player",
    "change": "Change",
    "last": ("Last game", None, "For his old team; if he did not move, for this team in this season"),
    "first": ("First game", None, "For his new team; if he did not move, for this team in this season"),
    "season_minutes": ("Season minutes", "%.0f", "In each game that he played this season, for any team"),
    "minutes_before": ("Minutes before", "%.0f", f"A game, over the team's last {SWING_GAMES} games before the change"),
    "minutes_after": ("Minutes after", "%.0f", f"A game, over the team's first {SWING_GAMES} games from the change"),
}
REGIMES: dict[str, widgets.Column] = {
    "team": "Team",
    "date": "From",
    "statistic": ("What changed", None, "Net rating for a change in strength; for one in style, what moved most"),
    "before": ("Before", "%.1f", "Over the season's games before that date"),
    "after": ("After", "%.1f", "Over the season's games from that date on"),
    "roster": ("Roster around that date", None, "The players who matter most. Choose a team for its whole list"),
}


def show(view: View, run: Run, chosen: Selection) -> None:
    movement = view.ask(season_movement, run, chosen.season)
    st.subheader("Through the season", anchor=False)
    if chosen.team_id not in set(movement.paths.team_id):
        st.info(f"A path starts once a team has played {FIRST_POINT} games, which this one has not.")
        return
    own_regime = next(movement.regimes[movement.regimes.team_id == chosen.team_id].itertuples(), None)
    if own_regime is None:
        st.write(widgets.plain(f"The {chosen.name} moved no more than noise would move them."))
    else:
        st.write(widgets.plain(_tell_regime(chosen.name, own_regime)))
    _path(chosen, movement)
    if movement.regimes.empty:
        return
    roster = _name_roster_changes(view, chosen, movement.roster_changes)
    if own_regime is not None:
        _own_roster(chosen, own_regime.game_date, roster)
    _league_regimes(chosen, movement.regimes, roster)


def _day(date: pd.Timestamp) -> str:
    return f"{date.day} {date:%b}"


def _tell_regime(name: str, regime: Any) -> str:
    net = f"net rating went from {regime.net_before:+z.1f} before that date to {regime.net_after:+z.1f} from it on"
    fair = f"with opponents allowed for, a change of {regime.net_change:+z.1f}, give or take {regime.net_error:.1f}"
    statistic, figures = in_sentence(regime.statistic), f"from {regime.before:.1f} to {regime.after:.1f}"
    opening = f"The {name} changed in {regime.kind} around {regime.game_date.day} {regime.game_date:%B}."
    if regime.kind == "style":
        return f"{opening} What changed most was {statistic}, {figures}. Their {net} ({fair})."
    return f"{opening} Their {net} ({fair}). Of the other statistics, {statistic} changed most, {figures}."


def _path(chosen: Selection, movement: SeasonMovement) -> None:
    x, y = (movement.vectors @ chosen.space.axes).T
    teams = chosen.teams.assign(hover=chosen.teams.name)
    labels = chosen.space.axis_labels("PCA")
    figure = charts.season_path(teams, movement.paths.assign(x=x, y=y), labels, chosen.team_id, movement.regimes)
    widgets.wide_chart(figure, "path")
    st.caption(
        "Each point reads only the games so far, the recent ones most, and so do its allowances for opponents, home "
        "court and the league's level. Two things use later games. The axes, with the weight that each statistic has "
        "in them, are the map's and come from all seasons. And regime changes are found by looking back on the whole "
        "season: each is a move larger than seed and sampling noise produce, and about "
        f"{FALSE_ALARM_RATE:.0%} of teams that did not change are flagged too."
    )


def _name_roster_changes(view: View, chosen: Selection, changes: pd.DataFrame) -> pd.DataFrame:
    abbreviations = view.team_names(chosen.season).abbreviation
    return changes.assign(
        player=changes.player_id.map(view.read(player_names)),
        other_team=changes.other_team_id.map(abbreviations),
    )


def _what_happened(change: Any) -> str:
    if change.move == "joined":
        return f"joined from {change.other_team}"
    return f"left for {change.other_team}" if change.move == "left" else change.move


def _tell_roster_change(change: Any) -> str:
    if change.move == "joined":
        detail = f"first game {_day(change.first_game)}"
    elif change.move == "left":
        detail = f"last game {_day(change.last_game)}, first for {change.other_team} {_day(change.first_game)}"
    else:
        detail = f"{change.minutes_before:.0f} to {change.minutes_after:.0f} min"
    return f"{change.player} {change.move} ({detail})"


def _own_roster(chosen: Selection, date: pd.Timestamp, roster: pd.DataFrame) -> None:
    own = roster[roster.team_id == chosen.team_id]
    if own.empty:
        st.caption("No change in their roster is known around that date. Rosters come from play-by-play.")
        return
    st.markdown(f"**{widgets.plain(chosen.name)}: the roster around {date.day} {date:%B}**")
    rows = own.assign(
        change=[_what_happened(change) for change in own.itertuples()],
        last=own.last_game.dt.date,
        first=own.first_game.dt.date,
        season_minutes=own.minutes.where(own.other_team_id.notna()),
    )
    widgets.table(rows, ROSTER, "roster-changes")
    st.caption(
        "Box scores do not give the day of a move, which lies between a player's last game for his old team and his "
        f"first for the new one. A move is listed when that first game is within {NEAR_DAYS} days of the change. "
        "For the others, a date is their first or last game for this team in the season. Those who moved are ranked "
        "by their season's minutes a game, and the others by the change in theirs."
    )


def _league_regimes(chosen: Selection, regimes: pd.DataFrame, roster: pd.DataFrame) -> None:
    told = {
        team_id: "; ".join(_tell_roster_change(change) for change in changes.head(MOST_NAMED).itertuples())
        for team_id, changes in roster.groupby("team_id")
    }
    in_style = regimes.kind == "style"
    rows = regimes.assign(
        team=regimes.team_id.map(chosen.teams.set_index("team_id").abbreviation),
        date=regimes.game_date.dt.date,
        statistic=regimes.statistic.where(in_style, "net").map(LABELS),
        before=regimes.before.where(in_style, regimes.net_before),
        after=regimes.after.where(in_style, regimes.net_after),
        roster=regimes.team_id.map(told),
    )
    st.markdown(f"**All regime changes of {chosen.season}**")
    widgets.table(rows.sort_values("date"), REGIMES, "regime-changes", wrap=True)
