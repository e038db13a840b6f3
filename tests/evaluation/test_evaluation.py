import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import CourtspaceError
from modeling.evaluation.bootstrap import mean_interval
from modeling.evaluation.leaderboard import METRICS, first_seed_scores, gain, in_common, leaderboard
from modeling.evaluation.splits import split_season


def schedule(games_a_day):
    days = pd.date_range("2024-10-22", periods=len(games_a_day)).repeat(games_a_day)
    return pd.DataFrame({"game_date": days, "game_type": "regular"})


def test_the_holdout_is_the_last_15_percent_after_three_folds_of_10():
    splits = split_season(schedule([10] * 100), "2024-25")
    assert [(stage.train.sum(), stage.test.sum()) for stage in [*splits.folds, splits.holdout]] == [
        (550, 100),
        (650, 100),
        (750, 100),
        (850, 150),
    ]


@given(st.lists(st.integers(4, 60), min_size=10, max_size=40))
def test_every_stage_predicts_later_dates_than_it_learns_from(games_a_day):
    games = schedule(games_a_day)
    splits = split_season(games, "2024-25")
    for stage in [*splits.folds, splits.holdout]:
        assert games.game_date[stage.train].max() < games.game_date[stage.test].min()
    assert (splits.holdout.train | splits.holdout.test).all()


def test_a_short_season_is_told_how_many_games_it_needs():
    with pytest.raises(CourtspaceError, match=r"has 30 .* at least 40 games"):
        split_season(schedule([2] * 15), "2024-25")


def forecasts(chances, won):
    rows = pd.DataFrame({"probability": chances, "home_won": won, "seed": 0, "game_type": "regular"})
    return first_seed_scores(rows.rename_axis("game_id").reset_index(), "regular")


def test_game_metrics_match_a_worked_example():
    board = leaderboard({"a": forecasts([0.8, 0.6], [True, False])}, "game", "a").iloc[0]
    assert (board.brier, board.log_loss, board.accuracy) == pytest.approx((0.2, -np.log(0.8 * 0.4) / 2, 50))


def test_pairing_finds_a_gain_that_separate_intervals_would_hide():
    rng = np.random.default_rng(0)
    chances = rng.uniform(0.2, 0.8, 400)
    won = rng.random(400) < chances
    scores = {"plain": forecasts(chances, won), "sharper": forecasts(chances + 0.004 * (2 * won - 1), won)}
    best, plain = (row for _, row in leaderboard(scores, "game", "plain").iterrows())
    assert (best.label, best.verdict, best.share_better) == ("sharper", "better", 1)
    assert best.high > plain.low
    assert gain(scores["plain"], scores["sharper"], METRICS["game"]["brier"]).high == pytest.approx(-best.gain_low)


def test_models_are_compared_on_the_games_in_common():
    whole = forecasts([0.5] * 4, [True] * 4)
    assert {name: len(rows) for name, rows in in_common({"a": whole, "b": whole[2:], "c": whole[:0]}).items()} == {
        "a": 2,
        "b": 2,
    }


def test_intervals_have_the_width_of_theory_and_widen_with_seed_noise():
    noise = np.random.default_rng(0).standard_normal((400, 1))
    plain, seeded = mean_interval(noise), mean_interval(noise + np.array([-0.5, 0, 0.5]))
    assert plain.high - plain.low == pytest.approx(2 * 1.96 * noise.std() / 20, rel=0.08)
    assert seeded.high - seeded.low > 3 * (plain.high - plain.low)
