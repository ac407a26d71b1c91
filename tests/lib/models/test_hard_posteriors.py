"""Skewed, heavy-tailed and two-peaked posteriors, against plain integration on a grid."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from foldwise.models import MODELS, PoorFitWarning


def assert_marginal(draws, grid, masses):
    """The draws' distribution function matches the grid's, out to a thousandth in each tail."""
    below = np.minimum(np.cumsum(masses)[:-1] / masses.sum(), 1)
    found = np.searchsorted(np.sort(draws), (grid[1:] + grid[:-1]) / 2) / len(draws)
    checked = (below > 0.001) & (below < 0.999)
    assert checked.sum() > 5
    tolerance = 4 * np.sqrt(below * (1 - below) / 8000) + 0.02 * np.minimum(below, 1 - below)
    assert np.all((np.abs(found - below) < tolerance)[checked])


@pytest.mark.parametrize("rule", ["x1 < 0", "x1 + x2 > 1", "x1 < 99"])
def test_separated_logistic_data_keep_the_priors_tails(rule):
    data = MODELS["logistic"].design(10, 3)
    data["y"] = data.eval(rule)
    draws = MODELS["logistic"].fit(data, 40_000, 0).draws

    u = np.linspace(-5.5, 5.5, 90)
    b1, b2, b3 = np.ix_(*[np.sinh(u)] * 3)
    prior = stats.t.pdf(np.sinh(u), 4) * np.cosh(u)
    masses = np.einsum("i,j,k->ijk", prior, prior, prior)
    for row in data.itertuples():
        masses *= special.expit((1 if row.y else -1) * (b1 + b2 * row.x1 + b3 * row.x2))
    for name, others in {"b1": (1, 2), "b2": (0, 2), "b3": (0, 1)}.items():
        assert_marginal(np.arcsinh(draws[name]), u, masses.sum(axis=others))


@pytest.mark.parametrize(
    ("level", "between", "within"),
    [(0, 0.1, 2), (3000, 700, 20), (0, 1000, 100), (300, 60, 10), (50_000, 9000, 3000)],
)
def test_grouped_data_that_strain_the_priors(level, between, within):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(10), [1, 1, 2, 2, 2, 2, 2, 2, 3, 3])
    data = pd.DataFrame({"group": groups, "y": rng.normal(rng.normal(level, between, 10)[groups], within)})
    posterior = MODELS["hierarchical"].fit(data, 40_000, 0)
    assert posterior.diagnostics.ok

    top = np.log(5 * (level + between + within))
    logs0, logs = np.linspace(-8, top, 170), np.linspace(np.log(within / 4), top, 110)
    reach = np.arcsinh(np.exp(top))
    means = np.union1d(np.sinh(np.linspace(-reach, reach, 250)), level + between * np.linspace(-2, 2, 150))
    mu0, sigma0, sigma = np.ix_(means, np.exp(logs0), np.exp(logs))
    log_masses = stats.t.logpdf(mu0 / 10, 4) + np.log(np.gradient(mu0, axis=0))
    log_masses = log_masses + stats.t.logpdf(sigma0 / 10, 4) + np.log(sigma0 * sigma)
    constant = linear = square = 0  # the log-likelihood is a quadratic in mu0
    for _, y in data.groupby("group")["y"]:
        variance = sigma0**2 + sigma**2 / len(y)
        constant += np.log(variance) + y.mean() ** 2 / variance
        constant += 2 * (len(y) - 1) * np.log(sigma) + len(y) * y.var(ddof=0) / sigma**2
        linear, square = linear - 2 * y.mean() / variance, square + 1 / variance
    log_masses -= (constant + mu0 * (linear + mu0 * square)) / 2
    masses = np.exp(log_masses - log_masses.max())
    assert_marginal(posterior.draws["mu0"], means, masses.sum(axis=(1, 2)))
    assert_marginal(np.log(posterior.draws["sigma0"]), logs0, masses.sum(axis=(0, 2)))
    assert_marginal(np.log(posterior.draws["sigma"]), logs, masses.sum(axis=(0, 1)))


@pytest.mark.parametrize("typo", [200, 400, 800])
def test_a_mistyped_predictor_is_both_fitted_and_written_off(typo):
    model = MODELS["student_t"]
    data = model.simulate(model.design(30, 0), 0)
    data["y"] = data["true_mean"] + 0.55 * (data["y"] - data["true_mean"])
    data.loc[0, "x1"] = typo
    posterior = model.fit(data, 40_000, 0)
    assert posterior.diagnostics.ok

    def mass_near_least_squares(rows, steep):
        x = np.column_stack([np.ones(30), data["x1"], data["x2"]])
        estimate, rss = np.linalg.lstsq(x[rows], data["y"][rows])[:2]
        scale = np.sqrt(rss[0] / 27)
        root = scale * np.linalg.cholesky(np.linalg.inv(x[rows].T @ x[rows]))
        steps = np.stack(np.meshgrid(*[np.linspace(-6, 6, 17)] * 3)).reshape(3, -1)
        points = estimate + (root @ steps).T
        residuals = data["y"].to_numpy() - points[(points[:, 1] < -1) == steep] @ x.T
        sigmas = scale * np.exp(np.linspace(-1, 0.8, 13))
        total = sum(np.prod(stats.t.pdf(residuals, 4, scale=s), axis=1).sum() * s for s in sigmas)
        return total * np.linalg.det(root)

    fitted = mass_near_least_squares(slice(None), steep=False)
    written_off = mass_near_least_squares(slice(1, None), steep=True)
    share = written_off / (fitted + written_off)
    assert 0.01 < share < 0.99
    assert (posterior.draws["b2"] < -1).mean() == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(("n", "inexact"), [(10, 1), (15, 2), (30, 5), (30, 2)])
def test_an_improper_student_t_posterior_never_passes(n, inexact):
    model = MODELS["student_t"]
    data = model.simulate(model.design(n, 0), 0)
    data["y"] = data["y"].where(data.index < inexact, data["true_mean"])
    with warnings.catch_warnings(), pytest.raises((ValueError, PoorFitWarning)):
        warnings.simplefilter("error", PoorFitWarning)
        model.fit(data, 1000, 0)
