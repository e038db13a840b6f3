"""Changing a five: one swap, every replacement, and the best fives of a roster."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.lab.scenario import INTERVAL, RATING, Scenario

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
    scores = scenario.answers.score(five, (leaving, joining), opponent).set_index("scenario")
    before, after, change = scores.loc["lineup"], scores.loc["swapped"], scores.loc["change"]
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
        by_model = scenario.answers.score_under_every_model(five, (leaving, joining), opponent)
    _changes_under_every_model(by_model[by_model.scenario == "change"])


def _changes_under_every_model(changes: pd.DataFrame) -> None:
    has_several_seeds = changes.model.duplicated(keep=False)
    with_seed = changes.model + ", seed " + changes.seed.astype(str)
    changes = changes.assign(label=with_seed.where(has_several_seeds, changes.model))
    if len(changes) > 1:
        better = (changes.net > 0).sum()
        worse = len(changes) - better
        verdict = f"disagree: {better} say better, {worse} worse" if better and worse else "agree on the direction"
        st.write(f"The {len(changes)} trained models and seeds {verdict}.")
    widgets.chart(estimates.dots(changes.assign(value=changes.net), AXIS, "+.1f"))
    widgets.table(changes, {"label": "Model", **CHANGE}, "swap")
    st.caption(
        "A network has no interval of its own, so it takes the width of its base's, or of ridge's on the "
        "same possessions. "
        "Models with one number for each player split a change evenly between the two ends."
    )


def replacements(scenario: Scenario) -> None:
    five, columns = scenario.choose_five(), st.columns(3)
    with columns[0]:
        leaving = choose(scenario.state.player_out, "Who is out", five, five[0], scenario.option)
    with columns[1]:
        source = choose(
            scenario.state.replacements_from, "From", ["roster", "league"], name="The {}".format, look="buttons"
        )
    with columns[2]:
        floor = scenario.choose_floor()
    team = scenario.team if source == "roster" else None
    rows = scenario.describe(scenario.answers.replacements(five, leaving, team, floor))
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
    # Those who left start out in the list of the locked out, where the analyst can see them and let them back in.
    found = scenario.answers.best_fives(
        scenario.team, locked_in, locked_out, floor, opponent, any_five=kind == "any", with_departed=True
    )
    rows, best = found.table, found.table.iloc[0]
    ranked = f"{found.ranked:,} fives" if kind == "any" else f"{found.ranked:,} playable fives"
    text = f"The best of {ranked} is {scenario.names(best.players)}, at {best.net:+.1f} points per 100 possessions"
    widgets.finding(f"{text} (90% interval {best.low:+.1f} to {best.high:+.1f}).")
    scenario.warn_of_little_seen(best.players)
    notes = [_note_on_five(playable, unusual) for playable, unusual in zip(rows.playable, rows.unusual)]
    rows = rows.assign(label=rows.players.map(scenario.names), note=notes)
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


def _note_on_five(playable: bool, unusual: bool) -> str | None:
    if not playable:
        return "Not playable"
    return "Unlike any five seen" if unusual else None
