"""The parts of the Games page, and the columns that they share."""

from courtspace.ui import widgets

FORECAST: dict[str, widgets.Column] = {
    "date": "Date",
    "home": "Home",
    "away": "Away",
    "probability": ("Home win", "%.0f%%"),
    "expected_margin": ("Forecast", "%+.1f", "Home margin"),
}
