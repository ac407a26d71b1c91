"""The log score, and the textbook forms of lppd, WAIC and leave-one-out.

A `log_lik` has one row for each posterior draw and one column for each observation. The versions in
`criteria` give the same numbers faster, with standard errors and warnings.
"""

import numbers
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from scipy.special import logsumexp

from foldwise.psis import smooth
from foldwise.reference.inputs import Matrix, Vector, checked, same_length, vector


def _scale(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be one positive number, but is {value!r:.80}.")
    return float(value)


def _scales(name: str, value: Any) -> np.ndarray:
    array = vector(name, value)
    if array.min() <= 0:
        raise ValueError(f"{name} must be positive, but is {array.min()} in row {array.argmin()}.")
    return array


Scale = Annotated[float, _scale]
Scales = Annotated[np.ndarray, _scales]


def _two_or_more_draws(arguments: Mapping[str, Any]) -> None:
    shape = arguments["log_lik"].shape
    if shape[0] < 2:
        raise ValueError(f"log_lik needs a row for each of at least 2 draws, but has shape {shape}.")


@checked(same_length("y", "y_pred"))
def normal_log_loss(y: Vector, y_pred: Vector, sigma: Scale) -> float:
    """The mean of -log density, when each y is predicted to be Normal(y_pred, sigma)."""
    log_density = -np.log(sigma) - np.log(2 * np.pi) / 2 - (y - y_pred) ** 2 / (2 * sigma**2)
    return -np.mean(log_density)


@checked(same_length("x", "y"), same_length("a", "b"), same_length("a", "sigma"))
def log_lik_matrix(x: Vector, y: Vector, a: Vector, b: Vector, sigma: Scales) -> np.ndarray:
    """The log density of each observation (columns) under each draw of the line (rows)."""
    means = a[:, None] + b[:, None] * x
    scales = sigma[:, None]
    return -np.log(scales) - np.log(2 * np.pi) / 2 - (y - means) ** 2 / (2 * scales**2)


@checked(_two_or_more_draws)
def pointwise_lppd(log_lik: Matrix) -> np.ndarray:
    """For each observation, the log of its likelihood averaged over the draws."""
    return logsumexp(log_lik, axis=0) - np.log(len(log_lik))


@checked(_two_or_more_draws)
def waic_loss(log_lik: Matrix) -> float:
    """WAIC as a loss per observation, -elpd / N."""
    lppd = logsumexp(log_lik, axis=0) - np.log(len(log_lik))
    penalty = log_lik.var(axis=0, ddof=1)
    return -np.mean(lppd - penalty)


@checked(_two_or_more_draws)
def pointwise_is_elpd(log_lik: Matrix) -> np.ndarray:
    """Each observation's leave-one-out log density, by importance sampling."""
    log_weights = -log_lik - logsumexp(-log_lik, axis=0)  # each column's weights sum to 1
    return logsumexp(log_weights + log_lik, axis=0)


@checked(_two_or_more_draws)
def pointwise_psis_elpd(log_lik: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Each observation's leave-one-out log density by PSIS, and its Pareto k."""
    log_weights, pareto_k = smooth(-log_lik)
    return logsumexp(log_weights + log_lik, axis=0), pareto_k
