"""The filter itself: it takes games in order, and can say on each morning how things stand."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import scipy.sparse
from threadpoolctl import threadpool_limits

from modeling.features.player_profiles import FEATURES
from modeling.models.ratings.dynamic.average import LeagueAverage
from modeling.models.ratings.dynamic.belief import ABSENT, Belief, Quantities
from modeling.models.ratings.dynamic.profiles import advance_profiles, empty_profiles
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.models.ratings.dynamic.unknowns import DEFENSE, OFFENSE, Directory, Keys
from modeling.models.ratings.luck import luck_shares
from modeling.progress import Progress, silent

# The terms that apply to everyone, each with its prior mean and standard deviation in points a possession. They are
# `CONTEXT` and then the score, which is used only in training: teams that lead ease off, and that would otherwise
# count against their players.
COMMON = {
    "level": (1.1, 0.1),
    "home": (0.012, 0.005),
    "tired_offense": (-0.01, 0.01),
    "tired_defense": (0.01, 0.01),
    "playoffs": (0, 0.03),
    "lead": (-0.002, 0.002),
    "late_lead": (0, 0.002),
}
LEVEL, HOME_COURT = list(COMMON).index("level"), list(COMMON).index("home")
# The same for the weights of `Ratings.calibration`.
CALIBRATION = {
    "level": (-0.03, 0.03),
    "home": (0.01, 0.004),
    "tired_offense": (-0.008, 0.008),
    "tired_defense": (0.008, 0.008),
    "playoffs": (0, 0.02),
    "offense_scale": (1.0, 0.1),
    "defense_scale": (0.8, 0.1),
}
POSSESSION_VARIANCE = 1.4  # of its points
LEAST_VARIANCE = POSSESSION_VARIANCE / 4  # that an update assumes, since a few possessions can be alike by chance
LAST_PERIOD = 4
BLOWOUT, LARGEST_LEAD = 18, 25  # points; a larger lead counts as the largest
SUMMER_LEVEL_STD = 0.015  # of the change in the league's scoring over a summer
HOME_DRIFT_STD = 0.0001  # of the change in home court over a day

Possessions = dict[str, np.ndarray]  # some rows of `LineupTimeline.possessions`


class Filter:
    """A Kalman filter that stands on a morning, starting with the timeline's first. `ratings` are that morning's.

    Its belief holds, in this order: the `COMMON` terms; the worth of each box-score feature on offense, and on
    defense; and, from their first game on, the own parts of players and teams, which `directory` names.
    """

    def __init__(self, timeline: LineupTimeline, settings: DynamicSettings) -> None:
        self.timeline = timeline
        self.settings = settings
        box_weight_priors = [(0, settings.box_spread / 100)] * (2 * len(FEATURES))
        prior_mean, prior_std = np.array([*COMMON.values(), *box_weight_priors]).T
        self.belief = Belief(prior_mean, prior_std)
        self._name_unknowns(Keys.at_both_ends(np.array([], int), is_team=False))

        # The normal equations of the calibration, which start as its prior.
        prior_mean, prior_std = np.array(list(CALIBRATION.values())).T
        self.calibration_gram = np.diag(POSSESSION_VARIANCE / prior_std**2)
        self.calibration_moment = self.calibration_gram @ prior_mean

        self.profiles = empty_profiles(timeline, settings)
        self.features = self.profiles.features()  # (players, FEATURES)
        self.average = LeagueAverage(len(timeline.players))
        self.played_this_season = np.zeros(len(timeline.players), bool)
        self.ratings = self._current_ratings(timeline.dates[0])

    def advance(self, morning: np.datetime64) -> None:
        """Move on to a later morning, learning from the games until then in one update."""
        timeline, start = self.timeline, self.ratings.date
        if morning == start:
            return
        self._learn(start, morning)
        lines = timeline.span(timeline.box_game, start, morning)
        is_regular = timeline.regular[timeline.box_game[lines]]
        self.average.add(timeline.box_player[lines], timeline.box_minutes[lines], is_regular)
        if timeline.follows_summer(morning):
            self._pass_summer()
        else:
            self._pass_days(int((morning - start).astype(int)))
        advance_profiles(self.profiles, timeline, start, morning)
        self.features = self.profiles.features()
        self.ratings = self._current_ratings(morning)

    def copy(self) -> "Filter":
        """A filter that can advance without moving this one. The two share the timeline."""
        return deepcopy(self, memo={id(self.timeline): self.timeline})

    # What the filter believes.

    def covariance(self, players: np.ndarray) -> np.ndarray:
        """Of some players' values against the average player's: all on offense, then all on defense."""
        keys = Keys.at_both_ends(players, is_team=False)
        values, average = self._values(keys), self._average_player()

        def against_average(by_unknown: np.ndarray) -> np.ndarray:
            return values @ by_unknown - (average @ by_unknown)[keys.end]

        covariance = against_average(against_average(self.belief.covariance).T)
        # The belief has no unknown for the own part of someone who has never played, so that keeps its prior.
        never_played = values.positions == ABSENT
        return covariance + np.diag(np.where(never_played, self._prior_std(keys) ** 2, 0))

    def own_covariance(self, players: np.ndarray) -> np.ndarray:
        """Just each player's own block of `covariance`, shaped (players, end, end). It is far quicker.

        The players must have played.
        """
        covariance, shared = self.belief.covariance, slice(self.belief.shared_count)
        values, average = self._values(Keys.at_both_ends(players, is_team=False)), self._average_player()
        own = _by_owner(values.positions)  # (players, end)
        loadings = _by_owner(values.loadings)  # (players, end, shared)

        of_own_parts = covariance[own[:, :, None], own[:, None, :]]
        of_box_parts = loadings @ covariance[shared, shared] @ loadings.mT
        box_with_own = loadings @ covariance[own, shared].mT
        of_values = of_own_parts + box_with_own + box_with_own.mT + of_box_parts

        unknowns_with_average = covariance @ average.T
        values_with_average = _by_owner(values @ unknowns_with_average)
        return of_values - values_with_average - values_with_average.mT + average @ unknowns_with_average

    def _current_ratings(self, morning: np.datetime64) -> Ratings:
        players = self._mean_values(len(self.timeline.players), is_team=False)
        teams = self._mean_values(len(self.timeline.teams), is_team=True)
        average = self.average.shares() @ players
        level = self.belief.mean[LEVEL] + 5 * (average[OFFENSE] - average[DEFENSE])
        calibration = np.linalg.solve(self.calibration_gram, self.calibration_moment)
        return Ratings(morning, players - average, teams, level, calibration)

    def _mean_values(self, count: int, is_team: bool) -> np.ndarray:
        """Of every player or every team, shaped (count, end)."""
        keys = Keys.at_both_ends(np.arange(count), is_team=is_team)
        return _by_owner(self._values(keys) @ self.belief.mean)

    def _values(self, keys: Keys) -> Quantities:
        """A team's value is its own part. A player's is his own part, plus his profile times that end's weights."""
        players = np.flatnonzero(~keys.is_team)
        on_box_weights = np.zeros((len(keys), 2, len(FEATURES)))
        on_box_weights[players, keys.end[players]] = self.features[keys.owner[players]]
        on_common_terms = np.zeros((len(keys), len(COMMON)))
        loadings = np.hstack([on_common_terms, on_box_weights.reshape(len(keys), 2 * len(FEATURES))])
        return Quantities(self.directory.locate(keys), loadings)

    def _average_player(self) -> np.ndarray:
        """The weights on the belief's unknowns that give the average player's value, shaped (end, unknowns)."""
        shares, weights = self.average.shares(), np.zeros((2, len(self.belief)))
        for end in (OFFENSE, DEFENSE):
            values = self._values(Keys.at_one_end(np.arange(len(shares)), is_team=False, is_defense=end == DEFENSE))
            present = values.positions != ABSENT
            weights[end, : self.belief.shared_count] = shares @ values.loadings
            weights[end, values.positions[present]] = shares[present]
        return weights

    def _prior_std(self, keys: Keys) -> np.ndarray:
        settings = self.settings
        of_players = np.where(keys.is_defense, settings.defense_spread, settings.offense_spread)
        return np.where(keys.is_team, settings.team_spread, of_players) / 100

    def _name_unknowns(self, keys: Keys) -> None:
        most_owners = max(len(self.timeline.players), len(self.timeline.teams))
        self.directory = Directory(keys, self.belief.shared_count, most_owners)

    # Time passes.

    def _pass_days(self, days: int) -> None:
        settings = self.settings
        half_life = np.where(self.directory.keys.is_team, settings.team_half_life, settings.half_life)
        self._drift(
            own_decay=0.5 ** (days / half_life),
            level_variance=days * (settings.level_drift / 100) ** 2,
            home_variance=days * HOME_DRIFT_STD**2,
        )

    def _pass_summer(self) -> None:
        """Players who did not play all season leave the belief, which keeps it small."""
        keys = self.directory.keys
        stays = keys.is_team | np.isin(keys.owner, np.flatnonzero(self.played_this_season))
        self.belief.keep(np.append(np.full(self.belief.shared_count, True), stays))
        self._name_unknowns(keys[stays])
        self.played_this_season[:] = False
        self.average.pass_summer()
        carry = np.where(self.directory.keys.is_team, self.settings.team_carry, self.settings.carry)
        self._drift(own_decay=carry, level_variance=SUMMER_LEVEL_STD**2, home_variance=0)

    def _drift(self, own_decay: np.ndarray, level_variance: float, home_variance: float) -> None:
        """Own parts decay toward zero, and gain just the variance that keeps their prior as it is.

        The level and home court are random walks, and the other shared unknowns are constants.
        """
        decay = np.append(np.ones(self.belief.shared_count), own_decay)
        process_variance = (1 - decay**2) * self.belief.prior_variance
        process_variance[LEVEL] = level_variance
        process_variance[HOME_COURT] = home_variance
        self.belief.drift(decay, process_variance)

    # Games are played.

    def _learn(self, start: np.datetime64, end: np.datetime64) -> None:
        timeline = self.timeline
        matchups = timeline.span(timeline.matchup_game, start, end)
        if matchups.start == matchups.stop:
            return
        rows = timeline.span(timeline.possessions["game"], start, end)
        possessions = {name: column[rows] for name, column in timeline.possessions.items()}
        possessions["matchup"] = possessions["matchup"] - matchups.start  # They now count from the first of these.
        if self.profiles["games"].any():
            self._calibrate(matchups, possessions)

        keys, design = self._design(matchups)
        newcomers = keys[self.directory.locate(keys) == ABSENT]
        self.belief.admit(self._prior_std(newcomers))
        self._name_unknowns(Keys.join(self.directory.keys, newcomers))
        self.played_this_season[timeline.matchup_players[matchups]] = True

        common_terms = Quantities(np.full(len(COMMON), ABSENT), np.eye(len(COMMON), self.belief.shared_count))
        precision, information = self._normal_equations(design, matchups, possessions)
        self.belief.observe(self._values(keys).followed_by(common_terms), precision, information)

    def _calibrate(self, matchups: slice, possessions: Possessions) -> None:
        """Hold the ratings against the scored possessions of games that they have not seen yet."""
        terms, scored = self.ratings.terms(self.timeline, matchups), possessions["single_lineup"]
        above_level = np.where(scored, possessions["target"] - self.ratings.level, 0)
        counts = np.bincount(possessions["matchup"], scored, len(terms))
        self.calibration_gram += terms.T @ (terms * counts[:, None])
        self.calibration_moment += terms.T @ np.bincount(possessions["matchup"], above_level, len(terms))

    def _design(self, matchups: slice) -> tuple[Keys, scipy.sparse.csr_array]:
        """Who takes part, and a matrix shaped (matchups, keys) that has +1 for the offense and -1 for the defense."""
        players, teams = self.timeline.matchup_players[matchups], self.timeline.matchup_teams[matchups]
        groups = [
            (players[:, :5], False, False),
            (players[:, 5:], False, True),
            (teams[:, [OFFENSE]], True, False),
            (teams[:, [DEFENSE]], True, True),
        ]
        parts: list[Keys] = []
        columns_by_group = []
        for owners, is_team, is_defense in groups:
            distinct, numbers = np.unique(owners, return_inverse=True)
            columns_by_group.append(sum(map(len, parts)) + numbers.reshape(owners.shape))
            parts.append(Keys.at_one_end(distinct, is_team=is_team, is_defense=is_defense))
        keys, columns = Keys.join(*parts), np.hstack(columns_by_group)  # (matchups, 12)
        signs = np.where(keys.is_defense[columns], -1.0, 1.0)
        row_starts = np.arange(len(columns) + 1) * columns.shape[1]
        return keys, scipy.sparse.csr_array((signs.ravel(), columns.ravel(), row_starts))

    def _normal_equations(
        self, design: scipy.sparse.csr_array, matchups: slice, possessions: Possessions
    ) -> tuple[np.ndarray, np.ndarray]:
        """The precision and information of a regression of points on the design's columns, and then on `COMMON`."""
        matchup, points = possessions["matchup"], self._points_without_luck(matchups, possessions)
        lead = possessions["offense_lead"].clip(-LARGEST_LEAD, LARGEST_LEAD)
        is_late = possessions["period"] >= LAST_PERIOD
        is_garbage_time = is_late & (np.abs(lead) >= BLOWOUT)
        weight = np.where(is_garbage_time, self.settings.garbage_weight, 1) / max(points.var(), LEAST_VARIANCE)
        common = np.column_stack([self.timeline.matchup_context[matchups][matchup], lead, np.where(is_late, lead, 0)])
        weighted_common = common * weight[:, None]

        def by_matchup(values: np.ndarray) -> np.ndarray:
            """Players and teams are the same throughout a matchup, so their rows can be summed first."""
            return np.bincount(matchup, values, design.shape[0])

        among_values = (design.T @ (design * by_matchup(weight)[:, None])).toarray()
        values_with_common = design.T @ np.column_stack([by_matchup(column) for column in weighted_common.T])
        among_common = common.T @ weighted_common
        precision = np.block([[among_values, values_with_common], [values_with_common.T, among_common]])
        information = np.append(design.T @ by_matchup(weight * points), points @ weighted_common)
        return precision, information

    def _points_without_luck(self, matchups: slice, possessions: Possessions) -> np.ndarray:
        """Net points, less a share of what shots gave beyond the percentages of the five who took them."""
        points, offenses = possessions["target"], self.timeline.matchup_players[matchups, :5]
        for shot, worth, share in luck_shares(self.settings):
            if self.profiles[f"{shot}_attempted"].any():
                percentage = self.profiles.expected_percentage(shot, offenses)[possessions["matchup"]]
                lucky_makes = possessions[f"{shot}_made"] - percentage * possessions[f"{shot}_attempted"]
                points = points - share * worth * lucky_makes
        return points


def _by_owner(by_key: np.ndarray) -> np.ndarray:
    """From an array along `Keys.at_both_ends` to one shaped (owners, end, ...)."""
    return np.stack(np.split(by_key, 2), axis=1)


def walk_filter(
    timeline: LineupTimeline, settings: DynamicSettings, mornings: np.ndarray, progress: Progress = silent
) -> Iterator[Filter]:
    """The filter as it stands on each of some sorted mornings. Read each before asking for the next.

    The filter updates on the timeline's own mornings alone, and a copy of it goes on to one between two of those.
    So a morning's ratings are the same whichever others are asked for.
    """
    updates = timeline.update_mornings(settings.step, settings.history_step)
    stops = np.union1d(updates[updates <= mornings[-1]], mornings)
    running = Filter(timeline, settings)
    with threadpool_limits(1):  # numpy and scipy each have a pool, and the two slow each other down.
        for number, morning in enumerate(stops):
            progress(number / len(stops), f"Ratings to {morning}")
            standing = running if morning in updates else running.copy()
            standing.advance(morning)
            if morning in mornings:
                yield standing
