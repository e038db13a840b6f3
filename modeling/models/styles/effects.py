"""What `style` explains in a game. Its vectors, its paths and its regime changes all speak of these effects."""

TARGETS = ["net", "rating", "pace", "threes", "shooting", "turnovers", "rebounding", "free_throws"]
# A team has an effect on its own targets, and one on its opponent's.
EFFECTS = [*TARGETS, *(f"{name}_allowed" for name in TARGETS)]
PADDING = 6  # imagined average games that shrink each effect
