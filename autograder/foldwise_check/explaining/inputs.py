"""Narrowing a fault down by what sets the inputs on which an answer is right apart from the others."""

import math
from collections.abc import Iterator

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.explaining.relations import sizes_in
from foldwise_check.keys import Key
from foldwise_check.matching import differing_facts, has_fractions, nearest_right_run, results_of
from foldwise_check.readers import Reading
from foldwise_check.text import Text
from foldwise_check.verdict import Explanation, explanation

SOME_CASES = explanation(
    (
        "",
        "your function is right on {right} of the {count} visible inputs, but not on the one below.",
        "Look for something about this input that your code does not allow for: a size, an order, a repeat or an extreme value.",
    ),
    (
        "",
        "公開されている {count} 個の入力のうち {right} 個では正しいものの、下の入力では違います。",
        "サイズ、順序、重複、極端な値など、この入力の特徴でコードが想定していないものを探してください。",
    ),
)
SIMPLE_CASES = explanation(
    (
        "Right in a special case only",
        "your function is right on the visible inputs where {where}, but not on the one below.",
        "Look for a step that works only in that special case, and follow the input below through it.",
    ),
    (
        "特別な場合にだけ正しい",
        "公開されている入力のうち、{where}ものでは正しい結果になりますが、下の入力では違います。",
        "その場合にしか成り立たない処理がないか、下の入力で計算をたどって確認してください。",
    ),
)
ODDS = 10  # against a feature's fitting by chance
HOLDS = Text("`{name}`", "`{name}` である")
NO_TIES = Text("`{name}` has no ties (equal values)", "`{name}` に同じ値（タイ）がない")
EQUAL_PARTS = Text("the parts of `{name}` are all of one size", "`{name}` の各部分の大きさが等しい")
EQUAL_COUNTS = Text("each value in `{name}` occurs equally often", "`{name}` の各値の個数が等しい")


def describe(key: Key, readings: list[Reading]) -> Iterator[Explanation]:
    """All that can be said, the most telling first."""
    number, run = nearest_right_run(key, readings)
    fact = differing_facts(key, readings[number], run[number])[0]
    right = {n for n, reading in enumerate(readings) if not differing_facts(key, reading, run[n])}
    cases = key.decoded_cases[: len(readings)]
    features = [list(_simple_in(case)) for case in cases]
    is_telling = any(has_fractions(run[n].facts.get(fact)) for n in right)
    # Among so few cases some feature often fits by chance, so it must fit exactly, and be the only one.
    fitting = {
        feature
        for n in right
        for feature in features[n]
        if all((feature in some) == (other in right) for other, some in enumerate(features))
    }
    # A size of 1 makes many formulas agree. Any other feature must also be unlikely to fit by chance.
    sizes = {feature for case in cases for feature in _sizes_of_one(case)}
    varying = set().union(*features) - set(features[0]).intersection(*features) - sizes
    if math.comb(len(cases), len(right)) < ODDS * len(varying):
        fitting = fitting if fitting <= sizes else set()
    # Where a choice is part of the result, the inputs that are right may just be the lucky ones.
    if is_telling and len(fitting) == 1 and all(map(has_fractions, results_of(run[number]).values())):
        yield SIMPLE_CASES.fill(where=fitting.pop())
    elif is_telling:
        yield SOME_CASES.fill(right=len(right), count=len(readings))


def _sizes_of_one(case: Case) -> Iterator[Text]:
    return (HOLDS.fill(name=f"{size} == 1") for size, n in sizes_in(case).items() if n == 1)


def _simple_in(case: Case) -> Iterator[Text]:
    """The ways in which an input is a special one."""
    yield from _sizes_of_one(case)
    for name, value in case.arguments.items():
        if isinstance(value, list) and value and all(isinstance(part, np.ndarray) for part in value):
            if len({part.shape for part in value}) == 1:
                yield EQUAL_PARTS.fill(name=name)
        elif isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "biuf":
            yield HOLDS.fill(name=f"{name}.ndim == 1")
            counts = np.unique(value, return_counts=True)[1]
            # Whole numbers repeat as a matter of course.
            if has_fractions(value) and counts.max() == 1:
                yield NO_TIES.fill(name=name)
            elif len(set(counts)) == 1 and counts[0] > 1:
                yield EQUAL_COUNTS.fill(name=name)
