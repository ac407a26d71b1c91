"""Small learners with scikit-learn's `fit` and `predict`, quick enough to refit thousands of times."""

import warnings
from dataclasses import dataclass, fields
from typing import Any, Protocol, Self

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike

EPSILON = np.finfo(float).eps
FILL_THE_GAPS = "Fill them inside the folds, with make_pipeline(SimpleImputer(), learner)."


class SupportsFitPredict(Protocol):
    def fit(self, X: Any, y: Any, /) -> Any: ...

    def predict(self, X: Any, /) -> Any: ...


def as_columns(X: ArrayLike) -> np.ndarray:
    """One row per observation; a flat array, or a lone number, is a single predictor."""
    values = np.asarray(X, dtype=float)
    return values.reshape(-1, 1) if values.ndim < 2 else values


@dataclass
class Regressor:
    """What scikit-learn's tools ask of a learner, without the second that importing them takes."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


@dataclass
class LeastSquares(Regressor):
    """Linear regression with an intercept. Given no columns, it predicts the mean."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = _complete(X), np.ravel(y)
        centre, level = X.mean(axis=0), y.mean()
        centred = X - centre
        # Equal column lengths keep a predictor in tiny units from being discarded as rounding error.
        lengths = np.sqrt((centred * centred).sum(axis=0))
        lengths[np.ptp(X, axis=0) == 0] = np.inf
        self.coef_ = np.linalg.lstsq(centred / lengths, y - level, rcond=None)[0] / lengths
        self.intercept_ = level - centre @ self.coef_
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.intercept_ + _rows_of(len(self.coef_), X) @ self.coef_


@dataclass
class Polynomial(Regressor):
    """Least-squares polynomial in one predictor, in a basis that stays accurate at any scale of x."""

    degree: int

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        # As np.polynomial.Legendre.fit, which spends most of a small fit on checks and conversions.
        x = _one_predictor(_complete(X))
        low, high = x.min(), x.max()
        low, high = (low, high) if low < high else (low - 1, high + 1)
        self.shift_, self.scale_ = -(high + low) / (high - low), 2 / (high - low)
        basis = legendre.legvander(self.shift_ + self.scale_ * x, self.degree)
        lengths = np.sqrt((basis * basis).sum(axis=0))
        lengths[lengths == 0] = 1
        coef, _, rank, _ = np.linalg.lstsq(basis / lengths, np.ravel(y) + 0.0, rcond=len(x) * EPSILON)
        if rank <= self.degree:
            warnings.warn("The fit may be poorly conditioned", np.exceptions.RankWarning, stacklevel=2)
        self.coef_ = coef / lengths
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return legendre.legval(self.shift_ + self.scale_ * _one_predictor(X), self.coef_)


@dataclass
class NearestNeighbours(Regressor):
    """Predicts the mean response of the k closest training rows, by Euclidean distance."""

    k: int

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.X_, self.y_ = _complete(X), np.ravel(y)
        if not 1 <= self.k <= len(self.y_):
            raise ValueError(f"k must be between 1 and the {len(self.y_)} training rows, but is {self.k}.")
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = _rows_of(self.X_.shape[1], X)
        distances = (((self.X_ - row) ** 2).sum(axis=1) for row in rows)
        means = [self.y_[np.argsort(d, kind="stable")[: self.k]].mean() for d in distances]
        return np.where(np.isnan(rows).any(axis=1), np.nan, means)  # a row with a gap has no neighbours


def _complete(X: ArrayLike) -> np.ndarray:
    columns = as_columns(X)
    if np.isnan(columns).any():
        column = np.argwhere(np.isnan(columns))[0, 1]
        raise ValueError(f"X has missing values (nan) in column {column}, counting from 0. {FILL_THE_GAPS}")
    return columns


def _one_predictor(X: ArrayLike) -> np.ndarray:
    columns = as_columns(X)
    if columns.ndim != 2 or columns.shape[1] != 1:
        raise ValueError(f"A polynomial takes one predictor, but X has shape {columns.shape}.")
    return columns[:, 0]


def _rows_of(predictors: int, X: ArrayLike) -> np.ndarray:
    rows = as_columns(X)
    if rows.shape[1] != predictors:
        raise ValueError(
            f"The learner was fitted to {predictors} columns, but predict was given shape {np.shape(X)}. "
            f"Even a single row must be a table, of shape (1, {predictors})."
        )
    return rows
