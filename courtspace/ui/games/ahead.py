"""Games that have not been played: any matchup, and the schedule."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.games import FORECAST
from courtspace.ui.page_states import GamesState, SideChoices
from courtspace.ui.view import View
from courtspace.ui.widgets import long_date, plain, searchable
from modeling.api import data, games
from modeling.api.games import Forecaster, Matchup, Side, fair_odds
from modeling.api.runs import Run

REST = {0: "Back to back", 1: "One day off", 2: "Two days off", 3: "Three days off"}
SITES = {"home": "Home court", "neutral": "Neutral"}
ROTATIONS = {"fit": "Everyone fit", "latest": "As in recent games"}
DRIVERS = {"players": "Players", "team": "Team, beyond its players", "form": "Recent form", "home": "Home court"}
DRIVERS |= {"tired": "Rest", "rest": "Rest"}


def choose_side(
    view: View, model: Forecaster, choices: SideChoices, label: str, teams: pd.Series, default: int
) -> Side:
    left, right = st.columns([3, 2])
    with left:
        team = choose(choices.team, label, teams.index.tolist(), default, teams.get)
    with right:
        rest = choose(choices.rest, "Rest", list(REST), 1, REST.__getitem__)
    roster, name = model.roster(team).index.tolist(), view.read(data.player_names).map(searchable).get
    out = choose_many(choices.out, "Out", roster, name=name)
    available = [player for player in roster if player not in out]
    starters = choose_many(choices.starters, "Starters, if known", available, name=name, most=5)
    return Side(team, rest, out, starters)


def outlook(view: View, game: Matchup, names: list[str], through: str) -> None:
    favourite, chance = (names[0], game.probability) if game.margin >= 0 else (names[1], 1 - game.probability)
    widgets.finding(f"The {favourite} are favoured by {abs(game.margin):.1f}, and win {chance:.0%} of the time.")
    figures = {
        "Home win probability": f"{game.probability:.0%}",
        "Fair home spread": f"{-game.margin:+.1f}",
        "Fair odds, home": f"{fair_odds(game.probability):+d} ({1 / game.probability:.2f})",
        "Fair odds, away": f"{fair_odds(1 - game.probability):+d} ({1 / (1 - game.probability):.2f})",
    }
    for column, (title, value) in zip(st.columns(4, border=True), figures.items()):
        column.metric(title, value)
    st.caption(f"From games through {long_date(through)}. Odds are American, then decimal, with no bookmaker's margin.")
    why, *sides = st.columns([4, 3, 3], gap="medium")
    with why:
        st.markdown("**What drives it**")
        widgets.chart(estimates.drivers(game.drivers.groupby(DRIVERS, sort=False).sum(), "Points for the home side"))
    columns: dict[str, widgets.Column] = {
        "name": "Player",
        "minutes": ("Minutes", "%.0f"),
        "rating": ("Rating", "%+.1f", f"Net points per 100 possessions, through {long_date(through)}"),
    }
    for column, name, minutes, key in zip(sides, names, game.minutes, ("home", "away")):
        with column:
            st.markdown(f"**{plain(name)}**")
            widgets.table(minutes.join(view.read(data.player_names)), columns, f"{key}-minutes")
    st.caption(
        f"These ratings are the forecast's own, from every game through {long_date(through)}. "
        "Those on Home and Players stop where the regular season does."
    )


def matchup(view: View, state: GamesState, run: Run, teams: pd.Series, neutral: bool, fit: bool) -> None:
    model, best = view.ask(games.forecaster, run), view.read(data.standings, run.season).name
    teams = teams[teams.index.isin(model.rotations.team_id)]
    defaults = [*teams.index[teams.isin(best.head(2))], *teams.index]
    sides = []
    labeled = {"Home": state.home, "Away": state.away}
    for column, (label, choices), default in zip(st.columns(2, gap="large"), labeled.items(), defaults):
        with column:
            sides.append(choose_side(view, model, choices, label, teams, default))
    game = model.forecast(sides[0], sides[1], neutral, fit)
    outlook(view, game, [teams[side.team_id] for side in sides], games.forecast_through(run))


def upcoming(view: View, run: Run, teams: pd.Series) -> None:
    if (rows := view.read(games.upcoming_games, run)).empty:
        return
    st.subheader("Upcoming games", anchor=False)
    rows = rows.assign(
        date=rows.game_date.dt.date,
        home=rows.home_team_id.map(teams),
        away=rows.away_team_id.map(teams),
        probability=100 * rows.probability,
        site=pd.Series("Neutral", rows.index).where(rows.neutral),
    )
    widgets.table(rows, FORECAST | {"site": "Site"}, "upcoming-games")
    st.caption(
        f"From games through {long_date(games.forecast_through(run))}, with each team's recent rotation and "
        "its rest. Injuries and roster moves since then are not known to it; mark players out above."
    )


def show(view: View, state: GamesState, run: Run, controls: list[DeltaGenerator]) -> None:
    teams = view.team_names(run.season).name
    with controls[0]:
        site = choose(state.site, "Site", list(SITES), name=SITES.__getitem__, look="buttons")
    with controls[1]:
        rotation = choose(state.rotations, "Rotations", list(ROTATIONS), name=ROTATIONS.__getitem__, look="buttons")
    with widgets.errors_shown():
        matchup(view, state, run, teams, site == "neutral", rotation == "fit")
    if run.season == view.seasons.season.iloc[-1]:
        upcoming(view, run, teams)
