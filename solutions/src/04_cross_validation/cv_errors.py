from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np

from common import fold_cases
from common.fold_cases import mses, residuals, shuffled_folds
from foldwise import reference
from foldwise_check.cases import Case, Seed
from foldwise_check.readers import RESULT
from foldwise_check.readers.folds import SAME_FOLDS, shared_folds
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between

CALLS_PER_ROUND = 7


def cases(rng: np.random.Generator) -> list[Case]:
    """Students shuffle in their own ways, so values are compared only where every shuffle gives the same."""
    seed, other_seed = fold_cases.unlike_seeds(rng)
    line, flat = {"line": Spy("Polynomial", 1)}, {"flat": Spy("Polynomial", 0)}
    X, y = fold_cases.regression_data(rng, 4, 1)
    three = line | flat | {"parabola": Spy("Polynomial", 2)}
    one_row_each = Case(learners=three, X=X, y=y, n_folds=4, rng=seed)

    # All rows but one are alike, and the folds are equal, so it does not matter where the odd one falls.
    # A fold needs three rows for its mean to differ from its median.
    X, y = fold_cases.regression_data(rng, 2 * between(rng, 3, 4), 1)
    y[1:] = y[0] + between(rng, 7, 20)
    y = (y / 700).round(4)  # in small units
    one_odd_row = Case(learners=flat, X=X, y=y, n_folds=2, rng=seed)

    # With 3.5 or 5.5 rows a fold, a size that is rounded up or to the nearest leaves the last fold short.
    X, y = fold_cases.regression_data(rng, int(rng.choice([14, 22])), 1)
    again: list[dict[str, Any]] = [{"learners": flat}, {"learners": flat, "rng": other_seed}]
    watched = Case(learners=line | flat, X=X, y=y, n_folds=4, rng=seed, again=again)

    # Integers, with one row twice.
    X, y = np.array([[1], [0], [-4], [1], [6]]), rng.choice(40, 5, replace=False) - 20
    y[3] = y[0]
    repeats = Case(learners=line, X=X, y=y, n_folds=5, rng=seed)
    return [one_row_each, one_odd_row, watched, repeats, _unequal_folds(rng, seed)]


def _unequal_folds(rng: np.random.Generator, seed: Seed) -> Case:
    """Seven rows of two kinds, in three folds, and every row has the same error.

    Each kind's rows are spread around the origin in directions of their own, so a row is nearer to all of
    the other kind than to any of its own. No fold can hold a row and all of the other kind.
    """
    kind = rng.permutation(7) % 2
    alike = kind[:, None] == kind
    X = 12 * np.eye(7) - 12 * alike / alike.sum(axis=1)
    y = rng.choice(np.arange(-150, 150), 2, replace=False)[kind] / 10
    return Case(learners={"nearest": Spy("NearestNeighbours", 1)}, X=X, y=y, n_folds=3, rng=seed)


exercise = Exercise(
    answer=reference.cv_errors,
    label="4C",
    title=Text("all candidates on the same folds", "すべての候補を同じフォールドで比べる"),
    points=2,
    cases=cases,
    reader=shared_folds,
    hints=(
        Text(
            "Some folds are harder than others, so every learner must sit the same exam.",
            "予測の難しさはフォールドによって違うので、どの学習器も同じフォールドで評価します。",
        ),
        Text(
            "Make shuffled folds. Then, for each name and learner, find the errors on those folds and store their mean under the name.",
            "まずシャッフルしたフォールドを作ります。次に、学習器ごとにそのフォールドでの誤差を求め、平均を名前とともに辞書に入れます。",
        ),
        Text(
            "A generator moves on each time that it is used. Use it before the loop over `learners.items()`, not inside.",
            "乱数生成器は使うたびに状態が進みます。`learners.items()` のループの中ではなく、その前で使ってください。",
        ),
    ),
    why=Text(
        "The folds are drawn once. An awkward fold then burdens every learner, and much of its effect cancels when you compare them.",
        "フォールドは一度だけ作ります。難しいフォールドはどの学習器にとっても難しいので、比較するときにその影響の多くが打ち消し合います。",
    ),
)

# Stands in for an unseeded generator: different at each call of a round, yet the same in every build.
_unseeded = cycle(range(CALLS_PER_ROUND))


def _contest(
    score: Callable[..., float] = lambda *arguments: mses(*arguments).mean(),
    draw: Callable[..., list[np.ndarray]] = shuffled_folds,
) -> Callable[..., dict[str, float]]:
    def answer(learners: dict[str, Any], X: Any, y: Any, n_folds: int, rng: Any) -> dict[str, float]:
        folds = draw(rng, len(y), n_folds)
        return {name: score(learner, X, y, folds) for name, learner in learners.items()}

    return answer


@exercise.mistake(
    24,
    name=Text("New folds for each candidate", "候補ごとに異なるフォールド"),
    seen=Text("the learners are fitted on different folds.", "学習器ごとに異なるフォールドを使っています。"),
    advice=Text(
        "One of them may then win by drawing easier folds. Make the folds once, before you loop over the learners.",
        "これでは、たまたま予測しやすいフォールドで評価された学習器が選ばれるかもしれません。フォールドは、学習器のループに入る前に一度だけ作ってください。",
    ),
    by=[SAME_FOLDS],
)
def new_folds_each(learners: dict[str, Any], *rest: Any) -> Any:
    return {name: _contest()({name: learner}, *rest)[name] for name, learner in learners.items()}


@exercise.mistake(23, **fold_cases.NOT_SHUFFLED)
def never_shuffled(*arguments: Any) -> Any:
    return _contest(draw=lambda rng, n, n_folds: np.array_split(np.arange(n), n_folds))(*arguments)


@exercise.mistake(23, **fold_cases.SEED_IGNORED)
def seed_ignored(*arguments: Any) -> Any:
    return _contest()(*arguments[:-1], np.random.default_rng(next(_unseeded)))


@exercise.mistake(
    20,
    name=Text("Remainder rows mishandled", "余りの行の扱いの誤り"),
    seen=Text(
        "the folds are wrong when {n_folds} does not divide the number of rows.",
        "行数が {n_folds} で割り切れないとき、フォールドが正しくありません。",
    ),
    advice=Text(
        "Every row must be held out exactly once, in {n_folds} folds of nearly equal size. Follow the remainder rows, and see where they end up.",
        "ほぼ同じ大きさの {n_folds} 個のフォールドで、どの行もちょうど 1 回検証に使う必要があります。余りの行がどこへ行くかを確認してください。",
    ),
)
def remainder_dropped(*arguments: Any) -> Any:
    return _contest(draw=lambda rng, n, D: np.split(rng.permutation(n)[: n - n % D], D))(*arguments)


@exercise.mistake(
    25,
    name=Text("Sum over folds", "フォールドの誤差の合計"),
    seen=Text(
        "the folds' errors are added up, not averaged.", "フォールドごとの誤差を、平均せずに合計しています。"
    ),
    advice=Text(
        "The ranking survives, but the number is {n_folds} times too large to estimate the error on a new row. Take the number of folds into account.",
        "順位は変わりませんが、新しい 1 行での誤差の推定値としては {n_folds} 倍になってしまいます。分割数を考慮してください。",
    ),
    by=[RESULT, SAME_FOLDS],
)
def sum_over_folds(*arguments: Any) -> Any:
    return _contest(lambda *fit: mses(*fit).sum())(*arguments)


@exercise.mistake(1, **fold_cases.SUMMED_WITHIN_FOLDS)
def sum_within_fold(*arguments: Any) -> Any:
    return _contest(lambda *fit: float(np.mean([e @ e for e in residuals(*fit)])))(*arguments)


@exercise.mistake(14, **fold_cases.FITTED_TO_ALL, by=[RESULT, SAME_FOLDS])
def fitted_to_all(*arguments: Any) -> Any:
    return _contest(lambda *fit: mses(*fit, fold_cases.fit_everything).mean())(*arguments)


@exercise.mistake(13, **fold_cases.SCORED_ON_TRAINING_ROWS)
def training_error(*arguments: Any) -> Any:
    return _contest(lambda *fit: mses(*fit, fold_cases.score_training_rows).mean())(*arguments)


@exercise.mistake(None, **fold_cases.NEGATED)
def negated(*arguments: Any) -> Any:
    return _contest(lambda *fit: -mses(*fit).mean())(*arguments)
