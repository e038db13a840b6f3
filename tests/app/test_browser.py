"""Whole tasks, in a real browser."""

import re
import shutil
import subprocess
import sys

import psutil
from browser import ELSEWHERE, OTHER_NAME, go, needs_chromium, pick, serve, settle, tab
from crowd import crowd
from feeds import random_game, write_games
from leagues import SEASON
from playwright.sync_api import expect
from processes import wait_for
from sources import SCHEDULE, game_path, schedule, season_archive

from modeling.runs.importing import import_paths
from modeling.runs.queue import Queue
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.sources.nba.availability import available_seasons
from modeling.store import league
from modeling.store.runs import list_runs

pytestmark = needs_chromium


def test_a_first_visit(empty, tmp_path, monkeypatch):
    monkeypatch.delenv("COURTSPACE_WORKERS")
    with serve(empty) as (url, server), tab() as page:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        finding, charts = page.get_by_role("heading", level=5), page.locator(".js-plotly-plot")

        page.goto(f"{url}/Team_Map")  # a deep link into a fresh server
        expect(page.get_by_role("progressbar").first).to_be_visible()
        expect(page.get_by_text("Simulated league")).to_be_visible()
        expect(finding).to_contain_text("play most like")
        expect(page.get_by_role("progressbar")).to_have_count(0)
        badge = charts.first.locator(".textpoint", has_text="KES").bounding_box()
        page.mouse.click(badge["x"] + badge["width"] / 2, badge["y"] + badge["height"] / 2, delay=100)
        expect(finding).to_contain_text("the Kestrel Point Pilots play most like")

        go(page, "Transfer Learning")
        expect(finding).to_contain_text("over the first 200 games")
        expect(charts).to_have_count(5)

        go(page, "Lineup Lab")
        expect(finding).to_contain_text("changes this five by")
        expect(page).to_have_url(re.compile("runs="))
        default_link = page.url
        pick(page, "Put in", "(ZEP)")
        newcomer = page.get_by_role("combobox", name="Put in").input_value().removesuffix(" (ZEP)")
        expect(finding).to_contain_text(f"{newcomer} for ")
        said = finding.inner_text()
        expect(page).not_to_have_url(default_link)  # the address is written when the whole page is drawn
        page.goto(page.url)  # the link holds the scenario
        expect(finding).to_have_text(said)

        go(page, "Players")
        expect(page.get_by_text("the truth is known")).to_be_visible()

        go(page, "Games")
        expect(finding).to_contain_text("are favoured by")
        said = finding.inner_text()
        pick(page, "Rest", "Back to back")
        expect(finding).not_to_have_text(said)

        # Real games, imported while the app is open, take the demo league's place.
        go(page, "Home")
        games = write_games(tmp_path / "games", map(random_game, range(3)))
        subprocess.run([sys.executable, "-m", "courtspace", "import", games, "--db", empty.path], check=True)
        expect(finding).to_contain_text("Boston Celtics")
        expect(page.get_by_text("Simulated league")).to_have_count(0)

        listening = [each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
        assert listening and set(listening) <= {"127.0.0.1", "::1"}
        assert [address for address in requested if not address.removeprefix("blob:").startswith(url)] == []


def test_retrain_leave_return_compare_promote_and_share(workspace):
    train(workspace, Request("ridge", SEASON))
    with serve(workspace) as (url, _):
        with tab() as page:
            page.goto(f"{url}/Training?models=transformer")
            page.get_by_text("Settings of transformer").click()
            page.get_by_role("spinbutton", name="Epochs").fill("500")
            page.keyboard.press("Enter")
            settle(page)
            page.get_by_role("button", name="Train").click()
            expect(page.get_by_text("Now at transformer refit")).to_be_visible()
            expect(page.locator(".js-plotly-plot:visible").first).to_contain_text("Epoch of")
            page.get_by_role("button", name="Cancel").click()
            expect(page.get_by_text("Cancelled.")).to_be_visible()

            page.goto(f"{url}/Training?models=dynamic&preset=full")
            page.get_by_role("button", name="Train").click()
            expect(page.get_by_text("dynamic for 2024-25").first).to_be_visible()
        wait_for(Queue(workspace), Queue(workspace).jobs()[0])
        train(workspace, Request("prior-ridge", SEASON))

        with tab() as page:
            finding = page.get_by_role("heading", level=5)
            page.goto(f"{url}/Training")
            expect(page.get_by_text("dynamic (full) is the default")).to_be_visible()
            page.get_by_role("link", name="Compare with the default").click()
            expect(finding).to_contain_text(re.compile(r"^prior-ridge .* dynamic \(full\) on \d+ holdout games"))
            go(page, "Training")
            page.get_by_role("button", name="Make it the default").last.click()
            expect(page.get_by_role("button", name="Restore the earlier default")).to_be_visible()
            go(page, "Lineup Lab")
            expect(page.get_by_role("combobox", name="Model")).to_have_value("prior-ridge")
            before = finding.inner_text()
            pick(page, "Put in", league.players(workspace)[league.rosters(workspace, SEASON).player_id.iloc[-1]])
            expect(finding).not_to_have_text(before)
            settle(page)
            said, link = finding.inner_text(), page.url
            go(page, "Training")
            page.get_by_role("button", name="Restore the earlier default").click()
            expect(page.get_by_text("dynamic (full) is the default")).to_be_visible()

    with serve(workspace) as (fresh, _), tab(**ELSEWHERE) as page:
        page.goto(link.replace(url, fresh).replace("localhost", OTHER_NAME))
        expect(page.get_by_role("heading", level=5)).to_have_text(said)
        expect(page.get_by_text("You are a viewer")).to_be_visible()
        settle(page)
        with page.expect_download() as download:
            page.get_by_test_id("stDownloadButton").first.get_by_role("button").click()
        assert "prior-ridge" in download.value.path().read_text()
        go(page, "Data")
        expect(page.get_by_text("Only an editor can load")).to_be_visible()


def test_load_seasons_then_upload_map_import_and_undo(workspace, site, tmp_path):
    games = [random_game(seed, day=f"2024-11-{seed + 2:02d}") for seed in range(12)]
    listed = [(game.game_id, "2024-11-01", 3, False) for game in games] + [("0022400100", "2024-11-20", 1, False)]
    site.files = {SCHEDULE: schedule(listed)} | {game_path(game.game_id): game.json() for game in games}
    with serve(workspace) as (url, _), tab(height=2400) as page:
        finding = page.get_by_role("heading", level=5)
        page.goto(url)
        seasons = page.get_by_test_id("stMultiSelect").filter(has_text="Seasons to load")
        seasons.get_by_role("button", name="Clear all").click()
        pick(page, "Seasons to load", SEASON)
        page.keyboard.press("Escape")
        settle(page)
        page.get_by_role("button", name="Load NBA seasons").click()
        expect(finding).to_contain_text(re.compile("Celtics|Knicks"))
        expect(page.get_by_role("progressbar")).to_have_count(0)
        go(page, "Games")
        expect(page.get_by_role("heading", name="Upcoming games")).to_be_visible()

        go(page, "Data")
        expect(finding).to_contain_text("12 games of 2024-25")
        columns = {"Date": "Tag", "Home team": "Heim", "Away team": "Gast", "Home points": "P1", "Away points": "P2"}
        file = tmp_path / "mine.csv"
        file.write_text(";".join(columns.values()) + "\n20.12.2024;BOS;NYK;99;90\n21.12.2024;BOS;NYK;;\n")
        page.locator("input[type=file]").set_input_files(file)
        for label, heading in columns.items():
            pick(page, label, heading)
        expect(page.get_by_text("Skipped: 1")).to_be_visible()
        expect(finding).to_contain_text("12 games")
        page.get_by_role("button", name=re.compile("Import$")).click()
        expect(finding).to_contain_text("13 games")
        expect(page.get_by_role("progressbar")).to_have_count(0)
        page.get_by_role("button", name="Undo the latest import").click()
        page.get_by_role("button", name="Undo it").click()
        expect(finding).to_contain_text("12 games")
        pick(page, "Open another", workspace.path.stem)
        expect(page.get_by_text("Simulated league")).to_be_visible()


def test_one_action_is_one_entry_in_the_history_and_back_undoes_it(workspace):
    train(workspace, Request("ridge", SEASON))
    with serve(workspace) as (url, _), tab() as page:
        finding, seen = page.get_by_role("heading", level=5), []

        def arrive(link):
            expect(page).to_have_url(re.compile(link))
            settle(page)
            seen.append((page.url, finding.inner_text()))
            assert page.evaluate("history.length") == 1 + len(seen)  # a tab begins with a blank page

        page.goto(url)
        arrive("runs=")
        go(page, "Lineup Lab")
        arrive("Lineup_Lab.*runs=")
        page.get_by_role("radio", name="Trade or absence").click()
        arrive("question=trade")
        minutes = page.get_by_test_id("stDataFrame").first.bounding_box()
        page.mouse.dblclick(minutes["x"] + minutes["width"] - 40, minutes["y"] + 50, delay=100)
        page.locator(".gdg-input").fill("17")
        page.keyboard.press("Enter")
        arrive("edits=.*17")
        assert seen[-1][1] != seen[-2][1]
        page.get_by_role("radio", name="Swap").click()
        arrive("question=swap")
        page.get_by_role("radio", name="Trade or absence").click()
        arrive("question=trade")
        assert seen[-1][1] == seen[-3][1]

        for link, said in reversed(seen[:-1]):
            page.go_back()
            expect(finding).to_have_text(said)
            expect(page).to_have_url(link)
        page.go_forward()
        expect(finding).to_have_text(seen[1][1])

        go(page, "Lineup Lab")  # its own link clears the address, which must be spelled out again
        page.wait_for_timeout(500)
        expect(page).to_have_url(seen[1][0])


def test_after_the_first_load_home_shows_the_newest_season(empty, workspace, site, tmp_path):
    shutil.copy(workspace.path, empty.demo.path)
    *_, newest = seasons = available_seasons("nba")[-3:]
    for season in seasons:
        site.files |= season_archive(tmp_path, season)
    with serve(empty) as (url, _), tab(height=2000) as page:
        page.goto(url)
        page.get_by_role("button", name="Load NBA seasons").click()
        expect(page.get_by_role("heading", level=5)).to_contain_text(re.compile(f"(Celtics|Knicks) lead {newest}"))
        expect(page.get_by_text("Highest-rated players")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        expect(page.get_by_role("combobox", name="Season")).to_have_value(newest)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_crowd_reads_during_a_retrain_and_an_import(tmp_path, empty):
    """Twenty browsers; benchmarks/crowd.py times the same on real seasons."""
    games = [random_game(seed, day=f"2024-11-{seed % 20 + 2:02d}") for seed in range(60)]
    import_paths(empty, [write_games(tmp_path / "first", games[:50])])
    for model in ("ridge", "elo"):
        train(empty, Request(model, SEASON))
    seconds, errors = crowd(empty, Request("additive", SEASON, "full"), write_games(tmp_path / "more", games[50:]), 1)
    assert errors == [] and len(seconds) == 20
    assert empty.rows("SELECT count(*) FROM games") == [(60,)] and list_runs(empty)[0].model == "additive"
