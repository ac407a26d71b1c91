import inspect

import numpy as np

from foldwise import reference
from foldwise.learners import SupportsFitPredict as Learner
from foldwise_check.cases import Case
from foldwise_check.readers.holdout import FITTED_TO_TEST, FITTED_TO_TEST_ALONE, error_and_fitted_rows
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between

error = inspect.unwrap(reference.holdout_error)


def _signed(rng: np.random.Generator, below: int, n: int) -> np.ndarray:
    """The spy knows a row by its y, so none is another's negative, which could pass for a test row in a fit."""
    return rng.choice(below, n, replace=False) * rng.permutation(np.resize([1, -1], n))


def cases(rng: np.random.Generator) -> list[Case]:
    made: list[Case] = []
    # Three decimals in two columns leave no ties between neighbours, so the order of the rows cannot matter.
    for spy, n, columns, decimals, unused in [
        (Spy(), 7, 1, 1, 0),
        (Spy("NearestNeighbours", 2), between(rng, 11, 14), 2, 3, 0),
        (Spy(), between(rng, 15, 19), 2, 1, 3),
    ]:
        X = rng.uniform(-4, 5, (n, columns)).round(decimals)
        y = _signed(rng, 150, n) / 10
        test, _, train = np.split(rng.permutation(n), [n // 3, n // 3 + unused])
        # The first case is the one that is quoted, and the others show that order is not promised.
        if not made:
            train, test = np.sort(train), np.sort(test)
        made.append(Case(learner=spy, X=X, y=y, train=train, test=test))
    # Integers with repeats, and more rows to test than to train on.
    X, counts = np.array([[1], [3], [0], [3], [5], [2], [7]]), _signed(rng, 20, 7)
    counts[6] = counts[0]
    made.append(Case(learner=Spy(), X=X, y=counts, train=np.array([4, 1, 3]), test=np.array([6, 2, 0, 5])))
    # Small units, and a single test row.
    X, y = rng.uniform(-4, 5, (6, 2)).round(2), rng.choice(300, 6, replace=False) / 10_000
    made.append(Case(learner=Spy(), X=X, y=y, train=rng.permutation([0, 1, 3, 4, 5]), test=np.array([2])))
    return made


exercise = Exercise(
    answer=reference.holdout_error,
    label="2A",
    title=Text("the holdout error", "ホールドアウト法による誤差"),
    points=2,
    cases=cases,
    reader=error_and_fitted_rows,
    hints=(
        Text(
            "The learner studies one set of rows and is examined on the other.",
            "一方の行で学習し、もう一方の行で評価します。",
        ),
        Text(
            "Fit to the training rows of `X` and `y`, predict from the test rows of `X`, and compare with the "
            "test rows of `y`.",
            "`X` と `y` の訓練データの行で学習し、`X` のテストデータの行から予測して、`y` のテストデータの行と比べます。",
        ),
        Text(
            "An array of row numbers works as an index: `X[train]` is the matrix of just those rows.",
            "行番号の配列はそのまま添字に使えます。`X[train]` は、その行だけからなる行列です。",
        ),
    ),
    why=Text(
        "The test responses appear only in the last comparison. The learner never sees them, so it cannot have "
        "fitted their noise.",
        "テストデータの y が現れるのは、最後に比べるところだけです。学習器はそれを見ていないので、そのノイズに適合することはできません。",
    ),
)


@exercise.mistake(
    13,
    name=Text("Training error reported", "訓練誤差を報告"),
    seen=Text("this is the error on the training rows.", "訓練データでの誤差を返しています。"),
    advice=Text(
        "The learner has already seen those answers, so this score rewards memorising. Predict and compare on "
        "the test rows.",
        "学習器はその正解をすでに見ているので、丸暗記するほどよい値になります。テストデータの行で予測し、比べてください。",
    ),
)
def training_error(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, train, train)


@exercise.mistake(
    13,
    name=Text("Error over all rows", "全行での誤差"),
    seen=Text("the error is averaged over every row.", "すべての行について誤差を平均しています。"),
    advice=Text(
        "The fit is right, but most of this average is training error. Score the test rows alone.",
        "学習は正しいものの、この平均の大部分は訓練誤差です。テストデータの行だけで評価してください。",
    ),
)
def scored_on_all(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, train, np.arange(len(y)))


@exercise.mistake(
    14,
    name=Text("Test rows among the training rows", "テストデータも含めて学習"),
    seen=Text(
        "`fit` received test rows along with other rows.",
        "`fit` に渡した行に、テストデータの行が混じっています。",
    ),
    advice=Text(
        "A learner that has seen the answers tends to score better than it will on new data. Pass `fit` only "
        "the rows listed in `train`.",
        "正解を見た学習器は、新しいデータのときよりよい成績を出しがちです。`fit` には `train` の行だけを渡してください。",
    ),
    by=[FITTED_TO_TEST, FITTED_TO_TEST_ALONE],
)
def fitted_to_all(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, np.arange(len(y)), test)


@exercise.mistake(
    14,
    name=Text("Fitting to the test rows", "テストデータで学習"),
    seen=Text("the learner is fitted to the test rows.", "テストデータの行で学習しています。"),
    advice=Text(
        "Those rows are for judging only, and a new call to `fit` replaces whatever was learned before. Fit "
        "once, to the training rows.",
        "テストデータは評価だけに使うものです。また、`fit` を呼び直すと、それまでの学習結果は置き換えられます。学習は訓練データで 1 回だけ行ってください。",
    ),
    by=[FITTED_TO_TEST_ALONE],
)
def fitted_to_test(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, test, test)


@exercise.mistake(
    None,
    name=Text("Training on every row outside the test set", "テストデータ以外の全行で学習"),
    seen=Text(
        "the learner is fitted to every row outside `test`, even those not in `train`.",
        "`train` にない行も含め、`test` 以外のすべての行で学習しています。",
    ),
    advice=Text(
        "Rows in neither list may be reserved for another purpose, as they will be later in this lesson. Use "
        "the rows listed in `train`.",
        "どちらにも入っていない行は、このレッスンの後半のように、別の用途のために残してあることがあります。`train` の行を使ってください。",
    ),
)
def train_ignored(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, np.delete(np.arange(len(y)), test), test)


@exercise.mistake(
    1,
    name=Text("Sum instead of mean", "平均ではなく合計"),
    seen=Text(
        "this is the sum of the squared test errors.", "テストデータでの二乗誤差の合計を返しています。"
    ),
    advice=Text(
        "A sum grows with the size of the test set. You have the right rows; now average over them.",
        "合計はテストデータの行数とともに増えてしまいます。使っている行は正しいので、平均をとってください。",
    ),
)
def sum_for_mean(
    learner: Learner, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    return error(learner, X, y, train, test) * len(test)
