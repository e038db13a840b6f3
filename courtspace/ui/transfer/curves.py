"""What a warm start gains through a season, for teams and for players.

The sentence, the charts' marks and the table are all made from the stretches of one `Transfer`.
"""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import BLUE, GREY, ORANGE, estimates
from courtspace.ui.view import View
from modeling.api.runs import Run
from modeling.api.transfer import (
    FROM_LAST_SEASON,
    FROM_ZERO,
    Stretch,
    Transfer,
    player_transfer,
    shrinking_factor,
    team_transfer,
    transfer_verdicts,
)

ARMS = {
    "random": "Cold start (random)",
    "warm": "Warm start",
    "shrunk": "Warm start, shrunk",
    FROM_ZERO: f"From zero ({FROM_ZERO})",
    FROM_LAST_SEASON: f"From last season ({FROM_LAST_SEASON})",
}
COLORS = [GREY, ORANGE, BLUE]  # by arm, the cold start first
EFFECT_WORDS = {
    "clear gain": "helps",
    "clear loss": "hurts",
    "unclear": "makes no clear difference",
}
GAMES_AXIS = "Games played in the league"


@dataclass(frozen=True)
class Subject:
    carried: str  # what is taken over from last season
    measure: str
    measure_in_sentence: str
    decimals: int
    download: str


TEAMS = Subject("team embeddings", "Brier", "Brier", 4, "team-transfer")
PLAYERS = Subject("ratings", "Squared margin error", "squared margin error", 1, "player-transfer")


def show_teams(view: View, runs: tuple[Run, ...]) -> None:
    transfer = view.ask(team_transfer, runs)
    widgets.finding(f"{_tell_opening(transfer, TEAMS)} {_tell_last_gain(transfer)}")
    _charts_and_table(transfer, TEAMS)
    st.caption(
        "The network is refit as games arrive and always predicts the next ones; the starts differ only in the team "
        "vectors. Brier is the mean squared error of the win probability, and a gain is the cold start's Brier less "
        "another's on the same games. Each point is a stretch of the league's games, and bands are 95% intervals over "
        "games and seeds. A gain is clear when its interval lies above zero, which one stretch in forty does by "
        f"chance. Shrinking factor, chosen on earlier seasons: {', '.join(map(_tell_factor, runs))}."
    )
    st.write("A textbook case study claims this of a warm start. On these games:")
    widgets.claims(view.ask(transfer_verdicts, runs), "transfer-claims")


def show_players(view: View, runs: tuple[Run, ...]) -> None:
    st.subheader("The same for player ratings", anchor=False)
    transfer = view.ask(player_transfer, runs)
    if transfer is None:
        st.info("Player ratings need play-by-play for the season and the one before it. Import both to see this curve.")
        return
    st.write(f"{_tell_opening(transfer, PLAYERS)} {_tell_last_gain(transfer)}")
    _charts_and_table(transfer, PLAYERS)
    st.caption(
        "Each game's margin is predicted from the lineups that played, with ratings from earlier games only. "
        f"These curves cover {', '.join(transfer.seasons)}."
    )


def _tell_factor(run: Run) -> str:
    factor, was_chosen = shrinking_factor(run)
    text = f"{factor:.2f} for {run.season}"
    return text if was_chosen else f"{text} (a default)"


def _tell_opening(transfer: Transfer, subject: Subject) -> str:
    opening = transfer.opening
    if opening.verdict == "too few games":
        return f"Too few games have been scored to tell whether last season's {subject.carried} help at the start."
    text = (
        f"Starting from last season's {subject.carried} {EFFECT_WORDS[opening.verdict]} over "
        f"{_tell_opening_games(transfer)}: a gain in {subject.measure_in_sentence} of "
        f"{opening.gain.text(f'+.{subject.decimals}f')}."
    )
    shrunk = transfer.stretches.get("shrunk")
    if shrunk and shrunk[0].verdict != opening.verdict:
        return f"{text} Shrunk, that start {EFFECT_WORDS[shrunk[0].verdict]}."
    return text


def _tell_opening_games(transfer: Transfer) -> str:
    opening = transfer.opening
    if opening.first_game > 1:  # play-by-play begins later in the season
        return _tell_games(opening)
    return (
        f"the first {opening.last_game:,} games of the league (about {transfer.team_games(opening.last_game)} a team)"
    )


def _tell_games(stretch: Stretch) -> str:
    return f"league games {stretch.first_game:,} to {stretch.last_game:,}"


def _tell_last_gain(transfer: Transfer) -> str:
    last = transfer.last_clear_gain
    if last is None:
        return "No stretch of the season shows a clear gain."
    condition = " with the start shrunk" if last.arm == "shrunk" else ""
    if last.last_game < transfer.last_game:
        return (
            f"The last clear gain{condition} comes in {_tell_games(last)}, "
            f"by when a team has played about {transfer.team_games(last.last_game)} games."
        )
    unbroken = all(stretch.verdict == "clear gain" for stretch in transfer.stretches[last.arm])
    caveat = "" if unbroken else ", though not in every stretch before it"
    return f"There is a clear gain{condition} in the last stretch, {_tell_games(last)}{caveat}."


def _charts_and_table(transfer: Transfer, subject: Subject) -> None:
    rows = transfer.table()
    rows = rows.assign(start=rows.arm.map(ARMS), x=(rows.first_game - 1 + rows.last_game) / 2)
    warm_starts = rows.arm != rows.arm.iloc[0]
    spec = f".{subject.decimals}f"
    gains = estimates.lines(
        _series(rows[warm_starts], "gain"), GAMES_AXIS, "Gain over the cold start", f"+{spec}", True, COLORS[1:]
    )
    losses = estimates.lines(
        _series(rows, "loss"), GAMES_AXIS, f"{subject.measure} (lower is better)", spec, colors=COLORS
    )
    for column, figure in zip(st.columns(2), (gains, losses)):
        with column:
            widgets.chart(_mark_stretches(figure, transfer))
    columns: dict[str, widgets.Column] = {
        "start": "Start",
        "first_game": "From league game",
        "last_game": "To league game",
        "loss": (subject.measure, f"%{spec}"),
        "gain": ("Gain", f"%+{spec}"),
        "gain_low": ("95% low", f"%+{spec}"),
        "gain_high": ("95% high", f"%+{spec}"),
        "verdict": "Verdict",
    }
    with st.expander("The numbers"):
        widgets.table(rows.assign(verdict=rows.verdict.where(warm_starts)), columns, subject.download)


def _series(rows: pd.DataFrame, quantity: str) -> dict[str, pd.DataFrame]:
    """For each start, the `quantity` with its band, as a chart of lines takes them."""
    names = {quantity: "value", f"{quantity}_low": "low", f"{quantity}_high": "high"}
    return {start: some.rename(columns=names) for start, some in rows.groupby("start", sort=False)}


def _mark_stretches(figure: go.Figure, transfer: Transfer) -> go.Figure:
    """Shade the opening stretch, and draw a line after the last one with a clear gain."""
    opening, last = transfer.opening, transfer.last_clear_gain
    figure.add_vrect(
        opening.first_game - 1,
        opening.last_game,
        annotation_text=f"Games {opening.first_game} to {opening.last_game}",
        annotation_position="top left",
        fillcolor=GREY,
        opacity=0.1,
        line_width=0,
    )
    if last is not None and last.last_game < transfer.last_game:
        side = "left" if last.last_game > transfer.last_game / 2 else "right"
        figure.add_vline(
            last.last_game,
            annotation_text="No clear gain after here",
            annotation_position=f"bottom {side}",
            line={"dash": "dot", "color": GREY},
        )
    return figure
