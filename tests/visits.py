"""Pages run without a browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from courtspace.ui.frame import PAGES

ROOT = Path(__file__).parents[1]


class Visit(AppTest):
    """Every run of the page sees the same workspace."""

    def _run(self, *arguments, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COURTSPACE_DB", str(self.workspace.path))
            # Most of a visit's time would go on searching every installed package for components.
            patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", lambda *_: [])
            return super()._run(*arguments, **options)


def visit(served, title, secrets=None, **parameters):
    app = Visit(ROOT / "streamlit_app.py", default_timeout=120).switch_page(PAGES[title][0])
    app.workspace = served
    app.query_params.update(parameters)
    if secrets:
        app.secrets["courtspace"] = secrets
    assert not app.run().exception
    return app


def headline(app):
    return next(text.value for text in app.markdown if text.value.startswith("#####"))


def press(app, label):
    assert not next(button for button in app.button if label in button.label).click().run().exception
    return app


CONTROLS = ("selectbox", "multiselect", "button_group", "select_slider", "number_input", "text_input", "checkbox")


def controls(app):
    return [element for element in app.main if element.type in CONTROLS]


def control(app, label):
    return next(each for each in controls(app) if each.label == label)


def pick(app, label, *options):
    """Choose by the start of what a control lists, as a user does; in a list of several, exactly these."""
    widget = control(app, label)
    listed = [next(text for text in widget.options if text.startswith(option)) for option in options]
    assert not widget.set_value(listed if widget.type == "multiselect" else listed[0]).run().exception
    return app


def picked(app, label):
    """What a control shows."""
    widget = control(app, label)
    return (
        list(map(widget.format_func, widget.value))
        if widget.type == "multiselect"
        else widget.format_func(widget.value)
    )


def texts(app):
    """All the page's prose, without Markdown's escapes."""
    kinds = ("markdown", "caption", "info", "warning", "error", "subheader")
    return "\n".join(element.value for element in app.main if element.type in kinds).replace("\\", "")


def screen(app):
    """Everything that the page shows, in order."""

    def shown(element):
        if element.type in CONTROLS:
            return element.label, element.value, getattr(element, "options", None)
        if element.type == "dataframe":
            return element.value.to_csv()
        if element.type == "plotly_chart":
            return element.proto.spec
        return [getattr(element.proto, name, None) for name in ("label", "body", "delta", "query_string")]

    return [(element.type, shown(element)) for element in app.main if not hasattr(element, "children")]
