"""Changing a five: one swap, every replacement, and the best fives of a roster."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.lab.scenario import INTERVAL, RATING, Scenario
from modeling.analysis.what_ifs.counterfactual import possible_fives, rank_replacements, score_lineup
from modeling.analysis.what_ifs.scorer import Scorer

CHANGE: dict[str, widgets.Column] = {
    "net": ("Net change", RATING),
    **INTERVAL,
    "offense": ("Scored", RATING, "Change in points scored per 100 possessions"),
    "defense": ("Allowed", RATING, "Change in points allowed, so lower is better"),
}
AXIS = "Change in net rating per 100, with its 90% interval"


def swap(scenario: Scenario) -> None:
    five, (left, right, last) = scenario.choose_five(), st.columns(3)
    with left:
        leaving = choose(scenario.state.player_out, "Take out", five, five[-1], scenario.option)
    with right:
        others = [player for player in scenario.everyone if player not in five]
        joining = choose(scenario.state.player_in, "Put in", others, name=scenario.option)
    opponent = scenario.choose_opponent(last)

    def scores(scorer: Scorer) -> pd.DataFrame:
        return score_lineup(scorer, five, (leaving, joining), opponent)

    before, after, change = (row for _, row in scores(scenario.scorer().first_seed()).iterrows())
    text = (
        f"{scenario.name(joining)} for {scenario.name(leaving)} changes this five by {change.net:+.1f} points "
        "per 100 possessions"
    )
    doubt = " That could be nothing." if change.low < 0 < change.high else ""
    widgets.finding(f"{text} (90% interval {change.low:+.1f} to {change.high:+.1f}).{doubt}")
    scenario.warn_of_little_seen([*five, joining, *opponent])
    cards = {"net": ("Net rating", "+.1f"), "offense": ("Points scored", ".1f"), "defense": ("Points allowed", ".1f")}
    for column, (key, (title, spec)) in zip(st.columns(3, border=True), cards.items()):
        moved = f"{change[key]:+.1f} from {before[key]:{spec}}"
        column.metric(
            f"{title} after the swap", f"{after[key]:{spec}}", moved, "inverse" if key == "defense" else "normal"
        )

    with st.spinner("Loading the other models"):
        changes = pd.concat(
            {name: scores(scenario.view.scorer(run)) for name, run in scenario.runs.items()}, names=["model"]
        )
    changes = changes[changes.scenario == "change"].reset_index("model")
    several = changes.model.duplicated(keep=False)
    changes["label"] = changes.model.where(~several, changes.model + ", seed " + changes.seed.astype(str))
    if len(changes) > 1:
        up = (changes.net > 0).sum()
        verdict = (
            "agree on the direction"
            if up in (0, len(changes))
            else f"disagree: {up} say better, {len(changes) - up} worse"
        )
        st.write(f"The {len(changes)} trained models and seeds {verdict}.")
    widgets.chart(estimates.dots(changes.assign(value=changes.net), AXIS, "+.1f"))
    widgets.table(changes, {"label": "Model", **CHANGE}, "swap")
    st.caption(
        "A network has no interval of its own, so it takes the width of its base's, or of ridge's on the "
        "same possessions. "
        "Models with one number for each player split a change evenly between the two ends."
    )


def replacements(scenario: Scenario) -> None:
    five, columns, lab = scenario.choose_five(), st.columns(3), scenario.lab
    with columns[0]:
        leaving = choose(scenario.state.player_out, "Who is out", five, five[0], scenario.option)
    with columns[1]:
        source = choose(
            scenario.state.replacements_from, "From", ["roster", "league"], name="The {}".format, look="buttons"
        )
    with columns[2]:
        floor = scenario.choose_floor()
    pool = lab.available(scenario.team if source == "roster" else None, floor)
    rows = scenario.describe(rank_replacements(scenario.scorer(), five, leaving, pool))
    if rows.empty:
        st.info("Nobody else has that many minutes. Lower the floor.")
        return
    best = rows.iloc[0]
    text = (
        f"The best of {len(rows)} replacements for {scenario.name(leaving)} is {best['name']}, at "
        f"{best.net:+.1f} points per 100 possessions"
    )
    widgets.finding(f"{text} (90% interval {best.low:+.1f} to {best.high:+.1f}).")
    widgets.chart(
        estimates.dots(rows.head(12).assign(label=lambda top: top.name, value=lambda top: top.net), AXIS, "+.1f")
    )
    about: dict[str, widgets.Column] = {
        "name": "Player",
        "team": "Team",
        "role": ("Role", None, "Inferred from box-score rates"),
    }
    widgets.table(rows, about | CHANGE | {"minutes": ("Minutes", "%,.0f"), "mark": "Note"}, "replacements")


def best_fives(scenario: Scenario) -> None:
    roster, columns, lab = scenario.lab.roster(scenario.team), st.columns([3, 3, 2, 2.4]), scenario.lab
    with columns[0]:
        locked_in = choose_many(scenario.state.locked_in, "Locked in", roster, name=scenario.option, most=5)
    with columns[1]:
        gone = lab.departed(scenario.team)
        locked_out = choose_many(scenario.state.locked_out, "Locked out", roster, gone, scenario.option)
    with columns[2]:
        floor = scenario.choose_floor()
    with columns[3]:
        kind = choose(scenario.state.kind_of_five, "Fives", ["playable", "any"], name=str.capitalize, look="buttons")
    opponent = scenario.choose_opponent()
    fives = possible_fives(lab.roster(scenario.team, floor), locked_in, [*locked_out, *opponent])
    rows = lab.best_fives(scenario.scorer(), fives, opponent, kind == "any")
    best = rows.iloc[0]
    ranked = f"{len(fives):,} fives" if kind == "any" else f"{lab.roles.playable(fives).sum():,} playable fives"
    text = f"The best of {ranked} is {scenario.names(best.players)}, at {best.net:+.1f} points per 100 possessions"
    widgets.finding(f"{text} (90% interval {best.low:+.1f} to {best.high:+.1f}).")
    scenario.warn_of_little_seen(best.players)
    notes = zip(rows.playable, rows.unusual)
    rows = rows.assign(
        label=rows.players.map(scenario.names),
        note=[
            "Not playable" if not playable else "Unlike any five seen" if unusual else None
            for playable, unusual in notes
        ],
    )
    surnames = rows.players.map(lambda five: ", ".join(scenario.name(player).split(" ", 1)[-1] for player in five))
    leaders = rows.assign(label=surnames, value=rows.net).head(8)
    widgets.wide_chart(estimates.dots(leaders, "Net rating per 100, with its 90% interval", "+.1f"), "fives")
    together: dict[str, widgets.Column] = {
        "together": ("Played", "%,.0f", "Possessions together at each end"),
        "note": "Note",
    }
    widgets.table(rows, {"label": "Five", "net": ("Net", RATING), **INTERVAL, **together}, "best-fives")
    st.caption(
        "Roles come from rebounds, blocks, assists and three-point attempts. A five is playable when its size, ball "
        "handling and shooting lie within what 99% of the league's possessions had. The best of many is likelier to be "
        "overrated than underrated."
    )
