"""Readers reduce what a function did on a case to the facts that an exercise cares about.

The judge reads the student's calls and the frozen calls with the same reader and compares the facts.
Where many results are right, as with any valid partition, the facts are properties of the result.
Readers ship in the handout, so none may compute an answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.readers.facts import RESULT, Unreadable
from foldwise_check.readers.forms import form_facts
from foldwise_check.text import Text


@dataclass(frozen=True)
class Fit:
    """One use of a spy learner: the rows it was fitted to, and the rows it then predicted."""

    learner: str
    X: np.ndarray
    y: np.ndarray
    predicted: np.ndarray


@dataclass(frozen=True)
class Call:
    value: Any
    fits: list[Fit]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Call":
        fits = [
            Fit(str(fit["learner"]), *(np.array(fit[part], dtype=float) for part in ("X", "y", "predicted")))
            for fit in data["fits"]
        ]
        return cls(data["value"], fits)


@dataclass(frozen=True)
class Reading:
    """`facts` are compared, in order: numbers, arrays, booleans or text. `details` only fill in messages."""

    facts: dict[Text, Any]
    details: dict[str, Any] = field(default_factory=dict)


Reader = Callable[[Case, list[Call]], Reading]


def numbers(value: Any) -> np.ndarray:
    """Any nesting of numbers, with axes of length 1 dropped."""
    array = np.array(value, dtype=object)
    if not all(isinstance(item, int | float) for item in array.flat):
        raise Unreadable(Text("a number or an array of numbers", "数値または数値の配列"))
    return array.astype(float).squeeze()


def parts(value: Any, count: int) -> list[Any]:
    if not isinstance(value, list) or len(value) != count:
        raise Unreadable(
            Text("{count} things, in the order given", "指定された順の {count} 個の値").fill(count=count)
        )
    return value


def row_numbers(value: Any) -> list[int]:
    """Row numbers, from integers in any container or from a boolean mask."""
    items = value if isinstance(value, list) else [value]
    if set(map(type, items)) == {int}:
        return list(items)
    if items and all(isinstance(item, bool) for item in items):
        return np.flatnonzero(items).tolist()
    if not all(isinstance(item, int | float) and float(item).is_integer() for item in items):
        raise Unreadable(Text("lists or arrays of row numbers", "行番号のリストまたは配列"))
    return [int(item) for item in items]


def find_rows(seen: np.ndarray, data: Any) -> list[int]:
    """Where each row that a spy saw stands in the data, whose rows must differ; -1 if nowhere."""
    rows = np.asarray(data, dtype=float).reshape(len(data), -1).tolist()
    position = {tuple(row): number for number, row in enumerate(rows)}
    return [position.get(tuple(np.ravel(row).tolist()), -1) for row in seen]


def values(case: Case, calls: list[Call]) -> Reading:
    """The reader for a function with one right result: numbers, or whatever the case's form describes."""
    if case.form:
        return Reading(form_facts(case.form, calls[0].value))
    return Reading({RESULT: numbers(calls[0].value)})


def two_values(case: Case, calls: list[Call]) -> Reading:
    first, second = parts(calls[0].value, 2)
    return Reading({FIRST: numbers(first), SECOND: numbers(second)})


FIRST = Text("first value", "1 つ目の値")
SECOND = Text("second value", "2 つ目の値")
