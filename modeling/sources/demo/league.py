"""Whole seasons: a schedule, a deadline, playoffs and betting lines, in the tables that real games fill."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.schema.plays import AWAY, HOME
from modeling.schema.seasons import season_label
from modeling.schema.tables import BOX, Tables
from modeling.sources.demo import names, rosters
from modeling.sources.demo.chances import HOME_COURT
from modeling.sources.demo.games import SECONDS_A_POSSESSION, Games, Played
from modeling.sources.demo.rotations import dress
from modeling.sources.demo.settings import LeagueSettings

DEADLINE = 0.65  # The trade deadline falls after this share of the regular season.
# Leaders ease off, so only this much of an edge in talent reaches the score. The truth is stored on that scale.
TALENT_SHOWN = 0.76
PLAYOFF_SHARE = 0.6  # At most this share of the teams reach the playoffs.
MOST_PLAYOFF_ROUNDS, SERIES_LENGTH, WINS_NEEDED = 4, 7, 4
TOP_SEED_HOSTS = np.array([True, True, False, False, True, False, True])
POINTS = BOX.index("points")


def simulate_league(settings: LeagueSettings | None = None) -> Tables:
    """Simulate a league, so that models can be held against a truth that is known.

    Returns:
        The tables that real games fill (`games`, `possessions`, `team_games`, `player_games`, `teams`, `players` and
        `outside_numbers`) and three of the truth: `true_players`, `true_games` and `true_shifts`. The same settings
        always give the same tables.

    Example:
        >>> len(simulate_league(LeagueSettings(teams=4, seasons=1, games=6, playoffs=False))["games"])
        12
    """
    settings = settings or LeagueSettings()
    rng = np.random.default_rng(settings.seed)
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    clubs = rosters.found_clubs(settings.teams, rng)
    for year in range(settings.last_year - settings.seasons + 1, settings.last_year + 1):
        _Season(settings, year, clubs, rng, parts).play()
        clubs = rosters.next_season(clubs, rng)
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    ids = tables["true_players"].player_id.unique()
    return tables | {"players": pd.DataFrame({"player_id": ids, "name": names.player_names(len(ids), rng)})}


class _Season:
    """One season, which adds its rows to `parts`. Teams are numbered from 0 here, and their ids start at 1.

    Time is counted in *turns* of two days, in each of which a team plays at most once.
    """

    def __init__(
        self,
        settings: LeagueSettings,
        year: int,
        clubs: rosters.Clubs,
        rng: np.random.Generator,
        parts: dict[str, list[pd.DataFrame]],
    ) -> None:
        """Draw the season's trades, injuries and shifts in strength, all before its first game."""
        self.settings, self.year, self.clubs, self.rng, self.parts = settings, year, clubs, rng, parts
        self.deadline = round(settings.games * DEADLINE)
        self.rosters_after_trades = rosters.trade(clubs.rosters, settings.trades, rng)
        turn_count = settings.games + MOST_PLAYOFF_ROUNDS * SERIES_LENGTH
        self.is_injured = rosters.injuries(turn_count, len(clubs.players), settings.injury_rate, rng)

        self.shifted_teams = rng.permutation(settings.teams)[: settings.shifted_teams]
        up_or_down = np.resize([1, -1], len(self.shifted_teams))
        self.shift = np.zeros(settings.teams)
        self.shift[self.shifted_teams] = settings.shift_points / TALENT_SHOWN * up_or_down
        self.games_recorded = 0

    def play(self) -> None:
        """Play the regular season and the playoffs, and leave the clubs with their rosters after the trades."""
        settings = self.settings
        teams = np.concatenate([self.rng.permutation(settings.teams) for _ in range(settings.games)]).reshape(-1, 2)
        turns = np.arange(settings.games).repeat(settings.teams // 2)
        home_won = self._play_games(teams, turns, "regular")
        if settings.playoffs:
            wins = np.bincount(np.where(home_won, teams[:, HOME], teams[:, AWAY]), minlength=settings.teams)
            bracket_size = 2 ** int(np.log2(settings.teams * PLAYOFF_SHARE))
            self._play_playoffs(np.argsort(-wins, kind="stable")[:bracket_size])
        self.clubs.rosters = self.rosters_after_trades
        self._record_teams_and_truth()

    def _play_playoffs(self, seeds: np.ndarray) -> None:
        """Play rounds of best-of-seven series, the best team left against the worst, until one team remains."""
        first_turn = self.settings.games
        while len(seeds) > 1:
            series_count = len(seeds) // 2
            top, bottom = seeds[:series_count], seeds[::-1][:series_count]
            hosts = np.where(TOP_SEED_HOSTS, top[:, None], bottom[:, None])  # (series, game)
            visitors = np.where(TOP_SEED_HOSTS, bottom[:, None], top[:, None])
            teams = np.stack([hosts.ravel(), visitors.ravel()], axis=1)
            turns = np.tile(first_turn + np.arange(SERIES_LENGTH), series_count)
            home_won = self._play_games(teams, turns, "playoffs")
            top_advances = _top_seed_won(home_won).sum(axis=1) >= WINS_NEEDED
            seeds = seeds[np.isin(seeds, np.where(top_advances, top, bottom))]
            first_turn += SERIES_LENGTH

    def _play_games(self, teams: np.ndarray, turns: np.ndarray, game_type: str) -> np.ndarray:
        """Play and record games between `teams`, shaped (games, side), and say which the home side won.

        All seven games of a series are played together, and those after it was decided go unrecorded.
        """
        settings, rng = self.settings, self.rng
        after_deadline = turns >= self.deadline
        roster = np.where(after_deadline[:, None, None], self.rosters_after_trades[teams], self.clubs.rosters[teams])
        dressed = dress(roster, self.is_injured[turns[:, None, None], roster])
        boost = np.where(after_deadline[:, None], self.shift[teams], 0.0)
        played = Games(self.clubs, teams, dressed, boost, settings.pair_effect, rng).play(settings.period_minutes * 60)
        points = played.box.sum(axis=2)[..., POINTS]
        home_won = points[:, HOME] > points[:, AWAY]

        is_recorded = _is_needed_in_series(home_won) if game_type == "playoffs" else np.ones(len(teams), bool)
        numbers = self.games_recorded + is_recorded.cumsum()
        game_ids = pd.array([f"D{self.year}{number:05d}" for number in numbers], "str")
        self.games_recorded += is_recorded.sum()

        games = pd.DataFrame(
            {
                "season": season_label(self.year),
                "game_type": game_type,
                "game_date": self._first_day(turns) + rng.integers(2, size=len(teams)) * np.timedelta64(1, "D"),
                "home_team_id": teams[:, HOME] + 1,
                "away_team_id": teams[:, AWAY] + 1,
                "home_points": points[:, HOME],
                "away_points": points[:, AWAY],
                "neutral": False,
                "has_lineups": True,
                "source": "simulation",
            }
        )
        true_games = self._true_games(played, dressed, boost)
        tables = {
            "games": games.assign(game=games.index),
            "possessions": played.possessions,
            "team_games": _team_games(played, teams),
            "player_games": _player_games(played, teams, self.clubs.players.index.to_numpy()[dressed]),
            "true_games": true_games.assign(game=true_games.index),
        }
        for name, table in tables.items():
            game = table.game.to_numpy()
            self.parts[name].append(table.drop(columns="game").assign(game_id=game_ids.take(game))[is_recorded[game]])

        fixtures = games[["game_date", "home_team_id", "away_team_id"]]
        for line in _betting_lines(true_games.expected_margin.to_numpy(), rng):
            self.parts["outside_numbers"].append(fixtures.assign(**line)[is_recorded])
        return home_won

    def _true_games(self, played: Played, dressed: np.ndarray, boost: np.ndarray) -> pd.DataFrame:
        """Rate each side by its players' talent, weighted by the minutes that their place in the order usually gets."""
        players = self.clubs.players
        usual_seconds = played.seconds.mean(axis=(0, 1))
        share_on_floor = 5 * usual_seconds / usual_seconds.sum()
        rating = (players.offense + players.defense).to_numpy()[dressed] @ share_on_floor + boost
        home, away = rating[:, HOME], rating[:, AWAY]
        game_seconds = 4 * self.settings.period_minutes * 60
        possessions_a_side = game_seconds / SECONDS_A_POSSESSION / 2
        margin = TALENT_SHOWN * (home - away + 2 * HOME_COURT) * possessions_a_side / 100
        return pd.DataFrame(
            {"home_rating": TALENT_SHOWN * home, "away_rating": TALENT_SHOWN * away, "expected_margin": margin}
        )

    def _record_teams_and_truth(self) -> None:
        season = season_label(self.year)
        players = self.clubs.players[["offense", "defense", "fit_1", "fit_2"]].reset_index()
        players[["offense", "defense"]] *= TALENT_SHOWN
        shifts = pd.DataFrame(
            {"team_id": self.shifted_teams + 1, "points": self.shift[self.shifted_teams] * TALENT_SHOWN}
        )
        self.parts["true_players"].append(players.assign(season=season))
        self.parts["true_shifts"].append(shifts.assign(season=season, first_date=self._first_day(self.deadline)))
        self.parts["teams"].append(names.team_table(self.settings.teams).assign(season=season))

    def _first_day(self, turns: np.ndarray | int) -> np.ndarray:
        return np.datetime64(f"{self.year}-10-22", "s") + np.asarray(turns) * np.timedelta64(2, "D")


def _team_games(played: Played, teams: np.ndarray) -> pd.DataFrame:
    team_box = played.box.sum(axis=2)
    return pd.DataFrame(team_box.reshape(-1, len(BOX)), columns=BOX).assign(
        team_id=teams.ravel() + 1,
        minutes=played.seconds.sum(axis=2).ravel() / (5 * 60),
        game=np.arange(len(teams)).repeat(2),
    )


def _player_games(played: Played, teams: np.ndarray, dressed_ids: np.ndarray) -> pd.DataFrame:
    took_floor = played.seconds > 0
    game, side, _ = np.nonzero(took_floor)
    return pd.DataFrame(played.box[took_floor], columns=BOX).assign(
        team_id=teams[game, side] + 1,
        player_id=dressed_ids[took_floor],
        starter=played.starters[took_floor],
        seconds=played.seconds[took_floor],
        plus_minus=played.plus_minus[took_floor],
        game=game,
    )


def _top_seed_won(home_won: np.ndarray) -> np.ndarray:
    """Turn the results of a playoff round into the top seeds', shaped (series, game)."""
    return home_won.reshape(-1, SERIES_LENGTH) == TOP_SEED_HOSTS


def _is_needed_in_series(home_won: np.ndarray) -> np.ndarray:
    """Find the games of a playoff round that begin before either side has four wins."""
    top_won = _top_seed_won(home_won).astype(int)
    top_wins_before = top_won.cumsum(axis=1) - top_won
    bottom_wins_before = np.arange(SERIES_LENGTH) - top_wins_before
    return (np.maximum(top_wins_before, bottom_wins_before) < WINS_NEEDED).ravel()


def _betting_lines(true_margin: np.ndarray, rng: np.random.Generator) -> list[dict[str, object]]:
    """Quote a spread and a moneyline for each game, as a bookmaker who misjudges it by a point or two."""
    judged_margin = true_margin + rng.normal(0, 1.5, len(true_margin))
    home_spread = -np.round(judged_margin * 2) / 2  # It is in half points, and negative for the favorite.
    home_chance = expit(judged_margin / 7.4)
    return [
        {"kind": "spread", "home": home_spread, "away": -home_spread},
        {"kind": "moneyline", "home": _american_odds(home_chance), "away": _american_odds(1 - home_chance)},
    ]


def _american_odds(chance: np.ndarray) -> np.ndarray:
    """Price a chance so that the bookmaker keeps about 4%."""
    priced = (chance * 1.04).clip(0.01, 0.99)
    return np.where(priced >= 0.5, -100 * priced / (1 - priced), 100 * (1 - priced) / priced).round()
