import pytest
from leagues import SEASON, spoil

from modeling.api.catalogue import label
from modeling.api.lineups import lineup_runs
from modeling.errors import CourtspaceError
from modeling.runs.catalogue import MOST_VARIANTS, current_runs, promote, restore_default
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store.runs import describe_run, list_runs


def default(workspace):
    return next(iter(lineup_runs(list_runs(workspace), SEASON)))


def test_the_default_changes_only_when_promoted_survives_new_data_and_can_be_restored(workspace):
    requests = [Request("ridge", SEASON), Request("ridge", SEASON, "full"), Request("prior-ridge", SEASON)]
    _, full, prior = (train(workspace, request)[0] for request in requests)
    assert default(workspace) == "ridge"
    promote(workspace, full)
    promote(workspace, prior)
    spoil(workspace)
    for request in requests:
        train(workspace, request)
    assert default(workspace) == "prior-ridge"
    assert label(restore_default(workspace, SEASON, "lineup")) == default(workspace) == "ridge (full)"
    restore_default(workspace, SEASON, "lineup")
    assert default(workspace) == "ridge"
    with pytest.raises(CourtspaceError, match="not been replaced"):
        restore_default(workspace, SEASON, "lineup")
    with pytest.raises(CourtspaceError, match="cannot be the default"):
        promote(workspace, train(workspace, Request("mean", SEASON))[0])


def test_variants_have_labels_of_their_own_and_only_the_latest_or_named_are_shown(workspace):
    runs = [train(workspace, Request("elo", SEASON, changes={"step": step}))[0] for step in range(1, MOST_VARIANTS + 3)]
    describe_run(workspace, runs[0].run_id, " My  first ")
    shown = set(map(label, current_runs(list_runs(workspace))))
    assert shown == {"My first [elo]", "elo (step 3)", "elo (step 4)", "elo (step 5)"}
    with pytest.raises(CourtspaceError, match="Another run"):
        describe_run(workspace, runs[1].run_id, "My first")
