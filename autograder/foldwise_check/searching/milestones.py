"""The values that right answers pass through, and those of a wrong answer beside them.

A key holds a checksum of each value that the right answers pass through, and none of their code. It is a
sum over the elements, so a loop and a whole-array formula give the same one, in any order and shape.
"""

import ast
import numbers
from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from foldwise_check.cases import Seed
from foldwise_check.editing.edit import Scope
from foldwise_check.editing.program import OutOfTime, Program, Splice
from foldwise_check.editing.watching import ARRAYS, Watch
from foldwise_check.keys import Key
from foldwise_check.probe import quiet
from foldwise_check.searching.trials import Trials

TOLERANCE = 2e-7
SECONDS = 0.15  # for one case
MOST_NUMBERS = 1_000_000  # that are kept from one case
NUMBERS_PER_ARRAY = 50  # what keeping one more array counts for
STEPS = ast.Call, ast.BinOp, ast.Compare, ast.Subscript
Values = dict[ast.AST, list[np.ndarray]]  # each time that an expression was worked out


def with_milestones(key: Key, right_programs: list[Program]) -> Key:
    """The key with the checksums for each visible case."""
    is_random = any(
        isinstance(value, Seed) for case in key.decoded_cases for value in case.arguments.values()
    )
    if is_random or key.draws:  # any random rows may be right, and a figure is no number
        return key
    with quiet():
        return _holding(key, [_milestones(key, right_programs, number) for number in range(key.visible)])


def with_milestones_of(key: Key, public: Key) -> Key:
    """A class's key takes those of the public one, so that it gives the same words."""
    return _holding(key, [seen.get("milestones", []) for seen in public.right[0]])


def _holding(key: Key, milestones: list[list[float]]) -> Key:
    """They go beside the results, where the checker of an older handout does not look."""
    first = [
        seen | {"milestones": sums} if sums else seen for seen, sums in zip_longest(key.right[0], milestones)
    ]
    return replace(key, right=[first, *key.right[1:]])


def _milestones(key: Key, programs: list[Program], number: int) -> list[float]:
    values = [seen for program in programs for seen in _values(key, program, number, np.inf).values()]
    # Another route may well pass through a square or a sum of what these do.
    forms = [form for seen in values for form in (seen, [a * a for a in seen], [a.sum() for a in seen])]
    return sorted({float(f"{checksum:.8g}") for form in forms for checksum in _checksums(form)})


def compared(key: Key, program: Program, number: int) -> tuple[Values, set[ast.AST]]:
    """Each expression's values on one case, and the expressions whose values no right answer has."""
    known = np.array(key.right[0][number].get("milestones", []))
    values = _values(key, program, number, SECONDS) if known.size else {}
    return values, {
        node
        for node, arrays in values.items()
        if not any((abs(known - mine) <= TOLERANCE * mine).any() for mine in _checksums(arrays))
    }


def _values(key: Key, program: Program, number: int, seconds: float) -> Values:
    """Run the program with every expression wrapped in a call that notes its value. Empty if it fails."""
    nodes = [
        node
        for function in program.tree.body
        for node in Scope(program, function, Watch()).nodes()
        if isinstance(node, (*STEPS, ast.Name))
        and not isinstance(getattr(node, "ctx", 0), ast.Store | ast.Del)
    ]
    values: Values = defaultdict(list)
    room = MOST_NUMBERS

    def note(position: int, value: Any) -> Any:
        nonlocal room
        if (array := _as_numbers(value)) is not None:
            room -= array.size + NUMBERS_PER_ARRAY
            if room < 0:
                raise OutOfTime
            values[nodes[position]].append(array)
        return value

    splices = []
    for position, node in enumerate(nodes):
        start, end = program.span(node)
        splices += [Splice(start, start, f"_note({position}, "), Splice(end, end, ")")]
    program.namespace["_note"] = note
    noting = Trials(key, program, seconds=seconds)
    noting.on_bad_number = "ignore"
    observation = noting.observe(noting.define(program.edited(splices) or ""), key.cases[number])
    return values if "calls" in observation else {}


def _as_numbers(value: Any) -> np.ndarray | None:
    """A mask counts as the row numbers that it picks. A single yes or no tells nothing."""
    if not isinstance(value, ARRAYS | numbers.Real | list):
        return None
    try:
        array = np.array(value)
    except ValueError:  # rows of unequal length
        return None
    if array.dtype.kind == "b":
        return np.flatnonzero(array).astype(float) if array.ndim else None
    return array.astype(float) if array.dtype.kind in "iuf" else None


def _checksums(arrays: list[np.ndarray]) -> set[float]:
    """One for all the values, and one without repeats, as a loop may work the same thing out again."""
    each = [float(np.sqrt(1 + abs(array[np.isfinite(array)])).sum()) for array in arrays]
    return {sum(each), sum(set(each))}
