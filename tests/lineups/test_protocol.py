import numpy as np
import pytest
from leagues import SEASON, fit, scramble_from
from sklearn.linear_model import Ridge as StockRidge

from modeling.errors import CourtspaceError
from modeling.evaluation.interactions import detectable_sizes, power_curves
from modeling.evaluation.splits import split_season
from modeling.features.matchups import Sample
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.regression import NormalEquations, additive_part
from modeling.schema.tables import DEFENSE, OFFENSE

MINIATURE = {"learning_rates": (3e-4, 1e-3), "weight_decays": (0,), "epochs": 2}


@pytest.fixture(scope="module")
def sample(data):
    return Sample.of_season(data, SEASON)


@pytest.fixture(scope="module")
def splits(sample):
    return split_season(sample.games, SEASON)


@pytest.fixture(scope="module")
def searched(data):
    return fit("transformer", data, "full", **MINIATURE)


def plays(data, sample, games):
    return data.possessions[data.possessions.game_id.isin(sample.games.game_id[games])]


def test_collapsed_rows_keep_the_error_of_the_single_lineup_possessions(data, sample, splits):
    rows, raw = sample.rows(splits.season.train), plays(data, sample, splits.season.train).query("single_lineup")
    assert rows.weight.sum() == len(raw) > 2 * len(rows)

    def guess(offense, defense, sign):
        return offense.sum(axis=1) % 3 - defense.sum(axis=1) % 2 + sign

    plain = guess(raw[OFFENSE], raw[DEFENSE], raw.home_offense) - raw.offense_points
    assert rows.mse(guess(rows.players[:, :5], rows.players[:, 5:], rows.home_sign)) == pytest.approx((plain**2).mean())


def test_the_home_term_is_zero_at_a_neutral_site(data):
    neutral = Sample.of_season(data.replacing(lineup_games=data.games.assign(neutral=True)), SEASON)
    assert not neutral.matchups.home_sign.any()


def test_ridge_matches_scikit_learn_on_one_row_for_each_possession(data, sample, splits):
    ours = NormalEquations.of(sample.rows(splits.folds[0].train, scored=False)).solve(500)
    raw = plays(data, sample, splits.folds[0].train)
    on = [(raw[side].to_numpy()[..., None] == ours.vocabulary.ids).sum(1) for side in (OFFENSE, DEFENSE)]
    stock = StockRidge(500).fit(np.column_stack([1e4 * raw.home_offense, on[0] - on[1]]), raw.offense_points)
    np.testing.assert_allclose(ours.values, stock.coef_[1:], atol=1e-8)
    np.testing.assert_allclose(ours.coefficients[:3], [stock.intercept_, 1e4 * stock.coef_[0], 0], atol=1e-8)


def test_prior_ridge_falls_back_on_last_seasons_rating(data):
    last = fit("ridge", data, season="2023-24").tables["player_ratings"].set_index("player_id").rating
    held = fit("prior-ridge", data, penalties=(1e8,)).tables["player_ratings"].set_index("player_id").rating
    np.testing.assert_allclose(held, last.reindex(held.index, fill_value=0), atol=0.01)
    with pytest.raises(CourtspaceError, match="needs play-by-play for 2021-22"):
        fit("prior-ridge", data, season="2022-23")


def test_game_margins_are_turned_to_the_home_side(data):
    whole = data.replacing(possessions=data.possessions.assign(single_lineup=True))
    tables = fit("ridge", whole).tables
    scores = tables["game_scores"].merge(data.games).set_index("game_id")
    assert (scores.margin == scores.home_points - scores.away_points).all()
    points = tables["possession_predictions"].merge(data.possessions)
    points = points.pivot_table("prediction", "game_id", "home_offense", "sum").loc[scores.index]
    np.testing.assert_allclose(scores.predicted_margin, points[1] - points[-1])


def test_scrambling_a_validation_fold_leaves_its_base_alone(data, sample, splits, searched):
    scrambled = scramble_from(data, sample.games.game_date[splits.folds[1].test].min())
    after = fit("transformer", scrambled, "full", **MINIATURE, seeds=(17,))
    same = [
        np.array_equal(*(run.weights[f"fold-{n}/base"]["coefficients"] for run in (searched, after))) for n in (1, 2, 3)
    ]
    assert same == [True, True, False]
    assert searched.tables["bases"].out_of_sample.tolist() == [True] * 5


def test_the_search_tries_every_candidate_on_every_fold_and_refits_three_seeds(searched):
    trials, candidates = searched.tables["trials"], searched.tables["candidates"]
    assert trials.groupby("learning_rate").fold.nunique().tolist() == [3, 3]
    weighted = trials.groupby("learning_rate").apply(lambda rows: np.average(rows.mse, weights=rows.possessions))
    assert candidates[candidates.winner].learning_rate.tolist() == [weighted.idxmin()]
    latest = trials[(trials.learning_rate == weighted.idxmin()) & (trials.fold == "fold-3")]
    refits = searched.tables["curves"].query("stage in ('holdout', 'season')").groupby(["stage", "seed"]).epoch.max()
    assert refits.tolist() == [latest.best_epoch.item()] * 6
    assert {f"{stage}/{seed}" for stage, seed in refits.index} <= searched.weights.keys()
    assert searched.tables["units"].seed.unique().tolist() == [17, 18, 19]


def test_stored_parts_sum_to_the_total_and_the_base_is_ridge(data, searched):
    ours, ridge = searched.tables["possession_predictions"], fit("ridge", data).tables["possession_predictions"]
    both = ours.merge(ridge, on=["game_id", "possession_number"], suffixes=("", "_ridge"), validate="1:1")
    assert len(both) == len(ours) == len(ridge)
    assert (both.base == both.prediction_ridge).all()
    assert (both.base + both.residual == both.prediction).all() and both.residual.any()


def test_stacked_candidates_train_as_they_would_alone(data):
    stacked = fit("additive", data, "full", seeds=(17,)).tables["trials"]
    alone = fit("additive", data, "full", seeds=(17,), learning_rates=(1e-3,), weight_decays=(0.1,)).tables["trials"]
    assert len(stacked) == 20 * 3
    both = stacked.merge(alone, on=["fold", "learning_rate", "weight_decay", "best_epoch"])
    assert both.mse_x.tolist() == pytest.approx(alone.mse.tolist(), abs=1e-6)


def test_an_additive_rating_is_200_times_the_centred_embedding(data):
    result = fit("additive", data)
    values = result.weights["season/17"]["value"][0, 1:]
    np.testing.assert_allclose(result.tables["player_ratings"].rating, 200 * (values - values.mean()), atol=1e-3)


@pytest.mark.parametrize("model", ["ridge", "deep-sets"])
def test_unseen_players_use_the_reserved_index_and_are_counted(data, sample, splits, model):
    possessions = data.possessions.copy()
    debut = sample.games.game_id[splits.holdout.test].iloc[0]
    possessions.loc[possessions.game_id == debut, "offense_1"] = 5
    result = fit(model, data.replacing(possessions=possessions))
    assert (result.tables["possession_predictions"].query("game_id == @debut").unseen_players >= 1).all()
    if model == "ridge":
        base = LinearFit.from_arrays(result.weights["holdout/base"])
        assert base.vocabulary.encode(np.array([5])) == 0 and base.coefficients[2] == 0
    else:
        assert not result.weights["holdout/17"]["player"][0].any()


def test_the_same_seed_gives_the_same_numbers_in_workers_too(data, monkeypatch):
    def predictions(**changes):
        return fit("transformer", data, **changes).tables["possession_predictions"].prediction

    here, other_seed = predictions(), predictions(seeds=(18,))
    monkeypatch.setenv("COURTSPACE_WORKERS", "2")
    assert predictions().equals(here) and not other_seed.equals(here)


def test_networks_find_planted_pair_effects_and_none_where_there_are_none():
    table = fit("power", {}, sizes=(0, 8), seasons=(2,), teams=10).tables["power"]
    assert (table.query("size == 8").low > 0).all()
    assert (table.query("size == 0 and against == 'part'").low <= 0).all()
    assert detectable_sizes(power_curves(table)).query("against == 'part'")["size"].tolist() == [8, 8, 8]


def test_the_additive_part_keeps_separate_offense_and_defense_and_drops_pairs(sample, splits):
    rows = sample.rows(splits.season.train)
    traits = np.sin(rows.players * 1.7)
    plain, pairs = traits[:, :5].sum(1) + (traits[:, 5:] ** 2).sum(1), traits[:, :5].sum(1) ** 2
    assert (plain - additive_part(rows, plain)).std() < 0.02 * plain.std()
    assert (pairs - additive_part(rows, pairs)).std() > 0.5 * pairs.std()
