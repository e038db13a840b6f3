"""CSV, Parquet, xlsx and JSON as people save them: any common separator, a title above the header, empty rows."""

import codecs
import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import pyarrow.parquet

from modeling.errors import CourtspaceError
from modeling.sources import limits
from modeling.sources.tables.layouts import Layout, UnknownLayout, tidy_header
from modeling.sources.tables.sheets import Sheet

HEAD_BYTES, HEAD_ROWS = 1 << 16, 20
NOT_UTF8 = "its text is not in the UTF-8 encoding. Save it as CSV UTF-8"
MISSING = {"", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "null", "NULL"}
Places = dict[str, int]  # the position in the header of each of our columns


@dataclass
class Table:
    """A table of which only the top has been looked at."""

    headers: list[list[str]]  # each row that may be its header
    read: Callable[[int, Layout, Places], Sheet]  # given which of those it is
    title: str = ""  # where its file holds several


def open_csv(stream: IO[bytes]) -> Table:
    buffered = io.BufferedReader(stream, HEAD_BYTES)  # type: ignore[type-var]
    head = buffered.peek(HEAD_BYTES)
    if b"\0" in head:
        raise CourtspaceError(NOT_UTF8)
    with _csv_errors():
        lines = head.splitlines()[: -1 if len(head) >= HEAD_BYTES else None][:HEAD_ROWS]
        text = [line.decode("utf-8-sig") for line in lines]
        guesses = [(row, mark) for row in range(len(text)) for mark in ",;\t|"]
        headers = [tidy_header(next(_cells([text[row]], mark), [])) for row, mark in guesses]

    def read(found: int, layout: Layout, at: Places) -> Sheet:
        (row, mark), header = guesses[found], headers[found]
        with _csv_errors():
            if layout.bulk:
                return _sheet(layout, _read_bulk(buffered, layout, len(header), at, row, mark), header, at, row + 2)
            content = buffered.read()
            limits.check_rows(content.count(b"\n"), bulk=False)
            rest = islice(io.StringIO(content.decode("utf-8-sig"), newline=None), row + 1, None)
            return _from_rows(_cells(rest, mark), layout, header, at, row + 2)

    return Table(headers, read)


@contextmanager
def _csv_errors() -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise CourtspaceError(NOT_UTF8) from None
    except (pa.ArrowInvalid, csv.Error) as error:
        raise CourtspaceError(NOT_UTF8 if "UTF8" in str(error) else str(error)[:200]) from None


def _cells(lines: Iterable[str], mark: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=mark, skipinitialspace=True)


def _read_bulk(stream: IO[bytes], layout: Layout, width: int, at: Places, row: int, mark: str) -> pd.DataFrame:
    names = [str(position) for position in range(width)]
    for name, position in at.items():
        names[position] = name
    return pyarrow.csv.read_csv(
        stream,
        pyarrow.csv.ReadOptions(column_names=names, skip_rows=row + 1, block_size=1 << 22),
        pyarrow.csv.ParseOptions(
            delimiter=mark,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=lambda bad: "error" if bad.text.strip(mark + " \t\x1a") else "skip",
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=list(at),
            column_types=layout.arrow_types(at),
            strings_can_be_null=True,
        ),
    ).to_pandas()


def _from_rows(rows: Iterable[list[str]], layout: Layout, header: list[str], at: Places, first: int) -> Sheet:
    cells, skipped = [], {}
    for number, row in enumerate(rows, first):
        limits.check_rows(number, bulk=False)
        if "".join(row[len(header) :]).strip():
            row, skipped[number] = [], "it has more cells than the header"
        picked = [row[position].strip() if position < len(row) else "" for position in at.values()]
        if any("\n" in cell for cell in picked):
            raise CourtspaceError(f"a cell in row {number} runs over several lines; is a quotation mark left open?")
        cells.append([None if cell in MISSING else cell for cell in picked])
    sheet = _sheet(layout, pd.DataFrame(cells, columns=list(at), dtype="str"), header, at, first)
    sheet.skipped = skipped
    return sheet


def _sheet(layout: Layout, raw: pd.DataFrame, header: list[str], at: Places, first: int) -> Sheet:
    raw.index += first
    return Sheet(layout, raw.dropna(how="all"), {name: header[position] for name, position in at.items()}, header)


def _as_text(row: Iterable[object]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in row]


def open_parquet(stream: IO[bytes]) -> Table:
    file = pyarrow.parquet.ParquetFile(stream)
    facts, names = file.metadata, file.schema_arrow.names
    limits.check_bytes(sum(facts.row_group(number).total_byte_size for number in range(facts.num_row_groups)))
    header = tidy_header(names)

    def read(_: int, layout: Layout, at: Places) -> Sheet:
        limits.check_rows(facts.num_rows, layout.bulk)
        table = file.read([names[position] for position in at.values()])
        columns = [
            pyarrow.compute.binary_join(column.cast(pa.list_(pa.string())), ",") if column.type.num_fields else column
            for column in table.columns
        ]
        return _sheet(layout, pa.table(columns, list(at)).to_pandas(), header, at, 1)

    return Table([header], read)


def open_xlsx(stream: IO[bytes]) -> list[Table]:
    """Each worksheet that is not empty."""
    import openpyxl

    limits.check_bytes(sum(member.file_size for member in zipfile.ZipFile(stream).infolist()), limits.WORKBOOK_BYTES)
    with _workbook_errors():
        pages = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        tables = [_worksheet(page, page.title if len(pages) > 1 else "") for page in pages]
    return [table for table in tables if any(map(any, table.headers))]


def _worksheet(page: Any, title: str) -> Table:
    page.reset_dimensions()
    rows = map(_as_text, page.iter_rows(values_only=True))
    head = list(islice(rows, HEAD_ROWS))
    headers = [tidy_header(row) for row in head]

    def read(found: int, layout: Layout, at: Places) -> Sheet:
        header = headers[found]
        # Cells to the right of a table are somebody's notes.
        within = (row[: len(header)] for row in chain(head[found + 1 :], rows))
        with _workbook_errors():
            return _from_rows(within, layout, header, at, found + 2)

    return Table(headers, read, title)


@contextmanager
def _workbook_errors() -> Iterator[None]:
    try:
        yield
    except (KeyError, ValueError, SyntaxError) as error:
        raise OSError(str(error)) from None


def open_json(content: bytes) -> list[Table]:
    """The result sets in a reply of NBA.com's statistics, or the lists of records at the top of any other document."""
    try:
        document = msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UnknownLayout(f"it is not valid JSON in UTF-8 ({error})") from None
    parts = document if isinstance(document, dict) else {"": document}
    sets = parts.get("resultSets", parts.get("resultSet"))
    found: dict[str, tuple[list[Any], list[Any]]] = {}
    if sets is None:
        for title, records in parts.items():
            if _is_list_of(records, dict):
                flat = pd.json_normalize(records)
                found[title] = list(flat.columns), flat.to_numpy(object, na_value=None).tolist()
    for each in sets if isinstance(sets, list) else [sets]:
        if isinstance(each, dict) and _is_list_of(each.get("headers"), str) and _is_list_of(each.get("rowSet"), list):
            found[str(each.get("name", ""))] = each["headers"], each["rowSet"]
    return [_listed(names, rows, title if len(found) > 1 else "") for title, (names, rows) in found.items()]


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _listed(names: list[str], rows: list[list[object]], title: str) -> Table:
    header = tidy_header(names)
    return Table([header], lambda _, layout, at: _from_rows(map(_as_text, rows), layout, header, at, 1), title)
