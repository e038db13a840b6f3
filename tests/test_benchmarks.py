"""The scripts behind the docs' figures do what the docs say. Nothing here is timed."""

import choose_settings
import pytest
import torch
from leagues import SEASON
from plain_training import LOADERS, scored_possessions

from modeling.evaluation.splits import split_season

FIRST_SEASON = "2022-23"  # the quickest to fit, since it has no history


@pytest.mark.parametrize("loader", LOADERS)
def test_each_plain_baseline_sees_every_possession_once_in_an_epoch(workspace, loader):
    dataset = scored_possessions(workspace, SEASON)
    players, _, target = map(torch.cat, zip(*LOADERS[loader](dataset, 2048)))
    assert not torch.equal(players, dataset.tensors[0])
    assert sorted((players.sum(1) * target).tolist()) == sorted((dataset[:][0].sum(1) * dataset[:][2]).tolist())


def test_the_holdout_and_playoffs_have_no_part_in_choosing_settings(workspace, data, capsys):
    def table():
        choose_settings.main([str(workspace.path), "ridge", "multi-ridge", "--folds", FIRST_SEASON])
        return capsys.readouterr().out

    def spoil_from(stage):
        with workspace.write() as db:
            late = "SELECT game_id FROM games WHERE game_date >= ?"
            day = games.game_date[stage.test].min()
            db.execute(f"UPDATE possessions SET offense_points = offense[1] % 4 WHERE game_id IN ({late})", [day])

    games = data.games.query("season == @FIRST_SEASON")
    splits, before = split_season(games, SEASON), table()
    assert f"| multi-ridge | {FIRST_SEASON} | half_lives | 400 |" in before
    spoil_from(splits.holdout)
    assert table() == before
    spoil_from(splits.folds[-1])
    assert table() != before
