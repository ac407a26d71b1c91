"""Readers for the exercises on time series.

The values in a case all differ, so each number that a spy saw tells which day it came from.
A fault is reported only on positive evidence: where the spy saw nothing familiar, the result decides.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.readers import RESULT, Call, Fit, Reading, Unreadable, numbers, parts
from foldwise_check.text import Text

TARGETS = Text("y", "y")
PREDICTORS = Text("X (the order of its columns does not matter)", "X（列の順序は問いません）")
TARGET_HIDDEN = Text("no column of X equals y", "X に y と同じ列がない")
FAULT = Text("fault in the rows given to the learner", "学習器に渡された行の問題点")
ORDER = Text("chosen order", "選ばれた次数")
TEST_ERROR = Text("test MSE", "テスト誤差")
SAME_CHOICE = Text("same order when only the test values change", "テスト期間の値を変えても同じ次数を選ぶ")
ERROR_MOVES = Text("the MSE changes when the test values do", "テスト期間の値を変えると誤差も変わる")
ONE_FLAT_LIST = Text(
    "one flat list or array of numbers, with the blocks joined up",
    "、各ブロックの値をつなげた 1 次元のリストまたは配列",
)
NO_GAPS = Text("the training rows are consecutive days", "訓練データが連続した日からなる")


def lag_table(case: Case, calls: list[Call]) -> Reading:
    X, y = (numbers(part) for part in parts(calls[0].value, 2))
    if y.ndim != 1 or X.ndim not in (1, 2):
        raise Unreadable(
            Text("the matrix X, then the flat array y", "行列 X と 1 次元配列 y をこの順に並べた組")
        )
    X = X[:, None] if X.ndim == 1 else X
    if X.size:
        X = X[:, np.lexsort(X)]
    hidden = not any(np.array_equal(column, y) for column in X.T)
    return Reading({TARGETS: y, PREDICTORS: X, TARGET_HIDDEN: hidden})


def errors_by_order(case: Case, calls: list[Call]) -> Reading:
    fault = _fault(case["series"], calls[0].fits, case["n_train"], max(case["orders"]))
    return Reading({RESULT: numbers(calls[0].value), FAULT: fault})


def order_and_test_error(case: Case, calls: list[Call]) -> Reading:
    """The second call has other values in the test period."""
    (order, error), (other_order, other_error) = (
        [float(numbers(part)) for part in parts(call.value, 2)] for call in calls
    )
    n_train = case["n_train"]
    fault = _fault(
        case["returns"], calls[0].fits, n_train, max(case["orders"]), n_train + case["n_validation"]
    )
    facts = {ORDER: order, TEST_ERROR: error, FAULT: fault}
    return Reading(facts | {SAME_CHOICE: order == other_order, ERROR_MOVES: error != other_error})


def errors_in_time_order(case: Case, calls: list[Call]) -> Reading:
    try:
        errors = numbers(calls[0].value)
    except Unreadable:
        raise Unreadable(ONE_FLAT_LIST) from None
    day = _calendar(case["y"])
    trained = ({day[value] for value in fit.y.tolist() if value in day} for fit in calls[0].fits)
    return Reading({RESULT: errors, NO_GAPS: all(map(_consecutive, trained))})


@dataclass(frozen=True)
class _Use:
    """One fit, in days: the targets it learned, the lags in its columns, and the targets it predicted."""

    trained: set[int]
    lags: list[int]
    predicted: list[int]


def _calendar(series: Any) -> dict[float, int]:
    return {value: day for day, value in enumerate(series.tolist())}


def _consecutive(days: set[int]) -> bool:
    return not days or max(days) - min(days) < len(days)


def _use(fit: Fit, day: dict[float, int]) -> _Use | None:
    targets = [day.get(value, -1) for value in fit.y.tolist()]
    if min(targets) < 0:
        return None
    # A row from the middle, since those at either end may be padded.
    middle = targets.index(sorted(targets)[len(targets) // 2])
    row = fit.X[middle].tolist()
    lags = {column: targets[middle] - day[value] for column, value in enumerate(row) if value in day}
    if not lags:
        return None
    column = min(lags, key=lambda column: abs(lags[column]))
    asked = fit.predicted[:, column].tolist() if fit.predicted.size else []
    return _Use(set(targets), sorted(lags.values()), [day[v] + lags[column] for v in asked if v in day])


def _fault(series: Any, fits: list[Fit], n_train: int, longest: int, test_start: int | None = None) -> str:
    day = _calendar(series)
    uses = [use for fit in fits if (use := _use(fit, day))]
    stop = test_start or len(series)
    forecast = {target for use in uses for target in use.predicted if n_train <= target < stop}
    # An order's earliest fit is the one that it is compared by; any refit comes on top of it.
    earliest = {len(use.lags): use for use in sorted(uses, key=lambda use: -max(use.trained))}
    uses = list(earliest.values())
    if not uses:
        return "none"
    if not all(_consecutive(use.trained) for use in uses):
        return "shuffled"
    fault = _lag_fault(uses) or _period_fault(uses, n_train, longest, stop)
    return fault or ("some days skipped" if 0 < len(forecast) < stop - n_train else "none")


def _lag_fault(uses: list[_Use]) -> str | None:
    if all(0 in use.lags for use in uses):
        return "lag 0"
    if all(use.lags[0] < 0 for use in uses):
        return "later days as lags"
    if all(use.lags[0] > 1 for use in uses):
        return "lag 1 missing"
    if all(min(use.trained) < use.lags[-1] for use in uses):
        return "padded"
    return None


def _period_fault(uses: list[_Use], n_train: int, longest: int, stop: int) -> str | None:
    # A fit that runs right up to `stop`, among others that do not, is the winner's refit.
    uses = [use for use in uses if max(use.trained) + 1 != stop] or uses
    if not all(use.predicted for use in uses):
        return None
    ends = {max(use.trained) + 1 for use in uses}
    firsts = {min(use.predicted) for use in uses}
    if all(max(use.predicted) < min(use.trained) for use in uses):
        return "scored before training"
    if min(ends) >= stop:
        return "trained on scored days" if any(use.trained & set(use.predicted) for use in uses) else None
    if all(use.trained >= set(use.predicted) for use in uses):
        return "training days scored"
    if len(ends) > 1:
        return "boundary moves"
    if ends == {n_train + longest}:
        return "boundary late"
    if len(firsts) > 1 and min(firsts) > n_train:
        return "first scored days lost"
    return None
