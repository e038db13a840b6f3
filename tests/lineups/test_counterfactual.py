from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from leagues import SEASON

from modeling.analysis.what_ifs import counterfactual, evidence, roster_moves
from modeling.analysis.what_ifs.counterfactual import score_lineup
from modeling.api.lineups import Lab, find_player, lineup_runs, load_scorer, new_lineups
from modeling.errors import CourtspaceError
from modeling.features.matchups import Matchups
from modeling.store.runs import list_runs, load_table


@pytest.fixture(scope="module")
def runs(trained):
    return lineup_runs(list_runs(trained), SEASON)


@pytest.fixture(scope="module")
def lab(trained):
    return Lab.of(trained, SEASON)


@pytest.fixture(scope="module")
def scorers(trained, runs, lab):
    return {name: lab.centered(load_scorer(trained, run)) for name, run in runs.items()}


@pytest.fixture(scope="module")
def five(lab):
    return lab.fives.players[0].tolist()


@pytest.fixture(scope="module")
def rivals(lab):
    return lab.fives.players[lab.fives.team_id != lab.fives.team_id[0]].iloc[0].tolist()


@pytest.fixture(scope="module")
def ratings(trained, runs):
    return {
        name: load_table(trained, run.run_id, "player_ratings").set_index("player_id").rating
        for name, run in runs.items()
    }


@pytest.mark.parametrize("model", ["ridge", "additive", "dynamic"])
def test_under_an_additive_model_everything_follows_from_the_ratings(scorers, ratings, lab, five, rivals, model):
    scorer, rating = scorers[model], ratings[model]
    change = score_lineup(scorer, five, (five[0], rivals[0])).iloc[2]
    assert change.net == pytest.approx(rating[rivals[0]] - rating[five[0]], abs=1e-3)
    assert score_lineup(scorer, five, opponent=rivals).net[0] == pytest.approx(
        rating[five].sum() - rating[rivals].sum(), abs=1e-3
    )
    ranked = counterfactual.rank_replacements(scorer, five, five[0], rating.index.tolist())
    assert ranked.player_id.tolist()[:10] == rating.drop(five).nlargest(10).index.tolist()
    roster = lab.roster(lab.fives.team_id[0])
    best = lab.best_fives(scorer, counterfactual.possible_fives(roster), any_five=True).players.iloc[0]
    assert set(best) == set(rating[roster].nlargest(5).index)
    assert counterfactual.pair_interaction(scorer, five, five[:2]) == pytest.approx(0, abs=1e-3)


def test_an_average_five_nets_nothing_under_every_model_and_seed(scorers, lab):
    for scorer in scorers.values():
        assert scorer.net(lab.typical).mean(1) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("model", ["ridge", "deep-sets", "transformer", "transformer-pooled"])
def test_stored_weights_give_back_the_stored_predictions(trained, runs, scorers, model):
    rows = trained.query(
        "SELECT offense || defense AS players, home_offense, prediction FROM possession_predictions "
        "JOIN possessions USING (game_id, possession_number) WHERE run_id = ? AND cohort = 'playoffs'",
        [runs[model].run_id],
    )
    again = scorers[model].predict(Matchups(np.stack(rows.players), rows.home_offense.to_numpy()))
    np.testing.assert_allclose(again[0], rows.prediction, atol=1e-5)


def test_a_swap_has_an_interval_under_every_model_and_seed(scorers, five, rivals):
    tables = {name: score_lineup(scorer, five, (five[0], rivals[0])) for name, scorer in scorers.items()}
    assert all((table.high - table.low > 2).all() for table in tables.values())
    assert tables["additive (full)"].seed.unique().tolist() == [17, 18, 19]


def test_an_unseen_player_is_counted_widens_the_interval_and_is_not_average(scorers, five, rivals):
    scorer = scorers["dynamic"]
    seen, unseen = (score_lineup(scorer, five, (five[0], player)).iloc[2] for player in (rivals[0], 5))
    assert (seen.unseen_players, unseen.unseen_players) == (0, 1)
    assert unseen.high - unseen.low > seen.high - seen.low > 0
    assert scorer.error([5, 6], [1, -1]) == pytest.approx(scorer.error([5]) * np.sqrt(2))


def test_shapley_values_match_the_mean_over_all_orders_when_players_interact(scorers, five, rivals):
    def with_a_bonus_for_the_pair(rows):
        return scorers["ridge"].predict(rows)[0] + 0.05 * np.isin(rows.offense, five[:2]).sum(1) ** 3

    scorer = replace(scorers["ridge"], models={None: SimpleNamespace(predict_points=with_a_bonus_for_the_pair)})
    expected = np.zeros(5)
    for order in permutations(range(5)):
        steps = np.array([np.where(np.isin(range(5), order[:count]), five, rivals) for count in range(6)])
        expected[list(order)] += np.diff(scorer.net(steps)[0]) / 120
    np.testing.assert_allclose(counterfactual.shapley(scorer, five, np.array([rivals])).net, expected)
    assert counterfactual.pair_interaction(scorer, five, five[:2]) == pytest.approx(100 * 0.05 * (8 - 1 - 1))


def test_five_centres_are_not_playable_and_real_fives_are(lab, scorers):
    centres = lab.roles.traits["size"].nlargest(5).index.to_numpy()[None]
    assert not lab.roles.playable(centres)[0] and lab.roles.unusual(centres)[0]
    assert set(lab.roles.names[centres[0]]) == {"Big"}
    assert lab.roles.playable(lab.typical).mean() > 0.9 and lab.roles.unusual(lab.typical).mean() < 0.05
    with pytest.raises(CourtspaceError, match="playable"):
        lab.best_fives(scorers["ridge"], centres)


def test_locks_narrow_the_fives():
    assert len(counterfactual.possible_fives(range(15))) == 3003
    fives = counterfactual.possible_fives(range(8), [0, 1], [7])
    assert len(fives) == 10 and (fives[:, :2] == [0, 1]).all() and 7 not in fives


def test_a_small_sample_is_shrunk_to_the_model_and_a_large_one_is_believed(scorers, five):
    small, large = (evidence.judge(scorers["dynamic"], five, 18, count, 2) for count in (150, 10**6))
    assert small.high["observed"] - 18 == pytest.approx(1.645 * 120 * np.sqrt(2 / 150))
    assert small.weight["observed"] < 0.15 and large.net["shrunk"] == pytest.approx(18, abs=0.1)
    assert (small.high - small.low).idxmin() == "shrunk"


def test_splits_agree_with_the_possessions(trained, lab, scorers, five):
    splits = evidence.with_and_without(scorers["ridge"], lab.team_fives(lab.fives.team_id[0]), five[:2])
    ((scored,),) = trained.rows(
        "SELECT 100 * avg(offense_points) FROM possessions JOIN games USING (game_id) WHERE season = ? AND "
        "game_type = 'regular' AND list_has_all(offense, ?) AND if(home_offense = 1, home_team_id, away_team_id) = ?",
        [SEASON, five[:2], int(lab.fives.team_id[0])],
    )
    assert splits.on.map(len).tolist() == [2, 1, 1, 0] and splits.offense.iloc[0] == pytest.approx(scored)


def test_an_absent_players_minutes_go_to_those_with_room_for_them():
    before = pd.Series([37, 37, 36, 34, 30, 24, 18, 12, 8, 4.0])
    after = roster_moves.moved(before, [0], pd.Series(dtype=float))
    assert after.sum() == pytest.approx(240) and after[0] == 0
    assert 37 < after[1] < 38.4 and after[6] > before[6] + 5


def test_a_trade_changes_a_team_by_minutes_times_ratings(scorers, ratings, lab, five, rivals):
    before = roster_moves.scaled(lab.team_minutes(lab.fives.team_id[0]), lab.shape)
    after = roster_moves.moved(before, [five[0]], pd.Series({rivals[0]: before[five[0]]}))
    table = roster_moves.outlook(scorers["dynamic"], before, after, lab.shape)
    gap = ratings["dynamic"][rivals[0]] - ratings["dynamic"][five[0]]
    assert (lab.shape.minutes, lab.shape.games) == (40, 40)
    assert table.net["change"] == pytest.approx(gap * before[five[0]] / 40)
    assert table.wins["change"] == pytest.approx(table.wins["after"] - table.wins["before"])
    assert table.wins_low["change"] < table.wins["change"] < table.wins_high["change"]


def test_new_lineups_had_not_played_before_the_holdout(trained, runs):
    table, _ = new_lineups(trained, [runs["dynamic"]])
    first = "(SELECT min(game_id) FROM possession_predictions WHERE cohort = 'holdout' AND game_id LIKE 'D2024%')"
    earlier = trained.rows(
        "SELECT DISTINCT list_sort(offense) FROM possessions JOIN games USING (game_id) "
        f"WHERE game_date < (SELECT game_date FROM games WHERE game_id = {first}) - 1"
    )
    fives = {tuple(row) for row in table.filter(like="player_").to_numpy()}
    assert len(fives) > 50 and not fives & {tuple(players) for (players,) in earlier}


def test_impossible_lineups_get_clear_messages(scorers, five, rivals):
    cases = {
        "has 4": (five[:4],),
        "same player twice": (five, (five[0], five[1])),
        "not in the lineup": (five, (rivals[0], 5)),
        "both sides": (five, None, five),
    }
    for message, arguments in cases.items():
        with pytest.raises(CourtspaceError, match=message):
            score_lineup(scorers["ridge"], *arguments)


def test_names_are_found_with_or_without_accents():
    names = pd.Series({1: "Tomás Belavić", 2: "Theo Ashford", 3: "Theo Ashford Jr."})
    assert [find_player(names, text) for text in ("belavic", "TOMÁS", "theo ashford", "3")] == [1, 1, 2, 3]
    with pytest.raises(CourtspaceError, match="could be Theo Ashford or Theo Ashford Jr"):
        find_player(names, "ashford")
