"""The controls that show a page's choices and change them.

A control is given its value from the page's state in every run, and hands the analyst's changes straight back.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import streamlit as st

from courtspace.ui.state import Choice

T = TypeVar("T")
N = TypeVar("N", int, float)


@dataclass
class _Widget:
    """What the browser holds for one control."""

    key: str
    value: object
    names: Sequence[str]
    generation: int


def bind(
    choice: Choice[Any], value: object, names: Sequence[str] = (), to_choice: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """The arguments with which a Streamlit widget shows `value`, among options with `names`, and changes `choice`.

    The browser sends every widget's value with every request, even with a poll that left before the page had changed.
    So when anything but the analyst changes a value or its name, a new widget takes the old one's place, and what the
    old one still sends is ignored.
    """
    slot = f"widget of {choice.name}"
    widget: _Widget = st.session_state.get(slot) or _Widget(choice.name, value, names, generation=0)
    if (widget.value, widget.names) != (value, names):
        widget = _Widget(f"{choice.name} {widget.generation + 1}", value, names, widget.generation + 1)
    st.session_state[slot] = widget
    st.session_state.setdefault(widget.key, value)

    def take_change() -> None:
        sent = st.session_state[widget.key]
        if st.session_state.get(slot) is widget and sent != widget.value:
            widget.value = sent
            choice.change(to_choice(sent))

    return {"key": widget.key, "on_change": take_change}


def _bind_options(choice: Choice[Any], value: object, options: Sequence[T], name: Callable[[T], str]) -> dict[str, Any]:
    """As `bind`. The browser says which option was picked by its name, so a repeated name gets a number."""
    names: dict[T, str] = {}
    seen: Counter[str] = Counter()
    for option in options:
        text = name(option)
        seen[text] += 1
        names[option] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return bind(choice, value, list(names.values())) | {"format_func": lambda option: names.get(option, str(option))}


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
    widget = _bind_options(choice, value, options, name)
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
    widget = _bind_options(choice, list(values), options, name)
    st.multiselect(label, options, max_selections=most, wrap=True, placeholder="None", **widget)
    return values


def number(choice: Choice[N], label: str, default: N, low: N, high: N) -> N:
    """A number from `low` to `high`, which is whole if they are."""
    allowed = choice.chosen if choice.chosen is not None and low <= choice.chosen <= high else None
    value = choice.settle(allowed, min(max(default, low), high))
    if isinstance(low, float):
        st.number_input(label, low, high, step=1.0, format="%.1f", **bind(choice, value))
    else:
        st.number_input(label, low, high, step=1, **bind(choice, value))
    return value
