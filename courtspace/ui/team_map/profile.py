"""The chosen team's statistics in the chosen season, and the teams nearest to it."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import teams as charts
from courtspace.ui.team_map.selection import Selection

NEIGHBORS: dict[str, widgets.Column] = {
    "name": "Team",
    "distance": ("Distance", "%.2f", "Between the two vectors"),
    "seeds": ("Seeds", "%.0f%%", "The share of seeds that also put it among the five nearest"),
    "resamples": ("Resamples", "%.0f%%", "The same when the seasons' games are drawn again at random"),
}


def show(chosen: Selection) -> None:
    st.subheader(widgets.plain(f"{chosen.name}, {chosen.season}"), anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        _statistics(chosen)
    with right:
        when = f"by their wins in {chosen.trained_on}" if chosen.trained_on else "that season"
        st.markdown(f"**Nearest teams {when}**")
        widgets.table(_neighbors(chosen, same_season=True), NEIGHBORS, "nearest-teams")
        if chosen.named.season.nunique() > 1:
            st.markdown("**Nearest in other seasons**, each against its own league")
            widgets.table(_neighbors(chosen, same_season=False), NEIGHBORS, "nearest-in-history")


def _statistics(chosen: Selection) -> None:
    games = chosen.named.games[chosen.row]
    if pd.isna(games):
        st.info(f"They have no regular-season box score in {chosen.season}.")
        return
    widgets.chart(charts.profile(chosen.space.profile(chosen.row)))
    st.caption(
        f"From the totals of their regular-season games in {chosen.season}, {games:.0f} in all. Bars run from the "
        "league's mean. Ratings are points per 100 possessions, pace is possessions a game, and the rest are "
        "percentages."
    )


def _neighbors(chosen: Selection, same_season: bool) -> pd.DataFrame:
    near = chosen.space.neighbours(chosen.row, same_season)
    names = chosen.named.name[near.index]
    if not same_season:
        learned_from = near.season.map(lambda season: chosen.space.trained_on.get(season, season))
        names = names + ", " + learned_from
    return near.assign(name=names, seeds=100 * near.seeds, resamples=100 * near.resamples)
