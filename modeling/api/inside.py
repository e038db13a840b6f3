"""What happened inside one run: its seeds, its search and its training? `abilities` says which of these it has."""

from dataclasses import dataclass

import pandas as pd

from modeling.api import abilities
from modeling.evaluation import diagnostics
from modeling.evaluation.leaderboard import ranking_metric
from modeling.runs.registry import MODELS
from modeling.store.runs import Run, load_table
from modeling.store.workspace import Workspace

STAGE_NAMES = {"holdout": "Before the holdout", "season": "Whole season"}


@dataclass(frozen=True)
class Search:
    """The candidates that a run chose among."""

    candidates: (
        pd.DataFrame
    )  # a column for each of the `settings`, the validation `mse`, and whether it is the `winner`
    settings: list[str]
    flat: list[str]  # the settings that hardly move the error

    @property
    def winner(self) -> pd.Series:
        return self.candidates[self.candidates.winner].iloc[0]

    def holding(self, settings: list[str]) -> pd.DataFrame:
        """The candidates that have the winner's values of some settings."""
        return self.candidates[(self.candidates[settings] == self.winner[settings]).all(axis=1)]


def parameter_count(run: Run) -> int:
    """Of a network."""
    return run.summary["parameters"]


def training_note(run: Run) -> str:
    """What the model has to say of its own training, which is often nothing."""
    return run.summary.get("note", "")


def scores_by_seed(workspace: Workspace, run: Run, cohort: str) -> pd.DataFrame:
    """The leaderboard's measure under each seed and, for a lineup model, its residual and its unseen players."""
    scores = load_table(workspace, run.run_id, "game_scores")
    return diagnostics.by_seed(scores, cohort, ranking_metric(MODELS[run.model].family))


def search(workspace: Workspace, run: Run) -> Search:
    candidates = load_table(workspace, run.run_id, "candidates")
    return Search(candidates, list(candidates.columns.drop(["mse", "winner"])), diagnostics.flat_axes(candidates))


def training_curves(workspace: Workspace, run: Run) -> tuple[dict[str, pd.DataFrame], str]:
    """Loss (`value`) by epoch (`x`) for the first seed and the chosen settings, and the name of that loss."""
    curves = load_table(workspace, run.run_id, "curves")
    curves = curves[curves.seed == abilities.seeds(run)[0]].rename(columns={"epoch": "x"})
    if MODELS[run.model].family == "game":
        training, validation = curves.assign(value=curves.training_loss), curves.assign(value=curves.validation_loss)
        return {"Training": training, "Validation": validation}, "Log loss"

    chosen = run.summary["chosen"]
    curves = curves[(curves.learning_rate == chosen["learning_rate"]) & (curves.weight_decay == chosen["weight_decay"])]
    validated = curves.dropna(subset="validation_loss")
    if validated.empty:
        curves, measure = curves.assign(value=curves.training_loss).dropna(subset="value"), "Training MSE"
    else:
        at_first_epoch = validated.groupby("stage").validation_loss.transform("first")
        curves = validated.assign(value=validated.validation_loss - at_first_epoch)
        measure = "Validation MSE, against the first epoch"
    by_stage = {
        STAGE_NAMES.get(stage, stage.replace("fold-", "Fold ")): rows for stage, rows in curves.groupby("stage")
    }
    return by_stage, measure
