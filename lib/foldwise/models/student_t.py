"""Regression with heavy-tailed noise."""

import contextlib

import numpy as np
import pandas as pd

from foldwise.models import sampler
from foldwise.models.arrays import Array, Parameters, log_product, row_blocks
from foldwise.models.designs import with_intercept
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.distributions import STUDENT_4
from foldwise.models.proposal import Guess
from foldwise.models.quadrature import matched_subsample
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

        # The coefficients spread in proportion to sigma, which makes a funnel. So the coordinates are log
        # sigma and u, where coefficients = estimate + sigma root @ u.
        def to_parameters(points: Array) -> Parameters:
            sigma = np.exp(points[3])
            values = root @ points[:3] * sigma + estimate[:, None]
            return dict(zip(self.coefficients, values, strict=True), sigma=sigma)

        table = np.column_stack([-x @ root, y - x @ estimate]) / np.sqrt(STUDENT_4.df)

        def log_posterior(points: Array) -> Array:
            weights = points.copy()
            weights[3] = np.exp(-points[3])
            total = (4 - len(y)) * points[3]  # the 4 is the Jacobian's
            for block in row_blocks(len(total), len(y)):
                factors = table @ weights[:, block]
                np.square(factors, out=factors)
                factors += 1
                total[block] -= STUDENT_4.power * log_product(factors)
            return total

        def guess(rows: np.ndarray, coefficients: Array, scale: float) -> Guess:
            u = np.linalg.solve(root, coefficients - estimate) / scale
            spread = np.zeros((4, 4))
            spread[:3, :3] = 1.2 * np.linalg.inv(np.linalg.qr(x[rows] @ root, mode="r"))
            spread[:, 3] = np.append(-u, 1) / np.sqrt(rows.sum() - 3)
            return Guess(np.append(u, np.log(scale) + 2 / rows.sum()), spread)

        guesses = [guess(np.full(len(y), True), estimate, scale)]
        # Rows with remote predictors are either fitted or written off as outliers, and each can be a peak.
        near = ~_remote(x[:, 1:])
        if self.fewest_rows <= near.sum() < len(y) and np.linalg.matrix_rank(x[near] @ root) == 3:
            with contextlib.suppress(ValueError):
                guesses.append(guess(near, *_robust_fit(x[near], y[near])))
        return sampler.sample(log_posterior, to_parameters, guesses, draws, rng)

    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        # Every row needs a mixture of its own. With many rows the posterior is narrow, and then little
        # matters but its mean and covariance, which a few matched draws carry exactly.
        values = np.stack([*(parameters[name] for name in self.coefficients), np.log(parameters["sigma"])])
        *coefficients, log_sigma = matched_subsample(values, max(200, 4_000_000 // len(data) ** 2))
        fewer = dict(zip(self.coefficients, coefficients, strict=True), sigma=np.exp(log_sigma))
        return super().generalization_error(fewer, data, target)


def _remote(predictors: Array) -> np.ndarray:
    distances = np.abs(predictors - np.median(predictors, axis=0))
    typical = np.median(distances, axis=0)
    return ((distances > 10 * typical) & (typical > 0)).any(axis=1)


def _robust_fit(x: Array, y: Array) -> tuple[Array, float]:
    """Coefficients and scale near the likelihood's peak, by iteratively reweighted least squares."""
    df, weights, scale = STUDENT_4.df, np.ones(len(y)), np.inf
    rounding = max(1e-13 * np.median(np.abs(y)), 1e-100)
    for _ in range(500):
        roots = np.sqrt(weights)
        estimate = np.linalg.lstsq(x * roots[:, None], y * roots, rcond=0)[0].astype(float)
        squares = (y - x @ estimate) ** 2
        previous, scale = scale, np.sqrt(weights @ squares / weights.sum() * len(y) / (len(y) - 2))
        if scale <= rounding:
            raise ValueError("Nearly all rows lie exactly on one plane, so sigma has no posterior.")
        if abs(previous / scale - 1) < 0.005:
            break
        weights = (df + 1) / (df + squares / scale**2)
    return estimate, scale
