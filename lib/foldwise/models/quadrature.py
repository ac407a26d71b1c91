"""The expected log loss of a predictive distribution when the true distribution is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.models.arrays import Array
from foldwise.models.distributions import Noise

WIDEST_NODE_STEP = 0.4
FINEST_NODE_STEP = 0.004
LOCATION_STEP = 0.06  # in units of the draw's own scale
LOG_SCALE_STEP = 0.025
MOST_BINS = 1000
FEW_DRAWS = 500  # these are quicker to use as they are


@dataclass(frozen=True)
class Truth:
    """The distribution that generates a new y: mean + scale x noise, for each row."""

    noise: Noise
    means: Array
    scale: float

    @property
    def entropy(self) -> float:
        return self.noise.entropy + float(np.log(self.scale))

    def cross_entropy(
        self, row: int, log_predictive: Callable[[Array], Array], centre: float, width: float
    ) -> float:
        """-E[log predictive density], for a predictive that peaks near `centre` with about that `width`.

        The trapezoid rule in v, where y = mean + scale sinh(v), reaches heavy tails in a few nodes and
        converges geometrically. A narrow predictive, or one far from the truth, gets closer nodes.
        """
        mean = self.means[row]
        step = 0.6 * width / np.hypot(self.scale, centre - mean)
        step = min(max(step, FINEST_NODE_STEP), WIDEST_NODE_STEP)
        count = int(np.arcsinh(self.noise.reach) / step) + 1
        v = step * np.arange(-count, count + 1)
        z = np.sinh(v)
        weights = step * np.cosh(v) * np.exp(self.noise.log_density(z))
        return -float(weights @ log_predictive(mean + self.scale * z))


class Mixture:
    """The posterior predictive: the average over all draws of location + scale x noise.

    Draws that are nearly alike are counted together on a grid, which turns 40,000 components into
    hundreds. Unlike thinning, this keeps the rare wide draws that make up the predictive's tails.
    """

    def __init__(self, noise: Noise, scales: Array) -> None:
        self.noise = noise
        self.scales = scales
        self.precisions = 1 / scales
        self.width = 1 / self.precisions.mean()
        self.scale_bins, log_scales = _bin(np.log(scales), LOG_SCALE_STEP)
        self.scale_grid = np.exp(log_scales)

    def cross_entropy(self, locations: Array, truth: Truth, row: int) -> float:
        """-E[log predictive density] at one row, given each draw's location there."""
        centre = float(locations @ self.precisions) * self.width / len(locations)
        centres, scales, shares = self._components(locations, centre)

        def log_predictive(y: Array) -> Array:
            terms = self.noise.log_density(y[:, None], centres, scales)
            peaks = terms.max(axis=1)
            terms -= peaks[:, None]
            return peaks + np.log(np.exp(terms, out=terms) @ shares)

        return truth.cross_entropy(row, log_predictive, centre, self.width)

    def _components(self, locations: Array, centre: float) -> tuple[Array, Array, Array]:
        if len(locations) <= FEW_DRAWS:
            return locations, self.scales, np.full(len(locations), 1 / len(locations))
        offsets = locations - centre
        offsets *= self.precisions
        cells, offset_grid = _bin(offsets, LOCATION_STEP)
        cells *= len(self.scale_grid)
        cells += self.scale_bins
        counts = np.bincount(cells)
        filled = np.flatnonzero(counts > 0)
        offset_bins, scale_bins = np.divmod(filled, len(self.scale_grid))
        scales = self.scale_grid[scale_bins]
        return centre + offset_grid[offset_bins] * scales, scales, counts[filled] / len(locations)


def matched_subsample(values: Array, size: int) -> Array:
    """About `size` evenly spaced columns, shifted and sheared to the mean and covariance of them all."""
    step = values.shape[1] // size
    if step < 2:
        return values
    some = values[:, ::step] - values[:, ::step].mean(axis=1, keepdims=True)
    mean = values.mean(axis=1, keepdims=True)
    # QR rather than a covariance matrix, which would square the ill conditioning of collinear predictors.
    q, r = np.linalg.qr(some.T)
    white_all = np.linalg.inv(r.T) @ (values - mean)
    stretch = np.linalg.cholesky(white_all @ white_all.T * some.shape[1] / values.shape[1])
    return mean + r.T @ stretch @ q.T


def _bin(values: Array, widest_step: float) -> tuple[np.ndarray, Array]:
    """Each value's bin, and the bins' midpoints. Overwrites the values."""
    low, high = values.min(), values.max()
    bins = min(max(int((high - low) / widest_step) + 1, 20), MOST_BINS)
    step = max(high - low, 1e-12) / (bins - 0.01)
    values -= low
    values *= 1 / step
    return values.astype(np.intp), low + step * (np.arange(bins) + 0.5)
