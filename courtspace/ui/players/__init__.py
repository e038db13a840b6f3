"""The parts of the Players page, and the columns that they share."""

from courtspace.ui import widgets

COLUMNS: dict[str, widgets.Column] = {
    "name": "Player",
    "team": ("Team", None, "Every team that he played for in the regular season"),
    "rating": (
        "Net",
        "%+.1f",
        "Points per 100 possessions added at both ends. Zero is about average, and differs a little by model",
    ),
    "low": ("90% low", "%+.1f"),
    "high": ("90% high", "%+.1f"),
    "percentile": ("Percentile", "%d", "Among players with at least 15% of the most minutes that anyone played"),
    "offense": ("Offense", "%+.1f"),
    "defense": ("Defense", "%+.1f", "Points saved, so higher is better"),
    "minutes": ("Minutes", "%,.0f", "In the whole regular season"),
    "truth": ("Truth", "%+.1f", "Known only in a simulated league"),
}
