"""The filter itself: it takes games in order, and can say at each step how things stand."""

from copy import deepcopy

import numpy as np
import scipy.sparse

from modeling.features.player_profiles import FEATURES, Profiles
from modeling.models.ratings.dynamic.average import LeagueAverage
from modeling.models.ratings.dynamic.belief import Belief
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import CONTEXT, Timeline
from modeling.models.ratings.luck import luck_shares

# The terms that apply to everyone, each with its prior mean and spread in points a possession. The score
# is used only in training: teams that lead ease off, which would otherwise count against their players.
COMMON = {
    "level": (1.1, 0.1),
    "home": (0.012, 0.005),
    "tired_offense": (-0.01, 0.01),
    "tired_defense": (0.01, 0.01),
    "playoffs": (0, 0.03),
    "lead": (-0.002, 0.002),
    "late_lead": (0, 0.002),
}
# The same for the calibration: CONTEXT, then the scale of offense and of defense.
CALIBRATION = np.array(
    [(-0.03, 0.03), (0.01, 0.004), (-0.008, 0.008), (0.008, 0.008), (0, 0.02), (1.0, 0.1), (0.8, 0.1)]
)
NOISE = 1.4  # the variance of a possession's points
BLOWOUT = 18  # points
SUMMER_LEVEL, HOME_DRIFT = 0.015, 0.0001  # spreads, over a summer and over a day
PLAYER, TEAM = 0, 2  # an unknown's key is 4 * index + one of these + 0 on offense or 1 on defense


class Filter:
    """It stands on the morning of a date, starting with the timeline's first, and `ratings` are that morning's."""

    def __init__(self, timeline: Timeline, settings: DynamicSettings) -> None:
        self.timeline, self.settings = timeline, settings
        self.profiles = Profiles(timeline.players, settings.box_half_life, settings.box_carry, settings.box_padding)
        mean, spread = np.array([*COMMON.values(), *[(0, settings.box_spread / 100)] * (2 * len(FEATURES))]).T
        self.belief = Belief(mean, spread)
        self.spreads = np.array([settings.offense_spread, settings.defense_spread, *[settings.team_spread] * 2]) / 100
        self.active = np.zeros(len(timeline.players), bool)  # this season
        self.gram = np.diag(NOISE / CALIBRATION[:, 1] ** 2)
        self.moment = self.gram @ CALIBRATION[:, 0]
        self.features = self.profiles.features()
        self.average = LeagueAverage(len(timeline.players))
        self.ratings = self._ratings(timeline.dates[0])

    def advance(self, date: np.datetime64) -> None:
        """Move on to the morning of `date`, learning from the games until then in one update."""
        timeline, start = self.timeline, self.ratings.date
        if date == start:
            return
        self._learn(self.ratings, date)
        span = timeline.span(timeline.played_game, start, date)
        players, games = timeline.played_by[span], timeline.played_game[span]
        self.average.add(players, timeline.minutes[span], timeline.regular[games])
        self._pass(int((date - start).astype(int)), summer=date in timeline.openings[1:])
        self.profiles.add(players, timeline.counts[span], days_ago=(date - timeline.dates[games]).astype(int))
        self.features = self.profiles.features()
        self.ratings = self._ratings(date)

    def copy(self) -> "Filter":
        """A filter that can advance without moving this one. The two share the timeline."""
        return deepcopy(self, memo={id(self.timeline): self.timeline})

    def _quantities(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For some keys, what `Belief.read` needs to give a team's value or a player's whole value."""
        loadings = np.zeros((len(keys), 2, len(FEATURES)))
        players = np.flatnonzero(keys % 4 < TEAM)
        loadings[players, keys[players] % 2] = self.features[keys[players] // 4]
        return self.belief.locate(keys), np.pad(
            loadings.reshape(len(keys), 2 * len(FEATURES)), ((0, 0), (len(COMMON), 0))
        )

    def _values(self, count: int, kind: int) -> np.ndarray:
        keys = (4 * np.arange(count)[:, None] + kind + [0, 1]).ravel()
        return self.belief.read(*self._quantities(keys), self.belief.mean).reshape(count, 2)

    def _ratings(self, date: np.datetime64) -> Ratings:
        players, teams = self._values(len(self.features), PLAYER), self._values(len(self.timeline.teams), TEAM)
        average = self.average.shares() @ players
        context = self.belief.mean[: len(CONTEXT)].copy()
        context[0] += 5 * (average[0] - average[1])
        seen = self.profiles["games"] > 0
        return Ratings(
            date, players - average, teams, context, self.features, seen, np.linalg.solve(self.gram, self.moment)
        )

    def _average_player(self) -> np.ndarray:
        """The weights on the belief's unknowns that give the average player's value: (end, unknowns)."""
        shares, weights = self.average.shares(), np.zeros((2, len(self.belief.mean)))
        for end in (0, 1):
            at, loadings = self._quantities(4 * np.arange(len(shares)) + end)
            weights[end, : self.belief.shared] = shares @ loadings
            weights[end, at[at >= 0]] = shares[at >= 0]
        return weights

    def covariance(self, players: np.ndarray) -> np.ndarray:
        """Of some players' values against the average player's: all on offense, then all on defense."""
        belief, average, ends = self.belief, self._average_player(), np.repeat([0, 1], len(players))
        at, loadings = self._quantities(4 * np.tile(players, 2) + ends)

        def against_average(of: np.ndarray) -> np.ndarray:
            return belief.read(at, loadings, of) - (average @ of)[ends]

        covariance = against_average(against_average(belief.covariance).T)
        never_played = at < 0  # the belief has no unknown for such a player's own part, so it keeps its prior
        return covariance + np.diag(never_played * self.spreads[ends] ** 2)

    def own_covariance(self, players: np.ndarray) -> np.ndarray:
        """Just each player's own (2, 2) block of that, for players who have played. It is far quicker."""
        full, shared, average = self.belief.covariance, self.belief.shared, self._average_player()
        at, loadings = self._quantities((4 * players[:, None] + [0, 1]).ravel())
        with_average = self.belief.read(at, loadings, full @ average.T).reshape(-1, 2, 2)
        at, loadings = at.reshape(-1, 2), loadings.reshape(-1, 2, shared)
        mixed = loadings @ full[at, :shared].mT
        own = full[at[:, :, None], at[:, None]] + mixed + mixed.mT + loadings @ full[:shared, :shared] @ loadings.mT
        return own - with_average - with_average.mT + average @ full @ average.T

    def _pass(self, days: int, summer: bool) -> None:
        settings, belief = self.settings, self.belief
        wander = np.zeros(belief.shared)
        if summer:
            belief.keep((belief.keys % 4 >= TEAM) | self.active[np.minimum(belief.keys // 4, len(self.active) - 1)])
            self.active[:] = False
            self.profiles.pass_summer()
            self.average.pass_summer()
            lasting, wander[0] = np.array([settings.carry, settings.team_carry]), SUMMER_LEVEL**2
        else:
            self.profiles.fade(days)
            lasting = 0.5 ** (days / np.array([settings.half_life, settings.team_half_life]))
            wander[:2] = days * (settings.level_drift / 100) ** 2, days * HOME_DRIFT**2
        belief.drift(lasting[belief.keys % 4 // 2], wander)

    def _learn(self, ratings: Ratings, end: np.datetime64) -> None:
        timeline, settings = self.timeline, self.settings
        rows = timeline.span(timeline.game, ratings.date, end)
        if rows.start == rows.stop:
            return
        plays = {
            name: column[timeline.span(timeline.plays["game"], ratings.date, end)]
            for name, column in timeline.plays.items()
        }
        row, fives, count = plays["matchup"] - rows.start, timeline.fives[rows], rows.stop - rows.start
        if ratings.seen.any():
            terms, scored = ratings.terms(timeline, rows), plays["single_lineup"]
            self.gram += terms.T @ (terms * np.bincount(row, scored, count)[:, None])
            self.moment += terms.T @ np.bincount(row, scored * (plays["target"] - ratings.context[0]), count)

        target = plays["target"]
        for shot, worth, share in luck_shares(settings):
            if self.profiles[f"{shot}_attempted"].any():
                expected = self.profiles.expected_percentage(shot, fives[:, :5])[row] * plays[f"{shot}_attempted"]
                target = target - share * worth * (plays[f"{shot}_made"] - expected)
        late, lead = plays["period"] >= 4, plays["offense_lead"].clip(-25, 25)
        weight = np.where(late & (np.abs(lead) >= BLOWOUT), settings.garbage_weight, 1) / max(target.var(), NOISE / 4)

        # The normal equations. Players and teams are the same throughout a matchup, so they are summed by matchup.
        involved = np.hstack([4 * fives + np.repeat([0, 1], 5), 4 * timeline.sides[rows] + TEAM + [0, 1]])
        keys, columns = np.unique(involved, return_inverse=True)
        design = scipy.sparse.csr_array((1.0 - 2 * (involved.ravel() % 2), columns.ravel(), np.arange(count + 1) * 12))
        dense = np.column_stack([timeline.context[rows][row], lead, lead * late, target])
        weighted = dense * weight[:, None]
        by_matchup = np.column_stack([np.bincount(row, column, count) for column in weighted.T])
        among, across, within = (
            (design.T @ (design * by_matchup[:, :1])).toarray(),
            design.T @ by_matchup,
            dense.T @ weighted,
        )
        precision = np.block([[among, across[:, :-1]], [across[:, :-1].T, within[:-1, :-1]]])

        self.active[fives] = True
        self.belief.admit(keys, self.spreads[keys % 4])
        at, loadings = self._quantities(keys)
        at, loadings = np.append(at, [-1] * len(COMMON)), np.vstack([loadings, np.eye(len(COMMON), self.belief.shared)])
        self.belief.observe(at, loadings, precision, np.append(across[:, -1], within[:-1, -1]))
