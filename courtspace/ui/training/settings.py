"""The fields for a model's settings, made from its typed settings. What is typed into them is part of the link."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from courtspace.ui.controls import bind
from courtspace.ui.page_states import TrainingState
from courtspace.ui.state import Choice
from courtspace.ui.widgets import plain
from modeling.api.catalogue import setting_text
from modeling.api.models import MODELS

Schema = Mapping[str, Any]  # of one setting, in JSON Schema
BOUNDS = {"exclusiveMinimum": "above", "minimum": "at least", "exclusiveMaximum": "below", "maximum": "at most"}
LONGEST_TEXT = 400  # characters
LARGEST = 2**53 - 1  # the bound of a number that has none; a browser holds no larger whole number


def show(state: TrainingState, model: str, preset: str) -> dict[str, Any]:
    """Draw a model's settings in a panel, and give their values. They have not been checked against each other."""
    entry = MODELS[model]
    schemas = type(entry.quick).model_json_schema().get("properties", {})
    panel = st.expander(f"**Settings of {model}**. {plain(entry.about)}")
    if not schemas:
        panel.caption("It has no settings.")
    columns, values = panel.columns(4), {}
    for position, (name, schema) in enumerate(schemas.items()):
        with columns[position % len(columns)]:
            values[name] = _field(state.settings[model, name], name, schema, entry.preset_values[preset][name])
    return values


def _field(choice: Choice[str], name: str, schema: Schema, usual: Any) -> Any:
    """One setting's widget and value. Its choice holds text, and nothing while the value is the preset's.

    A type with no widget of its own gets a text field, and the model's settings check what is typed there.
    """
    options = schema.get("anyOf", [schema])
    kinds = [option for option in options if option.get("type") != "null"]
    may_be_empty, kind = len(kinds) < len(options), kinds[0] if len(kinds) == 1 else {}
    is_list, item = kind.get("type") == "array", kind.get("items", kind)
    label, hint = plain(name.replace("_", " ").capitalize()), _hint(schema.get("description", ""), item, is_list)
    text = _text(usual) if choice.chosen is None else choice.chosen

    def widget(value: object) -> dict[str, Any]:
        def to_choice(new: object) -> str | None:
            return None if _text(new) == _text(usual) else _text(new)

        return {"help": hint} | bind(choice, value, to_choice=to_choice)

    if "enum" in item:
        by_text = {_text(option): option for option in item["enum"]}
        if is_list:
            picked = [by_text[option] for option in text.split(", ") if option in by_text]
            return st.multiselect(label, item["enum"], **widget(picked))
        empty = None if may_be_empty else 0
        return st.selectbox(label, item["enum"], empty, **widget(by_text.get(text, usual if text else None)))
    if kind.get("type") == "boolean" and not may_be_empty:
        return st.checkbox(label, **widget(text == _text(True)))
    if kind.get("type") in ("integer", "number"):
        return _number_field(label, kind, text, usual, may_be_empty, widget)
    typed = st.text_input(label, max_chars=LONGEST_TEXT, **widget(text[:LONGEST_TEXT]))
    if typed == _text(usual):
        return usual
    return None if may_be_empty and not typed else typed


def _number_field(
    label: str, kind: Schema, text: str, usual: Any, may_be_empty: bool, widget: Callable[[object], dict[str, Any]]
) -> Any:
    is_whole = kind["type"] == "integer"
    number: Any = int if is_whole else float
    low = number(kind.get("minimum", kind.get("exclusiveMinimum", -LARGEST)))
    high = number(kind.get("maximum", kind.get("exclusiveMaximum", LARGEST)))
    value = None if usual is None or (may_be_empty and not text) else number(usual)
    with suppress(ValueError):
        if low <= number(text) <= high:
            value = number(text)
    tenth_of_its_magnitude = 10.0 ** (math.floor(math.log10(abs(usual or 1))) - 1)
    step = kind.get("multipleOf", 1) if is_whole else tenth_of_its_magnitude
    empty: Any = None if may_be_empty else "min"  # Streamlit lets a field be emptied only if its default is None
    return st.number_input(label, low, high, empty, step, "%d" if is_whole else "%g", **widget(value))


def _text(value: object) -> str:
    return "" if value is None else setting_text(value)


def _hint(description: str, item: Schema, is_list: bool) -> str | None:
    bounds = " and ".join(f"{words} {item[bound]:,.10g}" for bound, words in BOUNDS.items() if bound in item)
    if not bounds:
        return description or None
    rule = f"One or several with commas between, each {bounds}." if is_list else f"{bounds.capitalize()}."
    return f"{description} {rule}".strip()
