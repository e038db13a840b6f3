"""What an import or a fetch did, as text. A dry run lists everything, and otherwise long lists are cut short."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modeling.api.data import ImportReport

MOST_LINES = 20  # under one heading
MOST_ROWS = 8  # on one line
MOST_FILES = 3  # that are named when they are skipped whole for the same reason


def print_report(report: "ImportReport", dry_run: bool = False) -> None:
    sections = {
        "Read:": [_understood(file) for file in report.files],
        "Skipped:": _skipped(report.skipped, every_row=dry_run),
        "Problems (see import_problems):": [f"{game}: {why}" for game, why in report.problems.items()],
        "Conflicts (see import_conflicts):": [f"{game}: {why}" for game, why in report.conflicts.items()],
    }
    for heading, lines in sections.items():
        shown = lines if dry_run else lines[:MOST_LINES]
        if lines:
            print(heading, *(f"  {line}" for line in shown), sep="\n")
        if len(shown) < len(lines):
            print(f"  and {len(lines) - len(shown):,} more lines; --json lists them all")
    print(report.headline, *report.notes, sep="\n")
    if report.stale_runs:
        print(f"Stale runs: {report.stale_runs}. `courtspace runs refresh` brings them up to date.")
    if dry_run:
        print("This was a dry run, and nothing was stored.")


def _understood(file: dict[str, Any]) -> str:
    renamed = [f"{ours} from {theirs}" for ours, theirs in file["columns"].items() if ours.lower() != theirs.lower()]
    line = f"{file['file']}: {file['layout']}, {file['rows']:,} rows"
    return f"{line} ({', '.join(renamed)})" if renamed else line


def _skipped(skipped: list[dict[str, Any]], every_row: bool) -> list[str]:
    """A line for each file and reason. A file that is skipped whole has no row numbers."""
    rows_by_cause: dict[tuple[str, str], list[int]] = defaultdict(list)
    for each in skipped:
        rows = rows_by_cause[each["file"], each["reason"]]
        if each["row"]:
            rows.append(each["row"])
    causes = sorted(rows_by_cause.items())
    whole_files = Counter(reason for (_, reason), rows in causes if not rows)
    lines = []
    for (file, reason), rows in causes:
        if rows:
            lines.append(f"{file}, {_row_numbers(rows, every_row)}: {reason}")
        elif whole_files[reason] <= MOST_FILES:
            lines.append(f"{file}: {reason}")
    return lines + [f"{count} files: {reason}" for reason, count in whole_files.items() if count > MOST_FILES]


def _row_numbers(rows: list[int], every_row: bool) -> str:
    shown = rows if every_row else rows[:MOST_ROWS]
    text = f"{'rows' if len(rows) > 1 else 'row'} {', '.join(map(str, shown))}"
    return f"{text} and {len(rows) - len(shown):,} more" if len(shown) < len(rows) else text
