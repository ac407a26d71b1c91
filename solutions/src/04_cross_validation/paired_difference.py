from collections.abc import Callable

import numpy as np

from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers import SECOND, two_values
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Answer, Exercise, between

Pair = tuple[float, float]


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    for n_folds, gap in [(3, 5), (between(rng, 5, 7), -5), (between(rng, 8, 12), 3)]:
        # The folds differ far more than the models do, as they do in practice.
        errors_a = rng.uniform(25, 90, n_folds).round(1)
        made.append(Case(errors_a=errors_a, errors_b=(errors_a - rng.normal(gap, 3, n_folds)).round(1)))
    # Integers, with a tie between the models and one difference twice. Then two folds, in small units.
    counts = rng.integers(25, 90, 4)
    made.append(Case(errors_a=counts, errors_b=counts + np.array([2, 0, -1, 2]) * between(rng, 1, 9)))
    errors_a = rng.uniform(0.01, 0.02, 2)
    errors_b = errors_a - rng.uniform([0.001, 0.003], [0.002, 0.005])
    made.append(Case(errors_a=errors_a.round(7), errors_b=errors_b.round(7)))
    return made


exercise = Exercise(
    answer=reference.paired_difference,
    label="4D",
    title=Text("a paired comparison", "対応のある比較"),
    points=1,
    cases=cases,
    reader=two_values,
    hints=(
        Text(
            "Subtract first. After that there is only one sample to summarise.",
            "先に引き算をします。そうすれば、要約すべき標本は 1 つだけになります。",
        ),
        Text(
            "Form the difference on each fold. Return the mean of these, and the standard error of that mean.",
            "フォールドごとに差を求め、その平均と、平均の標準誤差を返します。",
        ),
        Text(
            "The standard error of a mean is the standard deviation of the values, divided by the square root of their number.",
            "平均の標準誤差は、値の標準偏差を、値の個数の平方根で割ったものです。",
        ),
    ),
    why=Text(
        "Whatever makes a fold hard for both models drops out of their difference, so the differences can vary far less than either model's errors.",
        "両方のモデルに共通するフォールドの難しさは、差をとると消えます。そのため、差のばらつきは個々の誤差のばらつきよりずっと小さくなりえます。",
    ),
)


@exercise.variant
def population_sd(a: np.ndarray, b: np.ndarray) -> Pair:
    return np.mean(a - b), np.std(a - b) / np.sqrt(len(a))


def _either_ddof(spread: Callable[[np.ndarray, np.ndarray, int], float]) -> list[Answer]:
    return [lambda a, b, ddof=ddof: (np.mean(a - b), spread(a, b, ddof)) for ddof in (0, 1)]


@exercise.mistake(
    28,
    name=Text("SD instead of SE", "標準誤差ではなく標準偏差"),
    seen=Text(
        "the second value is the standard deviation of the differences.",
        "2 つ目の値が、差の標準偏差になっています。",
    ),
    advice=Text(
        "That describes a single fold. A mean of several folds is steadier than any one of them, so take their number into account.",
        "それはフォールド 1 つ分のばらつきです。複数のフォールドの平均はもっと安定しているので、フォールドの数を考慮してください。",
    ),
    by=[SECOND],
    also=[lambda a, b: (np.mean(a - b), np.std(a - b))],
)
def sd_for_se(a: np.ndarray, b: np.ndarray) -> Pair:
    return np.mean(a - b), np.std(a - b, ddof=1)


@exercise.mistake(
    28,
    name=Text("Unpaired standard error", "対応を無視した標準誤差"),
    seen=Text(
        "the standard error is built from each model's own spread.",
        "標準誤差を、各モデルそれぞれのばらつきから計算しています。",
    ),
    advice=Text(
        "That ignores the pairing: both models faced the same folds, and a hard fold is hard for both. Subtract fold by fold, and measure the spread of the differences.",
        "これでは対応が無視されます。2 つのモデルは同じフォールドで評価されており、難しいフォールドは両方にとって難しいのです。フォールドごとに差をとり、その差のばらつきを測ってください。",
    ),
    by=[SECOND],
    also=[
        lambda a, b: (np.mean(a - b), np.sqrt((a.var() + b.var()) / len(a))),
        *_either_ddof(lambda a, b, ddof: (a.std(ddof=ddof) + b.std(ddof=ddof)) / np.sqrt(len(a))),
        *_either_ddof(lambda a, b, ddof: (a.std(ddof=ddof) - b.std(ddof=ddof)) / np.sqrt(len(a))),
    ],
)
def unpaired(a: np.ndarray, b: np.ndarray) -> Pair:
    return np.mean(a - b), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a))


@exercise.mistake(
    28,
    name=Text("Wrong power in the standard error", "標準誤差の累乗の誤り"),
    seen=Text(
        "the standard error has the spread, or the number of values, to the wrong power.",
        "標準誤差の式で、ばらつきか値の個数の次数が合っていません。",
    ),
    advice=Text(
        "It is the variance of a mean that falls in proportion to the number of values. The standard error is the root of that whole quantity. Check both the top and the bottom of your fraction.",
        "値の個数に反比例して小さくなるのは平均の分散で、標準誤差はその全体の平方根です。分子と分母の両方を確認してください。",
    ),
    by=[SECOND],
    also=[
        lambda a, b: (np.mean(a - b), np.std(a - b) / len(a)),
        *_either_ddof(lambda a, b, ddof: np.var(a - b, ddof=ddof) / len(a)),
        *_either_ddof(lambda a, b, ddof: np.var(a - b, ddof=ddof) / np.sqrt(len(a))),
    ],
)
def root_missing(a: np.ndarray, b: np.ndarray) -> Pair:
    return np.mean(a - b), np.std(a - b, ddof=1) / len(a)
