"""Team Map and Transfer Learning show each figure under its right label."""

import json
import re

import pandas as pd
import pytest
from leagues import SEASON
from visits import headline, visit

from modeling.analysis.transfer.study import TransferStudy
from modeling.api.league import League
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.store.games import store_simulation
from modeling.store.workspace import Workspace

SEASON_RATES = """
    WITH box AS (FROM team_games JOIN games USING (game_id) WHERE season = $1 AND game_type = 'regular'),
    estimates AS (
        SELECT own.*, other.points AS allowed, own.field_goals_attempted + 0.4 * own.free_throws_attempted
            + own.turnovers - 1.07 * (own.field_goals_attempted - own.field_goals_made)
            * own.offensive_rebounds / (own.offensive_rebounds + other.defensive_rebounds) AS estimate
        FROM box own JOIN box other ON own.game_id = other.game_id AND own.team_id <> other.team_id
    ),
    sides AS (SELECT *, avg(estimate) OVER (PARTITION BY game_id) AS possessions FROM estimates)
    SELECT team_id, 100 * sum(points - allowed) / sum(possessions) AS net,
        40 * sum(possessions) / sum(minutes) AS pace,
        100 * sum(free_throws_attempted) / sum(field_goals_attempted) AS free_throws
    FROM sides WHERE game_date >= $2::DATE GROUP BY ALL
"""


def season_rates(workspace, since="1900-01-01"):
    return workspace.query(SEASON_RATES, [SEASON, since]).set_index("team_id")


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def tables(app, heading):
    return [frame.value for frame in app.dataframe if heading in frame.value]


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.caption])


@pytest.mark.parametrize(("model", "settings"), [("embedding", {"epochs": 1}), ("style", {"steps": 20})])
def test_the_profile_and_hover_are_ratios_of_the_named_seasons_totals(workspace, model, settings):
    League(workspace.path).train(model, **settings)
    app, rates = visit(workspace, "Team Map", map=model), season_rates(workspace)
    best = rates.loc[rates.net.idxmax()]
    assert app.query_params["team"] == str(best.name) and SEASON in app.subheader[0].value
    team_map, profile = charts(app)[:2]
    for label, value in (("Net rating", best.net), ("Pace", best.pace), ("Free-throw rate", best.free_throws)):
        assert f"{label}  <b>{value:.1f}</b>" in profile["data"][0]["y"]
    badges = team_map["data"][-1]
    for (team_id,), hover in zip(badges["customdata"], badges["hovertext"], strict=True):
        assert f"net {rates.net[team_id]:+z.1f}, pace {rates.pace[team_id]:.1f}" in hover
    assert "R²" not in text(app)


def test_what_describes_the_wins_only_vectors_names_their_training_season(workspace):
    League(workspace.path).train("embedding", epochs=1)
    app = visit(workspace, "Team Map", map="embedding", colour="cluster")
    layout = charts(app)[0]["layout"]
    titles = [layout[part]["title"]["text"] for part in ("xaxis", "yaxis", "legend")]
    for words in (headline(app), *titles, tables(app, "Claim")[0].Test[0]):
        assert "2022-23" in words and SEASON not in words


def test_the_wins_only_map_copes_with_a_team_that_has_not_played_this_season(workspace):
    with workspace.write() as db:
        db.execute("DELETE FROM games WHERE season = ? AND 3 IN (home_team_id, away_team_id)", [SEASON])
    League(workspace.path).train("embedding", epochs=1)
    assert visit(workspace, "Team Map", map="embedding").query_params["team"] != "3"
    assert "no regular-season box score" in visit(workspace, "Team Map", map="embedding", team="3").info[0].value


@pytest.fixture(scope="module")
def deadline(tmp_path_factory):
    """A league in which one team changes at the deadline, and three moves that a plain reading gets wrong."""
    settings = LeagueSettings(teams=10, seasons=1, period_minutes=10, trades=0, shifted_teams=1, shift_points=30)
    league = simulate_league(settings)
    team, date = league["true_shifts"].team_id.item(), pd.Timestamp(league["true_shifts"].first_date.item())
    other, played = team % 10 + 1, league["player_games"]
    days = (pd.to_datetime(played.game_id.map(league["games"].set_index("game_id").game_date)) - date).dt.days
    minutes = played.groupby(["team_id", "player_id"]).seconds.sum().sort_values(ascending=False)
    (hurt, old_hand), (newcomer, stand_in) = minutes[team].index[:2], minutes[other].index[:2]

    def appear(player, club, games, instead_of=None):
        """The player takes over some games of one of that club's players."""
        rows = played[(played.player_id == (instead_of or player)) & (played.team_id == club) & games]
        return rows.assign(player_id=player)

    first_game_after = days == days[(played.player_id == hurt) & (days >= 0)].min()
    rewritten = [
        # Injured six weeks before he is traded.
        appear(hurt, team, days < -42),
        appear(hurt, other, days >= 0, newcomer),
        # Traded for him, and injured after one game.
        appear(newcomer, other, days < 0),
        appear(newcomer, team, first_game_after, hurt),
        # Came eight weeks earlier, and only now gets his minutes.
        appear(old_hand, other, days < -56, stand_in),
        appear(old_hand, team, days.between(-55, -1)).assign(seconds=60),
        appear(old_hand, team, days >= 0),
    ]
    untouched = played[~played.player_id.isin([hurt, newcomer, old_hand])]
    league["player_games"] = pd.concat([untouched, *rewritten], ignore_index=True)
    workspace = Workspace(tmp_path_factory.mktemp("deadline") / "deadline.duckdb")
    store_simulation(workspace, league, settings.model_dump_json())
    League(workspace.path).train("style", steps=100)
    return workspace, team, {"hurt": hurt, "newcomer": newcomer, "old hand": old_hand}


def test_a_regime_change_names_and_dates_the_moves_near_it_and_no_others(deadline):
    workspace, team, players = deadline
    app = visit(workspace, "Team Map", team=str(team))
    names = workspace.query("FROM players").set_index("player_id").name
    stints = workspace.query(
        "SELECT player_id, team_id = ? AS ours, min(game_date) AS first_game, max(game_date) AS last_game "
        "FROM player_games JOIN games USING (game_id) WHERE seconds > 0 GROUP BY ALL",
        [team],
    ).set_index(["player_id", "ours"])
    roster = tables(app, "Player")[0].set_index("Player")
    for who, move, came in (("hurt", "left for", False), ("newcomer", "joined from", True)):
        shown = roster.loc[names[players[who]]]
        assert shown.Change.startswith(move)
        assert shown["Last game"] == stints.last_game[players[who], not came].date()
        assert shown["First game"] == stints.first_game[players[who], came].date()
    assert roster.Change[names[players["old hand"]]] == "played more"
    in_league_table = " ".join(tables(app, "From")[0]["Roster around that date"].dropna())
    assert f"{names[players['hurt']]} left (last game" in in_league_table


def test_a_regime_change_says_which_statistic_changed(deadline):
    workspace, team, _ = deadline
    app = visit(workspace, "Team Map", team=str(team))
    abbreviation = workspace.query("FROM teams WHERE team_id = ?", [team]).abbreviation.item()
    change = tables(app, "From")[0].set_index("Team").loc[abbreviation]
    after = season_rates(workspace, since=str(change.From)).net[team]
    assert change["What changed"] == "Net rating" and change.After == pytest.approx(after)
    assert f"from {change.Before:+z.1f} before that date to {after:+z.1f}" in text(app)


@pytest.mark.parametrize(
    ("helped", "ending", "lines"),
    [
        ([], "No stretch of the season shows a clear gain", []),
        ([(101, 150)], "comes in league games 101 to 150, by when a team has played about 30 games", [150]),
        ([(1, 50), (151, 200)], "last stretch, league games 151 to 200, though not in every stretch before", []),
    ],
)
def test_the_transfer_sentence_line_and_table_agree(workspace, monkeypatch, helped, ending, lines):
    def plant(study, data, season, progress):
        """The real walk, with warm starts that are better than the cold ones in the `helped` games alone."""
        result = real_run(study, data, season, progress)
        teams, players = result.tables["transfer_games"], result.tables["transfer_players"]
        teams["random"], players["ridge"] = 0.5, players.margin + 5
        teams["warm"] = teams["shrunk"] = 0.5 + (teams.home_won - 0.5) * improvement(teams.number)
        players["prior-ridge"] = players.margin + 5 * (1 - improvement(players.number))
        return result

    def improvement(number):
        return 0.05 * (-1) ** number + sum(0.2 * number.between(*games) for games in helped)

    real_run = TransferStudy.run
    monkeypatch.setattr(TransferStudy, "run", plant)
    League(workspace.path).train("transfer", epochs=1, seeds=[17])
    app = visit(workspace, "Transfer Learning")
    sentences = [each.value for each in app.markdown if "Starting from last" in each.value]
    assert len(sentences) == 2
    for sentence, table, chart in zip(sentences, tables(app, "Start"), charts(app)[::2], strict=True):
        warm = table[table.Start == table.Start.iloc[-1]]
        clear = warm[warm["95% low"] > 0]
        assert list(zip(clear["From league game"], clear["To league game"])) == helped
        assert ending in sentence and "first 50 games of the league (about 10 a team)" in sentence
        assert [shape["x0"] for shape in chart["layout"]["shapes"] if shape["line"].get("dash") == "dot"] == lines
        stated = re.search(r"of ([+-]\d+\.(\d+)) \(95", sentence)
        assert float(stated[1]) == round(warm.Gain.iloc[0], len(stated[2]))
