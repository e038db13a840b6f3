"""What happened on the floor: is a lineup's rating real, who matters to it, and can the model be trusted?"""

import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose_many, number
from courtspace.ui.lab.scenario import INTERVAL, RATING, Scenario
from courtspace.ui.widgets import plain
from modeling.api import lineups

ESTIMATES = {"observed": "Observed", "expected": "What the model expects", "shrunk": "Best estimate"}
FEWEST_NEW_FIVES = 20
EXAMPLE_RECORD = (18.0, 150)  # a net rating and its possessions, for a five that never played
NET_AXIS = "Net rating per 100 possessions, with its 90% interval"


def is_it_real(scenario: Scenario) -> None:
    five = scenario.choose_five()
    real = scenario.answers.own_record(five)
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
    table = scenario.answers.is_it_real(five, (net, possessions))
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
    splits = scenario.answers.splits(scenario.team, players)
    labels = [_who_is_on(scenario, on, players) for on in splits.on]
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
        _interaction(scenario, players)


def _who_is_on(scenario: Scenario, on: tuple[int, ...], players: list[int]) -> str:
    if not on:
        return "None of them"
    return scenario.names(on) if len(on) == len(players) else f"{scenario.names(on)} only"


def _stability(seeds: int, lowest: float, highest: float) -> str:
    if seeds == 1:
        return "One seed"
    return "Seeds agree" if lowest > 0 or highest < 0 else "Within seed noise"


def _interaction(scenario: Scenario, pair: list[int]) -> None:
    st.subheader("Is the pair more than the sum of its parts?", anchor=False)
    found = scenario.answers.observed_interaction(scenario.team, pair)
    if found is None:
        st.info("They did not play both together and apart, so there is nothing to compare.")
        return
    verdict = "more than noise explains" if found.is_clear else "no more than noise"
    st.write(
        f"Beyond {plain(found.model)}, they did {found.value:+.1f} together (90% interval {found.low:+.1f} to "
        f"{found.high:+.1f}): {verdict}."
    )
    table = scenario.answers.fitted_interactions(scenario.team, pair)
    if len(table):
        table = table.assign(steady=list(map(_stability, table.seeds, table.lowest, table.highest)))
        extremes: dict[str, widgets.Column] = {"lowest": ("Lowest seed", "%+.2f"), "highest": ("Highest seed", "%+.2f")}
        widgets.table(
            table, {"model": "Network", "mean": ("Interaction", "%+.2f"), **extremes, "steady": "Stability"}, "pair"
        )
        st.caption(
            "In their most-used five. This is how a network happened to fit, not chemistry, unless Model Comparison "
            "shows it beating its own additive part on unseen games."
        )


def contributions(scenario: Scenario) -> None:
    five, opponent = scenario.choose_five(), scenario.choose_opponent()
    rows = scenario.describe(scenario.answers.contributions(five, opponent)).sort_values("net", ascending=False)
    best = rows.iloc[0]
    widgets.finding(
        f"{best['name']} adds the most: {best.net:+.1f} of the {rows.net.sum():+.1f} by which this "
        "five differs from an average one."
    )
    scenario.warn_of_little_seen([*five, *opponent])
    scored, allowed = scenario.answers.points(five, opponent)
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
    view, run = scenario.view, scenario.run
    runs = view.ask(lineups.runs_with_new_lineups, tuple(view.runs), run)
    if not runs:
        st.info("This check needs a holdout, and the season is too young to have one.")
        return
    view.hold(runs)
    table, slope = view.ask(lineups.new_lineups, runs)
    if len(table) < FEWEST_NEW_FIVES:
        st.info(f"Only {len(table)} fives first played after training ended, which is too few for this check.")
        return
    seasons = ", ".join(sorted(each.season for each in runs))
    widgets.finding(
        f"For {len(table):,} fives that first played after training ended, a predicted point was worth "
        f"{slope.text('.2f')}."
    )
    series = {"Observed, with its 95% interval": lineups.observed_against_predicted(table)}
    chart = estimates.lines(series, "Predicted net rating (points per 100 possessions)", "Observed net rating", "+.0f")
    widgets.chart(estimates.diagonal(chart, next(iter(series.values())).x))
    st.caption(
        f"Holdout games of {seasons}, under {plain(scenario.answers.model)}, against the opponents that each five "
        "met. A slope of 1 is right; less means that the model overstates differences between lineups, and more that "
        "it understates them."
    )
    if view.simulated:
        st.write(
            f"In this simulated league, {view.ask(lineups.swap_coverage, run):.0%} of the 90% intervals for "
            "random swaps hold the truth."
        )
