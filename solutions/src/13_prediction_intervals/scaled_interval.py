from typing import Any

import numpy as np

from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers import two_values
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    for n, n_new in [(4, 2), (between(rng, 6, 8), 3), (between(rng, 9, 12), between(rng, 4, 5))]:
        scales = rng.uniform(2, 20, n).round(1)
        made.append(
            Case(
                residuals=rng.normal(0, scales).round(1),
                scales=scales,
                new_predictions=rng.uniform(-100, 150, n_new).round(),
                new_scales=rng.uniform(2, 20, n_new).round(1),
                rank=max(3, n - between(rng, 1, 2)),
            )
        )
    return made + _edge_cases(rng)


def _edge_cases(rng: np.random.Generator) -> list[Case]:
    # Whole numbers, with a residual of 0 and two tied scores, and as many new rows as calibration rows.
    residuals = np.array([0, 3, -6, between(rng, 10, 13), -between(rng, 30, 50)])
    scales, order = np.array([3, 4, 8, 7, 9]), rng.permutation(5)
    whole = Case(
        residuals=residuals[order],
        scales=scales[order],
        new_predictions=rng.integers(-20, 40, 5),
        new_scales=rng.integers(1, 7, 5),
        rank=4,
    )
    # Small scales, negative residuals and one new row, at the first and the last rank.
    return [whole] + [
        Case(
            residuals=-rng.integers(1, 90, n) / 1000,
            scales=rng.integers(2, 9, n) / 1000,
            new_predictions=rng.uniform(-1, 1, 1).round(2),
            new_scales=rng.integers(2, 9, 1) / 1000,
            rank=rank,
        )
        for n, rank in [(2, 1), (3, 3)]
    ]


exercise = Exercise(
    answer=reference.scaled_interval,
    label="13D",
    title=Text("intervals from scaled residuals", "尺度で調整した区間"),
    points=2,
    cases=cases,
    reader=two_values,
    hints=(
        Text(
            "Measure each miss in units of its own scale, and turn the result back into the units of the outcome at the end.",
            "誤差をそれぞれの尺度を単位として測り、最後に目的変数の単位に戻します。",
        ),
        Text(
            "Divide the absolute residuals by their scales, and pick one ratio by its rank. A new row's half-width is that ratio times its own scale.",
            "残差の絶対値を尺度で割り、指定の順位の比を選びます。新しい行の半幅は、その比にその行の尺度を掛けた値です。",
        ),
        Text(
            "Divide before you sort: each residual must meet its own scale.",
            "並べ替える前に割ります。残差は、それぞれ自分の尺度で割る必要があります。",
        ),
    ),
    why=Text(
        "The scaled scores are still exchangeable, so the guarantee holds as before. The scales only decide where the width is spent.",
        "尺度で割ったスコアも交換可能なので、保証はそのまま成り立ちます。尺度が決めるのは、幅をどこに配分するかだけです。",
    ),
)


def _limits(scores: np.ndarray, predictions: np.ndarray, scales: Any, rank: int) -> Any:
    half_width = np.sort(scores)[rank - 1] * scales
    return predictions - half_width, predictions + half_width


@exercise.mistake(
    name=Text("Not scaled back", "元の単位に戻していない"),
    seen=Text(
        "the half-width is the ratio itself, the same for every row.",
        "比そのものを、すべての行に共通の半幅にしています。",
    ),
    advice=Text(
        "The ratio has no units. Multiply it by each new row's scale.",
        "比には単位がありません。新しい行それぞれの尺度を掛けてください。",
    ),
)
def not_scaled_back(residuals: Any, scales: Any, predictions: Any, new_scales: Any, rank: int) -> Any:
    return _limits(abs(residuals) / scales, predictions, 1, rank)


@exercise.mistake(
    name=Text("The scores are not scaled", "スコアを尺度で割っていない"),
    seen=Text(
        "the rank is taken among the absolute residuals, without their scales.",
        "残差の絶対値を、尺度で割らずに順位付けしています。",
    ),
    advice=Text(
        "The hardest rows then set the width for all. Divide each residual by its own scale first.",
        "これでは、予測の難しい行だけで幅が決まります。先に各残差をその尺度で割ってください。",
    ),
    also=[
        lambda residuals, scales, predictions, new_scales, rank: _limits(abs(residuals), predictions, 1, rank)
    ],
)
def scores_not_scaled(residuals: Any, scales: Any, predictions: Any, new_scales: Any, rank: int) -> Any:
    return _limits(abs(residuals), predictions, new_scales, rank)


@exercise.mistake(
    name=Text("Signed residuals", "符号付きの残差"),
    seen=Text("the residuals are ranked with their signs.", "残差の符号を残したまま並べています。"),
    advice=Text(
        "A large miss below the prediction then counts as a small score. Rank the sizes of the misses.",
        "これでは、予測を大きく下回った行が小さなスコアとみなされます。絶対値で順位を付けてください。",
    ),
)
def signed_residuals(residuals: Any, scales: Any, *rest: Any) -> Any:
    return _limits(residuals / scales, *rest)
