"""Figures on the Lab, Games, Home and Players are what their labels say."""

import re

import pytest
from leagues import SEASON
from processes import ask
from visits import headline, pick, picked, texts, visit

from courtspace.ui.widgets import long_date
from modeling.models.ratings.linear import FREE, LinearFit
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store import league

TEAM = "Brackwater Herons"


def bets(app):
    return re.search(r"spread in (\d+) games of (.*?) returned", texts(app)).groups()


def test_the_betting_record_is_of_the_chosen_season_and_team_and_its_link_keeps_it(workspace):
    with workspace.write() as db:
        db.execute("DELETE FROM outside_numbers WHERE game_date < '2023-08-01'")
    for season in ("2022-23", SEASON):
        train(workspace, Request("elo", season))
    count = f"SELECT count(*) FROM games WHERE season = '{SEASON}'"
    ((in_season,),), ((of_team,),) = map(workspace.rows, (count, f"{count} AND 2 IN (home_team_id, away_team_id)"))
    app = visit(workspace, "Games")
    assert bets(app) == (str(in_season), SEASON)
    assert bets(pick(app, "Team", TEAM)) == (str(of_team), f"the {TEAM} in {SEASON}")
    train(workspace, Request("elo", "2023-24"))
    assert bets(visit(workspace, "Games", **app.query_params)) == bets(app)
    assert "Fewer than 20 games of the Brackwater Herons in 2022-23" in texts(pick(app, "Season", "2022-23"))


def test_each_page_dates_its_ratings(trained):
    last = "SELECT max(game_date) FROM games"
    ((regular,),), ((playoffs,),) = map(trained.rows, (f"{last} WHERE game_type = 'regular'", last))
    assert regular < playoffs
    assert f"after the games of {long_date(regular)}" in texts(visit(trained, "Home"))
    assert f"through {long_date(regular)}" in headline(visit(trained, "Players"))
    assert f"from every game through {long_date(playoffs)}" in texts(visit(trained, "Games"))


def test_a_named_five_of_average_players_is_an_average_opponent(workspace, monkeypatch):
    """Under a fit in which everyone is alike, and an unknown player is worse at one end than at the other."""
    train(workspace, Request("dynamic", SEASON))
    read = LinearFit.from_arrays

    def with_players_alike(arrays):
        fit = read(arrays)
        offense, defense = fit.coefficients[FREE:].reshape(2, -1)
        offense[:], defense[:] = 0, 0
        offense[0] = -0.02
        return fit

    monkeypatch.setattr(LinearFit, "from_arrays", with_players_alike)
    average, named = (visit(workspace, "Lineup Lab", team="1", against=team) for team in ("0", "2"))
    assert picked(named, "Against") == TEAM
    assert [card.value for card in named.metric][1:] == [card.value for card in average.metric][1:]


def test_the_splits_count_a_technical_free_throw_for_the_team_that_made_it(workspace):
    with workspace.write() as db:
        db.execute("UPDATE possessions SET defense_points = 1 WHERE possession_number % 10 = 0")
    train(workspace, Request("ridge", SEASON))
    player = (
        league.rosters(workspace, SEASON).groupby("player_id").filter(lambda rows: len(rows) == 1).player_id.iloc[0]
    )
    with_him = ask(workspace, "lineup", player, "--ask", "splits")[0]
    ((scored, allowed),) = workspace.rows(
        """
        SELECT 100 * sum(if(has_ball, offense_points, defense_points)) / count(*) FILTER (has_ball),
            100 * sum(if(has_ball, defense_points, offense_points)) / count(*) FILTER (NOT has_ball)
        FROM (
            SELECT *, list_contains(offense, $1) AS has_ball FROM possessions JOIN games USING (game_id)
            WHERE season = $2 AND game_type = 'regular' AND list_contains(offense || defense, $1)
        )
        """,
        [int(player), SEASON],
    )
    assert (with_him["offense"], with_him["defense"]) == pytest.approx((scored, allowed))


def test_best_fives_counts_only_the_fives_that_it_ranked(trained):
    app = visit(trained, "Lineup Lab", question="best")
    playable = re.search(r"best of ([\d,]+) playable fives", headline(app))[1]
    every = re.search(r"best of ([\d,]+) fives", headline(pick(app, "Fives", "Any")))[1]
    assert int(playable.replace(",", "")) < int(every.replace(",", ""))
