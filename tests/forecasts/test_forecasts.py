import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, fit, model_inputs

from modeling.analysis.markets import betting_record, fair_odds, implied_probability
from modeling.errors import CourtspaceError
from modeling.evaluation.calibration import calibration_slope
from modeling.models.games.forecast.matchup import Side
from modeling.models.games.forecast.model import Forecast
from modeling.models.games.forecast.spec import ForecastSettings
from modeling.models.margins import HOME_COURT, OPPONENT_STD, MarginDistribution, season_win_share
from modeling.models.protocols import FIXTURE, GameModel, RotationModel
from modeling.runs.fitted import load_model
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings


def chance(model, data, game_id):
    return fit(model, data).tables["game_predictions"].set_index("game_id").home_win_probability[game_id]


@pytest.fixture(scope="module")
def game(data):
    return data.games.query("season == @SEASON").iloc[120]


@pytest.mark.parametrize(("model", "moves"), [("forecast", False), ("forecast-tipoff", True)])
def test_only_the_tip_off_forecast_knows_the_starters(data, game, model, moves):
    played = data.player_games
    changed = data.replacing(player_games=played.assign(starter=played.starter ^ (played.game_id == game.game_id)))
    assert (chance(model, changed, game.game_id) != chance(model, data, game.game_id)) == moves


def test_forecasts_are_calibrated_against_the_truth_and_beat_elo():
    league = simulate_league(LeagueSettings(seed=3, seasons=3, teams=16, playoffs=False))
    errors = {}
    for model in ("elo", "forecast", "forecast-tipoff"):
        games = fit(model, model_inputs(league)).tables["game_scores"].merge(league["true_games"], on="game_id")
        truth = 1 / (1 + np.exp(-games.expected_margin_y / 7.4 if model != "elo" else -games.expected_margin / 7.4))
        errors[model] = ((games.probability - truth) ** 2).mean()
        assert model == "elo" or 0.8 < np.polyfit(games.probability, truth, 1)[0] < 1.2
    assert errors["forecast-tipoff"] < errors["forecast"] < errors["elo"]


@pytest.mark.parametrize("sharpen", [1, 2])
def test_the_calibration_slope_finds_overconfidence(sharpen):
    rng = np.random.default_rng(0)
    odds = rng.standard_normal(20_000)
    scores = pd.DataFrame(
        {"probability": 1 / (1 + np.exp(-sharpen * odds)), "home_won": rng.logistic(size=len(odds)) < odds}
    )
    assert calibration_slope(scores) == pytest.approx(1 / sharpen, abs=0.04)


@pytest.fixture(scope="module")
def fitted(data):
    return Forecast(ForecastSettings()).fit(data)


@pytest.fixture(scope="module")
def model(fitted):
    return fitted.forecaster


@pytest.mark.parametrize(("step", "updates"), [(7, [2]), (1, [0, 17, -2])], ids=["weekly", "daily"])
def test_a_fit_on_earlier_games_gives_what_the_backtest_forecast_on_the_day_of_an_update(data, step, updates):
    games = data.games.query("season == @SEASON")
    backtested = fit("forecast", data, step=step).tables["game_scores"].set_index("game_id")
    days = games.game_date.drop_duplicates()
    # After a day without games, the backtest's ratings would have drifted a little further.
    days = days[(days.diff().dt.days == 1) & ((days - days.min()).dt.days % step == 0)]
    for day in days.iloc[updates]:
        fixtures = games.loc[games.game_date == day, FIXTURE]
        margins = Forecast(ForecastSettings(step=step)).fit(data.before(day)).forecast(fixtures)
        expected = backtested.loc[fixtures.game_id]
        np.testing.assert_allclose(margins.mean, expected.expected_margin, atol=1e-5)
        np.testing.assert_allclose(margins.home_win_probability, expected.probability, atol=1e-6)


@pytest.fixture(scope="module")
def fixtures(data):
    """The last regular-season games again, starting on the day after the final."""
    games = data.games.query("game_type == 'regular'").tail(12)[FIXTURE]
    delay = data.games.game_date.max() - games.game_date.min() + pd.Timedelta(days=1)
    return games.assign(game_date=games.game_date + delay)


def test_a_loaded_forecast_answers_as_the_fitted_one(workspace, fitted, fixtures):
    loaded = load_model(workspace, train(workspace, Request("forecast", SEASON))[0])
    assert isinstance(loaded, GameModel) and isinstance(loaded, RotationModel)
    chances = [each.forecast(fixtures).home_win_probability for each in (loaded, fitted)]
    np.testing.assert_allclose(*chances, atol=1e-6)
    star = fitted.minutes(1).idxmax()
    pd.testing.assert_series_equal(loaded.minutes(1, out=[star]), fitted.minutes(1, out=[star]), check_index_type=False)
    assert star not in loaded.minutes(1, out=[star]) and loaded.minutes(1).sum() == pytest.approx(200, abs=1)


def test_a_run_with_only_the_first_releases_tables_forecasts_as_its_what_if_does(fitted, fixtures):
    saved = fitted.save()
    saved.tables = {name: saved.tables[name] for name in ("rotations", "team_states")}
    loaded, game = Forecast(ForecastSettings()).load(saved), fixtures.iloc[0]
    sides = Side(game.home_team_id, rest=4), Side(game.away_team_id, rest=4)
    assert loaded.forecast(fixtures).mean[0] == pytest.approx(loaded.forecaster.forecast(*sides, fit=False).margin)


def test_a_team_that_was_never_seen_is_forecast_as_five_unknown_players(fitted, fixtures):
    newcomers = fixtures.head(1).assign(home_team_id=98, away_team_id=99, neutral=True)
    assert fitted.forecast(newcomers).home_win_probability == pytest.approx([0.5])


def test_a_seasons_wins_are_the_sum_of_its_games_chances():
    rng, margins = np.random.default_rng(0), np.array([-10, -4, 0, 2, 8])
    schedule = rng.normal(0, OPPONENT_STD, 100_000) + rng.choice([-HOME_COURT, HOME_COURT], 100_000)
    by_game = MarginDistribution(margins[:, None] + schedule).home_win_probability
    assert 82 * season_win_share(margins) == pytest.approx(82 * by_game.mean(1), abs=0.4)


def test_a_matchup_turns_with_the_site_and_its_drivers_add_up(model):
    there, back = model.forecast(Side(1), Side(2), neutral=True), model.forecast(Side(2), Side(1), neutral=True)
    assert (there.margin, there.probability) == pytest.approx((-back.margin, 1 - back.probability))
    home = model.forecast(Side(1), Side(2))
    assert home.margin - there.margin == pytest.approx(home.drivers.home) and home.drivers.home > 0
    assert model.forecast(Side(1, rest=0), Side(2)).margin < home.margin
    assert home.minutes[0].minutes.sum() == pytest.approx(200, abs=1)  # this league plays ten-minute quarters


@pytest.mark.parametrize("fit", [True, False])
def test_marking_players_out_or_starting_moves_their_minutes(model, fit):
    usual = model.forecast(Side(1), Side(2), fit=fit)
    best, last = (usual.minutes[0].rating * usual.minutes[0].minutes).idxmax(), model.roster(1).index[-1]
    without = model.forecast(Side(1, out=[best]), Side(2), fit=fit)
    assert best not in without.minutes[0].index and without.margin < usual.margin
    assert model.forecast(Side(1, starters=[last]), Side(2), fit=fit).minutes[0].minutes[last] > 22


def test_impossible_matchups_get_clear_messages(model):
    player = model.roster(1).index[0]
    cases = {"two different": Side(2), "both start": Side(1, 1, [player], [player]), "not on this": Side(1, out=[5])}
    for message, side in cases.items():
        with pytest.raises(CourtspaceError, match=message):
            model.forecast(side, Side(2))


def test_lines_become_probabilities_without_the_bookmakers_margin():
    rows = pd.DataFrame(
        {
            "kind": ["spread", "moneyline", "moneyline", "other"],
            "home": [-6.96, -110, -300, 0.3],
            "away": [6.96, -110, 300, 0.7],
        }
    )
    assert implied_probability(rows) == pytest.approx([1 / (1 + np.exp(-1)), 0.5, 0.75, 0.3])
    assert (fair_odds(0.75), fair_odds(0.25)) == (-300, 300)


def test_a_forecast_with_no_edge_loses_the_bookmakers_margin_and_one_with_an_edge_wins():
    rng = np.random.default_rng(0)
    games = pd.DataFrame({"game_id": range(8000), "margin": 4 + rng.normal(0, 12, 8000), "probability": 0.5})
    lines = games[["game_id"]].assign(kind="spread", home=-4.0, away=4.0)
    blind, sharp = (
        betting_record(games.assign(expected_margin=guess), lines).iloc[0]
        for guess in (4 + rng.normal(0, 2, 8000), games.margin)
    )
    assert blind.low < -100 / 22 < blind.high < 0
    assert (sharp.won, sharp.value) == pytest.approx((100, 100 * 100 / 110))
