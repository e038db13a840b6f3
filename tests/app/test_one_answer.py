"""The page, the command and Python give the same answer to each of the Lineup Lab's questions."""

import shutil

import numpy as np
import pandas as pd
import pytest
from leagues import SEASON
from releases.surfaces import ask
from visits import control, visit

import courtspace
from modeling.store.workspace import Workspace


@pytest.fixture(scope="module")
def served(_untrained, tmp_path_factory):
    """The small league with ridge trained. One team's most-used five has a player who left, and its bench a reserve."""
    workspace = Workspace(shutil.copy(_untrained.path, tmp_path_factory.mktemp("one-answer")))
    league = courtspace.open_league(workspace.path)
    league.train("ridge")
    lab = league.lineups().lab
    team = team_with_a_departure(lab)
    best_reserve = next(
        player
        for player in league.ratings().player_id
        if player in lab.available(team, 0) and player not in lab.usual_five(team)
    )
    with workspace.write() as db:  # ridge does not read minutes, so its run stays current
        db.execute("UPDATE player_games SET seconds = 1 WHERE player_id = ?", [best_reserve])
    return workspace


def team_with_a_departure(lab):
    return next(team for team in lab.fives.team_id.tolist() if set(lab.departed(team)) & set(lab.usual_five(team)))


@pytest.fixture(scope="module")
def lineups(served):
    return courtspace.open_league(served.path).lineups()


@pytest.fixture(scope="module")
def team(lineups):
    return team_with_a_departure(lineups.lab)


@pytest.fixture(scope="module")
def short(served, team):
    return served.rows("SELECT abbreviation FROM teams WHERE season = ? AND team_id = ?", [SEASON, team])[0][0]


@pytest.fixture(scope="module")
def five(lineups, team):
    """With the player who left first, since the first player tells the team."""
    return sorted(lineups.lab.usual_five(team), key=lambda player: player not in lineups.lab.departed(team))


@pytest.fixture(scope="module")
def stranger(lineups, team):
    return next(player for player in lineups.lab.players.index.tolist() if player not in lineups.lab.roster(team))


@pytest.fixture
def agree(served, team, five):
    def check(link, words, python, rows=lambda table: table):
        """Hold the page's table against the others' `rows`, and give the page."""
        link = {"team": team, "five": ",".join(map(str, five))} | link
        page = visit(served, "Lineup Lab", **{name: str(value) for name, value in link.items()})
        assert not page.error
        shown = next(each.value for each in page.dataframe if {"Net", "Net change"} & set(each.value))
        headings = {"Net": "net", "Net change": "net", "90% low": "low", "90% high": "high", "Wins": "wins"}
        figures = shown[[heading for heading in headings if heading in shown]].rename(columns=headings)
        for answer in (pd.DataFrame(ask(served.path, "lineup", *words)), python):
            np.testing.assert_allclose(rows(answer)[figures.columns], figures, atol=1e-9)
        return page

    return check


def test_a_swap(agree, lineups, five, stranger):
    link, words = {"out": five[1], "in": stranger}, [*five, "--swap", five[1], stranger]
    agree(link, words, lineups.score(five, (five[1], stranger)), lambda table: table[table.scenario == "change"])


def test_replacements(agree, lineups, five):
    link, words = {"question": "replace", "out": five[1]}, [*five, "--ask", "replacements", "--out", five[1]]
    usual, everyone = lineups.replacements(five, five[1]), lineups.replacements(five, five[1], minutes=0)
    agree(link, words, usual)
    agree(link | {"minutes": 0}, [*words, "--minutes", 0], everyone)
    agree(link | {"from": "league"}, [*words, "--league"], lineups.replacements(five, five[1], league_wide=True))
    assert len(usual) < len(everyone)


def test_best_fives(agree, lineups, short, five):
    link, words = {"question": "best"}, ["--ask", "best", "--team", short]
    usual, no_floor = lineups.best(short), lineups.best(short, minutes=0)
    page = agree(link, words, usual)
    agree(link | {"minutes": 0}, [*words, "--minutes", 0], no_floor)
    assert not usual.equals(no_floor)

    four = five[1:]
    with_departed = lineups.best(short, four, with_departed=True)
    agree(
        link | {"lock-in": ",".join(map(str, four)), "lock-out": ""}, [*four, *words, "--with-departed"], with_departed
    )
    assert len(with_departed) > len(lineups.best(short, four))

    one_more = ",".join(map(str, [*control(page, "Locked out").value, five[-1]]))
    agree(link | {"lock-out": one_more}, [*words, "--out", five[-1]], lineups.best(short, locked_out=[five[-1]]))


def test_a_player_who_left_is_in_best_fives_only_if_he_is_locked_in(lineups, short, five):
    name = lineups.lab.names[five[0]]
    assert not lineups.best(short, locked_out=[five[-1]]).players.str.contains(name).any()
    assert lineups.best(short, locked_in=[name]).players.str.contains(name).all()


def test_is_it_real(agree, lineups, five):
    link, words = {"question": "real"}, [*five, "--ask", "real"]
    agree(link, words, lineups.real(five))
    agree(link | {"net": 18, "possessions": 150}, [*words, "--observed", 18, 150], lineups.real(five, (18, 150)))


def test_with_and_without(agree, lineups, five):
    pair = five[:2]
    agree({"question": "splits", "players": f"{pair[0]},{pair[1]}"}, [*pair, "--ask", "splits"], lineups.splits(pair))


def test_contributions(agree, lineups, five):
    words = [*five, "--ask", "shapley"]
    agree({"question": "shapley"}, words, lineups.shapley(five), lambda table: table.nlargest(5, "net"))


def test_a_trade(agree, lineups, short, five, stranger):
    link = {"question": "trade", "leaving": five[-1], "joining": stranger}
    words = ["--ask", "trade", "--team", short, "--out", five[-1], "--add", stranger]
    agree(link, words, lineups.trade([five[-1]], [stranger], short))
