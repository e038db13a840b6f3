"""Several seasons laid out for a filter to step through: everything in order of play, sliced by game."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.matchups import Sample, Vocabulary
from modeling.features.player_profiles import box_counts
from modeling.features.team_rates import days_of_rest
from modeling.schema.league_data import LeagueData

# What is known of a matchup before the game, besides its players.
CONTEXT = ["level", "home", "tired_offense", "tired_defense", "playoffs"]


class Timeline:
    """`games` are all games, with or without lineups; matchups never span two games or periods."""

    def __init__(self, data: LeagueData, season: str) -> None:
        games = data.games
        recorded, possessions = data.player_games.season.unique(), data.possessions
        if season not in recorded:
            raise CourtspaceError(
                f"This model needs play-by-play, for its lineups and players' box scores, and {season} has none."
            )
        if not data.lineup_games.season.isin(recorded).all():
            possessions = possessions[possessions.season.isin(recorded)]
        self.games = games = games[games.season.isin(recorded)].reset_index(drop=True)
        self.dates = games.game_date.to_numpy("datetime64[D]")
        self.openings = self.dates[games.season.drop_duplicates().index]  # each season's first day
        self.regular = (games.game_type == "regular").to_numpy()
        self.rest = days_of_rest(games)
        self.sample = sample = Sample(games, possessions, apart=("game", "period"))
        self.plays = {
            name: column.to_numpy() for name, column in sample.possessions.select_dtypes(["number", "bool"]).items()
        }

        played = self.played = data.player_games
        self.played_game = pd.Index(games.game_id).get_indexer(played.game_id)
        self.players = Vocabulary(np.append(played.player_id, sample.matchups.players))
        self.played_by, self.counts = self.players.encode(played.player_id.to_numpy()), box_counts(played)
        self.minutes = played.seconds.to_numpy() / 60
        ids = games[["home_team_id", "away_team_id"]].to_numpy()
        self.teams = Vocabulary(ids)
        self.game_teams = self.teams.encode(ids)

        # By matchup.
        self.game, self.period = (self.plays[name][sample.first] for name in ("game", "period"))
        self.has_lineups = np.bincount(self.game, minlength=len(games)) > 0  # by game
        ends = self.game[:, None], np.where(self.plays["home_offense"][sample.first, None] > 0, [0, 1], [1, 0])
        self.fives, self.sides = self.players.encode(sample.matchups.players), self.game_teams[ends]
        playoffs = (games.game_type == "playoffs").to_numpy()[self.game]
        self.context = np.column_stack([np.ones(len(playoffs)), sample.matchups.sign, self.rest[ends] == 0, playoffs])

    def span(self, by_game: np.ndarray, start: np.datetime64, end: np.datetime64) -> slice:
        """The rows of a sorted array of game numbers whose games fall from `start` to before `end`."""
        return slice(*np.searchsorted(by_game, np.searchsorted(self.dates, np.array([start, end]))))

    def cuts(self, season: str, step: int, history_step: int) -> np.ndarray:
        """The dates on which to update: every `step` days in `season`, every `history_step` before it.

        Each is a game day, or the day after a season's last game.
        """
        cuts = []
        for name, rows in self.games.groupby("season").indices.items():
            days = np.unique(self.dates[rows])
            period = (days - days[0]).astype(int) // (step if name == season else history_step)
            cuts += [days[np.diff(period, prepend=-1) > 0], days[-1:] + 1]
        return np.unique(np.concatenate(cuts))
