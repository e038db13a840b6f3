"""Several seasons laid out to be stepped through: everything in order of play, and quick to slice by date."""

from functools import cached_property

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.matchups import Sample, Vocabulary
from modeling.features.player_profiles import box_counts
from modeling.features.team_rates import days_of_rest
from modeling.schema.league_data import LeagueData

HOME, AWAY = 0, 1  # along the axis `side` of any array that has one
# What is known of a matchup before the game, besides its players.
CONTEXT = ["level", "home", "tired_offense", "tired_defense", "playoffs"]


class Timeline:
    """The games and the players' box scores of the seasons that have play-by-play.

    Parameters
    ----------
    data
        It needs `games` and `player_games`.
    season
        The last season of the timeline. By default it is the latest that has play-by-play.

    Attributes
    ----------
    games
        All games of those seasons, with or without lineups. Elsewhere, a game is its row number here.
    dates, regular, playoffs
        Shaped (games,).
    game_teams, rest
        Indices of `teams`, and days off, shaped (games, side).
    box_scores
        A line for each player and game. The arrays whose names start with `box_` run along it.
    """

    def __init__(self, data: LeagueData, season: str | None = None) -> None:
        recorded = sorted(data.player_games.season.unique())
        if not recorded or season not in (None, *recorded):
            lacking = f"{season} has none" if season else "these games have none"
            raise CourtspaceError(
                f"This model needs play-by-play, for its lineups and players' box scores, and {lacking}."
            )
        self.season: str = season or recorded[-1]
        self._seasons = [each for each in recorded if each <= self.season]

        self.games = games = self._within_seasons(data.games)
        self.dates = games.game_date.to_numpy("datetime64[D]")
        self.openings = self.dates[games.season.drop_duplicates().index]  # each season's first day
        self.regular = (games.game_type == "regular").to_numpy()
        self.playoffs = (games.game_type == "playoffs").to_numpy()
        self.rest = days_of_rest(games)
        team_ids = games[["home_team_id", "away_team_id"]].to_numpy()
        self.teams = Vocabulary(team_ids)
        self.game_teams = self.teams.encode(team_ids)

        self.box_scores = self._within_seasons(data.player_games)
        self.players = Vocabulary(self.box_scores.player_id.to_numpy())
        self.box_game = pd.Index(games.game_id).get_indexer(self.box_scores.game_id)
        self.box_minutes = self.box_scores.seconds.to_numpy() / 60

    @cached_property
    def box_player(self) -> np.ndarray:
        return self.players.encode(self.box_scores.player_id.to_numpy())

    @cached_property
    def box_counts(self) -> np.ndarray:
        return box_counts(self.box_scores)

    @property
    def end(self) -> np.datetime64:
        """The morning after the last game."""
        return self.dates[-1] + 1

    def span(self, by_game: np.ndarray, start: np.datetime64, end: np.datetime64) -> slice:
        """The rows of a sorted array of game numbers whose games fall from `start` to before `end`."""
        first_game, end_game = np.searchsorted(self.dates, np.array([start, end]))
        return slice(*np.searchsorted(by_game, [first_game, end_game]))

    def seen_before(self, morning: np.datetime64) -> Vocabulary:
        """The players who have an earlier box score."""
        earlier = self.span(self.box_game, self.dates[0], morning)
        return Vocabulary(self.box_scores.player_id.to_numpy()[earlier])

    def follows_summer(self, morning: np.datetime64) -> bool:
        return morning in self.openings[1:]

    def update_mornings(self, step: int, history_step: int) -> np.ndarray:
        """When ratings are updated: every `step` days in the last season, and every `history_step` days before it.

        Each is the first game day of such a stretch, or the day after a season's last game.
        """
        mornings = []
        for season, games in self.games.groupby("season").indices.items():
            game_days = np.unique(self.dates[games])
            days_in = (game_days - game_days[0]).astype(int)
            stretch = days_in // (step if season == self.season else history_step)
            opens_stretch = np.diff(stretch, prepend=-1) > 0
            mornings += [game_days[opens_stretch], game_days[-1:] + 1]
        return np.unique(np.concatenate(mornings))

    def _within_seasons(self, rows: pd.DataFrame) -> pd.DataFrame:
        within = rows.season.isin(self._seasons)
        return (rows if within.all() else rows[within]).reset_index(drop=True)


class LineupTimeline(Timeline):
    """A timeline that has the possessions too, grouped into matchups that never span two games or periods.

    Attributes
    ----------
    possessions
        The sample's numeric columns, each shaped (possessions,).
    matchup_game, matchup_period
        Shaped (matchups,).
    matchup_players
        Indices of `players`, shaped (matchups, 10): five on offense, then five on defense.
    matchup_teams
        Indices of `teams`, shaped (matchups, end): the offense, then the defense.
    matchup_context
        Shaped (matchups, CONTEXT).
    """

    def __init__(self, data: LeagueData, season: str | None = None) -> None:
        super().__init__(data, season)
        self.sample = sample = Sample(self.games, self._within_seasons(data.possessions), apart=("game", "period"))
        numeric = sample.possessions.select_dtypes(["number", "bool"])
        self.possessions = {name: column.to_numpy() for name, column in numeric.items()}
        # Someone can be in a lineup without a box score.
        self.players = Vocabulary(np.append(self.players.ids, sample.matchups.players))

        self.matchup_game = self.possessions["game"][sample.first]
        self.matchup_period = self.possessions["period"][sample.first]
        self.has_lineups = np.bincount(self.matchup_game, minlength=len(self.games)) > 0  # by game
        self.matchup_players = self.players.encode(sample.matchups.players)

        game = self.matchup_game[:, None]
        home_has_the_ball = self.possessions["home_offense"][sample.first, None] > 0
        sides = np.where(home_has_the_ball, [HOME, AWAY], [AWAY, HOME])  # (matchups, end)
        self.matchup_teams = self.game_teams[game, sides]
        tired = self.rest[game, sides] == 0
        self.matchup_context = np.column_stack(
            [np.ones(len(game)), sample.matchups.home_sign, tired, self.playoffs[game]]
        )
