"""What `dynamic` left unexplained, as rows for the network.

Each game is seen from a morning before it, so the base is out of sample in training too. A token is a player as he
was known on that morning.
"""

from dataclasses import replace

import numpy as np

from modeling.evaluation.splits import Stage
from modeling.features.matchups import Rows, Vocabulary
from modeling.models.lineups.search import StageData
from modeling.models.ratings.dynamic.history import History
from modeling.models.ratings.dynamic.profiles import profiles_on
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.stages import frozen_on
from modeling.models.ratings.dynamic.timeline import LineupTimeline

RATING_STD = 2  # roughly, between players at one end; it puts ratings on the scale of the box-score features
LAST_PERIOD = 4  # Overtime counts as this one.


class Residuals:
    """The network's data for any stage that is frozen on one of some sorted `mornings` of the history.

    Attributes
    ----------
    tokens
        Box-score features and then two ratings, shaped (mornings, the timeline's players, width).
    """

    def __init__(
        self, timeline: LineupTimeline, history: History, settings: DynamicSettings, mornings: np.ndarray
    ) -> None:
        self.timeline = timeline
        self.mornings = mornings
        self.ratings = [history.on(morning) for morning in mornings]
        per_100 = np.stack([ratings.players_per_100 for ratings in self.ratings])
        features = profiles_on(timeline, settings, mornings)
        self.tokens = np.concatenate([features, per_100 / RATING_STD], axis=2).astype(np.float32)

    def prepare(self, stage: Stage) -> StageData:
        """It trains on every game before the stage's morning, in all seasons."""
        morning = frozen_on(self.timeline, stage)
        training, test = self._rows(self.timeline.dates < morning, morning), self._rows(stage.test, morning)
        table = self.tokens.reshape(-1, self.tokens.shape[2])
        return StageData(stage, Vocabulary(training.players), training, test, None, 0, table)

    def tokens_of(self, player_ids: np.ndarray, stage: Stage) -> np.ndarray:
        """As the stage's morning has them: a row for someone never seen, and then one for each player."""
        step = np.searchsorted(self.mornings, frozen_on(self.timeline, stage))
        return self.tokens[step, np.append(0, self.timeline.players.encode(player_ids))]

    def _rows(self, games: np.ndarray, until: np.datetime64) -> Rows:
        """Each game is seen from the latest morning on or before its day, and from none after `until`."""
        timeline = self.timeline
        rows = timeline.sample.rows(games)
        game = timeline.matchup_game[rows.matchup]
        step = np.searchsorted(self.mornings, np.minimum(timeline.dates[game], until), side="right") - 1
        base = np.zeros(len(rows))
        for number in np.unique(step):
            base[step == number] = self.ratings[number].predict(timeline, rows.matchup[step == number])
        players = timeline.matchup_players[rows.matchup]
        return replace(
            rows.less(base),
            period=timeline.matchup_period[rows.matchup].clip(max=LAST_PERIOD),
            playoffs=timeline.playoffs[game],
            profile_rows=np.ravel_multi_index((step[:, None], players), self.tokens.shape[:2]),
        )
