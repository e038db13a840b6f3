"""The second promise, for links: those that a release's pages wrote open today's pages with the same choices."""

import re

import pytest
from releases.links import CHOICES, EDITED_MINUTES
from releases.surfaces import link_of, open_page, selections, stored_runs
from visits import texts

NEW_LABELS = {"Colour by": "Color by"}  # of controls that have been renamed since a release
CANNOT_SHOW = "cannot show"  # in the warning about a link's runs


def is_same(before, today):
    """A control may spell its value or its text in another way today, but not both."""
    is_same_control = today["label"] in (before["label"], NEW_LABELS.get(before["label"]))
    return is_same_control and (today["value"] == before["value"] or today["text"] == before["text"])


@pytest.mark.parametrize("name", CHOICES)
def test_a_link_opens_with_the_same_choices(release, refreshed, name):
    written = release.answers["links"][name]
    page = open_page(refreshed, written["title"], written["link"])
    link, shown = link_of(page), selections(page)
    wanted, selected = dict(written["link"]), written["selections"]

    linked_runs = set(wanted.pop("runs", "").split(",")) - {""}
    lost_runs = linked_runs - set(link.get("runs", "").split(","))
    if lost_runs:  # only a stale run may give way to a later one, and the page must say so
        assert lost_runs <= {run["run_id"] for run in stored_runs(refreshed) if run["stale"]}
        assert CANNOT_SHOW in texts(page)
    if wanted.get("run") in lost_runs:
        del wanted["run"]
        selected = [control for control in selected if control["label"] != "Run"]

    assert {key: link.get(key, "") for key in wanted} == wanted
    assert [control for control in selected if not any(is_same(control, today) for today in shown)] == []


@pytest.mark.parametrize("name", CHOICES)
def test_a_link_opens_before_any_run_is_refreshed(release, unrefreshed, name):
    written = release.answers["links"][name]
    assert open_page(unrefreshed, written["title"], written["link"]).title


def test_a_links_edited_minutes_are_in_the_table(release, refreshed):
    page = open_page(refreshed, "Lineup Lab", release.answers["links"]["lab trade"]["link"])
    rows = [row for table in page.dataframe for row in table.value.to_numpy().tolist()]
    assert any("Hart" in row and EDITED_MINUTES in row for row in rows)


def test_the_links_cover_every_page_question_and_view(release):
    def listed(heading):
        """The first column of the first table after a heading in the docs."""
        table = re.search(r"\| --- \|\n(.*?)\n\n", release.docs.partition(heading)[2], re.DOTALL)[1]
        return {row.split("|")[1].strip() for row in table.splitlines()}

    def chosen(label):
        controls = (control for link in links for control in link["selections"])
        return {control["text"][0] for control in controls if control["label"] == label}

    links = release.answers["links"].values()
    assert {link["title"] for link in links} == listed("# The views")
    assert chosen("Question") == listed("## Lineup Lab")
    assert chosen("View") >= {"Leaderboard", "Head to head", "Inside a run"}
    assert {"runs", "edits", "workspace"} <= {key for link in links for key in link["link"]}
