"""Inside one run: its search, its training, its seeds, and how much of it is the network's."""

import pandas as pd
import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.view import View
from modeling import api
from modeling.evaluation import diagnostics
from modeling.evaluation.leaderboard import RANKED_BY, ranking_metric
from modeling.runs.registry import MODELS
from modeling.store.runs import Run, load_table, table_names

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


def _search(candidates: pd.DataFrame) -> None:
    """The first setting runs along the chart, the second has a line for each value, and others stay at the winner's."""
    st.subheader("The search", anchor=False)
    axes, winner = list(candidates.columns.drop(["mse", "winner"])), candidates[candidates.winner].iloc[0]
    names = {axis: SETTINGS[axis][0] for axis in axes}
    chosen = {axis: f"{names[axis].lower()} {winner[axis]:g}" for axis in axes}
    text = f"The validation folds chose {', '.join(chosen.values())}."
    if flat := [names[axis].lower() for axis in diagnostics.flat_axes(candidates)]:
        text += f" The surface is flat along {' and '.join(flat)}, so that choice means little."
    st.write(text)

    held = axes[2:]
    rows = candidates[(candidates[held] == winner[held]).all(axis=1)]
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
        widgets.table(candidates.sort_values("mse"), SETTINGS, "candidates")


def show(view: View, state: ComparisonState, runs: tuple[Run, ...], family: str, cohort: str) -> None:
    by_id = {run.run_id: run for run in sorted(runs, key=lambda run: run.season, reverse=True)}
    titles = {run_id: f"{api.label(run)}, {run.season}" for run_id, run in by_id.items()}
    first_network = next((run_id for run_id, run in by_id.items() if "parameters" in run.summary), None)
    with st.columns(3)[0]:
        run = by_id[choose(state.inspected_run, "Run", list(by_id), first_network, titles.__getitem__)]
    widgets.finding(MODELS[run.model].about)
    size = f"{run.summary['parameters']:,} parameters. " if "parameters" in run.summary else ""
    st.write(f"{size}Trained in {run.seconds:.1f} s. {widgets.plain(run.summary.get('note', ''))}")
    if run.note:
        st.text(run.note)

    seeds = diagnostics.by_seed(view.ask(load_table, run.run_id, "game_scores"), cohort, ranking_metric(family))
    columns: dict[str, widgets.Column] = {"seed": "Seed"} if "seeds" in run.summary else {}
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
    elif "seeds" in run.summary:
        st.caption("The full preset trains several seeds, which show how stable this is.")

    names = view.ask(table_names, run.run_id)
    if "candidates" in names:
        _search(view.ask(load_table, run.run_id, "candidates"))
    if "curves" in names:
        st.subheader("Training", anchor=False)
        series, measure = view.ask(api.training_curves, run)
        widgets.chart(
            estimates.lines(series, "Epoch", measure, ".4f").update_xaxes(
                dtick=1 + max(map(len, series.values())) // 20
            )
        )
