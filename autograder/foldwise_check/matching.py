"""Comparing what a function did with the frozen runs of the right answers and the declared mistakes."""

import math
import numbers
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from foldwise_check.keys import Key, KnownMistake
from foldwise_check.readers import Reading, Unreadable
from foldwise_check.text import Text

# What a reader meets when a result, or an observation from a sandbox, has a shape nobody foresaw.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)

# The `evidence` that a claim needs. A search tries a few thousand edits, so it needs more than a name.
BITS_TO_NAME = 12
BITS_TO_LOCATE = 22


def try_reading(key: Key, number: int, observation: Any) -> Reading | None:
    """The facts of an observation, or None if the function failed or its result cannot be read."""
    try:
        return key.read(number, observation)
    except (Unreadable, *MALFORMED):
        return None


def agree(key: Key, readings: Sequence[Reading], others: Iterable[Reading], by: Iterable[Text] = ()) -> bool:
    """Whether the readings match the first ones of another run, on all facts or on those in `by`."""
    return all(agree_once(key, a, b, by) for a, b in zip(readings, others, strict=False))


def agree_once(key: Key, reading: Reading, expected: Reading, by: Iterable[Text] = ()) -> bool:
    # By their English, so that a key stays valid when a translation is improved.
    names = {fact.en for fact in by}
    facts = [fact for fact in expected.facts if fact.en in names] if names else expected.facts
    return all(same(reading.facts.get(fact), expected.facts[fact], key.tolerance) for fact in facts)


def differing_facts(key: Key, reading: Reading, expected: Reading) -> list[Text]:
    return [fact for fact in expected.facts if not agree_once(key, reading, expected, [fact])]


def results_of(reading: Reading) -> dict[Text, Any]:
    """The facts that are values, without the properties that are only true or false."""
    return {fact: value for fact, value in reading.facts.items() if not isinstance(value, bool | np.bool_)}


def nearest_right_run(key: Key, readings: Sequence[Reading]) -> tuple[int, list[Reading]]:
    """The first case that is wrong, and the accepted variant that the readings follow for longest."""

    def first_difference(run: list[Reading]) -> int:
        pairs = enumerate(zip(readings, run, strict=False))
        return next((number for number, (a, b) in pairs if not agree_once(key, a, b)), len(readings))

    def facts_wrong(run: list[Reading]) -> int:
        return sum(len(differing_facts(key, a, b)) for a, b in zip(readings, run, strict=False))

    runs = key.right_readings
    run = max(runs, key=lambda run: (first_difference(run), -facts_wrong(run))) if runs[1:] else runs[0]
    return first_difference(run), run


def only_mistake(key: Key, readings: Sequence[Reading]) -> KnownMistake | None:
    """The mistake that explains every visible case. One that explains all the facts beats one that explains some."""
    readings = readings[: key.visible]
    if len(readings) < key.visible:
        return None
    matches = [
        mistake
        for mistake in key.mistakes
        if any(agree(key, readings, form, mistake.by) for form in key.read_forms(mistake))
    ]
    best = [mistake for mistake in matches if not mistake.by] or matches
    return best[0] if len(best) == 1 else None


def evidence(key: Key) -> float:
    """Roughly how many tosses of a coin the visible results are worth, were someone to guess them."""
    return bits([call["value"] for seen in key.right[0][: key.visible] for call in seen["calls"]])


def bits(value: Any) -> float:
    match value:
        case list() | dict():
            return sum(map(bits, value.values() if isinstance(value, dict) else value))
        case None | bool():
            return 1
        case int() | float() if math.isfinite(value) and (value % 1 or abs(value) >= 100):
            return 12
    return 2  # a choice among a few


def same(received: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(received, int) and isinstance(expected, int):
        return received == expected
    if not all(isinstance(value, np.ndarray | numbers.Real) for value in (received, expected)):
        return bool(np.array_equal(np.array(received, dtype=object), np.array(expected, dtype=object)))
    close = agreeing(received, expected, tolerance)
    return close is not None and bool(close.all())


def agreeing(received: Any, expected: Any, tolerance: float) -> np.ndarray | None:
    """Which elements agree. None unless both are numbers, in the same shape."""
    a, b = as_floats(received), as_floats(expected)
    if a is None or b is None or a.shape != b.shape:
        return None
    # As np.isclose with equal_nan, which is several times slower on small arrays.
    with np.errstate(all="ignore"):
        close = (abs(a - b) <= tolerance * (abs(b) + 0.01)) & np.isfinite(b)
    return np.asarray(close | (a == b) | ((a != a) & (b != b)))


def as_floats(value: Any) -> np.ndarray | None:
    is_numeric = (
        value.dtype.kind in "biuf" if isinstance(value, np.ndarray) else isinstance(value, numbers.Real)
    )
    return np.asarray(value, dtype=float) if is_numeric else None


def has_fractions(value: Any) -> bool:
    """A whole number or a choice among a few is often right by chance, and a real number is not."""
    array = as_floats(value)
    return array is not None and bool(np.any(array[np.isfinite(array)] % 1))
