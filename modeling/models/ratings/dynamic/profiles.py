"""Box-score profiles along a timeline. They need no filter, so they are worked out again rather than stored."""

import numpy as np

from modeling.features.player_profiles import Profiles
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import Timeline


def empty_profiles(timeline: Timeline, settings: DynamicSettings) -> Profiles:
    return Profiles(timeline.players, settings.box_half_life, settings.box_carry, settings.box_padding)


def advance_profiles(profiles: Profiles, timeline: Timeline, start: np.datetime64, end: np.datetime64) -> None:
    """Move them from one morning to a later one: within a season, or from its end to the next opening day."""
    if timeline.follows_summer(end):
        profiles.pass_summer()
    else:
        profiles.fade(int((end - start).astype(int)))
    lines = timeline.span(timeline.box_game, start, end)
    days_ago = (end - timeline.dates[timeline.box_game[lines]]).astype(int)
    profiles.add(timeline.box_player[lines], timeline.box_counts[lines], days_ago)


def profiles_on(timeline: Timeline, settings: DynamicSettings, mornings: np.ndarray) -> np.ndarray:
    """What the filter saw on some sorted mornings, shaped (mornings, players, FEATURES)."""
    profiles, features = empty_profiles(timeline, settings), []
    stops = np.union1d(timeline.update_mornings(settings.step, settings.history_step), mornings)
    for number, morning in enumerate(stops[stops <= mornings[-1]]):
        if number > 0:
            advance_profiles(profiles, timeline, stops[number - 1], morning)
        if morning in mornings:
            features.append(profiles.features())
    return np.stack(features)
