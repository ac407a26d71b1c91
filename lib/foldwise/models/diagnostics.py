"""Rank-normalised split R-hat and bulk effective sample size.

Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and localization:
an improved R-hat for assessing convergence of MCMC", Bayesian Analysis 16(2).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import fft, special

from foldwise.models.arrays import Array

CHAINS = 4
LARGEST_RHAT = 1.01
SMALLEST_ESS_SHARE = 0.2


class PoorFitWarning(UserWarning):
    """The chains did not mix, even after they were extended."""


@dataclass(frozen=True)
class Diagnostics:
    rhat: float  # the largest over the parameters
    ess: float  # the smallest bulk ESS
    ok: bool
    extended: bool = False  # the first run was poor, so longer chains were run and thinned


def diagnose(parameters: Iterable[Array], *, exact: bool = False, extended: bool = False) -> Diagnostics:
    """Diagnose draws that are stored chain after chain. Exact draws have nothing to converge to."""
    parameters = list(parameters)
    rhats, sizes = zip(*(rhat_and_ess(split_chains(draws)) for draws in parameters), strict=True)
    rhat, ess = max(rhats), min(sizes)
    mixed = rhat < LARGEST_RHAT and ess >= SMALLEST_ESS_SHARE * len(parameters[0])
    return Diagnostics(rhat, ess, ok=exact or mixed, extended=extended)


def split_chains(draws: Array) -> Array:
    """One row for each half of each chain."""
    length = len(draws) // (2 * CHAINS)
    return draws[: 2 * CHAINS * length].reshape(2 * CHAINS, length)


def rhat_and_ess(halves: Array) -> tuple[float, float]:
    """R-hat (the worse of the bulk's and the tails') and bulk ESS of one parameter."""
    draws = halves.ravel()
    order = np.argsort(draws)
    ordered = draws[order]
    bulk = _normal_scores(ordered, order).reshape(halves.shape)

    median = (ordered[(len(draws) - 1) // 2] + ordered[len(draws) // 2]) / 2
    distances = np.abs(ordered - median)
    # The distances fall and then rise, and the stable sort merges two such runs in one pass.
    refold = np.argsort(distances, kind="stable")
    tails = _normal_scores(distances[refold], order[refold]).reshape(halves.shape)

    variances = [_within_and_pooled_variance(scores) for scores in (bulk, tails)]
    if min(within for within, _ in variances) < 1e-12:  # no chain ever moved
        return np.inf, 0.0
    rhat = max(np.sqrt(pooled / within) for within, pooled in variances)
    return float(rhat), _effective_size(bulk, *variances[0])


@lru_cache(maxsize=2)
def _score_table(size: int) -> Array:
    """Normal scores of the ranks 1, 1.5, 2, ..., size."""
    ranks = np.arange(2, 2 * size + 1) / 2
    return special.ndtri((ranks - 3 / 8) / (size + 1 / 4))


def _normal_scores(ordered: Array, order: np.ndarray) -> Array:
    """Normal scores of sorted values, put back in their first order. Ties share their mean rank."""
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    shared = _score_table(len(ordered))[edges[:-1] + edges[1:] - 1]
    scores = np.empty(len(ordered))
    scores[order] = np.repeat(shared, np.diff(edges))
    return scores


def _within_and_pooled_variance(scores: Array) -> tuple[float, float]:
    length = scores.shape[1]
    means = scores.mean(axis=1)
    spread = np.mean(np.vecdot(scores, scores) / length - means**2)
    return spread * length / (length - 1), spread + means.var(ddof=1)


def _effective_size(scores: Array, within: float, pooled: float) -> float:
    length = scores.shape[1]
    padded = fft.next_fast_len(2 * length, real=True)
    # Single precision halves the time and is far finer than the estimate's own noise.
    spectrum = fft.rfft((scores - scores.mean(axis=1, keepdims=True)).astype(np.float32), padded)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    correlation = 1 - (within - fft.irfft(power, padded)[:length] / length) / pooled
    correlation[0] = 1

    # Geyer's rule: sum neighbouring lags in pairs, while the pairs stay positive and decreasing.
    pairs = correlation[: length - length % 2].reshape(-1, 2).sum(axis=1)
    kept = np.minimum.accumulate(pairs).clip(min=0)
    return float(scores.size / max(2 * kept.sum() - 1, 1 / np.log10(scores.size)))
