"""CSV files and workbooks as rows of text, in which single cells can be filled and nothing else changes."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from foldwise_grader.errors import FoldwiseError
from foldwise_grader.lms.values import letters, read_id

LARGEST_SHEET = 20 * 2**20
MOST_CELLS = 2_000_000
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Scores = dict[tuple[int, int], float]  # by row and column


@dataclass
class Table:
    name: str
    rows: list[list[str]]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def find(self, top: int, *headings: str) -> int | None:
        """The column with one of these headings, in any case, spacing or punctuation."""
        wanted = {letters(heading) for heading in headings}
        return next((at for at, text in enumerate(self.rows[top]) if letters(text) in wanted), None)

    def below(self, top: int, *needed: int | None) -> Iterator[int]:
        """The rows under the headings that have something in one of these columns."""
        for row in range(top + 1, len(self.rows)):
            if self.rows[row] != self.rows[top] and any(self.cell(row, column) for column in needed):
                yield row

    def ids(self, row: int, columns: dict[str, int | None]) -> dict[str, str]:
        found = {kind: read_id(self.cell(row, column)) for kind, column in columns.items()}
        return {kind: value for kind, value in found.items() if letters(value)}

    def filled(self, scores: Scores) -> bytes:
        raise NotImplementedError


class TextTable(Table):
    """Keeps each field's place in the text: the csv module would requote every row that it writes."""

    def __init__(self, name: str, text: str, separator: str) -> None:
        super().__init__(name, [[]])
        self.text, self.separator = text, separator
        self.spans: list[list[tuple[int, int]]] = [[]]
        field = re.compile(rf'( *"((?:[^"]++|"")*+)" *|[^{separator}\r\n]*+)({separator}|\r\n|\n|\r|\Z)')
        for count, match in enumerate(field.finditer(text, int(text.startswith("\ufeff")))):
            if count > MOST_CELLS:
                raise FoldwiseError(f"{name} has more than {MOST_CELLS:,} cells, which is the limit.")
            self.rows[-1].append(match[1] if match[2] is None else match[2].replace('""', '"'))
            self.spans[-1].append(match.span(1))
            if not match[3]:
                break
            if match[3] != separator:
                self.rows.append([])
                self.spans.append([])

    def filled(self, scores: Scores) -> bytes:
        decimals = re.findall(r"^ *\d+([.,])\d\d? *$", "\n".join(map("\n".join, self.rows)), re.MULTILINE)
        comma = decimals.count(",") > decimals.count(".") if decimals else self.separator == ";"
        pieces, done = [], 0
        for (row, column), score in sorted(scores.items()):
            spans = self.spans[row]
            absent = max(column + 1 - len(spans), 0)  # some programs leave off a row's empty last fields
            start, end = (spans[-1][1], spans[-1][1]) if absent else spans[column]
            value = f"{score:.12g}".replace(".", "," if comma else ".")
            if self.separator in value or '"' in self.text[start:end]:
                value = f'"{value}"'
            pieces += [self.text[done:start], self.separator * absent, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode("utf-8")


class WorkbookTable(Table):
    def __init__(self, name: str, worksheet: Any) -> None:
        if worksheet.max_row * worksheet.max_column > MOST_CELLS:
            raise FoldwiseError(f"{name} has more than {MOST_CELLS:,} cells, which is the limit.")
        rows = worksheet.iter_rows(min_row=1, min_col=1, values_only=True)
        super().__init__(name, [["" if value is None else str(value) for value in row] for row in rows])
        self.worksheet = worksheet

    def filled(self, scores: Scores) -> bytes:
        for (row, column), score in scores.items():
            if self.worksheet.merged_cells and self.worksheet.cell(row + 1, column + 1).coordinate in (
                self.worksheet.merged_cells
            ):
                raise FoldwiseError(f"Row {row + 1} of {self.name} has merged cells where its score belongs.")
            self.worksheet.cell(row + 1, column + 1).value = score
        saved = io.BytesIO()
        self.worksheet.parent.save(saved)
        return saved.getvalue()


def readings(data: bytes, name: str) -> Iterator[Table]:
    """Each table that the file may be: a workbook's worksheets, or the text split at each separator."""
    if len(data) > LARGEST_SHEET:
        raise FoldwiseError(f"{name} is larger than {LARGEST_SHEET >> 20} MiB, the limit for a sheet.")
    if data.startswith(OLD_EXCEL):
        raise FoldwiseError(f"{name} is an old .xls workbook or has a password. Save it as a plain .xlsx.")
    if data.startswith(b"PK"):
        yield from (WorkbookTable(name, worksheet) for worksheet in _workbook(data, name).worksheets)
        return
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FoldwiseError(
            f'The encoding of {name} is not UTF-8 (line {line}). Download it again, or save it as "CSV UTF-8".'
        ) from None
    yield from (TextTable(name, text, separator) for separator in ",;\t|" if separator in text)


def _workbook(data: bytes, name: str) -> Any:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(entry.file_size for entry in archive.infolist()) > 5 * LARGEST_SHEET:
                raise ValueError(f"it unpacks to more than {5 * LARGEST_SHEET >> 20} MiB")
            return openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise FoldwiseError(f"{name} cannot be read as an .xlsx workbook: {error}") from error
