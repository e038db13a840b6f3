"""The case study's claims about team embeddings, tested against one-hot teams."""

import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.view import View
from modeling.api import comparison
from modeling.api.inside import parameter_count
from modeling.api.runs import Run


def show(view: View, runs: tuple[Run, ...]) -> None:
    pairs = comparison.network_pairs(runs)
    if not pairs:
        st.info("This needs both one-hot and embedding. Train what is missing on the leaderboard.")
        return
    found = view.ask(comparison.embedding_verdicts, pairs)
    if found:
        widgets.finding(f"Embeddings gain {found[0].interval.text('+.4f')} in Brier over one-hot teams.")
    seasons = ", ".join(sorted({run.season for run in pairs}))
    one_hot, embedding = pairs[-2:]
    st.write(
        f"A textbook case study claims more. Here the two meet on {seasons}; the embedding network has "
        f"{parameter_count(embedding):,} parameters and the one-hot network {parameter_count(one_hot):,}."
    )
    widgets.claims(found, "embedding-claims")
