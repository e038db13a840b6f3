"""Transfer Learning: how much last season helps, and for how long."""

import pandas as pd
import streamlit as st

from courtspace import widgets
from courtspace.charts import BLUE, GREY, ORANGE, estimates
from courtspace.controls import choose
from courtspace.frame import page
from courtspace.page_states import TransferState
from courtspace.view import View
from modeling import results
from modeling.jobs.request import Request
from modeling.seasons import shift_season
from modeling.store.runs import Run
from modeling.teams.curves import OPENING_GAMES, Transfer

ARMS = {"random": "Cold start (random)", "warm": "Warm start", "shrunk": "Warm start, shrunk"}
ARMS |= {"ridge": "From zero (ridge)", "prior-ridge": "From last season (prior-ridge)"}
POOLED = "pooled"
MOST_SEASONS = 5


def curves(transfer: Transfer, measure: str, spec: str, name: str) -> None:
    rows, colors = transfer.curves, [GREY, ORANGE, BLUE]
    rows = rows.assign(x=(rows.first_game - 1 + rows.last_game) / 2, arm=rows.arm.map(ARMS))
    arms = list(rows.groupby("arm", sort=False))
    gains = {
        arm: some.rename(columns={"gain": "value", "gain_low": "low", "gain_high": "high"}) for arm, some in arms[1:]
    }
    losses = {arm: some.rename(columns={"loss": "value", "loss_low": "low", "loss_high": "high"}) for arm, some in arms}
    figures = [
        estimates.lines(gains, "Games played in the league", "Gain over the cold start", f"+{spec}", True, colors[1:]),
        estimates.lines(losses, "Games played in the league", f"{measure} (lower is better)", spec, colors=colors),
    ]
    for column, figure in zip(st.columns(2), figures):
        shaded = {"fillcolor": GREY, "opacity": 0.1, "line_width": 0, "annotation_position": "top left"}
        figure.add_vrect(
            0, min(OPENING_GAMES, rows.last_game.max()), annotation_text=f"First {OPENING_GAMES}", **shaded
        )
        if 0 < transfer.helps_until < rows.last_game.max():
            side = "left" if transfer.helps_until > rows.last_game.max() / 2 else "right"
            line = {"line": {"dash": "dot", "color": GREY}, "annotation_position": f"bottom {side}"}
            figure.add_vline(transfer.helps_until, annotation_text="No clear gain after here", **line)
        with column:
            widgets.chart(figure)
    with st.expander("The numbers"):
        columns: dict[str, widgets.Column] = {
            "arm": "Start",
            "first_game": "From game",
            "last_game": "To game",
        }
        columns |= {"loss": (measure, f"%{spec}"), "gain": ("Gain", f"%+{spec}")}
        widgets.table(
            rows,
            columns | {"gain_low": ("95% low", f"%+{spec}"), "gain_high": ("95% high", f"%+{spec}")},
            name,
        )


def verdict(transfer: Transfer, what: str, measure: str, spec: str) -> str:
    opening, games = transfer.opening, min(OPENING_GAMES, transfer.curves.last_game.max())
    verb = {1: "helps", 0: "makes no clear difference", -1: "hurts"}[opening.sign]
    text = (
        f"Starting from last season's {what} {verb} over the first {games} games: a gain in {measure} of "
        f"{opening.text(spec)}."
    )
    if not transfer.helps_until:
        return text
    if transfer.helps_until >= transfer.curves.last_game.max():
        return f"{text} It still helps at the end."
    return f"{text} After about {transfer.helps_until:,} games no further gain can be shown."


def widths(view: View, seasons: list[str]) -> None:
    st.subheader("How wide should an embedding be?", anchor=False)
    trained = results.by_season(view.runs, "width-sweep")
    runs = tuple(trained[season] for season in seasons if season in trained)
    if not runs:
        view.offer(
            f"The widths have not been compared for {seasons[-1]}.",
            "Compare widths",
            [Request("width-sweep", seasons[-1])],
        )
        return
    rows = view.ask(results.width_sweep, runs)
    best, narrowest = rows.loc[rows.brier.idxmin()], rows.width.min()
    clear = f"Width {best.width:.0f} is clearly better than" if best.gain_low > 0 else "No width is clearly better than"
    st.write(f"{clear} the narrowest, {narrowest}, in {', '.join(run.season for run in runs)}.")
    band = {"low": rows.brier.iloc[0] - rows.gain_high, "high": rows.brier.iloc[0] - rows.gain_low}
    series = {
        "Brier, with the 95% interval of its gap to the narrowest": pd.DataFrame(
            {"x": rows.width, "value": rows.brier, **band}
        )
    }
    left, right = st.columns(2)
    with left:
        figure = estimates.lines(series, "Embedding width", "Brier (lower is better)", ".4f")
        widgets.chart(figure.update_xaxes(type="log", tickvals=rows.width))
    with right:
        columns: dict[str, widgets.Column] = {
            "width": "Width",
            "parameters": ("Parameters", "%,d"),
            "brier": ("Brier", "%.4f"),
        }
        columns |= {
            "gain": ("Gain", "%+.4f"),
            "gain_low": ("95% low", "%+.4f"),
            "gain_high": ("95% high", "%+.4f"),
        }
        widgets.table(rows, columns, "widths")


def teams(view: View, runs: tuple[Run, ...]) -> None:
    transfer = view.ask(results.team_transfer, runs)
    widgets.finding(verdict(transfer, "team embeddings", "Brier", "+.4f"))
    curves(transfer, "Brier", ".3f", "team-transfer")
    factors = ", ".join(
        f"{run.summary['shrink']:.2f}" + " (a default)" * (not run.summary["shrink_chosen"]) for run in runs
    )
    st.caption(
        "The network is refit as games arrive and always predicts the next ones; the starts differ only in the team "
        "vectors. Brier is the mean squared error of the win probability, and a gain is the cold start's Brier less "
        "another's on the same games. Bands are 95% intervals over games and seeds. Shrinking factor, "
        f"chosen on earlier seasons: {factors}."
    )
    st.write("A textbook case study claims this of a warm start. On these games:")
    widgets.claims(view.ask(results.transfer_verdicts, runs), "transfer-claims")


def players(view: View, runs: tuple[Run, ...]) -> None:
    st.subheader("The same for player ratings", anchor=False)
    transfer = view.ask(results.player_transfer, runs)
    if transfer is None:
        st.info("Player ratings need play-by-play for the season and the one before it. Import both to see this curve.")
        return
    st.write(verdict(transfer, "ratings", "squared margin error", "+.1f"))
    curves(transfer, "Squared margin error", ".0f", "player-transfer")
    st.caption("Each game's margin is predicted from the lineups that played, with ratings from earlier games only.")


def show(view: View, state: TransferState) -> None:
    loaded = list(view.seasons.season)
    possible = [season for season in loaded if shift_season(season, -1) in loaded]
    if not possible:
        st.info("Transfer learning starts from the season before, so it needs two seasons in a row. Import one more.")
        return
    trained = results.by_season(view.runs, "transfer")
    with st.columns(4)[0]:
        options = [POOLED] * (len(trained) > 1) + possible[::-1]
        default = POOLED if len(trained) > 1 else next(iter(trained), possible[-1])
        choice = choose(
            state.season,
            "Season",
            options,
            default,
            lambda s: f"All {len(trained)}, pooled" if s == POOLED else s,
        )
    seasons = list(trained) if choice == POOLED else [choice]
    if seasons[0] not in trained:
        view.offer(f"The walk through {choice} has not been run.", "Run it", [Request("transfer", choice)])
        return
    runs = tuple(trained[season] for season in seasons)
    view.hold([*runs, *results.by_season(view.runs, "width-sweep").values()])
    teams(view, runs)
    if missing := [season for season in possible[-MOST_SEASONS:] if season not in trained]:
        why = "One season's interval is wide, and pooling seasons narrows it."
        view.offer(why, f"Add {', '.join(missing)}", [Request("transfer", season) for season in missing])
    players(view, runs)
    widths(view, seasons)


with page("Transfer Learning", TransferState) as (view, state):
    show(view, state)
