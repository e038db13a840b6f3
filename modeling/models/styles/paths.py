"""Each team's path through a season: how it had been playing, as could be known on the evening of each game.

A point reads no game after its date. The league's level, the home effect and the opponents' effects are all
estimated again on every date, from that season's games so far.
"""

import numpy as np
import pandas as pd

from modeling.features.team_rates import TEAM_SEASON, opposite
from modeling.models.styles.effects import EFFECTS, PADDING, TARGETS

HALF_LIFE = 15  # games of the team
FIRST_POINT = 8  # games; before it, a path is little but noise


def team_paths(rows: pd.DataFrame) -> pd.DataFrame:
    """A team's `EFFECTS` after each of its games, in the statistics' own units, recent games counting most.

    `rows` are `game_rates` in order of play, with both sides of each game.
    """
    effects = np.empty((len(rows), len(EFFECTS)))
    for season in rows.groupby("season").indices.values():
        effects[season] = _walk_season(rows.iloc[season])
    points = rows[[*TEAM_SEASON, "game_date"]].assign(games=rows.groupby(TEAM_SEASON).cumcount() + 1)
    points = points.join(pd.DataFrame(effects, index=rows.index, columns=EFFECTS))
    return points[points.games >= FIRST_POINT]


def _walk_season(rows: pd.DataFrame) -> np.ndarray:
    team, team_ids = pd.factorize(rows.team_id)
    teams = len(team_ids)
    is_team = np.eye(teams)[team]
    is_opponent = opposite(is_team)
    targets, site = rows[TARGETS].to_numpy(), rows.site.to_numpy()

    # A side's targets are the league's level + site * home effect + its own effect + its opponent's effect against.
    design = np.column_stack([np.ones(len(rows)), site, is_team, is_opponent])
    gram = np.diag([0.0] + [PADDING] * (1 + 2 * teams))
    moment = np.zeros((len(gram), len(TARGETS)))
    # What each team remembers, as fading sums: its count of games, their sites, its opponents, both sides' targets.
    records = np.column_stack([np.ones(len(rows)), site, is_opponent, targets, opposite(targets)])
    memory = np.zeros((teams, records.shape[1]))

    effects = np.empty((len(rows), len(EFFECTS)))
    for today in rows.groupby("game_date").indices.values():
        gram += design[today].T @ design[today]
        moment += design[today].T @ targets[today]
        _, home, own, against = np.split(np.linalg.solve(gram, moment), [1, 2, 2 + teams])

        fading = 0.5 ** (is_team[today].sum(0) / HALF_LIFE)
        memory = fading[:, None] * memory + is_team[today].T @ records[today]
        games, sites, opponents, observed = np.hsplit(memory, [1, 2, 2 + teams])
        circumstances = np.hstack([sites @ home + opponents @ against, -sites @ home + opponents @ own])
        adjusted = observed - circumstances
        league_level = adjusted.sum(0) / games.sum()  # it fades too, so the whole league's drift moves no team
        effects[today] = ((adjusted - games * league_level) / (games + PADDING))[team[today]]
    return effects
