"""Finding the table in a file's text: its separator, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median

MAX_COLUMNS = 10_000
SAMPLE_ROWS = 200
SEPARATORS = ",;\t|"
NUMERAL = re.compile(r"[-+]?\d[\d.,]*")
SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum|summe|gesamt|average|mean|合計|総計|小計|計|平均", re.I)

Row = tuple[int, list[str]]  # a line number, and the cells that start on it


@dataclass(frozen=True)
class Table:
    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]
    separator: str


def find_table(content: str, separator: str | None, header_line: int | None, last_line: int | None) -> Table:
    lines = io.StringIO(content).readlines()[:last_line]
    if lines and (declared := re.fullmatch(r"sep=(.)\s*", lines[0])):  # Excel's own hint
        separator, lines[0] = separator or declared[1], ""
    skipped = max((header_line or 1) - 1, 0)
    lines[:skipped] = [""] * skipped
    separator = separator or _separator(lines)
    rows = list(_rows(lines, separator, strict=True))
    if header_line is None:
        rows = _from_header(rows)
    if len(rows) < 2:
        raise ValueError("The file needs a line of column names, and at least one row below it.")
    if last_line is None:
        _refuse_footer(rows[-1])
    return _aligned(rows, separator)


def _rows(lines: list[str], separator: str, strict: bool) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            # A quote that is never closed swallows the rows below it into one cell.
            if strict and reader.line_num > start:
                next(csv.reader(lines[start - 1 : reader.line_num], reader.dialect, strict=True))
            if any(cells := [cell.strip() for cell in cells]):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"Line {start} cannot be read ({error}). Look for an unclosed quote.") from None


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most rows into one and the same number of cells."""
    scores = {}
    for separator in SEPARATORS:
        widths = Counter(len(cells) for _, cells in islice(_rows(lines, separator, False), SAMPLE_ROWS))
        scores[separator] = max((count for width, count in widths.items() if width > 1), default=0)
    best = [separator for separator in SEPARATORS if scores[separator] == max(scores.values())]
    if not any(scores.values()):
        raise ValueError(
            "The file is empty, or has no commas, semicolons, tabs or bars between its columns. "
            'If it uses something else, pass that, as in separator=" ".'
        )
    if len(best) > 1:
        raise ValueError(
            f"Either {best[0]!r} or {best[1]!r} could divide the columns. Pass one as separator=."
        )
    return best[0]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _reach(cells: list[str]) -> int:
    return max(place for place, cell in enumerate(cells, 1) if cell)


def _from_header(rows: list[Row]) -> list[Row]:
    """Drop any titles, which fill far fewer cells than the table's rows do, or stop short of them."""
    if not rows:
        return rows
    filled, reach = (median(size(cells) for _, cells in rows[:SAMPLE_ROWS]) for size in (_filled, _reach))
    wide = (n for n, (_, cells) in enumerate(rows) if _filled(cells) > filled / 2 and _reach(cells) >= reach)
    start = next(wide, 0)
    line, names = rows[start]
    if number := next((name for name in names if NUMERAL.fullmatch(name)), None):
        raise ValueError(
            f"Line {line} should name the columns, but holds the number {number!r}. Add a line of names, "
            f"or say where it is, as in header_line={line}."
        )
    return rows[start:]


def _refuse_footer(row: Row) -> None:
    line, cells = row
    first = next(cell for cell in cells if cell)
    is_note = _filled(cells) == 1 and not NUMERAL.fullmatch(first)
    if is_note or SUMMARY.fullmatch(first):
        raise ValueError(
            f"Line {line}, {first!r:.60}, looks like a total or a note. "
            f"Pass last_line={line - 1} to leave it out, or last_line={line} to keep it."
        )


def _aligned(rows: list[Row], separator: str) -> Table:
    (header_line, header), *body = rows
    width = _reach(header)
    if width > MAX_COLUMNS:
        raise ValueError(f"The file has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    for line, cells in body:
        if len(cells) < width or any(cells[width:]):
            raise ValueError(
                f"Line {line} has {len(cells)} cells, but line {header_line} names {width} columns. Mend "
                f"that line, or say where the table is with header_line= and last_line=. "
                f"If {separator!r} does not divide the columns, pass separator=."
            )
    columns = {}
    for place, column in enumerate(zip(*(cells[:width] for _, cells in body), strict=True)):
        if header[place] or any(column):
            name = " ".join(header[place].split()) or f"unnamed {place + 1}"
            if name in columns:
                raise ValueError(f"Line {header_line} names two columns {name!r}. Rename one of them.")
            columns[name] = column
    return Table(list(columns), list(columns.values()), [line for line, _ in body], separator)
