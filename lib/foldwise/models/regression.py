"""Normal regression with flat priors, whose posterior, predictive and leave-one-out are all exact."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from foldwise.models.arrays import Array, Parameters, Seed
from foldwise.models.designs import dose_design, true_saturation, uniform_design, with_intercept
from foldwise.models.diagnostics import Diagnostics, diagnose
from foldwise.models.distributions import StudentT, standard_normal
from foldwise.models.location_scale import Locations, LocationScaleModel, mean_over_rows


@dataclass(frozen=True)
class LeastSquares:
    coefficients: Array
    residuals: Array
    leverages: Array
    root: Array  # root @ root.T is the inverse of X'X

    @property
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def df(self) -> int:
        """A prior that is flat in sigma, not in its logarithm, costs one more degree of freedom."""
        return len(self.residuals) - len(self.coefficients) - 1


class Regression(LocationScaleModel):
    """A mean that is linear in the predictors, with flat priors on the coefficients and on sigma."""

    coefficients: tuple[str, ...]

    def locations(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> Locations:
        x = with_intercept(data, self.predictors)
        coefficients = np.stack([parameters[name] for name in self.coefficients])
        return lambda rows: x[rows] @ coefficients

    def least_squares(self, data: pd.DataFrame) -> LeastSquares:
        """The least-squares fit, refusing data for which flat priors give no posterior."""
        x, y = with_intercept(data, self.predictors), data["y"].to_numpy()
        q, r = np.linalg.qr(x)
        lost = np.abs(np.diag(r)) <= 1e-12 * np.linalg.norm(x, axis=0)
        if lost.any():
            raise ValueError(
                f"Column {self.predictors[lost.argmax() - 1]!r} is constant or a linear function of another "
                "predictor, so its coefficient cannot be estimated."
            )
        residuals = y - q @ (q.T @ y)
        if np.linalg.norm(residuals) <= 1e-13 * np.linalg.norm(y):
            raise ValueError("The predictors give y exactly, with no noise, so sigma has no posterior.")
        root = np.linalg.inv(r)
        return LeastSquares(root @ (q.T @ y), residuals, np.sum(q**2, axis=1), root)


class NormalRegression(Regression):
    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        fit = self.least_squares(data)
        sigma = np.sqrt(fit.rss / rng.chisquare(fit.df, draws))
        values = fit.root @ standard_normal((len(self.coefficients), draws), rng)
        values *= sigma
        values += fit.coefficients[:, None]
        parameters = dict(zip(self.coefficients, values, strict=True), sigma=sigma)
        return parameters, diagnose(parameters.values(), exact=True)

    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        # The mixture over the whole posterior is a Student-t distribution, so no draws are needed.
        fit, truth = self.least_squares(data), self.truth(data, target)
        centres = data["y"].to_numpy() - fit.residuals
        widths = np.sqrt(fit.rss / fit.df * (1 + fit.leverages))
        predictive = StudentT(fit.df)

        def cross_entropy(row: int) -> float:
            log_predictive = partial(predictive.log_density, location=centres[row], scale=widths[row])
            return truth.cross_entropy(row, log_predictive, centres[row], widths[row])

        return mean_over_rows(data, cross_entropy)

    def exact_loo(self, data: pd.DataFrame) -> Array:
        rows = self.read(data)
        if len(rows) <= self.fewest_rows:
            raise ValueError(
                f"Leave-one-out needs at least {self.fewest_rows + 1} rows, but data has {len(rows)}."
            )
        fit = self.least_squares(rows)
        slack = 1 - fit.leverages
        rss_without = fit.rss - fit.residuals**2 / np.maximum(slack, 1e-12)
        needed = (slack < 1e-12) | (rss_without < 1e-12 * fit.rss)
        if needed.any():
            raise ValueError(f"Without the row at position {needed.argmax()}, the others give no posterior.")
        widths = np.sqrt(rss_without / (fit.df - 1) / slack)
        return StudentT(fit.df - 1).log_density(fit.residuals / slack, scale=widths)


class Plane(Regression):
    """The design and the true mean that the linear and Student-t experiments share."""

    predictors = ("x1", "x2")
    coefficients = ("b1", "b2", "b3")
    fewest_rows = 5
    true_scale = 2.5

    def design(self, n: int, rng: Seed) -> pd.DataFrame:
        return uniform_design(n, rng)

    def true_mean(self, design: pd.DataFrame, rng: np.random.Generator) -> Array:
        return with_intercept(design, self.predictors) @ np.array([1.3, -3.1, 0.7])


class Linear(Plane, NormalRegression):
    """y ~ Normal(b1 + b2 x1 + b3 x2, sigma)."""

    name = "linear"


class MisspecifiedLine(NormalRegression):
    """y ~ Normal(a + b x, sigma), fitted to data that follow the Michaelis-Menten curve."""

    name = "misspecified_line"
    predictors = ("x",)
    coefficients = ("a", "b")
    fewest_rows = 4
    true_scale = 0.8

    def design(self, n: int, rng: Seed) -> pd.DataFrame:
        return dose_design(n)

    def true_mean(self, design: pd.DataFrame, rng: np.random.Generator) -> Array:
        return true_saturation(design)
