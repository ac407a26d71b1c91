"""The expected log loss of a predictive distribution when the true distribution is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.models.arrays import Array
from foldwise.models.distributions import Noise

WIDEST_NODE_STEP = 0.3
FINEST_NODE_STEP = 0.004
LOCATION_STEP = 0.1  # in units of the draw's own scale
LOG_SCALE_STEP = 0.04
MOST_BINS = 500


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

    Draws that are nearly alike are merged into one at their average, which turns 40,000 components into
    hundreds. Unlike thinning, this keeps intact the rare wide draws that make up the predictive's tails.
    """

    def __init__(self, noise: Noise, scales: Array, truth: Truth) -> None:
        self.noise = noise
        self.truth = truth
        self.precisions = 1 / scales
        self.width = 1 / self.precisions.mean()
        # An overconfident predictive is judged far out in its tails, where small changes matter more.
        self.fineness = min(self.width / truth.scale, 1)
        self.scale_bins = _bins(np.log(scales), LOG_SCALE_STEP * self.fineness)
        self.scale_bin_count = self.scale_bins.max() + 1

    def cross_entropy(self, locations: Array, row: int) -> float:
        """-E[log predictive density] at one row, given each draw's location there."""
        centre = float(locations @ self.precisions) * self.width / len(locations)
        offsets = locations - centre
        offsets *= self.precisions
        cells = _bins(offsets, LOCATION_STEP * self.fineness)
        cells *= self.scale_bin_count
        cells += self.scale_bins
        counts = np.bincount(cells)
        filled = np.flatnonzero(counts > 0)
        counts = counts[filled]
        precisions = np.bincount(cells, self.precisions)[filled] / counts
        offsets = np.bincount(cells, offsets)[filled] / counts
        peaks = counts / len(cells) * precisions

        def log_predictive(y: Array) -> Array:
            z = np.multiply.outer(y - centre, precisions)
            z -= offsets
            falls = self.noise.fall(z)
            least = falls.min(axis=1)  # taken out, so that the far tails do not underflow
            np.subtract(least[:, None], falls, out=falls)
            return self.noise.log_constant - least + np.log(np.exp(falls, out=falls) @ peaks)

        return self.truth.cross_entropy(row, log_predictive, centre, self.width)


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


def _bins(values: Array, step: float) -> np.ndarray:
    """Each value's bin, counted from 0."""
    shifted = values - values.min()
    shifted *= 1 / max(step, shifted.max() / MOST_BINS)
    return shifted.astype(np.intp)
