"""The fields for a model's settings, made from its typed settings. What is typed into them is part of the link."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from courtspace.ui.controls import bind
from courtspace.ui.page_states import TrainingState
from courtspace.ui.state import Choice
from modeling.runs.catalogue import setting_text
from modeling.runs.registry import MODELS

Schema = Mapping[str, Any]  # of one setting, in JSON Schema
BOUNDS = {"exclusiveMinimum": "above", "minimum": "at least", "exclusiveMaximum": "below", "maximum": "at most"}
LONGEST_LIST = 400  # characters


def show(state: TrainingState, model: str, preset: str) -> dict[str, Any]:
    """Draw a model's settings in a panel, and give their values. They have not been checked against each other."""
    entry = MODELS[model]
    schemas = type(entry.quick).model_json_schema()["properties"]
    panel = st.expander(f"**Settings of {model}**. {entry.about}")
    if not schemas:
        panel.caption("It has no settings.")
    columns, values = panel.columns(4), {}
    for position, (name, schema) in enumerate(schemas.items()):
        with columns[position % len(columns)]:
            values[name] = _field(state.settings[model, name], name, schema, entry.preset_values[preset][name])
    return values


def _field(choice: Choice[str], name: str, schema: Schema, usual: Any) -> Any:
    """One setting's widget and value. Its choice holds text, and nothing while the value is the preset's."""
    kind = next((option for option in schema.get("anyOf", ()) if option["type"] != "null"), schema)
    is_list, item = kind["type"] == "array", kind.get("items", kind)
    label, hint = name.replace("_", " ").capitalize(), _hint(schema.get("description", ""), item, is_list)
    text = _text(usual) if choice.chosen is None else choice.chosen

    def widget(value: object) -> dict[str, Any]:
        return {"help": hint} | bind(
            choice, value, to_choice=lambda new: None if _text(new) == _text(usual) else _text(new)
        )

    if "enum" in item and is_list:
        picked = [option for option in text.split(", ") if option in item["enum"]]
        return st.multiselect(label, item["enum"], **widget(picked))
    if "enum" in item:
        return st.selectbox(label, item["enum"], **widget(text if text in item["enum"] else usual))
    if is_list:
        return st.text_input(label, max_chars=LONGEST_LIST, **widget(text[:LONGEST_LIST]))

    is_whole, may_be_empty = kind["type"] == "integer", "anyOf" in schema
    number: Any = int if is_whole else float
    low = number(kind.get("minimum", kind.get("exclusiveMinimum")))
    high = number(kind.get("maximum", kind.get("exclusiveMaximum")))
    value = None if usual is None or (may_be_empty and not text) else number(usual)
    with suppress(ValueError):
        value = number(text) if low <= number(text) <= high else value
    step = kind.get("multipleOf", 1) if is_whole else 10.0 ** (math.floor(math.log10(abs(usual or 1))) - 1)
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
