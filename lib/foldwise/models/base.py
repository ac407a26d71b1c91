"""What every model offers, and the posterior that fitting one returns."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd
from scipy import special

from foldwise.models.arrays import BLOCK_CELLS, Array, Parameters, Seed, row_blocks
from foldwise.models.data import clean
from foldwise.models.diagnostics import Diagnostics, PoorFitWarning

FEWEST_DRAWS = 100
MOST_DRAWS = 2_000_000
LARGEST_MATRIX = 2**29  # numbers, which is 4 GB

# Writes the log-likelihood of some rows into an array of rows x draws.
LogLikWriter = Callable[[slice, Array], None]


class Model(ABC):
    """A true process that simulates data, and a Bayesian model that is fitted to it."""

    name: str
    predictors: tuple[str, ...]
    fewest_rows: int  # for a proper posterior
    targets: tuple[str | None, ...] = (None,)

    @abstractmethod
    def design(self, n: int, rng: Seed) -> pd.DataFrame:
        """The predictors of n rows: the part of an experiment that stays fixed."""

    @abstractmethod
    def simulate(self, design: pd.DataFrame, rng: Seed) -> pd.DataFrame:
        """One data set from the true process: the predictors, `y` and `true_mean`."""

    def fit(self, data: pd.DataFrame, draws: int = 4000, rng: Seed = None) -> "Posterior":
        """Draw from the posterior. Chains that mix poorly are extended, then flagged with a warning."""
        require_count("draws", draws, FEWEST_DRAWS, MOST_DRAWS)
        rows = self.read(data)
        if len(rows) < self.fewest_rows:
            raise ValueError(
                f"The {self.name} model needs at least {self.fewest_rows} rows for a proper posterior, "
                f"but data has {len(rows)}."
            )
        parameters, diagnostics = self.sample(rows, int(draws), np.random.default_rng(rng))
        if not diagnostics.ok:
            warnings.warn(
                f"The {self.name} chains mixed poorly even when extended (R-hat {diagnostics.rhat:.3f}, "
                f"ESS {diagnostics.ess:.0f} of {draws} draws), so do not trust this fit. "
                "Look for extreme values, or data on a scale that the priors rule out.",
                PoorFitWarning,
                stacklevel=2,
            )
        return Posterior(self, data.copy(), rows, parameters, diagnostics)

    def read(self, data: pd.DataFrame) -> pd.DataFrame:
        """The predictors and y, checked."""
        return clean(data, (*self.predictors, "y"))

    def exact_loo(self, data: pd.DataFrame) -> Array:
        """Each row's log predictive density given all other rows, where that has a closed form."""
        raise ValueError(
            f"The {self.name} model has no closed-form leave-one-out. Refit without each row, "
            "and score that row with posterior.log_predictive."
        )

    @abstractmethod
    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        """Posterior draws, given checked data."""

    @abstractmethod
    def log_lik_writer(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> LogLikWriter:
        """The likelihood, with whatever the rows share worked out once."""

    @abstractmethod
    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        """See Posterior.generalization_error. The data include `true_mean`."""

    @abstractmethod
    def entropy(self, data: pd.DataFrame, target: str | None) -> float:
        """See Posterior.entropy. The data include `true_mean`."""


class Posterior:
    """A fitted model. `draws` has one column per parameter, and its rows run chain after chain."""

    def __init__(
        self,
        model: Model,
        data: pd.DataFrame,
        rows: pd.DataFrame,
        parameters: Parameters,
        diagnostics: Diagnostics,
    ) -> None:
        self.model = model
        self.data = data
        self.diagnostics = diagnostics
        self._rows = rows
        self._parameters = parameters
        self._size = len(next(iter(parameters.values())))

    def __repr__(self) -> str:
        return (
            f"<Posterior of {self.model.name}: {len(self._rows)} rows, {self._size} draws, "
            f"R-hat {self.diagnostics.rhat:.3f}, ESS {self.diagnostics.ess:.0f}>"
        )

    @cached_property
    def draws(self) -> pd.DataFrame:
        return pd.DataFrame(self._parameters)

    def log_lik(self, target: str | None = None, *, data: pd.DataFrame | None = None) -> Array:
        """Log-likelihood as draws x observations, of the fitted rows or of other `data`.

        Each observation's draws are contiguous in memory.
        """
        count, write = self._writer(target, data)
        if count * self._size > LARGEST_MATRIX:
            raise ValueError(
                f"{self._size} draws x {count} observations would take more than 4 GB. "
                "Use fewer draws, or work through log_lik_blocks()."
            )
        matrix = np.empty((count, self._size))
        for rows in row_blocks(count, self._size):
            write(rows, matrix[rows])
        return matrix.T

    def log_lik_blocks(
        self, target: str | None = None, *, data: pd.DataFrame | None = None, cells: int = 16 * BLOCK_CELLS
    ) -> Iterator[Array]:
        """The columns of `log_lik`, about `cells` numbers at a time, so the whole is never held."""
        count, write = self._writer(target, data)
        for block in row_blocks(count, self._size, cells):
            matrix = np.empty((block.stop - block.start, self._size))
            for rows in row_blocks(len(matrix), self._size):
                write(slice(block.start + rows.start, block.start + rows.stop), matrix[rows])
            yield matrix.T

    def log_predictive(self, data: pd.DataFrame, target: str | None = None) -> Array:
        """The log posterior-predictive density of each row of `data`, taken on its own."""
        log_sums = [special.logsumexp(block, axis=0) for block in self.log_lik_blocks(target, data=data)]
        return np.concatenate(log_sums) - np.log(self._size)

    def generalization_error(self, target: str | None = None) -> float:
        """The expected -log predictive density of a new y, averaged over the fitted rows' predictors."""
        return self.model.generalization_error(self._parameters, self._with_truth(), self._checked(target))

    def entropy(self, target: str | None = None) -> float:
        """The generalization error of the true distribution itself, which no model can beat."""
        return self.model.entropy(self._with_truth(), self._checked(target))

    def _writer(self, target: str | None, data: pd.DataFrame | None) -> tuple[int, LogLikWriter]:
        rows = self._rows if data is None else self.model.read(data)
        return len(rows), self.model.log_lik_writer(self._parameters, rows, self._checked(target))

    def _checked(self, target: str | None) -> str | None:
        if target not in self.model.targets:
            choices = " or ".join(f"target={name!r}" for name in self.model.targets)
            raise ValueError(f"The {self.model.name} model takes {choices}, not target={target!r}.")
        return target

    def _with_truth(self) -> pd.DataFrame:
        try:
            return clean(self.data, (*self.model.predictors, "y", "true_mean"))
        except ValueError as error:
            raise ValueError(
                f"This needs the true distribution, which only simulated data come with: {error}"
            ) from None


def require_count(name: str, value: object, fewest: int, most: int = 10_000_000) -> None:
    if not isinstance(value, Integral) or not fewest <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {fewest:,} to {most:,}, not {value!r}.")
