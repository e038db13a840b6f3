"""The controls that show a page's choices and change them.

A control remembers nothing. It is given its value from the page's state in every run, and hands a change straight back.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

import streamlit as st

from courtspace.state import Choice

T = TypeVar("T")
N = TypeVar("N", int, float)
MINUTES_FLOORS = [0, 100, 250, 500, 1000, 1500]


def bind(choice: Choice[Any], value: object, to_choice: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """The arguments with which a Streamlit widget shows `value` and changes `choice`."""
    st.session_state[choice.name] = value
    return {"key": choice.name, "on_change": lambda: choice.change(to_choice(st.session_state[choice.name]))}


def choose(
    choice: Choice[T],
    label: str,
    options: Sequence[T],
    default: T | None = None,
    name: Callable[[T], str] = str,
    look: Literal["menu", "buttons", "slider"] = "menu",
) -> T:
    """One of `options`: the chosen one if it is among them, or else `default`, or else the first."""
    allowed = choice.chosen if choice.chosen in options else None
    value = choice.settle(allowed, default if default is not None and default in options else options[0])
    widget: dict[str, Any] = bind(choice, value) | {"format_func": _distinct_names(options, name)}
    if look == "buttons":
        st.segmented_control(label, options, required=True, **widget)
    elif look == "slider" and len(options) > 1:
        st.select_slider(label, options, **widget)
    else:
        st.selectbox(label, options, **widget)
    return value


def choose_many(
    choice: Choice[list[T]],
    label: str,
    options: Sequence[T],
    default: Sequence[T] = (),
    name: Callable[[T], str] = str,
    most: int | None = None,
) -> list[T]:
    """Those chosen that are among `options`. If some were chosen and none is left, the default returns."""
    offered = set(options)

    def among_options(wanted: Sequence[T]) -> list[T]:
        return [option for option in dict.fromkeys(wanted) if option in offered][:most]

    allowed = (among_options(choice.chosen) or None) if choice.chosen else choice.chosen
    values = choice.settle(allowed, among_options(default))
    widget: dict[str, Any] = bind(choice, list(values), list) | {"format_func": _distinct_names(options, name)}
    st.multiselect(label, options, max_selections=most, wrap=True, placeholder="None", **widget)
    return values


def choose_minutes_floor(choice: Choice[int], label: str, usual: float) -> int:
    """The fewest minutes that a player must have played. The default is the nearest round number below `usual`."""
    return choose(choice, label, MINUTES_FLOORS, max(floor for floor in MINUTES_FLOORS if floor <= usual))


def number(choice: Choice[N], label: str, default: N, low: N, high: N) -> N:
    """A number from `low` to `high`, which is whole if they are."""
    allowed = choice.chosen if choice.chosen is not None and low <= choice.chosen <= high else None
    value = choice.settle(allowed, min(max(default, low), high))
    if isinstance(low, float):
        st.number_input(label, low, high, step=1.0, format="%.1f", **bind(choice, value))
    else:
        st.number_input(label, low, high, step=1, **bind(choice, value))
    return value


def _distinct_names(options: Sequence[T], name: Callable[[T], str]) -> Callable[[T], str]:
    """The browser says which option was picked by its name, so a repeated name gets a number."""
    names: dict[T, str] = {}
    seen: Counter[str] = Counter()
    for option in options:
        text = name(option)
        seen[text] += 1
        names[option] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return lambda option: names.get(option, str(option))
