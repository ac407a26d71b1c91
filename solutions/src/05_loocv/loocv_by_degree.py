from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

import loocv_cases
from common.fold_cases import FITTED_TO_ALL, SCORED_ON_TRAINING_ROWS
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    # At least 8 rows, so that an answer which still makes 8 folds runs and can be told so.
    for n, max_degree in [(9, 2), (between(rng, 17, 19), between(rng, 3, 4))]:
        x = rng.choice(np.arange(-15, 25), n, replace=False) / 10
        x[[3, 6]] = x[1]
        made.append(Case(x=x, y=(3 * x**2 - 4 + rng.normal(0, 4, n)).round(1), max_degree=max_degree))
    # Whole numbers, a row that occurs twice, and only the straight line.
    x, y = rng.permutation(8) - 2, rng.integers(-900, 900, 8)
    x[-1], y[-1] = x[0], y[0]
    return [*made, Case(x=x, y=y, max_degree=1)]


exercise = Exercise(
    answer=reference.loocv_by_degree,
    label="3.2",
    title=Text("from eight folds to leave-one-out", "8 分割から一つ抜きへ"),
    points=3,
    cases=cases,
    hints=(
        Text(
            "Leave-one-out is the same method with as many folds as rows.",
            "一つ抜き交差検証法は、分割数を行数と同じにしただけの方法です。",
        ),
        Text(
            "Copy the body of `eight_fold_curve`. The loop over degrees stays. Find each place that depends on the 8.",
            "`eight_fold_curve` の中身をコピーします。次数のループはそのままで、8 に依存している箇所をすべて探します。",
        ),
        Text(
            "Two things change: the size of a fold, and the number of rounds. Take the number of rows from the arguments, since the check does not use 392.",
            "変わるのは、フォールドの大きさと繰り返しの回数の 2 つです。チェックでは 392 行以外のデータも使うので、行数は引数から求めてください。",
        ),
    ),
    why=Text(
        "Each round holds out one position, so rows with equal x stay apart. A fold's MSE is now a single squared error, and the mean over folds is the mean over rows.",
        "毎回 1 つの位置だけを取り分けるので、x の値が同じ行も別々に扱われます。フォールドの MSE は 1 個の二乗誤差になり、フォールドについての平均は行についての平均になります。",
    ),
)

Rounds = list[tuple[np.ndarray, np.ndarray]]


def _holding_out(masks: Iterable[np.ndarray]) -> Rounds:
    return [(~mask, mask) for mask in masks]


def _each_row(x: np.ndarray) -> Rounds:
    return _holding_out(np.eye(len(x), dtype=bool))


def _eight_blocks(x: np.ndarray) -> Rounds:
    return _holding_out(np.arange(len(x)) // (len(x) // 8) == d for d in range(8))


def _curve(
    x: np.ndarray,
    y: np.ndarray,
    max_degree: int,
    rounds: Callable[[np.ndarray], Rounds] = _each_row,
    lowest: int = 1,
) -> np.ndarray:
    """`rounds` gives the rows to fit and the rows to score in each round, rightly or wrongly."""
    curve = []
    for K in range(lowest, max_degree + 1):
        A = np.vander(x, K + 1)
        misses = [y[b] - A[b] @ np.linalg.lstsq(A[a], y[a])[0] for a, b in rounds(x)]
        curve.append(np.mean([np.mean(miss**2) for miss in misses]))
    return np.array(curve)


def _equal_eighths(x: np.ndarray) -> Rounds:
    rows = np.arange(len(x))
    return _holding_out(np.isin(rows, fold) for fold in np.array_split(rows, 8))


@exercise.mistake(
    None,
    name=Text("Still eight folds", "8 分割のまま"),
    seen=Text("this is still 8-fold cross-validation.", "まだ 8 分割の交差検証法のままです。"),
    advice=Text(
        "Leave-one-out has as many folds as there are rows. Change both the size of a fold and the number of rounds.",
        "一つ抜きでは、分割数が行数と等しくなります。フォールドの大きさと繰り返しの回数の両方を変えてください。",
    ),
    also=[lambda x, y, max_degree: _curve(x, y, max_degree, _equal_eighths)],
)
def still_eight_folds(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, _eight_blocks)


@exercise.mistake(
    21,
    name=Text("Only eight rows held out", "8 行しか検証していない"),
    seen=Text("only the first 8 rows are ever held out.", "最初の 8 行しか検証に使われていません。"),
    advice=Text(
        "Your folds have one row each, but the loop still runs 8 times. Give every row its turn.",
        "フォールドは 1 行ずつになっていますが、ループが 8 回のままです。すべての行を 1 回ずつ検証に使ってください。",
    ),
)
def eight_rows_only(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: _each_row(x)[:8])


@exercise.mistake(
    26,
    **loocv_cases.REMOVED_BY_VALUE,
    also=[
        lambda x, y, max_degree: _curve(
            x, y, max_degree, lambda x: _holding_out(x == value for value in np.unique(x))
        ),
        lambda x, y, max_degree: _curve(
            x, y, max_degree, lambda x: [(x != x[b], b) for _, b in _each_row(x)]
        ),
    ],
)
def removed_by_value(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: _holding_out(x == value for value in x))


@exercise.mistake(
    21,
    **loocv_cases.ROW_SKIPPED,
    also=[lambda x, y, max_degree: _curve(x, y, max_degree, lambda x: _each_row(x)[:-1])],
)
def row_skipped(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: _each_row(x)[1:])


@exercise.mistake(22, **FITTED_TO_ALL)
def fitted_to_all(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: [(a | b, b) for a, b in _each_row(x)])


@exercise.mistake(13, **SCORED_ON_TRAINING_ROWS)
def training_error(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: [(a, a) for a, _ in _each_row(x)])


@exercise.mistake(25, **loocv_cases.LAST_ROW_ONLY)
def last_row_only(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree, lambda x: _each_row(x)[-1:])


@exercise.mistake(
    25,
    name=Text("Sum over rows", "行についての合計"),
    seen=Text(
        "the squared errors are added up, but not divided by the number of rows.",
        "二乗誤差を合計したあと、行数で割っていません。",
    ),
    advice=Text(
        "The ranking survives, but the number no longer estimates the error on one new row. Average over all the rounds.",
        "順位は変わりませんが、新しい 1 行での誤差の推定値にはなりません。すべての回について平均してください。",
    ),
    also=[lambda x, y, max_degree: _curve(x, y, max_degree) * len(y) / 8],
)
def sum_over_rows(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree) * len(y)


@exercise.mistake(
    7,
    name=Text("Degrees off by one", "次数が 1 つずれている"),
    seen=Text(
        "your errors are not for the degrees 1 to {max_degree}.",
        "誤差を求めた次数が、1 から {max_degree} までになっていません。",
    ),
    advice=Text(
        "The leave-one-out part is right, but your degrees start at 0 or stop one short. Check both ends of that range, and the number of columns.",
        "一つ抜きの計算は正しいのですが、次数が 0 から始まっているか、1 つ手前で終わっています。次数の範囲の両端と、列の数を確認してください。",
    ),
    also=[
        lambda x, y, max_degree: _curve(x, y, max_degree - 1),
        lambda x, y, max_degree: _curve(x, y, max_degree, lowest=0),
    ],
)
def degrees_off_by_one(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y, max_degree - 1, lowest=0)


@exercise.mistake(
    None,
    name=Text("y rescaled", "y の尺度の変更"),
    seen=Text("the errors are for a standardised y.", "y を標準化した場合の誤差になっています。"),
    advice=Text(
        "That picks the same degree, but the caller expects errors in the units that they passed in. Leave y as it is.",
        "選ばれる次数は同じですが、誤差は渡されたままの単位で返す必要があります。y は変換せずに使ってください。",
    ),
    also=[lambda x, y, max_degree: _curve(x, y / y.std(), max_degree)],
)
def y_rescaled(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    return _curve(x, y / y.std(ddof=1), max_degree)


@exercise.mistake(27, **loocv_cases.UNSQUARED_FACTOR)
def unsquared_factor(x: np.ndarray, y: np.ndarray, max_degree: int) -> Any:
    hats = (loocv_cases.hat_matrix(np.vander(x, K + 1)) for K in range(1, max_degree + 1))
    return [np.mean((y - H @ y) ** 2 / (1 - np.diag(H))) for H in hats]
