import numpy as np
import pandas as pd
import pytest
from leagues import SEASON, fit, model_inputs

from modeling import api
from modeling.analysis.markets import betting_record, fair_odds, implied_probability
from modeling.api.games import forecaster
from modeling.errors import CourtspaceError
from modeling.evaluation.calibration import calibration_slope
from modeling.models.games.forecast.matchup import Side
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.runs import list_runs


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
def model(trained):
    return forecaster(trained, api.by_season(list_runs(trained), "forecast")[SEASON])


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
