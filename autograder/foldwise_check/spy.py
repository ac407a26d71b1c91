"""A learner that really learns, and writes down the rows that it is shown."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from foldwise import learners
from foldwise_check.plain import ResultTooLarge

MAX_RECORDED_VALUES = 500_000


@dataclass(frozen=True)
class Spy:
    """In a case, stands for a watched learner: the name of a class in `foldwise.learners`, and its setting."""

    kind: str = "LeastSquares"
    setting: int | None = None

    def learner(self) -> learners.SupportsFitPredict:
        return getattr(learners, self.kind)(*([] if self.setting is None else [self.setting]))

    def __repr__(self) -> str:
        return f"{self.kind}({'' if self.setting is None else self.setting})"


class Log:
    """Every fit made during one call. Copies of a learner share it, since copying a learner is good practice."""

    def __init__(self) -> None:
        self.fits: list[dict[str, Any]] = []
        self.size = 0

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def values(self, array: np.ndarray) -> list[Any]:
        self.size += array.size + 1
        if self.size > MAX_RECORDED_VALUES:
            raise ResultTooLarge("the learner was used far more often than this task needs")
        return array.tolist()


@dataclass(repr=False)
class WatchedLearner(learners.Regressor):
    spy: Spy
    log: Log

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = learners.as_columns(X), np.ravel(np.asarray(y, dtype=float))
        if len(X) != len(y) or len(y) == 0:
            raise ValueError(f"fit was given {len(X)} rows of X and {len(y)} values of y")
        self.model_ = self.spy.learner().fit(X, y)
        self.number_ = len(self.log.fits)
        self.log.fits.append(
            {"learner": repr(self.spy), "X": self.log.values(X), "y": self.log.values(y), "predicted": []}
        )
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        if not hasattr(self, "model_"):
            raise RuntimeError("predict was called before fit")
        predictions = self.model_.predict(X)
        self.log.fits[self.number_]["predicted"] += self.log.values(learners.as_columns(X))
        return predictions

    def __repr__(self) -> str:
        return repr(self.spy)
