"""Argument checks, kept out of the reference functions so that each reads like its formula.

`@checked` converts every argument as its annotation says, then applies the rules that relate
arguments to each other. The build drops the decorator and the annotations when it prints an answer.
"""

import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Annotated, Any, Self, TypeVar

import numpy as np
import pandas as pd

from foldwise.learners import SupportsFitPredict

Result = TypeVar("Result")
Rule = Callable[[Mapping[str, Any]], None]


def checked(*rules: Rule) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        signature = inspect.signature(function)
        converters = {
            name: parameter.annotation.__metadata__[0]
            for name, parameter in signature.parameters.items()
            if hasattr(parameter.annotation, "__metadata__")
        }

        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Result:
            call = signature.bind(*args, **kwargs)
            call.apply_defaults()
            for name, convert in converters.items():
                call.arguments[name] = convert(name, call.arguments[name])
            for rule in rules:
                rule(call.arguments)
            return function(*call.args, **call.kwargs)

        return wrapper

    return decorate


def same_length(first: str, second: str) -> Rule:
    def rule(arguments: Mapping[str, Any]) -> None:
        a, b = len(arguments[first]), len(arguments[second])
        if a != b:
            raise ValueError(f"{first} has {a} rows but {second} has {b}; they must match row for row.")

    return rule


def finite(name: str, value: Any) -> np.ndarray:
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers: {error}") from None
    if array.ndim == 0 or len(array) == 0:
        raise ValueError(f"{name} must hold at least one row, but is {value!r}.")
    bad = ~np.isfinite(array)
    if bad.any():
        raise _unusable(name, array, bad)
    return array


def _unusable(name: str, values: np.ndarray, bad: np.ndarray) -> ValueError:
    first = tuple(np.argwhere(bad)[0])
    return ValueError(
        f"{name} has {bad.sum()} missing or infinite value(s); the first is {values[first]} "
        f"in row {first[0]} (counting from 0). Drop or fill them first."
    )


def vector(name: str, value: Any) -> np.ndarray:
    array = finite(name, value)
    if array.shape not in ((len(array),), (len(array), 1)):
        raise ValueError(f"{name} must be a single column, but has shape {array.shape}.")
    return array.ravel()


def matrix(name: str, value: Any) -> np.ndarray:
    array = finite(name, value)
    if array.ndim > 2:
        raise ValueError(f"{name} must be a table of rows and columns, but has shape {array.shape}.")
    return array[:, None] if array.ndim == 1 else array


def count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more, but is {value!r}.")
    return int(value)


def fraction(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, but is {value!r}.")
    return float(value)


class ByPosition:
    """A DataFrame indexed as an array is, so that a pipeline still gets its column names and text."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Any) -> pd.DataFrame:
        return self.frame.iloc[rows]


def table(name: str, value: Any) -> np.ndarray | ByPosition:
    if not isinstance(value, pd.DataFrame):
        return matrix(name, value)
    bad = (value.isna() | value.isin([np.inf, -np.inf])).to_numpy(dtype=bool)
    if bad.any():
        raise _unusable(name, value.to_numpy(), bad)
    return ByPosition(value)


class FreshLearner:
    """Fits a new copy each time, so that no fit remembers another and the caller's learner is untouched."""

    def __init__(self, original: SupportsFitPredict) -> None:
        self.original = original

    def fit(self, X: Any, y: Any) -> Self:
        # scikit-learn's own hook also discards whatever an earlier fit left for a warm start.
        clone = getattr(self.original, "__sklearn_clone__", None)
        self.fitted = clone() if clone else deepcopy(self.original)
        self.fitted.fit(X.frame if isinstance(X, ByPosition) else X, y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        predictions = self.fitted.predict(X.frame if isinstance(X, ByPosition) else X)
        predictions = vector("The learner's prediction", predictions)
        if len(predictions) != len(X):
            raise ValueError(f"The learner returned {len(predictions)} predictions for {len(X)} rows.")
        return predictions


def learner(name: str, value: Any) -> FreshLearner:
    if isinstance(value, type) or not (hasattr(value, "fit") and hasattr(value, "predict")):
        raise TypeError(f"{name} must be an object with fit and predict methods, but is {value!r}.")
    return FreshLearner(value)


def learners(name: str, value: Any) -> dict[Any, FreshLearner]:
    if not isinstance(value, Mapping) or not value:
        raise TypeError(f"{name} must be a dict from names to learners, but is {value!r}.")
    return {key: learner(f"{name}[{key!r}]", item) for key, item in value.items()}


Vector = Annotated[np.ndarray, vector]
Matrix = Annotated[np.ndarray, matrix]
Table = Annotated[np.ndarray, table]  # only indexed by row and handed to a learner
Count = Annotated[int, count]
Fraction = Annotated[float, fraction]
Learner = Annotated[SupportsFitPredict, learner]
Learners = Annotated[dict[Any, SupportsFitPredict], learners]
Rng = Annotated[np.random.Generator, lambda name, value: np.random.default_rng(value)]
