"""Players: ratings with their uncertainty, over time and side by side."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.charts import players as charts
from courtspace.ui.controls import choose, choose_many, choose_minutes_floor
from courtspace.ui.frame import page
from courtspace.ui.page_states import PlayersState
from courtspace.ui.view import View
from courtspace.ui.widgets import long_date, plain, searchable
from modeling import api
from modeling.api import players
from modeling.runs.request import Request
from modeling.store import league
from modeling.store.runs import Run, load_table, table_names

PARTS = {"rating": "Net", "offense": "Offense", "defense": "Defense"}
COLUMNS: dict[str, widgets.Column] = {
    "name": "Player",
    "team": ("Team", None, "Every team that he played for in the regular season"),
    "rating": (
        "Net",
        "%+.1f",
        "Points per 100 possessions added at both ends. Zero is about average, and differs a little by model",
    ),
    "low": ("90% low", "%+.1f"),
    "high": ("90% high", "%+.1f"),
    "percentile": ("Percentile", "%d", "Among players with at least 15% of the most minutes that anyone played"),
    "offense": ("Offense", "%+.1f"),
    "defense": ("Defense", "%+.1f", "Points saved, so higher is better"),
    "minutes": ("Minutes", "%,.0f", "In the whole regular season"),
    "truth": ("Truth", "%+.1f", "Known only in a simulated league"),
}


def headline(rows: pd.DataFrame, run: Run, when: str) -> str:
    best = rows.iloc[0]
    leader = f"{best['name']} rates highest under {api.label(run)} {when}"
    text = f"{leader}, at {best.rating:+.1f} points per 100 possessions"
    if pd.isna(best.low):
        return f"{text}."
    rivals = (rows.rating.iloc[1:] >= best.low).sum()
    within = f"{rivals} other{'s fall' if rivals > 1 else ' falls'}" if rivals else "nobody else falls"
    return f"{text} (90% interval {best.low:+.1f} to {best.high:+.1f}; {within} within it)."


def over_time(view: View, state: PlayersState, run: Run, names: pd.Series) -> None:
    part = choose(state.rating_part, "Over time", list(PARTS), name=PARTS.__getitem__, look="buttons")
    paths, stints = view.ask(players.rating_paths, run), view.read(league.stints)
    stints = stints[stints.player_id.isin(names.index) & stints.first_date.between(paths.date.min(), paths.date.max())]
    before = stints.groupby("player_id").team_id.shift()
    moves = stints[before.notna() & (before != stints.team_id)].merge(view.read(league.teams))
    widgets.chart(charts.paths(paths, part, moves, names))
    st.caption("Each point uses only the games before its date. Bands are 90% intervals, and diamonds mark a new team.")


def under_each_model(view: View, runs: tuple[Run, ...], player: int, name: str, day: pd.Timestamp | None) -> None:
    """At the end of the regular season, or on an earlier `day` under the models that can say."""
    when = "at the end of the regular season" if day is None else f"on {long_date(day)}"
    rows = view.ask(players.across_models, runs) if day is None else view.ask(players.across_models_on, runs, day)
    undated = [] if day is None else [api.label(run) for run in runs if run.run_id not in set(rows.run_id)]
    rows = rows[rows.player_id == player]
    st.markdown(f"**{plain(name)} under each model**, {when}")
    widgets.chart(estimates.dots(rows.assign(value=rows.rating), "Net rating, with its 90% interval", "+.1f"))
    seeds = {column: (column.replace("seed_", "Seed "), "%+.1f") for column in rows.filter(like="seed_")}
    figures = {key: COLUMNS[key] for key in ("rating", "low", "high")}
    widgets.table(rows, {"label": "Model", **figures, **seeds}, "by-model")
    if undated:
        st.caption(plain(f"These rate only the whole season, so they are left out: {', '.join(undated)}."))


def most_alike(view: View, run: Run, final: pd.DataFrame, player: int) -> None:
    st.markdown(
        f"**Most like {plain(final.name[player])}**, by box-score rates and ratings at the end of the regular season"
    )
    similar = players.similar_players(view.ask(load_table, run.run_id, "player_profiles"), final, player)
    widgets.table(similar, {key: COLUMNS[key] for key in ("name", "team", "offense", "defense")}, "similar-players")


def against_truth(rows: pd.DataFrame) -> None:
    st.subheader("Against the truth", anchor=False)
    text = (
        "In a simulated league the truth is known. These ratings correlate with it at "
        f"{rows.rating.corr(rows.truth):.2f}"
    )
    covered = f", and {rows.truth.between(rows.low, rows.high).mean():.0%} of their 90% intervals hold it"
    st.write(f"{text}{covered if rows.low.notna().all() else ''}.")
    widgets.chart(charts.against_truth(rows))


def choose_day(view: View, state: PlayersState, run: Run) -> pd.Timestamp | None:
    """One of the mornings on which the run updated its ratings. None stands for its last, the final ratings."""
    dates, opening = view.ask(players.rating_paths, run).date, view.seasons.set_index("season").first_date[run.season]
    days = [f"{date:%Y-%m-%d}" for date in dates[dates > opening].unique()]
    if not days:
        return None
    day = choose(state.day, "As of", days, days[-1], lambda day: f"{pd.Timestamp(day):%d %b %Y}", "slider")
    return None if day == days[-1] else pd.Timestamp(day)


def offer_what_is_missing(view: View, season: str, runs: tuple[Run, ...]) -> None:
    if not view.seasons.set_index("season").with_players[season]:
        if not runs:
            view.offer(f"No lineup model is trained for {season}.", "Train ridge", [Request("ridge", season)])
    elif all(run.model != api.default_models("lineup")[0] for run in runs):
        why = f"Offense, defense and paths over time come from dynamic, which is not trained for {season}."
        view.offer(why, "Train dynamic", [Request(api.default_models("lineup")[0], season)])


def show(view: View, state: PlayersState) -> None:
    controls = st.columns([2, 3, 4, 2])
    with controls[0]:
        season = view.lineup_season(state.season)
    runs = tuple(api.lineup_runs(view.runs, season).values())
    offer_what_is_missing(view, season, runs)
    if not runs:
        return
    view.hold(runs)
    with controls[1]:
        run = view.choose_run(state.model, runs)
    with controls[2]:
        team = view.choose_team(state.team, season)
    abbreviations, stored = view.team_names(season).abbreviation.to_dict(), view.ask(table_names, run.run_id)

    def ratings_on(day: pd.Timestamp | None) -> pd.DataFrame:
        table = view.read(players.player_table, run, day)
        return table.assign(team=["/".join(abbreviations[team_id] for team_id in ids) for ids in table.teams])

    final = ratings_on(None)
    with controls[3]:
        floor = choose_minutes_floor(state.minutes_floor, "Minutes, at least", final.minutes.max() / 5)
    day = choose_day(view, state, run) if "rating_paths" in stored else None
    table = final if day is None else ratings_on(day)
    listed = final.index[(final.minutes >= floor) & final.teams.map(lambda ids: team is None or team in ids)]
    rows = table[table.index.isin(listed)]
    if rows.empty:
        st.info("No player has that many minutes. Lower the floor.")
        return

    through = view.read(players.rated_through, run) if day is None else day - pd.Timedelta(days=1)
    widgets.finding(headline(rows, run, f"through {long_date(through)}" if through else f"in {season}"))
    plot = st.container()
    widgets.table(rows, COLUMNS, "player-ratings")
    st.subheader("Side by side", anchor=False)
    names = final.name.map(searchable)
    compared = choose_many(state.compared, "Players", final.index.tolist(), listed[:2].tolist(), names.get, most=5)
    rated = [player for player in compared if player in table.index]
    with plot:
        if rows.offense.notna().all():
            widgets.wide_chart(charts.offense_and_defense(rows, table.loc[rated]), "ends")
        else:
            best = rows.head(15)
            widgets.chart(estimates.dots(best.assign(label=best.name, value=best.rating), "Net rating", "+.1f"))
    if unrated := [final.name[player] for player in compared if player not in rated]:
        st.caption(plain(f"{' and '.join(unrated)} had not yet played in {season} by that date."))
    if rated:
        widgets.table(table.loc[rated], COLUMNS, "side-by-side")
        if "rating_paths" in stored:
            over_time(view, state, run, final.name[compared])
        left, right = st.columns(2, gap="large")
        with left:
            under_each_model(view, runs, rated[0], final.name[rated[0]], day)
        if "player_profiles" in stored:
            with right:
                most_alike(view, run, final, rated[0])
    if "truth" in rows:
        against_truth(rows)


with page("Players", PlayersState) as (view, state):
    show(view, state)
