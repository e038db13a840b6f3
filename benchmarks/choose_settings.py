"""Hold each settled setting and constant against other values on validation games, and print the table.

Lineup models are scored on validation folds, and game models on seasons before the evaluated ones. No holdout or
playoff game is scored. One value moves at a time. Gains are over the settled value, in points of possession skill or
in Brier, with paired 95% intervals; the best of several values looks a little better than it is. Nothing is stored.
"""

import argparse

from searches.games import GAMES
from searches.lineups import LINEAR, NETWORKS

from modeling.schema.seasons import expand_seasons
from modeling.store.workspace import Workspace

SEARCHES = LINEAR | NETWORKS | GAMES


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("workspace")
    parser.add_argument("models", nargs="*", default=list(SEARCHES), help="Which to search.")
    parser.add_argument("--folds", default="2021-22..2024-25", help="Seasons whose folds score the linear models.")
    parser.add_argument("--network-folds", default="2021-22", help="The same for the lineup networks.")
    parser.add_argument("--games", default="2010-11..2021-22", help="Seasons that score the game models.")
    asked = parser.parse_args(arguments)
    if unknown := set(asked.models) - set(SEARCHES):
        parser.error(f"There is no search for {min(unknown)}. Choose from: {', '.join(SEARCHES)}.")

    spans = dict.fromkeys(LINEAR, asked.folds) | dict.fromkeys(NETWORKS, asked.network_folds)
    spans |= dict.fromkeys(GAMES, asked.games) | {"forecast": expand_seasons([asked.games])[-1]}
    print("| Model | Seasons | Setting | Settled | Best | Its gain | Tried, with each gain |")
    print("| --- " * 7 + "|")
    for model in asked.models:
        for finding in SEARCHES[model](Workspace(asked.workspace), expand_seasons([spans[model]])):
            print(f"| {' | '.join([model, spans[model], *vars(finding).values()])} |", flush=True)


if __name__ == "__main__":
    main()
