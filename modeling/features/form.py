"""Pre-game features. Each is computed from earlier games only."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.settings import FormSettings
from modeling.features.team_rates import RATES, days_of_rest, game_rates, sides
from modeling.schema.league_data import LeagueData

PADDING = 5  # games of league-average play that every team's form starts with
LEAGUE_HALF_LIFE = 30  # game days
NET_HORIZONS = [0.25, 1, 2.5]  # as multiples of the half-life
SCHEDULE_COLUMNS = 5  # the last ones: rest and back-to-back for each side, and a neutral site


def pregame_features(data: LeagueData, settings: FormSettings) -> np.ndarray:
    """A row for each game: each side's form, the gap between their net ratings, their rest, and the site.

    Form is a team's fading mean of `RATES`, and of net rating over three horizons. Each game is taken
    against the league's level when it was played, so that eras compare.
    """
    rows = game_rates(data)
    if rows.rating[rows.season == rows.season.iloc[-1]].isna().all():
        raise CourtspaceError(
            f"This model needs team box scores, and {rows.season.iloc[-1]} has only results. Import game logs or "
            "play-by-play, or train elo or home-rate."
        )
    names = RATES + ["net"] * len(NET_HORIZONS)
    fade = 0.5 ** (1 / (settings.half_life * np.array([1] * len(RATES) + NET_HORIZONS)))
    league = rows.groupby("game_date")[[*RATES, "net"]].mean().ewm(halflife=LEAGUE_HALF_LIFE).mean()
    above = rows[names].to_numpy() - league.loc[rows.game_date, names].to_numpy()
    observed = np.stack([np.nan_to_num(above), ~np.isnan(above)], 1)  # (rows, sum or count, rates)

    team, season = pd.factorize(rows.team_id)[0], pd.factorize(rows.season)[0]
    memory, last_season = np.zeros((team.max() + 1, *observed.shape[1:])), np.zeros(team.max() + 1, int)
    form = np.empty_like(above)
    for turn in rows.groupby(rows.groupby("team_id").cumcount()).indices.values():  # each team's nth game
        who = team[turn]
        before = memory[who] * (settings.carry ** (season[turn] - last_season[who]))[:, None, None]
        form[turn] = before[:, 0] / (before[:, 1] + PADDING)
        memory[who], last_season[who] = before * fade + observed[turn], season[turn]

    home, away = form[::2], form[1::2]
    rest = days_of_rest(data.games)
    schedule = [rest, rest == 0, data.games.neutral]
    return np.column_stack([home, away, (home - away)[:, len(RATES) :], *schedule]).astype(np.float32)


def without_form(features: np.ndarray) -> np.ndarray:
    """The same games between two teams of which nothing is known but their rest."""
    blanked = features.copy()
    blanked[:, :-SCHEDULE_COLUMNS] = 0
    return blanked


def last_rosters(data: LeagueData) -> pd.DataFrame:
    """For each `row` of `sides`, the players of that team's previous game and their shares of its minutes."""
    played = data.player_games[["game_id", "team_id", "player_id", "seconds"]]
    rows = sides(data.games)[["game_id", "team_id"]]
    recorded = rows.game_id.where(rows.game_id.isin(played.game_id.unique()))
    rows["game_id"] = recorded.groupby(rows.team_id).shift().groupby(rows.team_id).ffill()
    rosters = rows.reset_index(names="row").merge(played)
    return rosters.assign(share=rosters.seconds / rosters.groupby("row").seconds.transform("sum"))
