"""The chances within a possession, which make its expected points follow from the players' talent.

At a tied score a possession is worth, in expectation, exactly

    BASE_POINTS + (offense's talent + its pairs' fit - defense's talent + home court) / 100.

Styles decide how those points come, and the chance of making a shot is solved to fit.
"""

from dataclasses import dataclass, fields

import numpy as np

from modeling.schema.tables import Arrays

BASE_POINTS = 1.12  # for each possession
HOME_COURT = 1.3  # points per 100 possessions, at each end
EASING_OFF = 0.28  # points per 100 possessions that a team gives up for each point that it leads by
THREE_TO_TWO = 0.66  # how often a three goes in, relative to a two


@dataclass(frozen=True)
class Chances:
    """The probabilities at each step of an attempt to score, given that the attempt has come that far."""

    turnover: np.ndarray
    shooting_foul: np.ndarray
    free_throw_made: np.ndarray
    shot_is_three: np.ndarray
    two_made: np.ndarray
    offensive_rebound: np.ndarray

    def of(self, game: np.ndarray, side: np.ndarray) -> "Chances":
        """From chances shaped (games, side), take those of each possession, given its game and its offense."""
        return Chances(*(getattr(self, field.name)[game, side] for field in fields(self)))


def pair_fit(fits: np.ndarray) -> np.ndarray:
    """Sum fit(i) . fit(j) over a lineup's ten pairs, scaled so that one pair has a standard deviation of 1.

    `fits` is shaped (..., 5, dimensions). The square of the five's sum holds each pair twice and each player once.
    """
    square_of_sum = (fits.sum(axis=-2) ** 2).sum(axis=-1)
    sum_of_squares = (fits**2).sum(axis=(-2, -1))
    return (square_of_sum - sum_of_squares) / 2 / np.sqrt(fits.shape[-1])


def chances_of(
    fives: np.ndarray, traits: Arrays, styles: Arrays, boost: np.ndarray, score: np.ndarray, pair_effect: float
) -> Chances:
    """Work out the chances of each side in each game while it has the ball, shaped (games, side).

    Args:
        fives: The players on the floor, as positions in `traits`, shaped (games, side, 5).
        traits: Each talent and habit of every player in the league.
        styles: Each style of the teams that are playing, shaped (games, side).
        boost: What is added to each side's net rating, shaped (games, side).
        score: The score so far, shaped (games, side).
        pair_effect: The standard deviation of what two teammates add together.
    """

    def total(trait: str) -> np.ndarray:
        return traits[trait][fives].sum(axis=-1)

    fit = pair_fit(np.stack([traits["fit_1"][fives], traits["fit_2"][fives]], axis=-1))
    offense = total("offense") + pair_effect * fit + boost / 2
    defense = total("defense") + boost / 2
    edge = offense - _opponents(defense) + np.array([HOME_COURT, -HOME_COURT])
    edge -= EASING_OFF * (score - _opponents(score))
    average_edge = (traits["offense"] - traits["defense"]).mean() * 5
    expected_points = BASE_POINTS + (edge - average_edge) / 100

    turnover = 0.125 + 0.008 * (styles["ball_losing"] + _opponents(styles["pressing"])) - 0.0006 * edge
    foul = 0.105 + 0.007 * (styles["drawing"] + _opponents(styles["fouling"])) + 0.0004 * edge
    free_throw = 0.77 + 0.009 * total("touch")
    three = 0.41 + 0.032 * styles["threes"] + 0.01 * total("range")
    rebound = 0.25 + 0.02 * styles["crashing"] + 0.005 * (total("rebounding") - _opponents(total("rebounding")))

    # An offensive rebound starts the attempt over, so with `two_made` as the unknown:
    #   expected_points = free_throw_points + shot * two_made * points_per_two_made
    #                     + shot * (1 - two_made * makes_per_two_made) * rebound * expected_points
    shot = (1 - turnover) * (1 - foul)
    free_throw_points = (1 - turnover) * foul * 2 * free_throw
    makes_per_two_made = 1 - three + three * THREE_TO_TWO
    points_per_two_made = 2 * (1 - three) + 3 * three * THREE_TO_TWO
    two_made = (expected_points * (1 - shot * rebound) - free_throw_points) / (
        shot * (points_per_two_made - makes_per_two_made * rebound * expected_points)
    )
    return Chances(*(chance.clip(0.01, 0.99) for chance in (turnover, foul, free_throw, three, two_made, rebound)))


def _opponents(values: np.ndarray) -> np.ndarray:
    """Swap the sides of an array shaped (games, side)."""
    return values[:, ::-1]
