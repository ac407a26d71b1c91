"""Regression with heavy-tailed noise."""

import numpy as np
import pandas as pd

from foldwise.models import sampler
from foldwise.models.arrays import Array, Parameters, row_blocks
from foldwise.models.designs import with_intercept
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.distributions import STUDENT_4
from foldwise.models.regression import Plane


class StudentTRegression(Plane):
    """y ~ Student-t(4, b1 + b2 x1 + b3 x2, sigma), with flat priors."""

    name = "student_t"
    noise = STUDENT_4

    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        x, y = with_intercept(data, self.predictors), data["y"].to_numpy()
        root = self.least_squares(data).root
        estimate, scale = _robust_fit(x, y)
        table = np.column_stack([x, y])

        def constrain(points: Array) -> tuple[Parameters, Array]:
            # The coefficients spread in proportion to sigma. Measuring them in units of it undoes the funnel.
            sigma = np.exp(points[3])
            values = root @ points[:3] * sigma + estimate[:, None]
            return dict(zip(self.coefficients, values, strict=True), sigma=sigma), 4 * points[3]

        def log_posterior(parameters: Parameters) -> Array:
            sigma = parameters["sigma"]
            weights = np.stack([*(parameters[name] for name in self.coefficients), -np.ones_like(sigma)])
            weights /= sigma
            total = -len(y) * np.log(sigma)
            for block in row_blocks(len(sigma), len(y)):
                total[block] -= self.noise.fall(table @ weights[:, block]).sum(axis=0)
            return total

        centre = np.array([0, 0, 0, np.log(scale) + 3 / len(y)])
        spread = np.array([1.2, 1.2, 1.2, 1 / np.sqrt(len(y) - 3)])
        return sampler.sample(sampler.Density(log_posterior, constrain, centre, spread), draws, rng)


def _robust_fit(x: Array, y: Array) -> tuple[Array, float]:
    """Coefficients and scale near the likelihood's peak, by iteratively reweighted least squares."""
    df, weights, scale = STUDENT_4.df, np.ones(len(y)), np.inf
    for _ in range(500):
        roots = np.sqrt(weights)
        estimate = np.linalg.lstsq(x * roots[:, None], y * roots, rcond=0)[0]
        squares = (y - x @ estimate) ** 2
        previous, scale = scale, np.sqrt(weights @ squares / weights.sum() * len(y) / (len(y) - 2))
        if scale <= 1e-13 * np.median(np.abs(y)) or scale < 1e-100:
            raise ValueError("Nearly all rows lie exactly on one plane, so sigma has no posterior.")
        if abs(previous / scale - 1) < 0.005:
            break
        weights = (df + 1) / (df + squares / scale**2)
    return estimate, scale
