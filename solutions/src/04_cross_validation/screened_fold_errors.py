from collections.abc import Callable
from typing import Any

import numpy as np

from common import fold_cases
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    made: list[Case] = []
    # Neighbours in one column are the same in any units, so an answer may standardise the columns.
    # Among many columns, even a slight slip in the ranking changes which are kept.
    for spy, n, columns, n_folds, n_keep, decimals in [
        (Spy("NearestNeighbours", 2), 9, 4, 3, 1, 2),
        (Spy(), between(rng, 15, 16), 18, 2, between(rng, 4, 5), 0),
    ]:
        while True:
            # Pure noise, in columns of unequal spread, so that correlation and covariance rank them differently.
            X = (rng.normal(1, 1, (n, columns)) * rng.uniform(2, 12, columns)).round(decimals)
            y, folds = rng.normal(1, 5, n).round(decimals), fold_cases.shuffled_folds(rng, n, n_folds)
            if decimals == 0:  # integers, many of which repeat
                X, y = X.astype(int), y.astype(int)
            strengths = [[0, *_strength(np.delete(X, fold, axis=0), np.delete(y, fold))] for fold in folds]
            distances = [abs(X.T[:, None] - X.T[:, :, None])] if spy.setting else []
            # With a tie between columns or between neighbours, two results would be right. A correlation of
            # exactly 0 would trip a right answer that divides by it.
            if all(np.diff(np.sort(values)).min() > 1e-9 for values in [np.array(strengths), *distances]):
                break
        made.append(Case(learner=spy, X=X, y=y, folds=folds, n_keep=n_keep))
    # Every column is kept. The folds are unequal, and y is in small units.
    X, y = fold_cases.regression_data(rng, 10, 2)
    folds = np.split(rng.permutation(10), [4])
    made.append(Case(learner=Spy(), X=X, y=(y / 1000).round(4), folds=folds, n_keep=2))
    return made


exercise = Exercise(
    answer=reference.screened_fold_errors,
    label="4F",
    title=Text("selection inside the folds", "フォールドの内側での変数選択"),
    points=3,
    cases=cases,
    hints=(
        Text(
            "Choosing columns is part of fitting. Whatever the fit may not see, the choice may not see either.",
            "列を選ぶことも学習の一部です。学習で見てはいけない行は、列を選ぶときにも見てはいけません。",
        ),
        Text(
            "In each round: take the training rows, rank the columns on them, fit to the best columns, and predict the fold from those same columns.",
            "各回で、訓練データを取り出し、その中で列を順位付けし、上位の列で学習して、同じ列を使って検証用のフォールドを予測します。",
        ),
        Text(
            "`np.corrcoef(a, b)[0, 1]` is one correlation. `np.argsort` sorts upwards, so the strongest columns come last.",
            "相関係数は `np.corrcoef(a, b)[0, 1]` で求まります。`np.argsort` は昇順なので、相関の強い列は末尾に来ます。",
        ),
    ),
    why=Text(
        "The held-out rows are removed before anything is computed, so they are as new to the choice of columns as to the coefficients. "
        "Each round may keep different columns: what is scored is the whole procedure.",
        "何かを計算する前に検証用の行を除くので、その行は係数にとっても列の選択にとっても未知のデータです。選ばれる列は毎回違ってかまいません。評価しているのは手順の全体です。",
    ),
)


def _correlations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.corrcoef(X.T, y)[-1, :-1]


def _strength(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.abs(_correlations(X, y))


def _screened(
    arguments: tuple[Any, ...],
    rank: Callable[[np.ndarray, np.ndarray], np.ndarray] = _strength,
    ranked_on: Callable[[np.ndarray, np.ndarray], np.ndarray] = lambda rest, fold: rest,
    split: fold_cases.Split = lambda rest, fold: (rest, fold),
) -> list[float]:
    learner, X, y, folds, n_keep = arguments
    errors = []
    for fold in folds:
        rows = ranked_on(np.delete(np.arange(len(y)), fold), fold)
        keep = np.argsort(rank(X[rows], y[rows]))[-n_keep:]
        errors.append(fold_cases.mses(learner, X[:, keep], y, [fold], split)[0])
    return errors


@exercise.mistake(
    16,
    name=Text("Features selected before splitting", "分割前の変数選択"),
    seen=Text("the columns are chosen using all the rows.", "すべての行を使って列を選んでいます。"),
    advice=Text(
        "The held-out rows then help to pick the columns that predict them, and even pure noise can look useful. Rank the columns inside the loop, on the training rows alone.",
        "これでは、検証用の行が自分を予測する列の選択に加わってしまい、ただのノイズでも役に立つように見えます。ループの中で、訓練データだけを使って列を順位付けしてください。",
    ),
)
def selected_on_all_rows(*arguments: Any) -> Any:
    return _screened(arguments, ranked_on=np.union1d)


@exercise.mistake(
    16,
    name=Text("Features selected on the held-out fold", "検証データでの変数選択"),
    seen=Text("the columns are chosen using the held-out rows.", "検証用の行を使って列を選んでいます。"),
    advice=Text(
        "Those are the very rows that the choice must not see. Compute the correlations on the rows outside the fold.",
        "それは、列を選ぶときに見てはいけない行そのものです。フォールドに含まれない行で相関を計算してください。",
    ),
)
def selected_on_the_fold(*arguments: Any) -> Any:
    return _screened(arguments, ranked_on=lambda rest, fold: fold)


@exercise.mistake(
    16,
    name=Text("One selection reused", "変数選択の使い回し"),
    seen=Text(
        "the columns from the first round are used in every round.",
        "1 回目に選んだ列を、すべての回で使っています。",
    ),
    advice=Text(
        "The first round's training rows are the later rounds' held-out rows, so the leak remains. Choose again in each round.",
        "1 回目の訓練データは 2 回目以降の検証データなので、情報の漏れが残ります。毎回選び直してください。",
    ),
)
def first_selection_reused(*arguments: Any) -> Any:
    return _screened(arguments, ranked_on=lambda rest, fold: np.concatenate(arguments[3][1:]))


@exercise.mistake(
    None,
    name=Text("Negative correlations overlooked", "負の相関の見落とし"),
    seen=Text(
        "the columns are ranked by their correlation with its sign.",
        "符号つきの相関係数で列を順位付けしています。",
    ),
    advice=Text(
        "A correlation of -0.9 predicts as well as one of +0.9. Rank by size alone.",
        "相関が -0.9 の列は、+0.9 の列と同じだけ予測に役立ちます。絶対値で順位付けしてください。",
    ),
)
def signed_correlation(*arguments: Any) -> Any:
    return _screened(arguments, rank=_correlations)


@exercise.mistake(
    19,
    name=Text("The weakest columns kept", "相関の弱い列を選択"),
    seen=Text("you keep the columns with the weakest correlations.", "相関が最も弱い列を残しています。"),
    advice=Text(
        "Sorting puts the smallest values first. Take the columns from the other end.",
        "並べ替えると小さい値が先頭に来ます。反対側の端から列をとってください。",
    ),
)
def weakest_kept(*arguments: Any) -> Any:
    return _screened(arguments, rank=lambda X, y: -_strength(X, y))


@exercise.mistake(
    None,
    name=Text("Covariance instead of correlation", "相関ではなく共分散"),
    seen=Text("the columns are ranked by covariance.", "共分散で列を順位付けしています。"),
    advice=Text(
        "A column would then win just for being measured in small units. Allow for each column's spread.",
        "これでは、小さな単位で測って値が大きくなっただけの列が選ばれます。列ごとの標準偏差を考慮してください。",
    ),
)
def covariance(*arguments: Any) -> Any:
    return _screened(arguments, rank=lambda X, y: _strength(X, y) * X.std(axis=0))


@exercise.mistake(14, **fold_cases.FITTED_TO_ALL)
def fitted_to_all(*arguments: Any) -> Any:
    return _screened(arguments, split=fold_cases.fit_everything)


@exercise.mistake(13, **fold_cases.SCORED_ON_TRAINING_ROWS)
def training_error(*arguments: Any) -> Any:
    return _screened(arguments, split=fold_cases.score_training_rows)
