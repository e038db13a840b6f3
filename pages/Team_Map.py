"""Team Map: teams placed by their learned vectors."""

import numpy as np
import pandas as pd
import streamlit as st

from courtspace import widgets
from courtspace.charts import teams as charts
from courtspace.controls import choose
from courtspace.frame import page
from courtspace.page_states import TeamMapState
from courtspace.view import View
from courtspace.widgets import plain
from modeling import results
from modeling.jobs.request import Request
from modeling.store import league
from modeling.store.runs import Run, load_table
from modeling.teams.claims import structure_claims
from modeling.teams.maps import TeamMap
from modeling.teams.rates import LABELS
from modeling.teams.regimes import FALSE_ALARMS
from modeling.teams.vectors import vectors_of

MAPS = {"style": "Playing style", "embedding": "Wins only"}
SHADES = {"team": "Team", "net": "Strength", "pace": "Pace", "threes": "Shot mix"}
SHADES |= {"conference": "Conference", "division": "Division", "cluster": "Cluster"}
NEIGHBOURS: dict[str, widgets.Column] = {
    "name": "Team",
    "distance": ("Distance", "%.2f", "Between the two vectors"),
    "seeds": ("Seeds", "%.0f%%", "The share of seeds that also put it among the five nearest"),
    "resamples": ("Resamples", "%.0f%%", "The same when the seasons' games are drawn again at random"),
}


def follow_click(state: TeamMapState) -> None:
    for point in st.session_state.map_chart.selection.points:
        if clicked := point.get("customdata"):
            (team,) = clicked.values() if isinstance(clicked, dict) else clicked
            state.team.change(int(team))


def neighbours(space: TeamMap, named: pd.DataFrame, row: int, same_season: bool) -> pd.DataFrame:
    near = space.neighbours(row, same_season)
    names = named.name[near.index] if same_season else near.season + " " + named.name[near.index]
    return near.assign(name=names, seeds=100 * near.seeds, resamples=100 * near.resamples)


def team_detail(space: TeamMap, named: pd.DataFrame, row: int) -> None:
    st.subheader(plain(f"{named.name[row]}, {named.season[row]}"), anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        widgets.chart(charts.profile(space.profile(row)))
        st.caption(
            "Bars run from the league's mean. Ratings are points per 100 possessions, pace is possessions a game, "
            "and the rest are percentages."
        )
    with right:
        st.markdown("**Nearest teams that season**")
        widgets.table(neighbours(space, named, row, True), NEIGHBOURS, "nearest-teams")
        if named.season.nunique() > 1:
            st.markdown("**Nearest in other seasons**, each against its own league")
            widgets.table(neighbours(space, named, row, False), NEIGHBOURS, "nearest-in-history")


def through_the_season(view: View, run: Run, space: TeamMap, teams: pd.DataFrame, team: int) -> None:
    season, names = teams.season.iloc[0], teams.set_index("team_id").name
    paths, changes, swings = (
        view.ask(load_table, run.run_id, name).loc[lambda rows: rows.season == season]
        for name in ("team_paths", "regimes", "regime_rosters")
    )
    st.subheader("Through the season", anchor=False)
    if team not in set(paths.team_id):
        st.info("A path starts with a team's eighth game, which has not been played yet.")
        return
    own = changes[changes.team_id == team]
    if own.empty:
        st.write(f"The {plain(names[team])} moved no more than noise would move them.")
    for change in own.itertuples():
        size = f"Net rating moved by {change.net_change:+.1f}, give or take {change.net_error:.1f}."
        st.write(f"The {plain(names[team])} changed in {change.kind} around {change.game_date:%d %B}. {size}")
    x, y = (vectors_of(paths) @ space.axes).T
    path = charts.season_path(teams, paths.assign(x=x, y=y), space.axis_labels("PCA"), team, changes)
    widgets.wide_chart(path, "path")
    st.caption(
        "Each point reads the games so far, the recent ones most. A regime change is a move larger than seed and "
        f"sampling noise produce; about {sum(FALSE_ALARMS.values()):.0%} of teams that did not change are flagged too."
    )
    if changes.empty:
        return
    players = view.read(league.players)
    swings = swings.assign(gained=swings.minutes_after - swings.minutes_before).sort_values(
        "gained", key=lambda m: -m.abs()
    )
    told = [f"{players[row.player_id]} {row.move} ({row.gained:+.0f} min)" for row in swings.itertuples()]
    around = pd.Series(told, swings.team_id, dtype="str").groupby(level=0).agg(lambda some: "; ".join(some.head(4)))
    rows = changes.assign(
        name=changes.team_id.map(names), date=changes.game_date.dt.date, around=changes.team_id.map(around)
    )
    columns: dict[str, widgets.Column] = {"name": "Team", "date": "From", "kind": "Changed in"}
    columns |= {
        "net_change": ("Net rating", "%+.1f"),
        "around": ("Roster around that date", None, "Change in minutes a game"),
    }
    widgets.table(rows.sort_values("date"), columns, "regime-changes", wrap=True)


def evidence(space: TeamMap, teams: pd.DataFrame) -> None:
    st.subheader("What the map holds", anchor=False)
    probe = ", ".join(f"{LABELS[name].lower()} {value:.2f}" for name, value in space.probe().items())
    text = f"A linear read-out of the vectors recovers, for held-out teams and against their own season (R²): {probe}."
    if len(space.by_seed) > 1:
        text += f" Two seeds agree on {space.agreement(*space.by_seed[:2]):.0%} of a team's five nearest neighbours."
    else:
        text += " This map has one seed; the full preset trains five, and shows how far they agree."
    if space.resampled is not None:
        text += f" With the games drawn again, {space.agreement(space.vectors, space.resampled[0]):.0%} of them stay."
    st.write(text)
    st.write("A textbook case study claims this of team embeddings. On this map and season:")
    widgets.claims(
        structure_claims(space, teams[["team_id", "conference", "division"]], teams.season.iloc[0]),
        "map-claims",
    )


def show(view: View, state: TeamMapState) -> None:
    trained = {model: results.by_season(view.runs, model) for model in MAPS}
    controls = st.columns([3, 2.2, 2.4, 3.4])
    with controls[0]:
        default = "embedding" if trained["embedding"] and not trained["style"] else "style"
        model = choose(state.map, "Map", list(MAPS), default, MAPS.__getitem__, "buttons")
    latest = view.seasons.season.iloc[-1]
    if not trained[model]:
        view.offer(
            f"The {MAPS[model].lower()} map is not trained on these games yet.",
            "Train it",
            [Request(model, latest)],
        )
        return
    runs = tuple(trained[model].values())
    view.hold(runs[-1:] if model == "style" else runs)
    space = view.ask(results.style_map, runs[-1]) if model == "style" else view.ask(results.embedding_map, runs)
    known = view.read(league.teams).set_index(["season", "team_id"])
    latest_names = known.groupby("team_id").last()  # for a team that has not played in its vector's season
    named = space.teams.join(known, on=["season", "team_id"]).fillna(
        space.teams[["team_id"]].join(latest_names, on="team_id")
    )
    with controls[1]:
        method = choose(state.projection, "Projection", ["PCA", "t-SNE"], look="buttons")
    with controls[2]:
        shade = choose(state.color, "Colour by", list(SHADES), name=SHADES.__getitem__)
    seasons = list(named.season.unique())
    season = choose(state.season, "Season", seasons, seasons[-1], look="slider")
    teams = named[named.season == season]
    teams = teams.assign(hover=[f"{row.name}: net {row.net:+.1f}, pace {row.pace:.1f}" for row in teams.itertuples()])
    with controls[3]:
        names = teams.set_index("team_id").name.sort_values()
        team = choose(
            state.team, "Team", names.index.tolist(), int(teams.sort_values("net").team_id.iloc[-1]), names.get
        )
    row = int(teams.index[teams.team_id == team][0])

    nearest = neighbours(space, named, row, True).name
    likeness = "play most like" if model == "style" else "sit nearest to"
    widgets.finding(f"In {season} the {names[team]} {likeness} the {' and the '.join(nearest.head(2))}.")
    values = None if shade == "team" else space.clusters[teams.index] if shade == "cluster" else teams[shade]
    others = space.by_seed if space.resampled is None else space.resampled
    cloud = others[:, row] @ space.axes if method == "PCA" and len(others) > 1 else np.empty((0, 2))
    figure = charts.team_map(
        teams,
        space.positions(method)[teams.index],
        space.axis_labels(method),
        None if values is None else values.rename(LABELS.get(shade, shade)),
        team,
        cloud,
    )
    widgets.wide_chart(figure, "map", key="map_chart", on_select=lambda: follow_click(state), selection_mode="points")
    notes = ["Click a team for its profile."]
    if len(cloud):
        source = "under other seeds" if space.resampled is None else "if its games were drawn again"
        notes.append(f"Gold dots show where it might stand {source}.")
    if method == "PCA":
        notes.append(f"These two axes hold {space.explained().sum():.0%} of the differences between teams.")
    if model == "embedding":
        notes.append(
            "The network also sees form, so these vectors hold only what form misses. "
            f"{trained[model][season].summary['note']}"
        )
    st.caption(" ".join(notes))

    team_detail(space, named, row)
    if model == "style":
        through_the_season(view, runs[-1], space, teams, team)
    evidence(space, teams)
    if runs[-1].season != latest:
        view.offer(f"This map ends with {runs[-1].season}.", f"Extend it to {latest}", [Request(model, latest)])


with page("Team Map", TeamMapState) as (view, state):
    show(view, state)
