"""The fast path under the criteria: everything they need from each observation's draws, in one visit.

`rows` always means observations x draws. Rows are worked on in blocks that fit the processor's cache, with one
exponential for each cell, and only the tail is ever sorted.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from foldwise.psis.matrix import Floats, require_finite
from foldwise.psis.pareto import smooth_tails
from foldwise.psis.smoothing import batches

CELLS_PER_BLOCK = 2**16
# From this many draws on, a threshold read off every 17th draw finds the tail faster than a partition does.
LONG_ROW, STRIDE = 10_000, 17


class LeaveOneOut(NamedTuple):
    """One value for each observation."""

    lppd: Floats
    variance: Floats
    elpd: Floats
    pareto_k: Floats
    n_eff: Floats
    mcse: Floats


def lppd_and_variance(rows: NDArray[Any]) -> Floats:
    """For each observation, the log of the mean likelihood and the variance of the log-likelihood."""
    found = np.empty((2, len(rows)))
    with np.errstate(all="ignore"):
        for part, work in _blocks(rows):
            block = np.ascontiguousarray(rows[part], dtype=float)
            found[:, part] = _moments(block, block.max(axis=1), work)
    if not np.isfinite(found).all():
        require_finite(rows)
    return found


def leave_one_out(rows: NDArray[Any], r_eff: Floats, smoothing: bool) -> LeaveOneOut:
    found = np.empty((len(LeaveOneOut._fields), len(rows)))
    with np.errstate(all="ignore"):
        for chosen, batch, length in batches(rows, r_eff):
            lowest, (lppd, variance, body, body_squares) = _scan(batch, length)
            if not np.isfinite(variance).all():
                require_finite(rows)
            # The ratios are 1 / likelihood, so the lowest likelihoods make the tail.
            tails = lowest[:, :1] - lowest[:, ::-1]
            smoothed, pareto_k = smooth_tails(tails)
            gain, weight_squares, relative_variance = _weigh(
                tails, smoothed if smoothing else tails[:, 1:], body, body_squares, rows.shape[1] - length
            )
            n_eff = r_eff[chosen] / weight_squares
            mcse = np.sqrt(np.log1p(relative_variance / r_eff[chosen]))
            found[:, chosen] = lppd, variance, lowest[:, 0] + gain, pareto_k, n_eff, mcse
    return LeaveOneOut(*found)


def _blocks(rows: NDArray[Any]) -> Iterator[tuple[slice, Floats]]:
    """Slices of the rows, each with scratch space of its shape. The same memory serves every block."""
    size = min(len(rows), max(1, CELLS_PER_BLOCK // rows.shape[1]))
    work = np.empty((size, rows.shape[1]))
    for start in range(0, len(rows), size):
        yield slice(start, start + size), work[: len(rows) - start]


def _row_sums(block: Floats) -> Floats:
    return np.einsum("ij->i", block)  # Faster than sum, which adds in pairs.


def _moments(block: Floats, shift: Floats, work: Floats) -> tuple[Floats, Floats]:
    """lppd and variance of each row. Leaves exp(block - shift) in `work`."""
    draws = block.shape[1]
    np.subtract(block, shift[:, None], out=work)
    variance = (np.vecdot(work, work) - _row_sums(work) ** 2 / draws) / (draws - 1)
    np.exp(work, out=work)
    return shift + np.log(_row_sums(work) / draws), variance


def _scan(rows: Floats, length: int) -> tuple[Floats, Floats]:
    """Each row's lowest values, up to the cutoff; and its lppd, variance, and two sums over the body.

    The body is the draws outside the tail. The sums are of its ratios and their squares, in units of the
    ratio at the cutoff.
    """
    lowest, sums = np.empty((len(rows), length + 1)), np.empty((4, len(rows)))
    for part, work in _blocks(rows):
        lowest[part] = _lowest(rows[part], length + 1)
        sums[:2, part] = _moments(rows[part], lowest[part, -1], work)
        # Capped at 1, the tail adds exactly `length`. Subtracting its raw ratios could cancel every digit.
        np.divide(1.0, work, out=work)
        work.clip(0.0, 1.0, out=work)
        sums[2:, part] = _row_sums(work), np.vecdot(work, work)
    sums[2:] -= length
    overflowed = np.isinf(sums[0])  # Some draw lies more than 700 above the cutoff.
    if overflowed.any():
        sums[0, overflowed] = logsumexp(rows[overflowed], axis=1) - math.log(rows.shape[1])
    return lowest, sums


def _lowest(block: Floats, count: int) -> Floats:
    """The `count` lowest values of each row, ascending."""
    if block.shape[1] < LONG_ROW:
        return np.sort(np.partition(block, count - 1, axis=1)[:, :count], axis=1)
    rank = int(count / STRIDE + 3 * math.sqrt(count / STRIDE))  # Three standard deviations to spare.
    lowest = np.empty((len(block), count))
    for i, row in enumerate(block):
        candidates = row.compress(row <= np.partition(row[::STRIDE], rank)[rank])
        lowest[i] = np.sort(candidates if len(candidates) >= count else row)[:count]
    return lowest


def _weigh(
    tails: Floats, log_weights: Floats, body: Floats, body_squares: Floats, body_draws: int
) -> tuple[Floats, Floats, Floats]:
    """Join the tail's weights to the body's sums.

    Returns the log of the weighted mean likelihood, in units of the lowest likelihood; the sum of the squared
    normalised weights; and the Monte Carlo variance of that mean, relative to its square.
    """
    heaviest = log_weights[:, -1]
    weights = np.exp(log_weights - heaviest[:, None])
    body_unit = np.exp(tails[:, 0] - heaviest)
    total = _row_sums(weights) + body_unit * body
    weights /= total[:, None]
    body, body_squares = body * body_unit / total, body_squares * (body_unit / total) ** 2

    # Weight times likelihood is the same for every unsmoothed draw, so the body needs no second visit.
    log_terms = log_weights - tails[:, 1:]
    peak = log_terms.max(axis=1, initial=0)
    terms = np.exp(log_terms - peak[:, None])
    mass = _row_sums(terms) + body_draws * np.exp(-peak)
    body_term = np.exp(-peak) / mass

    errors = terms / mass[:, None] - weights
    body_errors = body_draws * body_term**2 - 2 * body_term * body + body_squares
    return (
        peak - heaviest + np.log(mass / total),
        np.vecdot(weights, weights) + body_squares,
        np.vecdot(errors, errors) + np.maximum(body_errors, 0),
    )
