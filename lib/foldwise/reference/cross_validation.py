"""Cross-validation: making folds, scoring on them, and choosing between candidates."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from foldwise.reference.inputs import (
    Count,
    Learner,
    Learners,
    Matrix,
    Rng,
    Table,
    Vector,
    checked,
    same_length,
)

Arguments = Mapping[str, Any]


def _folds(name: str, value: Any) -> list[np.ndarray]:
    if not np.iterable(value):
        raise TypeError(f"{name} must hold one list of row numbers for each fold, but is {value!r}.")
    folds = []
    for number, fold in enumerate(value):
        rows = list(fold) if np.iterable(fold) else []
        if not rows or not all(isinstance(row, int | np.integer) and type(row) is not bool for row in rows):
            raise ValueError(f"{name}[{number}] must be a list of held-out row numbers, but is {fold!r:.80}.")
        folds.append(np.array(rows, dtype=int))
    return folds


Folds = Annotated[list[np.ndarray], _folds]
Labels = Annotated[list[Any], lambda name, value: list(value)]
OptionalRng = Annotated[
    np.random.Generator | None, lambda name, value: None if value is None else np.random.default_rng(value)
]


def _possible_fold_count(arguments: Arguments) -> None:
    n, n_folds = arguments["n"] if "n" in arguments else len(arguments["y"]), arguments["n_folds"]
    if not 2 <= n_folds <= n:
        raise ValueError(f"n_folds must be between 2 and the number of rows, {n}, but is {n_folds}.")


def _each_row_held_out_once(arguments: Arguments) -> None:
    folds, n = arguments["folds"], len(arguments["y"])
    if len(folds) < 2:
        raise ValueError(f"Cross-validation needs at least 2 folds, but folds holds {len(folds)}.")
    rows = np.concatenate(folds)
    outside = rows[(rows < 0) | (rows >= n)]
    if len(outside):
        raise ValueError(f"folds holds the row number {outside[0]}, but the rows are 0 to {n - 1}.")
    times = np.bincount(rows, minlength=n)
    if (times != 1).any():
        row = np.argmax(times != 1)
        raise ValueError(f"Every row must be in exactly one fold, but row {row} is in {times[row]}.")


def _enough_columns(arguments: Arguments) -> None:
    columns, n_keep = arguments["X"].shape[1], arguments["n_keep"]
    if not 1 <= n_keep <= columns:
        raise ValueError(f"n_keep must be between 1 and the {columns} columns of X, but is {n_keep}.")


def _two_or_more_errors(arguments: Arguments) -> None:
    count = arguments["errors" if "errors" in arguments else "errors_a"].shape[-1]
    if count < 2:
        raise ValueError(f"A standard error needs at least 2 errors for each model, but there is {count}.")


@checked(_possible_fold_count)
def make_folds(n: Count, n_folds: Count, rng: OptionalRng = None) -> list[np.ndarray]:
    """The row numbers of each fold, shuffled if a generator is given.

    Without one, the folds are blocks of neighbouring rows. The first `n % n_folds` are one row longer.
    """
    rows = np.arange(n) if rng is None else rng.permutation(n)
    return np.array_split(rows, n_folds)


@checked(same_length("X", "y"), _each_row_held_out_once)
def fold_errors(learner: Learner, X: Table, y: Vector, folds: Folds) -> np.ndarray:
    """The MSE on each fold of the learner fitted to all the other rows."""
    errors = []
    for held_out in folds:
        training = np.delete(np.arange(len(y)), held_out)
        learner.fit(X[training], y[training])
        errors.append(np.mean((y[held_out] - learner.predict(X[held_out])) ** 2))
    return np.array(errors)


@checked(same_length("X", "y"), _possible_fold_count)
def cv_errors(learners: Learners, X: Table, y: Vector, n_folds: Count, rng: Rng) -> dict[Any, float]:
    """Each learner's cross-validation error, all on the same shuffled folds."""
    folds = np.array_split(rng.permutation(len(y)), n_folds)  # drawn once, for every learner
    errors = {}
    for name, learner in learners.items():
        total = 0.0
        for held_out in folds:
            training = np.delete(np.arange(len(y)), held_out)
            learner.fit(X[training], y[training])
            total += np.mean((y[held_out] - learner.predict(X[held_out])) ** 2)
        errors[name] = total / n_folds
    return errors


@checked(same_length("errors_a", "errors_b"), _two_or_more_errors)
def paired_difference(errors_a: Vector, errors_b: Vector) -> tuple[float, float]:
    """The mean of a - b over the same folds or rows, and its standard error.

    The formula treats the differences as independent. Training sets overlap, so it is a rough guide.
    """
    differences = errors_a - errors_b
    return differences.mean(), differences.std(ddof=1) / np.sqrt(len(differences))


@checked(same_length("candidates", "errors"), _two_or_more_errors)
def one_se_choice(candidates: Labels, errors: Matrix) -> Any:
    """The simplest candidate whose mean error is within one standard error of the lowest.

    `candidates` run from the simplest to the most complex. `errors` has a row for each, and a column per fold.
    """
    means = errors.mean(axis=1)
    best = np.argmin(means)
    limit = means[best] + errors[best].std(ddof=1) / np.sqrt(errors.shape[1])
    return candidates[np.flatnonzero(means <= limit)[0]]


@checked(same_length("X", "y"), _each_row_held_out_once, _enough_columns)
def screened_fold_errors(learner: Learner, X: Matrix, y: Vector, folds: Folds, n_keep: Count) -> np.ndarray:
    """The MSE on each fold, with the columns chosen afresh from that fold's training rows."""
    errors = []
    for held_out in folds:
        X_train, y_train = np.delete(X, held_out, axis=0), np.delete(y, held_out)
        covariance = (y_train - y_train.mean()) @ (X_train - X_train.mean(axis=0)) / len(y_train)
        # y's own spread is the same for every column, so it cannot change the ranking.
        spread = np.where(np.ptp(X_train, axis=0) > 0, X_train.std(axis=0), np.inf)
        keep = np.argsort(-np.abs(covariance / spread))[:n_keep]
        learner.fit(X_train[:, keep], y_train)
        errors.append(np.mean((y[held_out] - learner.predict(X[held_out][:, keep])) ** 2))
    return np.array(errors)
