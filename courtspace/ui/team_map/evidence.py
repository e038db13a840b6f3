"""How stable the map is, and which of the case study's claims it bears out."""

import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.team_map.selection import Selection
from modeling.api.teams import map_verdicts


def show(chosen: Selection) -> None:
    space = chosen.space
    st.subheader("What the map holds", anchor=False)
    if len(space.by_seed) > 1:
        text = f"Two seeds agree on {space.agreement(*space.by_seed[:2]):.0%} of a team's five nearest neighbors."
    else:
        text = "This map has one seed; the full preset trains five, and shows how far they agree."
    if space.resampled is not None:
        text += f" With the games drawn again, {space.agreement(space.vectors, space.resampled[0]):.0%} of them stay."
    st.write(text)
    games = chosen.trained_on or chosen.season
    st.write(f"A textbook case study claims this of team embeddings. On this map's vectors for the games of {games}:")
    widgets.claims(map_verdicts(space, chosen.teams, chosen.season), "map-claims")
