import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from foldwise.models import MODELS
from foldwise.reference import (
    is_loo,
    log_lik_matrix,
    lppd,
    normal_log_loss,
    pointwise_is_elpd,
    pointwise_lppd,
    pointwise_psis_elpd,
    psis_loo,
    waic,
    waic_loss,
)

pytestmark = pytest.mark.filterwarnings("ignore::foldwise.psis.ReliabilityWarning", "error::RuntimeWarning")

FOLDER = Path(__file__).parent / "psis_cases"
R = json.loads((FOLDER / "loo.json").read_text(encoding="utf-8"))["cases"]
with np.load(FOLDER / "log_lik.npz") as archive:
    MATRICES = dict(archive)


def close(actual, expected):
    assert_allclose(actual, np.array(expected, dtype=float), rtol=0, atol=1e-8)


@pytest.mark.parametrize("name", MATRICES)
def test_textbook_forms_equal_the_library_and_r(name):
    log_lik, case = MATRICES[name], R[name]
    close(pointwise_lppd(log_lik), lppd(log_lik).pointwise)
    close(waic_loss(log_lik), waic(log_lik).loss)
    close(waic_loss(log_lik), case["waic"]["totals"]["waic"]["estimate"] / (2 * log_lik.shape[1]))
    close(pointwise_is_elpd(log_lik), is_loo(log_lik).pointwise)
    close(pointwise_is_elpd(log_lik), case["is_loo"]["pointwise"]["elpd_loo"])
    library = psis_loo(log_lik)
    close(pointwise_psis_elpd(log_lik), [library.pointwise, library.pareto_k])
    close(pointwise_psis_elpd(log_lik)[0], case["psis_loo"]["pointwise"]["elpd_loo"])


@pytest.mark.parametrize("seed", range(5))
def test_log_densities_equal_scipy_and_the_model(seed):
    rng, line = np.random.default_rng(seed), MODELS["misspecified_line"]
    data = line.simulate(line.design(10, rng), rng)
    data.index += 7
    sigma = rng.uniform(0.1, 5)
    expected = -stats.norm.logpdf(data["y"], data["true_mean"], sigma).mean()
    close(normal_log_loss(data["y"], data[["true_mean"]], sigma), expected)

    posterior = line.fit(data, draws=100, rng=rng)
    draws = posterior.draws
    close(log_lik_matrix(data["x"], data["y"], draws["a"], draws["b"], draws["sigma"]), posterior.log_lik())


@pytest.mark.parametrize("seed", range(10))
def test_order_shift_and_repetition(seed):
    rng = np.random.default_rng(seed)
    log_lik = -rng.gamma(2, 1, (rng.integers(30, 60), rng.integers(1, 8)))
    assert (pointwise_is_elpd(log_lik) < log_lik.mean(axis=0)).all()
    assert (log_lik.mean(axis=0) < pointwise_lppd(log_lik)).all()
    close(waic_loss(pd.DataFrame(log_lik - 1e4)), waic_loss(log_lik) + 1e4)
    for function in (pointwise_lppd, pointwise_is_elpd):
        close(function(np.vstack([log_lik, log_lik]) - 1e4), function(log_lik) - 1e4)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (normal_log_loss, ([1, 2], [1, 2], -0.5), "positive number, but is -0.5"),
        (normal_log_loss, ([1, 2], [1, 2, 3], 1), "2 rows but y_pred has 3"),
        (log_lik_matrix, ([1], [1], [0, 0], [1, 1], [1, 0]), "is 0.0 in row 1"),
        (log_lik_matrix, ([1], [1], [0, 0], [1, 1], [1]), "2 rows but sigma has 1"),
        (pointwise_lppd, ([[-1, -2], [np.nan, -1]],), "nan in row 1"),
        (waic_loss, ([[-1, -2, -3]],), r"shape \(1, 3\)"),
        (pointwise_is_elpd, (np.zeros((4, 5, 6)),), r"shape \(4, 5, 6\)"),
        (pointwise_psis_elpd, ([[-1], [-np.inf]],), "-inf in row 1"),
    ],
)
def test_bad_input_is_quoted(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
