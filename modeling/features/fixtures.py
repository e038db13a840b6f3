"""Where fixtures stand in time, seen from the last game that a model knows."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError


@dataclass(frozen=True)
class LastDay:
    """The season and date of the latest game that a model was fitted on. Both are None before any game."""

    season: str | None = None
    game_date: pd.Timestamp | None = None

    @classmethod
    def of(cls, games: pd.DataFrame) -> "LastDay":
        """Read it from games in order of play, or from what `table` gave."""
        dated = games[["season", "game_date"]].dropna()
        return cls() if dated.empty else cls(dated.season.iloc[-1], dated.game_date.iloc[-1])

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(self)])

    def refuse_earlier(self, fixtures: pd.DataFrame) -> None:
        """Refuse fixtures from before this day, since their "forecast" would draw on later results."""
        first_day = pd.to_datetime(fixtures.game_date).min()
        if self.game_date is not None and first_day < self.game_date:
            raise CourtspaceError(
                f"This model knows the games up to {self.game_date:%Y-%m-%d}, so it cannot forecast one on "
                f"{first_day:%Y-%m-%d}. Fit it on the games before that day."
            )

    def seasons_until(self, fixtures: pd.DataFrame) -> np.ndarray:
        """For each fixture, 0 if it is in this season, 1 if it is in the first new one among them, and so on."""
        seasons = fixtures.season.tolist()
        new_seasons = sorted({season for season in seasons if self.season is None or season > self.season})
        steps = {season: step for step, season in enumerate(new_seasons, start=1)}
        return np.array([steps.get(season, 0) for season in seasons], dtype=int)


def team_pairs(games: pd.DataFrame) -> np.ndarray:
    """The home and away teams' ids in games or fixtures, shaped (games, 2)."""
    return games[["home_team_id", "away_team_id"]].to_numpy()
