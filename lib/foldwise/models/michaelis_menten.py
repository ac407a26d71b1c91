"""A saturating curve, which is not linear in its parameters."""

import numpy as np
import pandas as pd

from foldwise.models import sampler
from foldwise.models.arrays import Array, Parameters, Seed, row_blocks
from foldwise.models.data import refuse
from foldwise.models.designs import dose_design, true_saturation
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.location_scale import Locations, LocationScaleModel
from foldwise.models.proposal import Guess

LARGEST_M, LARGEST_K = 20, 12


class MichaelisMenten(LocationScaleModel):
    """y ~ Normal(m x / (k + x), sigma), with m ~ Uniform(0, 20), k ~ Uniform(0, 12) and sigma flat."""

    name = "michaelis_menten"
    predictors = ("x",)
    fewest_rows = 3
    true_scale = 0.8

    def design(self, n: int, rng: Seed) -> pd.DataFrame:
        return dose_design(n)

    def true_mean(self, design: pd.DataFrame, rng: np.random.Generator) -> Array:
        return true_saturation(design)

    def read(self, data: pd.DataFrame) -> pd.DataFrame:
        rows = super().read(data)
        refuse(rows["x"], rows["x"].to_numpy() < 0, "concentrations of 0 or more")
        return rows

    def locations(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> Locations:
        x = data["x"].to_numpy()
        return lambda rows: _curve(x[rows], parameters["m"], parameters["k"])

    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        # Rows with the same x enter the likelihood only through their count, mean and scatter.
        y = data["y"].to_numpy()
        doses, dose_of_row, counts = np.unique(data["x"].to_numpy(), return_inverse=True, return_counts=True)
        means = np.bincount(dose_of_row, y) / counts
        scatter = np.sum((y - means[dose_of_row]) ** 2)

        def residual_squares(m: Array, k: Array) -> Array:
            total = np.full(len(m), scatter)
            for rows in row_blocks(len(doses), len(m)):
                misses = _curve(doses[rows], m, k)
                misses -= means[rows, None]
                total += counts[rows].astype(float) @ np.square(misses, out=misses)
            return total

        # The coordinates are the logits of m and k within their ranges. Sigma is integrated out...
        def log_posterior(points: Array) -> Array:
            m, k = _from_logits(points)
            log_jacobian = 2 * np.log(m * k) - points[0] - points[1]
            return log_jacobian - (len(y) - 1) / 2 * np.log(residual_squares(m, k))

        # ...and drawn exactly, given the other two.
        def to_parameters(points: Array) -> Parameters:
            m, k = _from_logits(points)
            sigma = np.sqrt(residual_squares(m, k) / rng.chisquare(len(y) - 1, len(m)))
            return {"m": m, "k": k, "sigma": sigma}

        guess = Guess.around([0, -1], [0.5, 1])
        parameters, diagnostics = sampler.sample(log_posterior, to_parameters, [guess], draws, rng)
        if parameters["sigma"].min() <= 1e-10 * np.abs(y).max() or not y.any():
            raise ValueError("The rows lie exactly on one curve, with no noise, so sigma has no posterior.")
        return parameters, diagnostics


def _curve(x: Array, m: Array, k: Array) -> Array:
    heights = x[:, None] + k
    np.divide(m, heights, out=heights)
    heights *= x[:, None]
    return heights


def _from_logits(points: Array) -> tuple[Array, Array]:
    return LARGEST_M / (1 + np.exp(-points[0])), LARGEST_K / (1 + np.exp(-points[1]))
