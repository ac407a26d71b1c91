"""Simple relations between a wrong result and the expected one, which hold on every visible case."""

import math
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.explaining import relation_words as words
from foldwise_check.keys import Key
from foldwise_check.matching import BITS_TO_NAME, as_floats, bits, differing_facts, nearest_right_run, same
from foldwise_check.readers import RESULT, Reading
from foldwise_check.text import Text
from foldwise_check.verdict import Explanation

Array = np.ndarray
Holds = Callable[[Any, Any], bool]

SUBJECT = Text("your result", "結果")
PART = Text("your “{fact}”", "「{fact}」")
CHANGES: list[tuple[Callable[[Array], Array], Explanation]] = [
    (np.negative, words.SIGN),
    (np.sqrt, words.ROOT),
    (np.square, words.SQUARE),
    (np.exp, words.EXPONENTIAL),
    (np.log, words.LOGARITHM),
    (np.abs, words.ABSOLUTE),
    (np.reciprocal, words.RECIPROCAL),
    (lambda b: 1 - b, words.COMPLEMENT),
    (np.trunc, words.TRUNCATED),
]


def between_results(key: Key, readings: list[Reading]) -> Explanation | None:
    """The first relation that holds on each case where the fact is wrong, for some accepted variant."""
    number, nearest = nearest_right_run(key, readings)
    wrong = differing_facts(key, readings[number], nearest[number])
    for run in [nearest, *(run for run in key.right_readings if run is not nearest)]:
        if _are_swapped(key, readings, run, wrong):
            return words.SWAPPED.fill(first=wrong[0], second=wrong[1])
        for fact in wrong:
            if found := _for_fact(key, readings, run, fact):
                return found.fill(it=SUBJECT if fact == RESULT else PART.fill(fact=fact))
    return None


def _are_swapped(key: Key, readings: list[Reading], run: list[Reading], wrong: list[Text]) -> bool:
    return (
        len(wrong) == 2
        and not isinstance(run[0].facts[wrong[0]], bool | np.bool_)
        and all(
            same(reading.facts.get(a), expected.facts.get(b), key.tolerance)
            for reading, expected in zip(readings, run, strict=False)
            for a, b in permutations(wrong)
        )
    )


def _for_fact(key: Key, readings: list[Reading], run: list[Reading], fact: Text) -> Explanation | None:
    def holds(a: Any, b: Any) -> bool:
        return same(np.squeeze(a), np.squeeze(b), key.tolerance)

    common: list[Explanation] | None = None
    values, count = [], 0
    for case, reading, expected in zip(key.decoded_cases, readings, run, strict=False):
        received, wanted = reading.facts.get(fact), expected.facts.get(fact)
        a, b = as_floats(received), as_floats(wanted)
        if a is None or b is None or isinstance(wanted, bool | np.bool_) or not b.size:
            return None
        # An overflow on one case is a second fault, and need not hide the first.
        if holds(a, b) or not np.isfinite(a).any():
            continue
        with np.errstate(all="ignore"):
            found = list(_of_values(a, b, case, holds) if a.shape == b.shape else [])
            found += _of_layout(a, b, holds) if a.size else []
        common = found if common is None else [relation for relation in common if relation in found]
        if not common:
            return None
        values.append(b.tolist())
        count += b.size
    if count < 2:  # any one number is some multiple of any other
        common = [
            relation
            for relation in common or []
            if relation.name not in (words.FACTOR.name, words.OFFSET.name)
        ]
    return common[0] if common and bits(values) >= BITS_TO_NAME else None


def _of_values(a: Array, b: Array, case: Case, holds: Holds) -> Iterator[Explanation]:
    for change, found in CHANGES:
        if a.any() and holds(a, change(b)):
            yield found
    if a.any() and any(
        holds(a, b.round(digits)) and np.array_equal(a, a.round(digits)) for digits in range(6)
    ):
        yield words.ROUNDED
    sizes = sizes_in(case)
    for size, n in sizes.items():
        for formula, value in [(f"log({size})", np.log(n)), (size, n)]:
            for sign, amount in [("+", value), ("-", -value)]:
                if holds(a, b + amount):
                    yield _with(words.SIZE_OFFSET, f"{sign} {formula}")
    at = np.argmax(np.abs(b))
    factor, offset = a.flat[at] / b.flat[at], a.flat[at] - b.flat[at]
    for formula, value in _factors(sizes):
        # There are hundreds, and one element rules out nearly all.
        if math.isclose(factor, value, rel_tol=0.01) and holds(a, b * value):
            yield _with(words.SIZE_FACTOR, formula)
    if factor and holds(a, b * factor):
        yield _with(words.FACTOR, f"{factor:.4g}")
    if holds(a, b + offset):
        yield _with(words.OFFSET, f"{offset:+.4g}")
    if b.size > 2 and np.ptp(b):
        if factor and holds(a, b * factor):
            yield words.SOME_FACTOR
        if holds(a, b + offset):
            yield words.SOME_OFFSET
    if b.ndim == 2 and min(b.shape) > 1:
        for unit, offsets in zip(words.UNITS[1], [(a - b)[:, :1], (a - b)[:1]], strict=True):
            if np.isfinite(offsets).all() and holds(a, b + offsets):
                yield words.OFFSET_BY_UNIT.fill(unit=unit, it="{it}")


def _with(found: Explanation, amount: str) -> Explanation:
    return found.fill(amount=amount, it="{it}")


def sizes_in(case: Case) -> dict[str, int]:
    """The counts in a case, each under the code that gives it."""
    sizes = {}
    for name, value in case.arguments.items():
        if isinstance(value, int):
            sizes[name] = value
        elif hasattr(value, "shape") or isinstance(value, list | dict):
            sizes[f"len({name})"] = len(value) if getattr(value, "ndim", 1) else 0
            if getattr(value, "ndim", 0) == 2:
                sizes[f"{name}.shape[1]"] = value.shape[1]
            elif isinstance(value, np.ndarray) and value.dtype.kind == "i":
                sizes[f"len(np.unique({name}))"] = len(np.unique(value))
    return {size: n for size, n in sizes.items() if n > 0}


def _factors(sizes: dict[str, int]) -> Iterator[tuple[str, float]]:
    ratios = [(f"{size} / ({size} - 1)", n / (n - 1)) for size, n in sizes.items() if n > 1]
    ratios += [(f"{top} / {bottom}", sizes[top] / sizes[bottom]) for top, bottom in permutations(sizes, 2)]
    for formula, value in [*sizes.items(), *ratios]:
        for text, factor in [
            (f"({formula})" if " " in formula else formula, value),
            (f"sqrt({formula})", value**0.5),
        ]:
            yield from [(f"* {text}", factor), (f"/ {text}", 1 / factor)]
            yield from [(f"* -{text}", -factor), (f"/ -{text}", -1 / factor)]


def _of_layout(a: Array, b: Array, holds: Holds) -> Iterator[Explanation]:
    """Relations in which the values are right, and their number or their order is not."""
    if a.ndim == 2 and holds(a.T, b):
        yield words.TRANSPOSED
    if a.size == 1 < b.size:
        for value, found in [
            (b.mean(), words.MEAN),
            (b.sum(), words.SUM),
            (b.flat[0], words.FIRST),
            (b.flat[-1], words.LAST),
        ]:
            if holds(a, value):
                yield found
    if b.size == 1 < a.size and (holds(a.mean(), b) or holds(a.sum(), b)):
        yield words.NOT_COMBINED
    if a.ndim == 2 == b.ndim + 1 and min(a.shape) > 1 and holds(np.diag(a), b):
        yield words.DIAGONAL
    if a.ndim == b.ndim > 0:
        for axis in range(a.ndim):
            yield from _along(
                np.swapaxes(a, 0, axis), np.swapaxes(b, 0, axis), holds, words.UNITS[a.ndim > 1][axis > 0]
            )
    if a.size == b.size > 2 and holds(np.sort(a, axis=None), np.sort(b, axis=None)):
        yield words.REORDERED


def _along(a: Array, b: Array, holds: Holds, unit: Text) -> Iterator[Explanation]:
    if a.shape[1:] != b.shape[1:]:
        return
    n, m = len(a), len(b)
    if n < m:
        tests = [(a, b[:n], words.END_MISSING), (a, b[-n:], words.START_MISSING)]
    elif n > m:
        tests = [(a[:m], b, words.EXTRA_AT_END), (a[-m:], b, words.EXTRA_AT_START)]
    elif n > 1:
        totals = b.cumsum(axis=0)
        tests = [
            (a, b[::-1], words.REVERSED),
            (a, totals, words.RUNNING_SUM),
            (a, (totals.T / np.arange(1, n + 1)).T, words.RUNNING_MEAN),
            (a[1:], b[:-1], words.LATE),
            (a[:-1], b[1:], words.EARLY),
        ]
    else:
        return
    yield from (found.fill(unit=unit, it="{it}") for mine, wanted, found in tests if holds(mine, wanted))
