"""Train the models on some seasons, and print the figures of docs/benchmarks.md's Accuracy section in its order.

Runs are stored in the workspace. The game networks and the transfer walk use five seeds, and the rest the quick
preset; `multi-ridge` also runs its search. The synthetic case study and the import have their own scripts.
"""

import argparse
from dataclasses import dataclass

import pandas as pd

from modeling.analysis.claims import structure_claims
from modeling.api.comparison import compare, embedding_verdicts, interaction_gains
from modeling.api.games import against_the_line
from modeling.api.lineups import new_lineups
from modeling.api.teams import embedding_map, style_map
from modeling.api.transfer import transfer_verdicts
from modeling.evaluation.interactions import detectable_sizes, power_curves
from modeling.runs.registry import trainable_models
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store import league
from modeling.store.runs import Run, load_table
from modeling.store.workspace import Workspace

FIVE_SEEDS = ("one-hot", "embedding", "embedding-players", "transfer")
BASELINES = ("ridge", "multi-ridge")


@dataclass(frozen=True)
class Benchmark:
    workspace: Workspace
    seasons: list[str]

    def runs(self, *models: str, preset: str | None = None) -> list[Run]:
        """Each season's run of each model, trained if it is not stored."""
        presets = {model: preset or ("full" if model in FIVE_SEEDS else "quick") for model in models}
        requests = [Request(model, season, presets[model]) for season in self.seasons for model in models]
        return [train(self.workspace, request)[0] for request in requests]

    def board(self, runs: list[Run], cohort: str, reference: str) -> pd.DataFrame:
        return compare(self.workspace, runs, cohort, reference).set_index("label")

    def latest(self) -> "Benchmark":
        return Benchmark(self.workspace, self.seasons[-1:])


def family(name: str) -> list[str]:
    return trainable_models(name)


def gains(board: pd.DataFrame, spec: str) -> pd.Series:
    """Each row's gain over the board's reference, with its interval."""
    text = board.apply(lambda row: f"{row.gain:{spec}} ({row.gain_low:{spec}} to {row.gain_high:{spec}})", axis=1)
    return text.where(board.index != board.reference, "")


def print_table(title: str, columns: dict[str, pd.Series]) -> None:
    """In Markdown, with the rows in the order of the first column."""
    print(f"\n{title}\n\n| Model | {' | '.join(columns)} |\n| --- {'| ---: ' * len(columns)}|")
    for label in next(iter(columns.values())).index:
        print(f"| `{label}` | {' | '.join(column[label] for column in columns.values())} |")


def lineup_table(benchmark: Benchmark, runs: list[Run], cohort: str, baselines: tuple[str, ...]) -> pd.DataFrame:
    boards = {baseline: benchmark.board(runs, cohort, baseline) for baseline in baselines}
    board = boards[baselines[0]]
    columns = {"Possession skill": board.possession_skill.map("{:.3f}%".format)}
    columns |= {f"Gain over `{baseline}`": gains(each, "+.3f") for baseline, each in boards.items()}
    columns["Margin error"] = board.margin_rmse.map("{:.2f}".format)
    print_table(f"Lineup models on {board.games.iloc[0]:,} {cohort} games", columns)
    return board


def lineups(benchmark: Benchmark) -> None:
    workspace, runs = benchmark.workspace, benchmark.runs(*family("lineup"))
    searched = benchmark.runs("multi-ridge", preset="full")
    skill = lineup_table(benchmark, runs + searched, "holdout", BASELINES).possession_skill
    print()
    for baseline in BASELINES:
        print(f"dynamic has {skill['dynamic'] / skill[baseline]:.2f} times the possession skill of {baseline}")
    unlevel = [Request("multi-ridge", season, changes={"level_half_life": 100_000}) for season in benchmark.seasons]
    board = benchmark.board([train(workspace, request)[0] for request in unlevel], "holdout", "")
    print(f"multi-ridge at the whole season's scoring level: {board.possession_skill.item():.3f}%")
    print("profile-sets over dynamic:", gains(benchmark.board(runs, "holdout", "dynamic"), "+.3f")["profile-sets"])
    print(interaction_gains(workspace, runs).round(4).to_string(index=False))
    print("New fives' slope under dynamic:", new_lineups(workspace, benchmark.runs("dynamic"))[1].text(".2f"))

    lineup_table(benchmark, benchmark.runs("dynamic", *BASELINES), "playoffs", BASELINES)
    # On opening day `prior-ridge` is last season's `ridge`.
    with_history = ("prior-ridge", "multi-ridge")
    lineup_table(benchmark, benchmark.runs("dynamic", *with_history), "preseason", with_history)


def power(benchmark: Benchmark) -> None:
    (run,) = benchmark.latest().runs("power")
    curves = power_curves(load_table(benchmark.workspace, run.run_id, "power")).query("against == 'part'")
    print(f"\nGains over the network's own additive part\n{curves.round(3).to_string(index=False)}")
    print(f"\nThe smallest pair effect found\n{detectable_sizes(curves).to_string(index=False)}")


def games(benchmark: Benchmark) -> None:
    board = benchmark.board(benchmark.runs(*family("game")), "regular", "elo")
    columns = {
        "Brier": board.brier.map("{:.4f}".format),
        "Gain over `elo`": gains(board, "+.4f"),
        "Calibration slope": board.calibration.map("{:.2f}".format, na_action="ignore").fillna(""),
    }
    print_table(f"Game models on {board.games.iloc[0]:,} regular-season games", columns)
    for model in ("forecast", "forecast-tipoff"):
        record = against_the_line(benchmark.workspace, benchmark.runs(model))
        print(f"\n{model} against the line; a gap of 0 bets every game\n{record.round(2).to_string(index=False)}")


def teams(benchmark: Benchmark) -> None:
    workspace, season = benchmark.workspace, benchmark.seasons[-1]
    style = style_map(workspace, benchmark.latest().runs("style")[0])
    print(f"\nNearest neighbors shared by two seeds of style: {style.agreement(*style.by_seed[:2]):.0%}")
    print(f"With the games drawn again: {style.agreement(style.vectors, style.resampled[0]):.0%}")
    places = league.teams(workspace).query("season == @season")[["team_id", "conference", "division"]]
    claims = embedding_verdicts(workspace, benchmark.runs("one-hot", "embedding"))
    claims += structure_claims(embedding_map(workspace, benchmark.runs("embedding")), places, season)
    claims += transfer_verdicts(workspace, benchmark.runs("transfer"))
    for claim in sorted(claims, key=lambda claim: claim.number):
        print(f"{claim.number}. {claim.statement}: {claim.verdict}, {claim.interval.text(claim.spec)}")


PARTS = {part.__name__: part for part in (lineups, power, games, teams)}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("seasons", nargs="+")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="The parts to print.")
    asked = parser.parse_args(arguments)
    for name in asked.only:
        PARTS[name](Benchmark(Workspace(asked.workspace), sorted(asked.seasons)))


if __name__ == "__main__":
    main()
