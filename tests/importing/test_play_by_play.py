import pytest
from feeds import AWAY, BASE, HOME, Script, random_game
from hypothesis import given
from hypothesis import strategies as st

from modeling.processing.play_by_play import process_plays
from modeling.schema.tables import DEFENSE, OFFENSE
from modeling.sources.nba import feed
from modeling.sources.nba.feed_tables import parse_feed


def parse(*games):
    lines = [feed.as_lines(feed.decode_game(game.json())) for game in games]
    return parse_feed(feed.from_lines(lines), process_plays).tables


def flow(game):
    rows = parse(game.finish())["possessions"]
    return list(zip(rows.home_offense, rows.offense_points, rows.defense_points))


def players(tables):
    return tables["player_games"].assign(number=lambda rows: rows.player_id - BASE).set_index("number")


def test_the_result_sides_and_eastern_date_come_from_the_plays():
    game = parse(Script().shot(11, 3, at=700).shot(1, 2, at=690).finish())["games"].iloc[0]
    assert (game.home_team_id, game.away_team_id, game.home_points, game.away_points) == (HOME, AWAY, 2, 3)
    assert (str(game.game_date.date()), game.season, game.game_type) == ("2024-11-01", "2024-25", "regular")


def test_an_offensive_rebound_and_an_and_one_stay_in_their_possession():
    game = Script().shot(1, 3, False, at=700).add("rebound", "offensive", 2).shot(2, 2, at=695)
    game.add("foul", "personal", 11).free_throw(2).shot(12, 2, at=680).add("turnover", "bad pass", 3, at=670)
    assert flow(game) == [(1, 3, 0), (-1, 2, 0), (1, 0, 0)]


def test_a_technical_free_throw_opens_no_possession():
    game = Script().add("foul", "technical", 1, at=710).free_throw(11, descriptor="technical").shot(1, 2, at=700)
    assert flow(game) == [(1, 2, 1)]


def test_a_team_can_have_two_possessions_in_a_row():
    assert flow(Script().shot(1, 2, at=700).shot(2, 3, at=680).shot(11, 2, at=660)) == [
        (1, 2, 0),
        (1, 3, 0),
        (-1, 2, 0),
    ]


@pytest.mark.parametrize("subtype", ["shot", ""])
def test_free_throws_count_whatever_their_subtype(subtype):
    game = Script().shot(11, 2, at=710).add("foul", "personal", 11, at=700).free_throw(1, subtype)
    assert flow(game) == [(-1, 2, 0), (1, 1, 0)]


def test_a_heave_is_a_possession_and_unknown_plays_and_late_fouls_are_not():
    game = (
        Script().shot(1, 2, at=700).add("hologram", player=11).shot(11, 3, at=9).add("heave", team=HOME, at=0).finish()
    )
    tables = parse(game.add("foul", "personal", 11))
    assert tables["possessions"].home_offense.tolist() == [1, -1, 1]
    assert tables["team_games"].field_goals_attempted.tolist() == [1, 1]


def test_free_throws_count_for_the_lineup_at_the_foul():
    game = Script().shot(11, 3, at=710).add("foul", "personal", 11, at=700).free_throw(1, "1 of 2")
    tables = parse(game.sub(2, 6).sub(12, 16).free_throw(1, "2 of 2").finish())
    assert players(tables).plus_minus[[2, 6, 12, 16]].tolist() == [-1, 0, 1, 0]
    trip = tables["possessions"].iloc[1]
    assert (trip[OFFENSE + DEFENSE] - BASE).tolist() == [1, 2, 3, 4, 5, 11, 12, 13, 14, 15]
    assert not trip.single_lineup


def test_only_a_substitution_at_the_opening_dead_ball_leaves_a_single_lineup():
    game = Script().add("turnover", "traveling", 1, at=700).sub(2, 6).shot(11, 2, at=690)
    game.sub(3, 7, at=680).shot(1, 3, at=675).next_period().sub(4, 8).shot(11, 2, at=700)
    assert parse(game.finish())["possessions"].single_lineup.tolist() == [True, True, False, True]


@pytest.mark.parametrize("minutes", [10, 12])
def test_starters_and_seconds_follow_any_period_length_into_overtime(minutes):
    game = Script(minutes=minutes).sub(1, 6, at=minutes * 60 - 90).shot(6, 2, at=100, assistPersonId=BASE + 2)
    for _ in range(4):
        game.next_period()
    box = players(parse(game.shot(11, 3, at=5).finish()))
    assert box.seconds[[1, 6, 2]].tolist() == [90, minutes * 240 + 210, minutes * 240 + 300]
    assert (box.starter[1], box.starter[6], box.assists[2], box.points[6]) == (True, False, 1, 2)


def test_plays_are_taken_in_order_number_order_and_only_once():
    game, jumbled = random_game(1), random_game(1)
    jumbled.actions = jumbled.actions[::-1] + jumbled.actions[20:30]
    assert parse(jumbled)["possessions"].equals(parse(game)["possessions"])


def test_contradictory_substitutions_cost_one_game_its_lineups_and_nothing_else():
    bad = Script().sub(1, 6, at=700).sub(1, 7, at=600).shot(2, 2, at=500).shot(11, 3, at=400).finish()
    tables = parse(random_game(1), bad, random_game(2))
    assert tables["games"].has_lineups.tolist() == [True, False, True]
    assert tables["import_problems"].to_numpy().tolist() == [
        [bad.game_id, "its substitutions contradict each other in period 1"]
    ]
    assert tables["possessions"].equals(parse(random_game(1), random_game(2))["possessions"])
    assert bad.game_id in set(tables["team_games"].game_id)


def test_a_game_in_progress_is_not_stored_as_final():
    game = random_game(1)
    game.actions = game.actions[:-10]
    tables = parse(game)
    assert tables["games"].empty
    assert "not finished" in tables["import_problems"].reason.item()


def test_exhibitions_are_left_out_and_a_cup_final_is_neutral():
    games = [random_game(1), random_game(2)]
    games[0].game_id, games[1].game_id = "0012400001", "0062400001"
    assert parse(*games)["games"][["game_type", "neutral"]].to_numpy().tolist() == [["cup-final", True]]


@given(st.integers(0, 50), st.lists(st.tuples(st.sampled_from("drs"), st.integers(0, 999)), min_size=1, max_size=4))
def test_with_plays_dropped_repeated_or_swapped_a_game_adds_up_or_is_listed(seed, edits):
    game = random_game(seed)
    for edit, position in edits:
        at, other = position % len(game.actions), position * 7 % len(game.actions)
        if edit == "s":
            game.actions[at], game.actions[other] = game.actions[other], game.actions[at]
        else:
            game.actions[at : at + 1] = [game.actions[at]] * (2 if edit == "r" else 0)
    game.actions = [{**action, "orderNumber": number} for number, action in enumerate(game.actions)]
    tables = parse(game, random_game(99))
    rows = tables["possessions"].query("game_id == @game.game_id")
    assert rows.empty == (game.game_id in set(tables["import_problems"].game_id))
    if len(rows):
        home = rows.offense_points.where(rows.home_offense == 1, rows.defense_points).sum()
        assert (home, (rows.offense_points + rows.defense_points).sum() - home) == (game.score[HOME], game.score[AWAY])
        assert (rows[OFFENSE + DEFENSE].nunique(axis=1) == 10).all()
