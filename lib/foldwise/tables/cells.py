"""Turning a table's cells into numbers, text and missing values."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from foldwise.tables.layout import Table

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", "－", ".", "?", "#div/0!", "#value!"}
# Minus signs, among them those of Japanese accounts, and marks that only ever group thousands.
SPELLINGS = str.maketrans("−–▲△'’", "----  ")
UNIT = re.compile(r"^([-+]?)[$€£¥] ?| ?[$€£¥円%]$")
CODE = re.compile(r"0\d+|\d{16,}")  # as a float, it would lose its zeros or its last digits
OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(decimal: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{OTHER_MARK[decimal]} ]\d{{3}})+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


NUMBER = {decimal: _number_pattern(decimal) for decimal in OTHER_MARK}
Numerals = dict[str, str]  # from a cell as written to its digits, signs and marks


def typed_columns(
    table: Table, decimal: str | None, gaps: Collection[str], text: Collection[str]
) -> dict[str, pd.Series]:
    cells = dict(zip(table.names, table.columns, strict=True))
    numeric = {}
    for name, column in cells.items():
        if name not in text and (numerals := _numerals(name, column, table.lines, gaps)) is not None:
            numeric[name] = numerals
    decimal = decimal or _decimal_mark(numeric, table.separator)

    typed = {}
    for name, column in cells.items():
        if name not in numeric:
            typed[name] = pd.Series([np.nan if cell.casefold() in gaps else cell for cell in column])
            continue
        values = {}
        for cell, numeral in numeric[name].items():
            if not NUMBER[decimal].fullmatch(numeral):
                raise ValueError(
                    f"Line {table.lines[column.index(cell)]} has {cell!r} in {name!r}, but the file is read "
                    f"with decimal={decimal!r}. Use one decimal mark throughout, or pass text=[{name!r}]."
                )
            values[cell] = float(numeral.replace(OTHER_MARK[decimal], "").replace(" ", "").replace(",", "."))
        typed[name] = pd.Series([values.get(cell, np.nan) for cell in column], dtype=float)
    return typed


def _numeral(cell: str) -> str | None:
    if NUMBER["."].fullmatch(cell) and cell.isascii():
        return cell
    plain = unicodedata.normalize("NFKC", cell).translate(SPELLINGS).strip()
    if plain.startswith("(") and plain.endswith(")"):  # an accountant's minus
        plain = f"-{plain[1:-1]}"
    plain = UNIT.sub(r"\1", plain)
    return plain if any(pattern.fullmatch(plain) for pattern in NUMBER.values()) else None


def _numerals(name: str, column: tuple[str, ...], lines: list[int], gaps: Collection[str]) -> Numerals | None:
    """None for a column of text. One stray word must not turn a column of numbers into categories."""
    distinct = {cell: _numeral(cell) for cell in dict.fromkeys(column) if cell.casefold() not in gaps}
    if any(CODE.fullmatch(cell) for cell in distinct):
        return None
    numerals = {cell: numeral for cell, numeral in distinct.items() if numeral}
    words = [cell for cell, numeral in distinct.items() if not numeral]
    if not words:
        if len({cell.endswith(("%", "％")) for cell in numerals}) > 1:
            raise ValueError(f"Only some values of {name!r} are percentages. Write them all in one way.")
        return numerals
    if sum(cell in numerals for cell in column) < sum(cell in distinct for cell in column) / 2:
        return None
    raise ValueError(
        f"Line {lines[column.index(words[0])]} has {words[0]!r:.60} among the numbers of {name!r}. If it "
        f"marks a missing value, pass missing=[{words[0]!r:.60}]. If the column holds labels, pass "
        f"text=[{name!r}]. If the line is not data, delete it, or pass header_line= or last_line=."
    )


def _decimal_mark(numeric: dict[str, Numerals], separator: str) -> str:
    """1.5 and 1,5 show which mark a file uses. 1.234 and 1,234 do not."""
    doubtful = []
    for name, numerals in numeric.items():
        for numeral in numerals.values():
            marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(numeral)]
            if len(marks) == 1:
                return marks[0]
            if "," in numeral or ("." in numeral and separator != ","):
                doubtful.append((name, numeral))
    if doubtful:
        name, numeral = doubtful[0]
        raise ValueError(
            f"The mark in {numeral!r}, in {name!r}, could be a decimal mark or could group thousands. "
            'Say which decimal mark the file uses, with decimal="." or decimal=",".'
        )
    return "."
