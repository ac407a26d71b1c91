"""Simulation-based calibration: the true parameters' posterior ranks must be uniform over data sets.

Nothing can be simulated from a flat prior on sigma, so the draws are reweighted to a prior that allows it.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from foldwise.models import MODELS

DATA_SETS = 400


def regression(model, rng):
    """Under the prior 1 / sigma, ranks are uniform whatever the true values, so these stay fixed."""
    data = model.simulate(model.design(10, rng), rng)
    return data, {"b1": 1.3, "b2": -3.1, "b3": 0.7, "sigma": 2.5}, lambda draws: 1 / draws["sigma"]


def logistic(model, rng):
    b = rng.standard_t(4, 3)
    data = model.design(10, rng)
    data["y"] = rng.binomial(1, special.expit(b[0] + data.to_numpy() @ b[1:]))
    return data, dict(zip(["b1", "b2", "b3"], b, strict=True)), lambda draws: np.ones(len(draws))


def michaelis_menten(model, rng):
    m, k, sigma = rng.uniform([0, 0, 0], [20, 12, 3])
    data = model.design(10, rng)
    data["y"] = rng.normal(m * data["x"] / (k + data["x"]), sigma)
    return data, {"m": m, "k": k, "sigma": sigma}, lambda draws: draws["sigma"] < 3


def hierarchical(model, rng):
    mu0, sigma0, sigma = 10 * rng.standard_t(4), abs(10 * rng.standard_t(4)), rng.uniform(0, 10)
    groups = np.repeat(np.arange(6), [1, 1, 2, 2, 3, 7])
    mu = rng.normal(mu0, sigma0, 6)
    truth = {"mu0": mu0, "sigma0": sigma0, "sigma": sigma, "mu[0]": mu[0], "mu[5]": mu[5]}
    data = pd.DataFrame({"group": groups, "y": rng.normal(mu[groups], sigma)})
    return data, truth, lambda draws: draws["sigma"] < 10


SIMULATORS = {
    "linear": regression,
    "student_t": regression,
    "logistic": logistic,
    "michaelis_menten": michaelis_menten,
    "hierarchical": hierarchical,
}


def ranks(name, data_sets, rng):
    rows = []
    for _ in range(data_sets):
        data, truth, weigh = SIMULATORS[name](MODELS[name], rng)
        posterior = MODELS[name].fit(data, draws=1000, rng=rng)
        assert posterior.diagnostics.ok
        draws = posterior.draws
        weights = np.asarray(weigh(draws), dtype=float)
        rows.append({key: np.average(draws[key].to_numpy() < truth[key], weights=weights) for key in truth})
    return pd.DataFrame(rows)


@pytest.mark.parametrize("name", SIMULATORS)
def test_ranks_are_uniform(name):
    for parameter, found in ranks(name, DATA_SETS, np.random.default_rng(0)).items():
        assert stats.kstest(found, "uniform").pvalue > 0.001, parameter
        outside = int(((found < 0.05) | (found > 0.95)).sum())
        assert stats.binomtest(outside, DATA_SETS, 0.1).pvalue > 0.001, parameter
