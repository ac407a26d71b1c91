"""The data, the loop and the wording that the cross-validation exercises share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from foldwise_check.cases import Seed
from foldwise_check.text import Text

Rows = np.ndarray
Split = Callable[[Rows, Rows], tuple[Rows, Rows]]


def regression_data(rng: np.random.Generator, n: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """No value of y repeats, so a spy's rows can be identified. Both signs occur, and errors are far from 1."""
    X = np.column_stack([rng.choice(np.arange(-400, 500), n, replace=False) / 100 for _ in range(columns)])
    return X, rng.choice(np.arange(-150, 150), n, replace=False) / 10


def shuffled_folds(rng: np.random.Generator, n: int, n_folds: int) -> list[Rows]:
    return np.array_split(rng.permutation(n), n_folds)


def unlike_seeds(rng: np.random.Generator) -> tuple[Seed, Seed]:
    """An answer may draw a seed of its own, as `rng.integers(100)`. In no such range do these two give the same."""
    while True:
        seeds = rng.integers(10_000, size=2).tolist()
        whole = [np.random.default_rng(seed).integers(1000) / 1000 for seed in seeds]
        fractions = [np.random.default_rng(seed).random() for seed in seeds]
        if min(np.ptp(whole), np.ptp(fractions)) > 0.51:
            return Seed(seeds[0]), Seed(seeds[1])


def residuals(
    learner: Any, X: Any, y: Any, folds: Iterable[Rows], split: Split = lambda rest, fold: (rest, fold)
) -> list[np.ndarray]:
    """Each fold's residuals. `split` picks the rows to fit and the rows to score, rightly or wrongly."""
    X, y, found = np.asarray(X), np.asarray(y), []
    for fold in folds:
        fitted, scored = split(np.delete(np.arange(len(y)), fold), fold)
        found.append(y[scored] - learner.fit(X[fitted], y[fitted]).predict(X[scored]))
    return found


def mses(*arguments: Any) -> np.ndarray:
    return np.array([np.mean(errors**2) for errors in residuals(*arguments)])


def fit_everything(rest: Rows, fold: Rows) -> tuple[Rows, Rows]:
    return np.union1d(rest, fold), fold


def score_training_rows(rest: Rows, fold: Rows) -> tuple[Rows, Rows]:
    return rest, rest


FITTED_TO_ALL: dict[str, Any] = {
    "name": Text("Held-out rows used in fitting", "検証データを学習に使用"),
    "seen": Text(
        "the model is fitted to all the rows, including the ones it is scored on.",
        "検証に使う行も含めて、すべての行で学習しています。",
    ),
    "advice": Text(
        "It has seen the answers, so this is a training error, which favours the most flexible model. Fit afresh each time, without the held-out rows.",
        "正解を見たあとで予測しているので、これは訓練誤差であり、柔軟なモデルほど有利になります。検証に使う行を除いて、毎回学習し直してください。",
    ),
}
SCORED_ON_TRAINING_ROWS: dict[str, Any] = {
    "name": Text("Training error reported", "訓練誤差を報告"),
    "seen": Text(
        "each fit is scored on the rows that it was fitted to.", "学習に使った行で誤差を計算しています。"
    ),
    "advice": Text(
        "Holding rows out achieves nothing unless they are the ones that you predict. Score each fit on its held-out rows.",
        "取り分けた行を予測しなければ、取り分けた意味がありません。学習に使わなかった行で誤差を計算してください。",
    ),
}
SUMMED_WITHIN_FOLDS: dict[str, Any] = {
    "name": Text("Squared errors summed within a fold", "フォールド内で二乗誤差を合計"),
    "seen": Text(
        "the squared errors in each fold are added up, not averaged.",
        "各フォールドの二乗誤差を、平均せずに合計しています。",
    ),
    "advice": Text(
        "A fold would then look worse just for being longer. Take each fold's number of rows into account.",
        "これでは、行数が多いというだけで誤差が大きくなります。各フォールドの行数を考慮してください。",
    ),
}
NEGATED: dict[str, Any] = {
    "name": Text("Negative MSE", "MSE の符号が逆"),
    "seen": Text(
        "the errors have the right size, but are negative.", "誤差の大きさは合っていますが、符号が負です。"
    ),
    "advice": Text(
        "scikit-learn negates errors so that a higher score is always better. Taking the minimum of these would pick the worst model. Turn the sign back.",
        "scikit-learn は、スコアが大きいほどよくなるように誤差の符号を反転します。このまま最小値をとると最悪のモデルを選んでしまうので、符号を戻してください。",
    ),
}
NOT_SHUFFLED: dict[str, Any] = {
    "name": Text("The generator does not change the folds", "乱数生成器がフォールドに反映されない"),
    "seen": Text(
        "generators with different seeds give the same folds.",
        "シードの異なる乱数生成器を渡しても、同じ分け方になります。",
    ),
    "advice": Text(
        "Then nobody can see how much a result owes to the luck of the folds. Shuffle all the row numbers with the `rng` that you are given, and cut them afterwards.",
        "これでは、結果がフォールドの分け方の偶然にどれだけ左右されるかを調べられません。渡された `rng` で行番号全体をシャッフルしてから切り分けてください。",
    ),
}
SEED_IGNORED: dict[str, Any] = {
    "name": Text("Seed ignored", "シードの無視"),
    "seen": Text(
        "two generators with the same seed give different folds.",
        "同じシードの乱数生成器を渡しても、毎回違う分け方になります。",
    ),
    "advice": Text(
        "Nobody could repeat your result. Take all the randomness from `rng`, not from `np.random` or from a new generator.",
        "これでは結果を再現できません。`np.random` や新しく作った生成器ではなく、渡された `rng` だけから乱数を得てください。",
    ),
}
