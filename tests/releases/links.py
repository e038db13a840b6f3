"""The choices with which a release's pages are opened, so that they write the links that an analyst would keep.

Most differ from the page's defaults, because a link that is ignored would still show those.
"""

from releases.made_up import SEASON, TEAMS, players

OTHER_WORKSPACE = "women"
EDITED_MINUTES = 7.5


def _ids(team, *seats):
    return ",".join(map(str, players(team, *seats)))


NYK, BOS, MIL = (str(TEAMS[team]) for team in ("NYK", "BOS", "MIL"))
FIVE = {"five": _ids("NYK", 2, 3, 4, 6, 7)}
OPPONENT = {"against": BOS, "their-five": _ids("BOS", 1, 2, 3, 7, 8)}
QUESTIONS = {
    "swap": FIVE | OPPONENT | {"out": _ids("NYK", 3), "in": _ids("MIL", 1), "model": "deep-sets"},
    "replace": FIVE | {"out": _ids("NYK", 4), "from": "league", "minutes": "250", "model": "dynamic"},
    "best": OPPONENT | {"lock-in": _ids("NYK", 1), "lock-out": _ids("NYK", 4), "fives": "any", "minutes": "100"},
    "real": FIVE | {"net": "12.5", "possessions": "321", "model": "ridge (penalties 500)"},
    "splits": {"players": _ids("NYK", 5, 6, 7)},
    "shapley": FIVE | OPPONENT,
    "trade": {"leaving": _ids("NYK", 4), "joining": _ids("MIL", 1), "edits": f"{_ids('NYK', 2)}:{EDITED_MINUTES}"},
    "check": {"model": "ridge"},
}
PLAYERS = {"model": "dynamic", "team": BOS, "minutes": "250", "players": _ids("BOS", 6, 7)}
MATCHUP = {"home": MIL, "away": NYK, "home-rest": "0", "away-rest": "3", "site": "neutral", "rotations": "latest"}
MATCHUP |= {"home-out": _ids("MIL", 1), "away-out": _ids("NYK", 1, 2), "away-starters": _ids("NYK", 3, 4, 5, 6, 7)}
COMPARISONS = {
    "lineup board": {"family": "lineup", "view": "board", "cohort": "playoffs", "season": SEASON},
    "lineup pair": {"family": "lineup", "view": "pair", "this": "deep-sets", "that": "mean", "by": "team"},
    "lineup inside": {"family": "lineup", "view": "inside"},
    "interactions": {"family": "lineup", "view": "interactions", "rival": "rung"},
    "game board": {"family": "game", "view": "board", "season": "pooled"},
    "game pair": {"family": "game", "view": "pair", "this": "logistic", "that": "home-rate"},
    "game inside": {"family": "game", "view": "inside"},
    "imported forecast": {"family": "game", "view": "board", "also": "hunch (imported)"},
    "claims": {"family": "game", "view": "claims"},
}

# By a name for the link: its page, and its choices.
CHOICES = {
    "home": ("Home", {"season": "2023-24"}),
    "style map": ("Team Map", {"colour": "pace", "season": "2023-24", "team": MIL}),
    "embedding map": ("Team Map", {"map": "embedding", "projection": "t-SNE", "colour": "net", "team": BOS}),
    "transfer": ("Transfer Learning", {}),
    "players": ("Players", PLAYERS | {"day": "2024-12-06", "part": "defense"}),
    "games": ("Games", MATCHUP | {"model": "elo", "team": BOS}),
    "training": ("Training", {"models": "elo,ridge", "season": "2022-23,2023-24", "preset": "full"}),
    "data": ("Data", {}),
    "other workspace": ("Home", {"workspace": OTHER_WORKSPACE}),
    "demo workspace": ("Home", {"workspace": ".demo"}),
}
for question, choices in QUESTIONS.items():
    CHOICES[f"lab {question}"] = ("Lineup Lab", {"team": NYK, "question": question} | choices)
for view, choices in COMPARISONS.items():
    CHOICES[f"comparison {view}"] = ("Model Comparison", choices)
