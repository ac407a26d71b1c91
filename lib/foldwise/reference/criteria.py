"""lppd, WAIC and leave-one-out, from the pointwise log-likelihood of posterior draws.

Each takes draws x observations, chains x draws x observations, or ArviZ's `log_likelihood`. The definitions are
those of Vehtari, Gelman and Gabry (2017), "Practical Bayesian model evaluation using leave-one-out
cross-validation and WAIC", Statistics and Computing 27.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldwise.models.diagnostics import rhat_and_ess
from foldwise.psis import ReliabilityWarning
from foldwise.psis.matrix import Floats, as_r_eff, as_rows, require_finite
from foldwise.reference.estimate import WAIC_PENALTY_LIMIT, Estimate, LooEstimate
from foldwise.reference.sweep import LeaveOneOut, leave_one_out, lppd_and_variance

# With fewer draws the threshold for k is negative.
MIN_PSIS_DRAWS = 10
MIN_ESS_DRAWS = 100


def lppd(log_lik: Any) -> Estimate:
    """The log pointwise predictive density. It scores the data that were fitted, so it is optimistic."""
    rows = as_rows(log_lik)
    pointwise, _ = lppd_and_variance(rows)
    return Estimate("lppd", rows.shape[1], pointwise, np.zeros(len(rows)))


def waic(log_lik: Any) -> Estimate:
    """WAIC on the elpd scale: lppd less each observation's sample variance of the log-likelihood."""
    rows = as_rows(log_lik)
    return _waic(rows.shape[1], *lppd_and_variance(rows))


def is_loo(log_lik: Any, r_eff: ArrayLike = 1.0) -> LooEstimate:
    """Leave-one-out by plain importance sampling. Pareto k is reported, but no weight is smoothed."""
    rows = as_rows(log_lik)
    return _loo("is_loo", rows.shape[1], leave_one_out(rows, as_r_eff(r_eff, len(rows)), smoothing=False))


def psis_loo(log_lik: Any, r_eff: ArrayLike = 1.0) -> LooEstimate:
    """Leave-one-out by Pareto smoothed importance sampling.

    `r_eff` is the draws' effective sample size over their number: one value, or one for each observation.
    The default suits independent draws; `relative_efficiency` estimates it from chains.
    """
    rows = as_rows(log_lik, MIN_PSIS_DRAWS)
    return _loo("psis_loo", rows.shape[1], leave_one_out(rows, as_r_eff(r_eff, len(rows)), smoothing=True))


def waic_and_loo(log_lik: Any, r_eff: ArrayLike = 1.0) -> dict[str, Estimate]:
    """`{"waic": waic(log_lik), "loo": psis_loo(log_lik)}`, for the cost of the second alone."""
    rows = as_rows(log_lik, MIN_PSIS_DRAWS)
    found = leave_one_out(rows, as_r_eff(r_eff, len(rows)), smoothing=True)
    draws = rows.shape[1]
    return {"waic": _waic(draws, found.lppd, found.variance), "loo": _loo("psis_loo", draws, found)}


def relative_efficiency(log_lik: Any) -> Floats:
    """`r_eff` for each observation: the bulk ESS of its likelihood over the number of draws.

    The rows of a matrix must be in the order drawn, chain after chain.
    """
    rows = as_rows(log_lik, MIN_ESS_DRAWS)
    require_finite(rows)
    # A likelihood that never varies has no ESS, and no Monte Carlo error to correct.
    return np.array([rhat_and_ess(row.astype(float))[1] / len(row) if np.ptp(row) else 1.0 for row in rows])


def _waic(draws: int, pointwise_lppd: Floats, variance: Floats) -> Estimate:
    estimate = Estimate("waic", draws, pointwise_lppd - variance, variance)
    _warn_if_flagged(
        estimate, f"a penalty above {WAIC_PENALTY_LIMIT}", "Run psis_loo and look at its Pareto k."
    )
    return estimate


def _loo(criterion: str, draws: int, found: LeaveOneOut) -> LooEstimate:
    estimate = LooEstimate(
        criterion, draws, found.elpd, found.lppd - found.elpd, found.pareto_k, found.n_eff, found.mcse
    )
    advice = "Refit the model without each of them, or use K-fold cross-validation."
    if estimate.k_threshold < 0.7:
        advice += " More draws would raise the threshold, up to 0.7."
    if unfitted := np.isinf(found.pareto_k).sum():
        advice += f" For {unfitted}, k is inf: the tail was too short, too tied or too extreme to be fitted."
    _warn_if_flagged(estimate, f"a Pareto k above {estimate.k_threshold:.2f}", advice)
    return estimate


def _warn_if_flagged(estimate: Estimate, symptom: str, advice: str) -> None:
    if flagged := estimate.flagged:
        shown = ", ".join(map(str, flagged[:10])) + (", ..." if len(flagged) > 10 else "")
        warnings.warn(
            f"{estimate.criterion} may be unreliable: {len(flagged)} of {len(estimate.pointwise)} "
            f"observations have {symptom} (index {shown}). {advice}",
            ReliabilityWarning,
            stacklevel=4,
        )
