from functools import partial
from typing import Any

import numpy as np

from common.fold_cases import regression_data
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers import two_values
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    for spy, n, columns, n_new in [
        (Spy(), 4, 1, 2),
        (Spy("NearestNeighbours", 2), between(rng, 6, 8), 2, between(rng, 3, 4)),
    ]:
        # One row is in neither set.
        X, y = regression_data(rng, 2 * n + 2, columns)
        train, calibration, _ = np.split(rng.permutation(len(y)), [n + 1, 2 * n + 1])
        X_new = rng.uniform(-4, 5, (n_new, columns)).round(2)
        made.append(
            Case(
                learner=spy,
                X=X,
                y=y,
                train=train,
                calibration=calibration,
                X_new=X_new,
                rank=n - between(rng, 0, 1),
            )
        )
    return made + _edge_cases(rng)


def _edge_cases(rng: np.random.Generator) -> list[Case]:
    # Whole numbers. In the first case each calibration row has a twin, so that the scores are tied in pairs.
    rows = np.array([0, 1, 2, 3, 4, 5, 6, 4, 5, 6])
    X, y = rng.choice(np.arange(-9, 20), (7, 1), replace=False)[rows], rng.choice(60, 7, replace=False)[rows]
    train = rng.permutation(4)
    new = rng.choice(np.arange(-20, 40), (2, 1), replace=False)
    return [
        Case(learner=Spy(), X=X, y=y, train=train, calibration=calibration, X_new=X_new, rank=rank)
        for calibration, X_new, rank in [
            (4 + rng.permutation(6), new[[0, 1, 0]], between(rng, 3, 4)),
            (4 + rng.permutation(2), new[:1], 1),
        ]
    ]


exercise = Exercise(
    answer=reference.conformal_interval,
    label="13B",
    title=Text("a split conformal interval", "分割共形予測の区間"),
    points=2,
    cases=cases,
    reader=two_values,
    hints=(
        Text(
            "Three sets of rows have three jobs: fitting, measuring the misses, and receiving the intervals.",
            "3 組の行には、学習、誤差の測定、区間の計算という別々の役割があります。",
        ),
        Text(
            "Fit once. Sort the absolute residuals of the calibration rows, and pick one by its rank. Go that far below and above each new prediction.",
            "学習は 1 回だけです。較正用の行の残差の絶対値を並べ替え、指定の順位の値を、新しい予測値から引き、また足します。",
        ),
        Text(
            "Rank 1 is the smallest, at position 0. Do not fit again after calibrating.",
            "順位 1 は最小値で、位置は 0 です。較正のあとで学習し直してはいけません。",
        ),
    ),
    why=Text(
        "To the fitted model, a calibration row and a new row are alike: it has seen neither. That is all that the guarantee needs of the model.",
        "学習済みモデルにとって、較正用の行も新しい行も、見たことがないという点で同じです。保証のためにモデルに求められるのは、それだけです。",
    ),
)


def _limits(
    learner: Any, X: Any, y: Any, fitted: Any, scored: Any, X_new: Any, rank: int, *, score: Any = abs
) -> Any:
    learner.fit(X[fitted], y[fitted])
    half_width = np.sort(score(y[scored] - learner.predict(X[scored])))[rank - 1]
    return learner.predict(X_new) - half_width, learner.predict(X_new) + half_width


def _limits_from_size(*arguments: Any, sign: int) -> Any:
    """The absolute value is taken only after sorting, which at most swaps the limits."""
    return np.sort(_limits(*arguments, score=lambda residuals: sign * residuals), axis=0)


@exercise.mistake(
    55,
    name=Text("Calibrated on training residuals", "訓練データの残差で較正"),
    seen=Text(
        "the width comes from rows that the learner was fitted to.",
        "学習に使った行の残差から幅を決めています。",
    ),
    advice=Text(
        "A model misses its own training rows by less than new ones, so the intervals are too narrow. Fit to the training rows only, and take the residuals from the calibration rows only.",
        "学習に使った行の残差は新しい行より小さくなりがちなので、区間が狭くなりすぎます。学習には訓練用の行だけを、残差には較正用の行だけを使ってください。",
    ),
    also=[
        lambda learner, X, y, train, calibration, *rest: _limits(
            learner, X, y, np.r_[train, calibration], calibration, *rest
        ),
        lambda learner, X, y, train, calibration, *rest: _limits(
            learner, X, y, slice(None), calibration, *rest
        ),
    ],
)
def training_residuals(learner: Any, X: Any, y: Any, train: Any, calibration: Any, *rest: Any) -> Any:
    return _limits(learner, X, y, train, train, *rest)


@exercise.mistake(
    name=Text("Signed residuals", "符号付きの残差"),
    seen=Text("the residuals are ranked with their signs.", "残差の符号を残したまま並べています。"),
    advice=Text(
        "A large miss on one side then counts as a small score, and that side is not controlled. Rank the sizes of the misses.",
        "これでは片側への大きな外れが小さなスコアとみなされ、その側の被覆が保証されません。残差の絶対値で順位を付けてください。",
    ),
    also=[
        lambda *arguments: _limits(*arguments, score=np.negative),
        partial(_limits_from_size, sign=1),
        partial(_limits_from_size, sign=-1),
    ],
)
def signed_residuals(*arguments: Any) -> Any:
    return _limits(*arguments, score=np.positive)
