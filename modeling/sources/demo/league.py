"""Whole seasons: a schedule, a deadline, playoffs and betting lines, in the tables that real games fill."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.schema.seasons import season_label
from modeling.schema.tables import BOX, Tables
from modeling.sources.demo import names, rosters
from modeling.sources.demo.play import HOME_COURT, SECONDS_A_POSSESSION, Games
from modeling.sources.demo.rotations import dress
from modeling.sources.demo.settings import LeagueSettings

DEADLINE = 0.65  # of the regular season
CARRY = 0.76  # how much of an edge in talent reaches the score, since leaders ease off; the truth is stored so
TOP_SEED_HOSTS = np.array([1, 1, 0, 0, 1, 0, 1], bool)


def simulate_league(settings: LeagueSettings | None = None) -> Tables:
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


@dataclass
class _Season:
    settings: LeagueSettings
    year: int
    clubs: rosters.Clubs
    rng: np.random.Generator
    parts: dict[str, list[pd.DataFrame]]

    def play(self) -> None:
        """In each round every team plays once, on one of two days."""
        settings, rng, season = self.settings, self.rng, season_label(self.year)
        self.deadline = round(settings.games * DEADLINE)
        self.rosters = np.stack([self.clubs.rosters, rosters.trade(self.clubs.rosters, settings.trades, rng)])
        self.out = rosters.injuries(settings.games + 28, len(self.clubs.players), settings.injury_rate, rng)
        self.shift = np.zeros(settings.teams)
        shifted = rng.permutation(settings.teams)[: settings.shifted_teams]
        self.shift[shifted] = settings.shift_points / CARRY * (-1) ** np.arange(len(shifted))
        self.played = 0

        teams = np.concatenate([rng.permutation(settings.teams) for _ in range(settings.games)]).reshape(-1, 2)
        rounds = np.arange(settings.games).repeat(settings.teams // 2)
        home_won = self._games(teams, rounds, "regular")
        if settings.playoffs:
            wins = np.bincount(np.where(home_won, teams[:, 0], teams[:, 1]), minlength=settings.teams)
            self._playoffs(np.argsort(-wins, kind="stable")[: 2 ** int(np.log2(settings.teams * 0.6))])
        self.clubs.rosters = self.rosters[1]

        truth = (self.clubs.players[["offense", "defense", "fit_1", "fit_2"]] * [CARRY, CARRY, 1, 1]).reset_index()
        shifts = {"team_id": shifted + 1, "points": self.shift[shifted] * CARRY}
        self.parts["true_players"].append(truth.assign(season=season))
        self.parts["true_shifts"].append(
            pd.DataFrame(shifts).assign(season=season, first_date=self._day(self.deadline))
        )
        self.parts["teams"].append(names.team_table(settings.teams).assign(season=season))

    def _day(self, rounds: np.ndarray | int) -> np.ndarray:
        return np.datetime64(f"{self.year}-10-22", "s") + np.asarray(rounds) * np.timedelta64(2, "D")

    def _playoffs(self, seeds: np.ndarray) -> None:
        """Best of seven, the best team left against the worst. All seven are played, and the idle ones dropped."""
        first_round = self.settings.games
        while len(seeds) > 1:
            series = np.stack([seeds, seeds[::-1]], 1)[: len(seeds) // 2]
            teams = np.where(TOP_SEED_HOSTS[None, :, None], series[:, None], series[:, None, ::-1]).reshape(-1, 2)
            home_won = self._games(teams, np.tile(first_round + np.arange(7), len(series)), "playoffs")
            top_won = (home_won.reshape(-1, 7) == TOP_SEED_HOSTS).sum(1) >= 4
            seeds = seeds[np.isin(seeds, np.where(top_won, series[:, 0], series[:, 1]))]
            first_round += 7

    def _games(self, teams: np.ndarray, rounds: np.ndarray, game_type: str) -> np.ndarray:
        """Play and record games between `teams` (home, away), and say which the home side won."""
        settings, rng, players = self.settings, self.rng, self.clubs.players
        late = (rounds >= self.deadline)[:, None]
        roster = self.rosters[late.astype(int), teams]
        dressed = dress(roster, self.out[rounds[:, None, None], roster])
        boost = self.shift[teams] * late
        played = Games(self.clubs, teams, dressed, boost, settings.pair_effect, rng).play(settings.period_minutes * 60)
        box = played.box.sum(2)
        home_won = box[:, 0, 0] > box[:, 1, 0]
        kept = _needed(home_won) if game_type == "playoffs" else np.ones(len(teams), bool)
        ids = pd.array([f"D{self.year}{number:05d}" for number in self.played + kept.cumsum()], "str")
        self.played += kept.sum()

        def record(name: str, table: pd.DataFrame, game: np.ndarray) -> None:
            self.parts[name].append(table.assign(game_id=ids.take(game))[kept[game]])

        each = np.arange(len(teams))
        games = {
            "season": season_label(self.year),
            "game_type": game_type,
            "game_date": self._day(rounds) + rng.integers(2, size=len(teams)) * np.timedelta64(1, "D"),
            **{"home_team_id": teams[:, 0] + 1, "away_team_id": teams[:, 1] + 1},
            **{"home_points": box[:, 0, 0], "away_points": box[:, 1, 0]},
            **{"neutral": False, "has_lineups": True, "source": "simulation"},
        }
        record("games", pd.DataFrame(games), each)
        record("possessions", played.possessions.drop(columns="game"), played.possessions.game.to_numpy())
        team_games = pd.DataFrame(box.reshape(-1, len(BOX)), columns=BOX)
        minutes = played.seconds.sum(2).ravel() / 300
        record("team_games", team_games.assign(team_id=teams.ravel() + 1, minutes=minutes), each.repeat(2))
        on = np.nonzero(played.seconds)
        player_games = pd.DataFrame(played.box[on], columns=BOX).assign(
            team_id=teams[on[:2]] + 1,
            player_id=players.index[dressed[on]],
            starter=played.starters[on],
            seconds=played.seconds[on],
            plus_minus=played.plus_minus[on],
        )
        record("player_games", player_games, on[0])

        # The truth of a game is its players' talent, weighted by the minutes that their place usually gets.
        usual = played.seconds.mean((0, 1))
        rating = (players.offense + players.defense).to_numpy()[dressed] @ (5 * usual / usual.sum()) + boost
        possessions = settings.period_minutes * 240 / SECONDS_A_POSSESSION / 2
        margin = CARRY * (rating @ [1, -1] + 2 * HOME_COURT) * possessions / 100
        truth = {"home_rating": CARRY * rating[:, 0], "away_rating": CARRY * rating[:, 1], "expected_margin": margin}
        record("true_games", pd.DataFrame(truth), each)
        fixtures = pd.DataFrame(games)[["game_date", "home_team_id", "away_team_id"]]
        self.parts["outside_numbers"] += [fixtures.assign(**line)[kept] for line in _lines(margin, rng)]
        return home_won


def _needed(home_won: np.ndarray) -> np.ndarray:
    """The games of each series before either side has four wins."""
    top_won = home_won.reshape(-1, 7) == TOP_SEED_HOSTS
    return (np.maximum(top_won.cumsum(1) - top_won, (~top_won).cumsum(1) - ~top_won) < 4).ravel()


def _lines(margin: np.ndarray, rng: np.random.Generator) -> list[dict[str, object]]:
    """A bookmaker who misjudges by a point or two and keeps about 4%. A favourite's spread is negative."""
    view = margin + rng.normal(0, 1.5, len(margin))

    def american(chance: np.ndarray) -> np.ndarray:
        priced = (chance * 1.04).clip(0.01, 0.99)
        return np.where(priced >= 0.5, -100 * priced / (1 - priced), 100 * (1 - priced) / priced).round()

    chance, spread = expit(view / 7.4), -np.round(view * 2) / 2
    return [
        {"kind": "spread", "home": spread, "away": -spread},
        {"kind": "moneyline", "home": american(chance), "away": american(1 - chance)},
    ]
