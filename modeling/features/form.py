"""Pre-game features: how both teams have been playing, their rest, and the site. Each reads earlier games only.

A team's form is a fading mean of its `RATES`, and of its net rating over three horizons. Each game is taken against
the league's level when it was played, so that eras compare. A form of zero is an average team's, or an unknown one's.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.fixtures import LastDay, team_pairs
from modeling.features.settings import FormSettings
from modeling.features.team_rates import RATES, days_of_rest, game_rates, rest_between
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Tables

PADDING = 5  # games of league-average play that every team's form starts with
LEAGUE_HALF_LIFE = 30  # game days
NET_HORIZONS = {"net_short": 0.25, "net": 1, "net_long": 2.5}  # as multiples of the half-life

FORM = [*RATES, *NET_HORIZONS]
SCHEDULE_FEATURES = ["home_rest", "away_rest", "home_back_to_back", "away_back_to_back", "neutral"]
FEATURES = [
    *(f"home_{name}" for name in FORM),
    *(f"away_{name}" for name in FORM),
    *(f"{name}_gap" for name in NET_HORIZONS),  # the home side's less the away side's
    *SCHEDULE_FEATURES,
]
_TOTALS = [f"{name}_total" for name in FORM]
_WEIGHTS = [f"{name}_weight" for name in FORM]


@dataclass(frozen=True)
class LeagueForm:
    """What is remembered of every team after some games. It is all that the features of later games need.

    `teams` is indexed by team id. It has the date of the team's `last_game` and, for each name in `FORM`, a fading
    `_total` of its games' values and the fading count of those games, its `_weight`.
    """

    teams: pd.DataFrame
    last_day: LastDay
    settings: FormSettings

    def features(self, fixtures: pd.DataFrame) -> np.ndarray:
        """The `FEATURES` of games that are still to come, shaped (fixtures, features).

        Form stays as it is now, faded if a new season has begun. Rest also counts the fixtures on earlier dates.
        """
        self.last_day.refuse_earlier(fixtures)
        carried = self.settings.carry ** self.last_day.seasons_until(fixtures)[:, None]

        def form_of(team_ids: pd.Series) -> np.ndarray:
            totals = self.teams[_TOTALS].reindex(team_ids, fill_value=0.0).to_numpy()
            weights = self.teams[_WEIGHTS].reindex(team_ids, fill_value=0.0).to_numpy()
            return _padded_mean(carried * totals, carried * weights)

        home, away = form_of(fixtures.home_team_id), form_of(fixtures.away_team_id)
        return _feature_rows(home, away, self._rest_before(fixtures), fixtures.neutral)

    def _rest_before(self, fixtures: pd.DataFrame) -> np.ndarray:
        """Days of rest, shaped (fixtures, 2). Fixtures on one date are alternatives, and do not tire each other."""
        dates = pd.to_datetime(fixtures.game_date).to_numpy()
        playing = pd.DataFrame({"team_id": team_pairs(fixtures).ravel(), "game_date": dates.repeat(2)})
        days = playing.drop_duplicates().sort_values("game_date", ignore_index=True)
        last_played = pd.Series(self.teams.last_game.reindex(days.team_id).to_numpy())
        previous = days.groupby("team_id").game_date.shift().fillna(last_played)
        days["rest"] = rest_between(previous, days.game_date)
        return playing.merge(days, how="left").rest.to_numpy().reshape(-1, 2)

    def tables(self) -> Tables:
        return {"team_form": self.teams.reset_index(), "last_day": self.last_day.table()}

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame], settings: FormSettings) -> "LeagueForm":
        return cls(tables["team_form"].set_index("team_id"), LastDay.of(tables["last_day"]), settings)


def pregame_features(data: LeagueData, settings: FormSettings) -> np.ndarray:
    """The `FEATURES` of each game in `data`, as they stood before it, shaped (games, features)."""
    features, _ = follow_form(data, settings)
    return features


def follow_form(data: LeagueData, settings: FormSettings) -> tuple[np.ndarray, LeagueForm]:
    """Go through the games in order, and give their `pregame_features` and the teams' form after the last."""
    rows = game_rates(data)  # two a game, home then away
    _require_box_scores(rows)
    above_league = _above_league(rows)  # (rows, form)
    values, is_recorded = np.nan_to_num(above_league), ~np.isnan(above_league)
    half_lives = settings.half_life * np.array([1] * len(RATES) + list(NET_HORIZONS.values()))
    decay = 0.5 ** (1 / half_lives)

    team_of_row, team_ids = pd.factorize(rows.team_id)
    season_of_row, _ = pd.factorize(rows.season)
    totals = np.zeros((len(team_ids), len(FORM)))
    weights = np.zeros_like(totals)
    last_season = np.zeros(len(team_ids), dtype=int)
    form = np.empty_like(values)
    # One team's form does not depend on another's, so all teams' first games are taken together, then their second.
    game_number = rows.groupby("team_id").cumcount()
    for nth_games in rows.groupby(game_number).indices.values():
        teams, seasons = team_of_row[nth_games], season_of_row[nth_games]
        carried = settings.carry ** (seasons - last_season[teams])[:, None]
        total, weight = carried * totals[teams], carried * weights[teams]
        form[nth_games] = _padded_mean(total, weight)
        totals[teams] = decay * total + values[nth_games]
        weights[teams] = decay * weight + is_recorded[nth_games]
        last_season[teams] = seasons
    features = _feature_rows(form[::2], form[1::2], days_of_rest(data.games), data.games.neutral)

    # A team that has not yet played in the latest season is brought into it.
    carried = settings.carry ** (season_of_row[-1] - last_season)[:, None]
    remembered = pd.DataFrame(
        np.hstack([carried * totals, carried * weights]), index=team_ids.rename("team_id"), columns=_TOTALS + _WEIGHTS
    )
    remembered["last_game"] = rows.groupby("team_id").game_date.max()
    return features, LeagueForm(remembered, LastDay.of(data.games), settings)


def without_form(features: np.ndarray) -> np.ndarray:
    """The same games between two teams of which nothing is known but their rest."""
    blanked = features.copy()
    blanked[:, ~np.isin(FEATURES, SCHEDULE_FEATURES)] = 0
    return blanked


def _require_box_scores(rows: pd.DataFrame) -> None:
    latest_season = rows.season.iloc[-1]
    if rows.rating[rows.season == latest_season].isna().all():
        raise CourtspaceError(
            f"This model needs team box scores, and {latest_season} has only results. Import game logs or "
            "play-by-play, or train elo or home-rate."
        )


def _above_league(rows: pd.DataFrame) -> np.ndarray:
    """Each row's value for each name in `FORM`, less the league's recent level. It is NaN without a box score."""
    daily_means = rows.groupby("game_date")[[*RATES, "net"]].mean()
    league_level = daily_means.ewm(halflife=LEAGUE_HALF_LIFE).mean()
    sources = ["net" if name in NET_HORIZONS else name for name in FORM]
    return rows[sources].to_numpy() - league_level.loc[rows.game_date, sources].to_numpy()


def _padded_mean(totals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return totals / (weights + PADDING)


def _feature_rows(home: np.ndarray, away: np.ndarray, rest: np.ndarray, neutral: pd.Series) -> np.ndarray:
    """Lay out `FEATURES`, from each side's form (games, form) and both sides' days of rest (games, 2)."""
    net_gaps = (home - away)[:, len(RATES) :]
    back_to_back = rest == 0
    return np.column_stack([home, away, net_gaps, rest, back_to_back, neutral]).astype(np.float32)
