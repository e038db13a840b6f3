"""Inside one run: its search, its training, its seeds, and how much of it is the network's."""

import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.view import View
from modeling.api import abilities, catalogue, inside
from modeling.api.comparison import RANKED_BY
from modeling.api.models import MODELS
from modeling.api.runs import Run

SETTINGS: dict[str, widgets.Column] = {
    "penalty": ("Penalty", "%,d"),
    "offense_penalty": ("Offense penalty", "%,d"),
    "defense_penalty": ("Defense penalty", "%,d"),
    "half_life": ("Half-life", "%,d", "Days after which a possession counts half"),
    "learning_rate": ("Learning rate", "%g"),
    "weight_decay": ("Weight decay", "%g"),
    "mse": ("Validation MSE", "%.6f"),
    "winner": "Winner",
}


def _search(search: inside.Search) -> None:
    """The first setting runs along the chart, the second has a line for each value, and others stay at the winner's."""
    st.subheader("The search", anchor=False)
    axes, winner = search.settings, search.winner
    columns = {axis: (axis.replace("_", " ").capitalize(), "%g") for axis in axes if axis not in SETTINGS} | SETTINGS
    names = {axis: columns[axis][0] for axis in axes}
    chosen = {axis: f"{names[axis].lower()} {winner[axis]:g}" for axis in axes}
    text = f"The validation folds chose {', '.join(chosen.values())}."
    if flat := [names[axis].lower() for axis in search.flat]:
        text += f" The surface is flat along {' and '.join(flat)}, so that choice means little."
    st.write(text)

    held = axes[2:]
    rows = search.holding(held)
    rows = rows.assign(x=rows[axes[0]], value=1000 * (rows.mse - winner.mse))
    series = {"All folds": rows}
    if len(axes) > 1:
        series = {f"{names[axes[1]]} {value:g}": some for value, some in rows.groupby(axes[1])}
    chart = estimates.lines(series, names[axes[0]], "Validation MSE above the best (thousandths)", ".2f")
    # A table of three settings is too wide to stand beside the chart.
    chart_place, table_place = (st.container(), st.container()) if held else st.columns([3, 2], gap="large")
    with chart_place:
        widgets.chart(chart.update_xaxes(type="log", tickvals=rows.x.unique(), tickformat="~g"))
        if held:
            st.caption(f"The chart holds {' and '.join(chosen[axis] for axis in held)}. The table has every candidate.")
    with table_place:
        widgets.table(search.candidates.sort_values("mse"), columns, "candidates")


def show(view: View, state: ComparisonState, runs: tuple[Run, ...], family: str, cohort: str) -> None:
    by_id = {run.run_id: run for run in sorted(runs, key=lambda run: run.season, reverse=True)}
    titles = {run_id: f"{catalogue.label(run)}, {run.season}" for run_id, run in by_id.items()}
    first_network = next((run_id for run_id, run in by_id.items() if abilities.is_network(run)), None)
    with st.columns(3)[0]:
        run = by_id[choose(state.inspected_run, "Run", list(by_id), first_network, titles.__getitem__)]
    widgets.finding(MODELS[run.model].about)
    size = f"{inside.parameter_count(run):,} parameters. " if abilities.is_network(run) else ""
    st.write(f"{size}Trained in {run.seconds:.1f} s. {widgets.plain(inside.training_note(run))}")
    if run.note:
        st.text(run.note)

    _seeds(view, run, family, cohort)
    if view.ask(abilities.has_search, run):
        _search(view.ask(inside.search, run))
    if view.ask(abilities.has_training_curves, run):
        _training(view, run)


def _seeds(view: View, run: Run, family: str, cohort: str) -> None:
    seeds = view.ask(inside.scores_by_seed, run, cohort)
    columns: dict[str, widgets.Column] = {"seed": "Seed"} if abilities.seeds(run) else {}
    columns |= {
        "value": leaderboard.METRICS[RANKED_BY[family]],
        "residual": ("Residual", "%.2f", "Root mean square of what the network adds to its base, per 100 possessions"),
        "nonlinear": ("Of which nonlinear", "%.2f", "The part that no value for each player at each end could give"),
        "unseen_players": ("Players unseen in training", "%d"),
        "with_unseen": ("Possessions with one", "%.1f%%"),
    }
    widgets.table(seeds, columns, "seeds")
    if len(seeds) > 1:
        st.caption(
            "The first seed is the leaderboard's. Seeds span "
            f"{seeds.value.max() - seeds.value.min():.4f}, so a smaller gap between models means little."
        )
    elif abilities.seeds(run):
        st.caption("The full preset trains several seeds, which show how stable this is.")


def _training(view: View, run: Run) -> None:
    st.subheader("Training", anchor=False)
    series, measure = view.ask(inside.training_curves, run)
    most_epochs = max(map(len, series.values()))
    widgets.chart(estimates.lines(series, "Epoch", measure, ".4f").update_xaxes(dtick=1 + most_epochs // 20))
