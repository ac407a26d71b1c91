from typing import Any

import numpy as np

from common import fold_cases
from common.fold_cases import mses, residuals
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers.folds import ON_EVERYTHING, ON_THE_FOLD, errors_on_folds
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    X, y = fold_cases.regression_data(rng, 7, 1)
    plain = Case(learner=Spy(), X=X, y=y, folds=fold_cases.shuffled_folds(rng, 7, 3))

    # Small units, and row 0 as a fold of its own.
    X, y = fold_cases.regression_data(rng, between(rng, 9, 11), 2)
    folds = np.split(np.r_[0, 1 + rng.permutation(len(y) - 1)], [1, 3, 7])
    small = Case(learner=Spy("NearestNeighbours", 1), X=X, y=(y / 1000).round(4), folds=folds)

    # Integers, and two unequal folds that share values of X and of y, and even a whole row.
    X, y = np.array([[1], [0], [4], [1], [3], [6], [4], [2]]), rng.choice(40, 8, replace=False) - 20
    y[3] = y[0]
    repeats = Case(learner=Spy(), X=X, y=y, folds=[np.array([6, 0, 4]), np.array([1, 2, 3, 5, 7])])
    return [plain, small, repeats]


exercise = Exercise(
    answer=reference.fold_errors,
    label="4B",
    title=Text("the error on each fold", "フォールドごとの誤差"),
    points=2,
    cases=cases,
    reader=errors_on_folds,
    hints=(
        Text(
            "This is the holdout method in a loop. Each fold takes one turn as the held-out rows.",
            "ホールドアウト法をループにしたものです。各フォールドが 1 回ずつ検証データになります。",
        ),
        Text(
            "For each fold: find the other rows, fit to them, predict the fold, and append its MSE to a list.",
            "フォールドごとに、残りの行を求めて学習し、そのフォールドを予測して、MSE をリストに追加します。",
        ),
        Text(
            "In R, a minus sign drops rows. In NumPy it counts from the end. `np.delete` or `np.setdiff1d` gives you the other rows.",
            "R では負の添字で行を除けますが、NumPy では末尾から数える意味になります。残りの行は `np.delete` や `np.setdiff1d` で求められます。",
        ),
    ),
    why=Text(
        "The learner is refitted in every round, so no row is predicted by a fit that has seen it. Keeping the errors apart lets us look at their spread later.",
        "毎回学習し直すので、どの行も、その行を見ていないモデルで予測されます。誤差をフォールドごとに残しておけば、あとでばらつきを調べられます。",
    ),
)


@exercise.mistake(22, **fold_cases.FITTED_TO_ALL, by=[ON_EVERYTHING])
def fitted_to_all(*arguments: Any) -> Any:
    return mses(*arguments, fold_cases.fit_everything)


@exercise.mistake(
    22,
    name=Text("Fitted to the held-out fold", "検証用のフォールドで学習"),
    seen=Text(
        "each fit uses a single fold, not all the other rows.",
        "各回の学習に、残りのすべての行ではなく、1 つのフォールドだけを使っています。",
    ),
    advice=Text(
        "A fold lists the rows to hold out. The model should learn from all the rest, so that it is nearly the model that you will finally use. Fit to the rows outside the fold.",
        "フォールドに入っているのは、検証用に取り分ける行です。最終的に使うモデルに近づけるため、学習には残りの行をすべて使います。フォールドに含まれない行で学習してください。",
    ),
    by=[ON_THE_FOLD],
)
def fitted_to_the_fold(*arguments: Any) -> Any:
    return mses(*arguments, lambda rest, fold: (fold, rest))


@exercise.mistake(13, **fold_cases.SCORED_ON_TRAINING_ROWS)
def training_error(*arguments: Any) -> Any:
    return mses(*arguments, fold_cases.score_training_rows)


@exercise.mistake(1, **fold_cases.SUMMED_WITHIN_FOLDS)
def sum_within_fold(*arguments: Any) -> Any:
    return [np.sum(errors**2) for errors in residuals(*arguments)]


@exercise.mistake(
    24,
    name=Text("The given folds are not used", "渡されたフォールドを使っていない"),
    seen=Text(
        "you hold out blocks of neighbouring rows, not the folds that you were given.",
        "渡されたフォールドではなく、連続した行のまとまりを検証に使っています。",
    ),
    advice=Text(
        "The caller chooses the folds, so that every model can face the same ones. Take the row numbers from `folds`.",
        "どのモデルも同じフォールドで評価できるように、フォールドは呼び出す側が決めます。`folds` に入っている行番号を使ってください。",
    ),
)
def own_folds(learner: Any, X: np.ndarray, y: np.ndarray, folds: list[np.ndarray]) -> Any:
    return mses(learner, X, y, np.array_split(np.arange(len(y)), len(folds)))
