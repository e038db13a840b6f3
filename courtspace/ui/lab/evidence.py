"""What happened on the floor: is a lineup's rating real, who matters to it, and can the model be trusted?"""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose_many, number
from courtspace.ui.lab.scenario import INTERVAL, RATING, Scenario
from courtspace.ui.widgets import plain
from modeling import api
from modeling.analysis.what_ifs import evidence
from modeling.analysis.what_ifs.counterfactual import pair_interaction, shapley
from modeling.analysis.what_ifs.scorer import Z_90
from modeling.api.lineups import new_lineups, swap_coverage
from modeling.evaluation.calibration import reliability
from modeling.store.runs import table_names

ESTIMATES = {"observed": "Observed", "expected": "What the model expects", "shrunk": "Best estimate"}
FEWEST_NEW_FIVES = 20
EXAMPLE_RECORD = (18.0, 150)  # a net rating and its possessions, for a five that never played
NET_AXIS = "Net rating per 100 possessions, with its 90% interval"


def is_it_real(scenario: Scenario) -> None:
    five, scorer = scenario.choose_five(), scenario.scorer()
    record = evidence.observed(scenario.lab.record(five)[evidence.ENDS]).dropna()
    real = (round(float(record.net.iloc[0]), 1), round(record.possessions.iloc[0])) if len(record) else None
    usual_net, usual_possessions = real or EXAMPLE_RECORD
    left, right, _ = st.columns(3)
    with left:
        net = number(scenario.state.observed_net, "Observed net rating", usual_net, -600.0, 600.0)
    with right:
        possessions = number(
            scenario.state.observed_possessions, "Possessions at each end", usual_possessions, 1, 20_000
        )
    if real is None:
        st.caption("These five did not play together, so the figures above are only an example. Type in your own.")
    elif (net, possessions) != real:
        st.caption(f"These figures are not the five's own. It had {real[0]:+.1f} over {real[1]:,} possessions.")
    table = evidence.judge(scorer, five, net, possessions, evidence.own_spread(scorer, scenario.lab.fives))
    best = table.loc["shrunk"]
    text = (
        f"{net:+.1f} over {possessions:,.0f} possessions is best read as {best.net:+.1f} (90% interval "
        f"{best.low:+.1f} to {best.high:+.1f})"
    )
    widgets.finding(f"{text}: the observed figure earns {table.weight['observed']:.0%} of the weight.")
    scenario.warn_of_little_seen(five)
    rows = table.assign(label=table.index.map(ESTIMATES), value=table.net)
    widgets.chart(estimates.dots(rows, NET_AXIS, "+.1f"))
    widgets.table(rows, {"label": "Estimate", "net": ("Net", RATING), **INTERVAL}, "is-it-real")
    st.caption(
        "The best estimate weighs the two by their precision. The model's interval includes how far "
        "fives stray from the "
        "sum of their players. The observed figure is not adjusted for opponents, and the model has seen it too."
    )


def with_and_without(scenario: Scenario) -> None:
    roster = scenario.lab.roster(scenario.team)
    players = choose_many(scenario.state.split_players, "Players", roster, roster[:2], scenario.option, most=3)
    if not players:
        st.info("Choose up to three players.")
        return
    fives = scenario.lab.team_fives(scenario.team)
    splits = evidence.with_and_without(scenario.scorer(), fives, players)
    labels = [f"{scenario.names(on)}{' only' * (len(on) < len(players))}" if on else "None of them" for on in splits.on]
    rows = splits.assign(label=labels, value=splits.net)
    first, last = rows.iloc[0], rows.iloc[-1]
    without = f", and {last.net:+.1f} without" if not last.on else ""
    widgets.finding(f"The team's net rating is {first.net:+.1f} with {scenario.names(first.on)} on the floor{without}.")
    widgets.chart(estimates.dots(rows, NET_AXIS, "+.1f"))
    columns: dict[str, widgets.Column] = {"label": "On the floor", "possessions": ("Possessions", "%,.0f")}
    columns |= {"offense": ("Scored", "%.1f"), "defense": ("Allowed", "%.1f"), "net": ("Net", RATING), **INTERVAL}
    widgets.table(
        rows, columns | {"expected": ("Model", RATING, "For the same fives, against average opponents")}, "splits"
    )
    if len(players) == 2:
        _interaction(scenario, fives, players)


def _interaction(scenario: Scenario, fives: pd.DataFrame, pair: list[int]) -> None:
    st.subheader("Is the pair more than the sum of its parts?", anchor=False)
    additive = next((name for name, run in scenario.runs.items() if "network" not in run.summary), scenario.model)
    found = evidence.observed_interaction(evidence.with_and_without(scenario.scorer(additive), fives, pair))
    if found is None:
        st.info("They did not play both together and apart, so there is nothing to compare.")
        return
    value, reach = found[0], Z_90 * found[1]
    verdict = "more than noise explains" if abs(value) > reach else "no more than noise"
    st.write(
        f"Beyond {plain(additive)}, they did {value:+.1f} together (90% interval {value - reach:+.1f} to "
        f"{value + reach:+.1f}): {verdict}."
    )
    five = next(five.tolist() for five in fives.players if set(pair) <= set(five))
    rows = []
    for name, run in scenario.runs.items():
        if run.summary.get("network", "additive") != "additive":
            seeds = pair_interaction(scenario.scorer(name), five, pair)
            steady = (
                "One seed"
                if len(seeds) == 1
                else "Seeds agree"
                if seeds.min() * seeds.max() > 0
                else "Within seed noise"
            )
            rows.append((name, seeds.mean(), seeds.min(), seeds.max(), steady))
    if rows:
        table = pd.DataFrame(rows, columns=["model", "mean", "lowest", "highest", "steady"])
        spread: dict[str, widgets.Column] = {"lowest": ("Lowest seed", "%+.2f"), "highest": ("Highest seed", "%+.2f")}
        widgets.table(
            table, {"model": "Network", "mean": ("Interaction", "%+.2f"), **spread, "steady": "Stability"}, "pair"
        )
        st.caption(
            "In their most-used five. This is how a network happened to fit, not chemistry, unless Model Comparison "
            "shows it beating its own additive part on unseen games."
        )


def contributions(scenario: Scenario) -> None:
    five, opponent, scorer = scenario.choose_five(), scenario.choose_opponent(), scenario.scorer()
    rows = scenario.describe(shapley(scorer, five, scenario.lab.background(scorer), opponent)).sort_values(
        "net", ascending=False
    )
    best = rows.iloc[0]
    widgets.finding(
        f"{best['name']} adds the most: {best.net:+.1f} of the {rows.net.sum():+.1f} by which this "
        "five differs from an average one."
    )
    scenario.warn_of_little_seen([*five, *opponent])
    scored, allowed = scorer.rate(pd.DataFrame([five]).to_numpy(), opponent)[0, 0]
    cards = {
        "With the ball, it scores": f"{scored:.1f}",
        "With the roles swapped, it allows": f"{allowed:.1f}",
        "Net rating": f"{scored - allowed:+.1f}",
    }
    for column, (title, value) in zip(st.columns(3, border=True), cards.items()):
        column.metric(title, value)
    widgets.chart(estimates.drivers(rows.set_index("name").net, "Shapley value (points per 100 possessions)"))
    columns: dict[str, widgets.Column] = {"name": "Player", "role": "Role", "offense": ("With the ball", RATING)}
    widgets.table(
        rows,
        columns | {"defense": ("Without it", RATING, "Points saved"), "net": ("Net", RATING), "mark": "Note"},
        "shapley",
    )
    st.caption(
        "A Shapley value is what a player adds, averaged over every order in which the five could "
        "replace typical players. "
        "It divides the model's prediction, and is not a cause."
    )


def validation(scenario: Scenario) -> None:
    view, run = scenario.view, scenario.runs[scenario.model]
    runs = tuple(each for each in api.current_runs(view.runs) if api.recipe(each) == api.recipe(run))
    runs = tuple(each for each in runs if "new_units" in view.ask(table_names, each.run_id))
    if not runs:
        st.info("This check needs a holdout, and the season is too young to have one.")
        return
    view.hold(runs)
    table, slope = view.ask(new_lineups, runs)
    if len(table) < FEWEST_NEW_FIVES:
        st.info(f"Only {len(table)} fives first played after training ended, which is too few for this check.")
        return
    seasons = ", ".join(sorted(each.season for each in runs))
    widgets.finding(
        f"For {len(table):,} fives that first played after training ended, a predicted point was worth "
        f"{slope.text('.2f')}."
    )
    series = {"Observed, with its 95% interval": reliability(table.predicted, table.observed, weights=table.weight)}
    chart = estimates.lines(series, "Predicted net rating (points per 100 possessions)", "Observed net rating", "+.0f")
    widgets.chart(estimates.diagonal(chart, next(iter(series.values())).x))
    st.caption(
        f"Holdout games of {seasons}, under {plain(scenario.model)}, against the opponents that each five met. A "
        "slope of 1 is "
        "right; less means that the model overstates differences between lineups, and more that it understates them."
    )
    if view.simulated:
        st.write(
            f"In this simulated league, {view.ask(swap_coverage, run):.0%} of the 90% intervals for "
            "random swaps hold the truth."
        )
