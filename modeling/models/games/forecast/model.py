"""`forecast` and `forecast-tipoff`: walk forward, and learn every weight from earlier dates only."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import forecast_tables
from modeling.features.team_rates import days_of_rest
from modeling.models.base import Artifacts, Model, Saved
from modeling.models.games.forecast.matchup import Forecaster, Side
from modeling.models.games.forecast.spec import ForecastSettings
from modeling.models.games.forecast.terms import TERMS, game_terms, home_edge, learn_weights
from modeling.models.margins import MarginDistribution
from modeling.models.minutes.expected import expect_shares, fill_the_floor, list_situations
from modeling.models.minutes.records import list_candidates
from modeling.models.protocols import FIXTURE
from modeling.models.ratings.dynamic.timeline import Timeline
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData

FORM_CARRY = 0.3  # the share of form that lasts through a summer
RATINGS_SHARE = 0.5  # of the progress bar, for `dynamic` if it has to be fitted here
NEVER_SEEN = 0  # the index of such a player
TEAM_IDS = ["home_team_id", "away_team_id"]


class Forecast(Model[ForecastSettings]):
    """Forecast a game's margin from the `dynamic` ratings of those who are expected to play.

        margin = weights @ (home court, players' ratings by expected minutes, team, form, tiredness, rest)

    Each term is the home side's less the away side's. The model is a `GameModel` and a `RotationModel`.

    A backtest reads the ratings of the latest update, which is up to `step` days old, and learns all else daily. So
    a fit on ``data.before(day)`` gives the backtest's forecasts on the days of the updates, and knows more between.

    Parameters
    ----------
    bases
        A `dynamic` model with the same settings. If it is missing or lacks some of the history, one is fitted here.

    Attributes
    ----------
    forecaster
        It answers what-ifs.
    next_game
        By `team_id`, `rest` and `playoffs`, the summed rating of the `players` who are expected on the floor.
    latest_games
        Each team's last game, from which its rest is counted.

    Examples
    --------
    >>> model = Forecast(ForecastSettings()).fit(data.before("2025-01-15"))
    >>> model.forecast(data.games.query("game_date == '2025-01-15'")).home_win_probability
    """

    knows_starters = False

    forecaster: Forecaster
    next_game: pd.DataFrame
    latest_games: pd.DataFrame
    through: str  # the date of the last game

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        self._walk(Timeline(data), data, progress)
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        timeline = Timeline(data, season)
        margins = self._walk(timeline, data, progress)
        test = (timeline.games.season == season).to_numpy()
        tables = forecast_tables(
            data.replacing(games=timeline.games), season, test, {0: margins.home_win_probability[test]}
        )
        tables["game_scores"]["expected_margin"] = margins.mean[test]
        return Artifacts(tables)

    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution:
        """Ratings, form and rotations stay as the last game left them. Rest counts the earlier fixtures too."""
        earlier = self.latest_games[self.latest_games.game_date < fixtures.game_date.min()]
        calendar = pd.concat([earlier, fixtures[FIXTURE]], ignore_index=True) if len(earlier) else fixtures
        rest = days_of_rest(calendar.reset_index(drop=True))[len(earlier) :].astype(int)
        team_ids, playoffs = fixtures[TEAM_IDS].to_numpy(), (fixtures.game_type == "playoffs").to_numpy()

        sides = pd.DataFrame({"team_id": team_ids.ravel(), "rest": rest.ravel(), "playoffs": playoffs.repeat(2)})
        players = sides.merge(self.next_game, how="left").players.fillna(5 * self.forecaster.unknown_rating)
        neutral = fixtures.neutral.to_numpy(bool)
        points = self.forecaster.drivers(team_ids, players.to_numpy().reshape(-1, 2), rest, neutral)
        return MarginDistribution(points.sum(1), self.forecaster.scale)

    def minutes(self, team_id: int, out: Sequence[int] = (), starters: Sequence[int] = ()) -> pd.Series:
        """Expected minutes by player id, as recent games suggest."""
        return self.forecaster.rotation_model.minutes(team_id, out, starters)

    def save(self) -> Artifacts:
        forecaster = self.forecaster
        tables = {
            "rotations": forecaster.rotations,
            "team_states": forecaster.team_states,
            "next_game": self.next_game,
            "latest_games": self.latest_games,
        }
        summary = {
            "weights": forecaster.weights.to_dict(),
            "scale": forecaster.scale,
            "unknown_rating": forecaster.unknown_rating,
            "minutes": forecaster.game_minutes,
            "through": self.through,
        }
        return Artifacts(tables, summary=summary)

    def load(self, saved: Saved) -> Self:
        tables, summary = saved.tables, saved.summary
        self.through = summary["through"]
        self.forecaster = Forecaster(
            rotations=tables["rotations"],
            team_states=tables["team_states"],
            weights=pd.Series(summary["weights"]),
            scale=summary["scale"],
            unknown_rating=summary["unknown_rating"],
            game_minutes=summary["minutes"],
        )
        if "next_game" in tables:
            self.next_game, self.latest_games = tables["next_game"], tables["latest_games"]
        else:  # A run of the first release has one rotation for every situation, and no dates.
            shares = self.forecaster.rotations.merge(list_situations(), how="cross")
            self.next_game = _rate_next_game(shares, self.forecaster.unknown_rating)
            self.latest_games = pd.DataFrame(columns=FIXTURE).astype({"game_date": "datetime64[s]"})
        return self

    def _walk(self, timeline: Timeline, data: LeagueData, progress: Progress) -> MarginDistribution:
        """Forecast every game of the timeline from earlier ones, and end up fitted on them all."""
        from modeling.models.ratings.dynamic.model import history_for  # A loaded model answers without scipy.

        settings, games = self.settings, timeline.games
        history = history_for(timeline, data, settings, self.bases.get("dynamic"), part(progress, 0, RATINGS_SHARE))
        mornings = timeline.update_mornings(settings.step, settings.history_step)
        updates = [history.on(morning) for morning in mornings]
        player_ratings = np.stack([ratings.players_per_100.sum(1) for ratings in updates])  # (updates, players)
        team_ratings = np.stack([ratings.teams_per_100 for ratings in updates])  # (updates, teams)
        update = np.searchsorted(mornings, timeline.dates, side="right") - 1  # the latest one, by game

        progress(RATINGS_SHARE, "Expected minutes")
        shares = expect_shares(list_candidates(timeline, self.knows_starters), timeline, self.knows_starters)
        players = _rate_past_games(shares.past, player_ratings, update)
        team = team_ratings[update[:, None], timeline.game_teams]

        final_margins, neutral = (games.home_points - games.away_points).to_numpy(), games.neutral.to_numpy()
        usual_home_court, _ = TERMS["home"]
        surprise = final_margins - home_edge(players + team) - np.where(neutral, 0, usual_home_court)
        form, final_form = _follow_form(timeline, surprise, settings.form_half_life)
        learned = learn_weights(timeline.dates, game_terms(players, team, form, timeline.rest, neutral), final_margins)

        upcoming = shares.upcoming.assign(
            team_id=timeline.teams.ids[shares.upcoming.team - 1],
            player_id=timeline.players.ids[shares.upcoming.player - 1],
            rating=player_ratings[-1, shares.upcoming.player],
        )
        team_states = {"team_id": timeline.teams.ids, "team": team_ratings[-1, 1:], "form": final_form[1:]}
        player_seconds_a_game = timeline.box_scores.groupby("game_id").seconds.sum().median()
        self.forecaster = Forecaster(
            rotations=_list_rotations(upcoming),
            team_states=pd.DataFrame(team_states),
            weights=pd.Series(learned.weights, list(TERMS)),
            scale=learned.scale,
            unknown_rating=float(player_ratings[-1, NEVER_SEEN]),
            game_minutes=round(player_seconds_a_game / 10 / 60),
        )
        self.next_game = _rate_next_game(upcoming, self.forecaster.unknown_rating)
        self.latest_games = _latest_games(games)
        self.through = str(timeline.dates[-1])
        return learned.forecasts


class TipoffForecast(Forecast):
    """The same forecast, whose backtest knows the ten starters.

    Fixtures name none, so `forecast` takes each team's last starters. Name others through `forecaster`.
    """

    knows_starters = True


def _rate_past_games(shares: pd.DataFrame, ratings: np.ndarray, update: np.ndarray) -> np.ndarray:
    """The summed rating of those who were expected on the floor, shaped (games, side).

    `ratings` is shaped (updates, players), and `update` says which of them each game reads.
    """
    shape = (len(update), 2)
    side = np.ravel_multi_index((shares.game, shares.side), shape)
    filled, unknown_share = fill_the_floor(shares.expected.to_numpy(), side, groups=2 * len(update))
    of_known = np.bincount(side, filled * ratings[update[shares.game], shares.player], 2 * len(update))
    return of_known.reshape(shape) + unknown_share.reshape(shape) * ratings[update, NEVER_SEEN, None]


def _rate_next_game(shares: pd.DataFrame, unknown_rating: float) -> pd.DataFrame:
    """The same for each team in each situation that its next game could have."""
    situations = shares.groupby(["team_id", "rest", "playoffs"])
    number = situations.ngroup().to_numpy()
    filled, unknown_share = fill_the_floor(shares.expected.to_numpy(), number, situations.ngroups)
    of_known = np.bincount(number, filled * shares.rating)
    return situations.size().index.to_frame(index=False).assign(players=of_known + unknown_share * unknown_rating)


def _list_rotations(upcoming: pd.DataFrame) -> pd.DataFrame:
    """Those who have played this season, with their shares of a regular-season game after the usual rest."""
    is_usual = (upcoming.rest == Side.rest) & ~upcoming.playoffs
    players = upcoming[is_usual & (upcoming.games_this_season > 0)].reset_index(drop=True)
    players["appearances"] = players.games_this_season / players.team_games.clip(lower=1)
    return players[
        ["team_id", "player_id", "rating", "expected", "appearances", "usual", "starts", "missed", "games_here"]
    ]


def _latest_games(games: pd.DataFrame) -> pd.DataFrame:
    team_by_game = games[TEAM_IDS].stack().droplevel(1)
    rows = team_by_game.drop_duplicates(keep="last").index.unique()
    return games.loc[rows, FIXTURE].reset_index(drop=True)


def _follow_form(timeline: Timeline, surprise: np.ndarray, half_life: float) -> tuple[np.ndarray, np.ndarray]:
    """By how much each side has lately beaten its ratings, given by how much the home side did in each game.

    Returns it before each game, shaped (games, side), and after the last, shaped (teams,).
    """
    form, before_game = np.zeros(len(timeline.teams)), np.zeros((len(surprise), 2))
    surprise_by_side = np.column_stack([surprise, -surprise])
    newest_weight = 1 - 0.5 ** (1 / half_life)
    for _, season in timeline.games.groupby("season"):
        form *= FORM_CARRY
        for today in season.groupby("game_date").groups.values():
            teams = timeline.game_teams[today]
            before_game[today] = form[teams]
            form[teams] += newest_weight * (surprise_by_side[today] - form[teams])
    return before_game, form
