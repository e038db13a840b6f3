"""A card for each of the season's main findings, with a link to the page that tells more."""

from dataclasses import dataclass

import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.frame import link
from courtspace.ui.view import View
from modeling.api import catalogue, players
from modeling.api.lineups import lineup_runs
from modeling.api.runs import Run

LEADERS = 3
FAMILIES = {"lineup": "Lineup models", "game": "Game forecasts"}


@dataclass(frozen=True)
class Card:
    title: str
    text: str
    page: str
    family: str | None = None  # of the leaderboard that it sums up


def show(view: View, season: str) -> None:
    cards = _cards(view, season)
    if not cards:
        first = view.read(catalogue.starting_requests, season)
        view.offer(f"Nothing is trained for {season} yet.", "Train the first models", first)
        return
    for column, card in zip(st.columns(len(cards), border=True), cards):
        parameters = {"family": card.family} if card.family else {}
        with column:
            st.markdown(f"**{card.title}**", help=leaderboard.EXPLANATIONS[card.family] if card.family else None)
            st.markdown(widgets.plain(card.text))
            link(card.page, season=season, **parameters)


def _cards(view: View, season: str) -> list[Card]:
    cards = []
    if runs := list(lineup_runs(view.runs, season).values()):
        cards.append(Card("Highest-rated players", _tell_leaders(view, runs[0]), "Players"))
    for family, title in FAMILIES.items():
        board = leaderboard.load(view, season, family)
        if len(board):
            cards.append(Card(title, leaderboard.sentence(board, family), "Model Comparison", family))
    return cards


def _tell_leaders(view: View, run: Run) -> str:
    best = view.read(players.best_players, run, LEADERS)
    leaders = ", ".join(f"{player.name} ({player.rating:+.1f})" for player in best.itertuples())
    error = f", each give or take {best.rating_error.mean():.1f}" if best.rating_error.notna().all() else ""
    text = f"{leaders}, in net points per 100 possessions under {catalogue.label(run)}{error}."
    if through := view.read(players.rated_through, run):
        text += f" As they stood after the games of {widgets.long_date(through)}."
    return text
