"""Judging the criteria themselves: against a known truth, against each other, and over sampler seeds."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from scipy.special import logsumexp

from foldwise.psis import smooth
from foldwise.reference.inputs import Count, Matrix, Rule, Vector, checked, matrix, same_length


def _at_least(name: str, fewest: int, things: str, axis: int = 0) -> Rule:
    def rule(arguments: Mapping[str, Any]) -> None:
        shape = arguments[name].shape
        if shape[axis] < fewest:
            line = ("row", "column")[axis]
            raise ValueError(
                f"{name} needs a {line} for each of at least {fewest} {things}, but has shape {shape}."
            )

    return rule


def _a_density_for_each_column(arguments: Mapping[str, Any]) -> None:
    columns, densities = arguments["new_log_lik"].shape[1], len(arguments["true_log_density"])
    if columns != densities:
        raise ValueError(f"new_log_lik has {columns} columns but true_log_density has {densities} values.")


def _no_zero_mean(arguments: Mapping[str, Any]) -> None:
    zero = arguments["values"].mean(axis=1) == 0
    if zero.any():
        raise ValueError(f"Row {zero.argmax()} of values has mean 0, so it has no coefficient of variation.")


def _enough_draws(arguments: Mapping[str, Any]) -> None:
    if arguments["draws"] < 10:
        raise ValueError(f"draws must be at least 10, but is {arguments['draws']}.")


def _pareto_ks(name: str, value: Any) -> np.ndarray:
    """An infinite k says that no tail could be fitted, so it is a result and not a gap in the data."""
    array = np.asarray(value, dtype=float)
    if array.ndim != 2:
        raise ValueError(
            f"{name} needs a row for each fit, but has shape {array.shape}. For one fit, pass [k]."
        )
    return matrix(name, np.minimum(array, np.finfo(float).max))


ParetoKs = Annotated[np.ndarray, _pareto_ks]


@checked(_a_density_for_each_column)
def ge_and_excess(new_log_lik: Matrix, true_log_density: Vector) -> tuple[float, float]:
    """The generalization error, and its excess over the entropy, both estimated from new observations."""
    log_predictive = logsumexp(new_log_lik, axis=0) - np.log(len(new_log_lik))
    ge = -np.mean(log_predictive)
    entropy = -np.mean(true_log_density)
    return ge, ge - entropy


@checked(_at_least("log_lik", 10, "draws"))
def criterion_losses(log_lik: Matrix) -> tuple[float, float]:
    """WAIC and PSIS-LOO, each as a loss per observation."""
    lppd = logsumexp(log_lik, axis=0) - np.log(len(log_lik))
    waic = lppd - log_lik.var(axis=0, ddof=1)
    log_weights, _ = smooth(-log_lik)
    loo = logsumexp(log_weights + log_lik, axis=0)
    return -np.mean(waic), -np.mean(loo)


@checked(same_length("first", "target"), same_length("second", "target"), _at_least("target", 2, "data sets"))
def closeness_gap(first: Vector, second: Vector, target: Vector) -> tuple[float, float]:
    """The mean of |first - target| less that of |second - target|, and its paired standard error."""
    gaps = np.abs(first - target) - np.abs(second - target)
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@checked(_at_least("values", 2, "seeds", axis=1), _no_zero_mean)
def seed_variation(values: Matrix) -> np.ndarray:
    """For each data set (rows), the coefficient of variation over sampler seeds (columns)."""
    return values.std(axis=1, ddof=1) / np.abs(values.mean(axis=1))


@checked(_enough_draws)
def distrusted_fits(pareto_k: ParetoKs, draws: Count) -> np.ndarray:
    """For each fit (rows), whether any observation (columns) has a Pareto k above the threshold."""
    threshold = min(1 - 1 / np.log10(draws), 0.7)
    return pareto_k.max(axis=1) > threshold
