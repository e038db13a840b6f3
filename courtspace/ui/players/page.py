"""The Players page, from top to bottom."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.charts import players as charts
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.page_states import PlayersState
from courtspace.ui.players import COLUMNS, side_by_side
from courtspace.ui.view import View
from courtspace.ui.widgets import long_date, plain, searchable
from modeling.api import abilities, catalogue, players
from modeling.api.lineups import lineup_runs
from modeling.api.models import DYNAMIC, Request
from modeling.api.runs import Run


def show(view: View, state: PlayersState) -> None:
    controls = st.columns([2, 3, 4, 2])
    with controls[0]:
        season = view.lineup_season(state.season)
    runs = tuple(lineup_runs(view.runs, season).values())
    _offer_what_is_missing(view, season, runs)
    if not runs:
        return
    view.hold(runs)
    with controls[1]:
        run = view.choose_run(state.model, runs)
    with controls[2]:
        team = view.choose_team(state.team, season)
    final = _ratings(view, run, None)
    with controls[3]:
        floor = choose(state.minutes_floor, "Minutes, at least", players.MINUTES_FLOORS, players.usual_floor(final))
    day = _choose_day(view, state, run) if abilities.follows_ratings_through_time(run) else None
    table = final if day is None else _ratings(view, run, day)
    on_the_team = final.teams.map(lambda ids: team is None or team in ids)
    listed = final.index[(final.minutes >= floor) & on_the_team]
    rows = table[table.index.isin(listed)]
    if rows.empty:
        st.info("No player has that many minutes. Lower the floor.")
        return

    through = view.read(players.rated_through, run) if day is None else day - pd.Timedelta(days=1)
    widgets.finding(_headline(rows, run, f"through {long_date(through)}" if through else f"in {season}"))
    chart_place = st.container()  # the chart stands above the table, but marks the players who are chosen below it
    widgets.table(rows, COLUMNS, "player-ratings")
    st.subheader("Side by side", anchor=False)
    names = final.name.map(searchable)
    compared = choose_many(state.compared, "Players", final.index.tolist(), listed[:2].tolist(), names.get, most=5)
    rated = [player for player in compared if player in table.index]
    with chart_place:
        _chart(rows, table.loc[rated])
    if unrated := [final.name[player] for player in compared if player not in rated]:
        st.caption(plain(f"{' and '.join(unrated)} had not yet played in {season} by that date."))
    if rated:
        widgets.table(table.loc[rated], COLUMNS, "side-by-side")
        if abilities.follows_ratings_through_time(run):
            side_by_side.over_time(view, state, run, final.name[compared])
        left, right = st.columns(2, gap="large")
        with left:
            side_by_side.under_each_model(view, runs, rated[0], final.name[rated[0]], day)
        if abilities.profiles_players(run):
            with right:
                side_by_side.most_alike(view, run, final, rated[0])
    if "truth" in rows:
        _against_truth(rows)


def _offer_what_is_missing(view: View, season: str, runs: tuple[Run, ...]) -> None:
    model = catalogue.usual_model("lineup", season, view.seasons)
    if model != DYNAMIC.name:
        if not runs:
            view.offer(f"No lineup model is trained for {season}.", f"Train {model}", [Request(model, season)])
    elif all(run.model != model for run in runs):
        why = f"Offense, defense and paths over time come from {model}, which is not trained for {season}."
        view.offer(why, f"Train {model}", [Request(model, season)])


def _ratings(view: View, run: Run, day: pd.Timestamp | None) -> pd.DataFrame:
    """The `player_table`, with each player's teams as text."""
    table, abbreviations = view.read(players.player_table, run, day), view.team_names(run.season).abbreviation.to_dict()
    return table.assign(team=["/".join(abbreviations[team_id] for team_id in ids) for ids in table.teams])


def _choose_day(view: View, state: PlayersState, run: Run) -> pd.Timestamp | None:
    """One of the mornings on which the run updated its ratings. None stands for its last, the final ratings."""
    dates = view.ask(players.rating_paths, run).date
    opening = view.seasons.set_index("season").first_date[run.season]
    days = [f"{date:%Y-%m-%d}" for date in dates[dates > opening].unique()]
    if not days:
        return None
    day = choose(state.day, "As of", days, days[-1], lambda day: f"{pd.Timestamp(day):%d %b %Y}", "slider")
    return None if day == days[-1] else pd.Timestamp(day)


def _headline(rows: pd.DataFrame, run: Run, when: str) -> str:
    best = rows.iloc[0]
    leader = f"{best['name']} rates highest under {catalogue.label(run)} {when}"
    text = f"{leader}, at {best.rating:+.1f} points per 100 possessions"
    if pd.isna(best.low):
        return f"{text}."
    rivals = (rows.rating.iloc[1:] >= best.low).sum()
    within = {0: "nobody else falls", 1: "1 other falls"}.get(rivals, f"{rivals} others fall")
    return f"{text} (90% interval {best.low:+.1f} to {best.high:+.1f}; {within} within it)."


def _chart(rows: pd.DataFrame, compared: pd.DataFrame) -> None:
    """Offense against defense, or just the best if the model does not tell the two ends apart."""
    if rows.offense.notna().all():
        widgets.wide_chart(charts.offense_and_defense(rows, compared), "ends")
    else:
        best = rows.head(15)
        widgets.chart(estimates.dots(best.assign(label=best.name, value=best.rating), "Net rating", "+.1f"))


def _against_truth(rows: pd.DataFrame) -> None:
    st.subheader("Against the truth", anchor=False)
    correlation, held = players.agreement_with_truth(rows)
    text = f"In a simulated league the truth is known. These ratings correlate with it at {correlation:.2f}"
    st.write(f"{text}." if held is None else f"{text}, and {held:.0%} of their 90% intervals hold it.")
    widgets.chart(charts.against_truth(rows))
