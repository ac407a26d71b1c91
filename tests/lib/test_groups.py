import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from foldwise.learners import LeastSquares
from foldwise.models import MODELS
from foldwise.reference import (
    leave_group_out_errors,
    mean_group_loss,
    new_group_log_lik,
    pointwise_logo_elpd,
    psis_loo,
    whole_group_log_lik,
)

MODEL = MODELS["hierarchical"]


def shuffled_groups(rng, count):
    """Unequal groups with text labels, on a scrambled index. Group "a" has one member."""
    labels = np.repeat(list("abcdefghijklmnopqrst")[:count], [1, *rng.integers(2, 6, count - 1)])
    return MODEL.simulate(pd.DataFrame({"group": labels}), rng).sample(frac=1, random_state=rng)


@pytest.mark.parametrize("seed", range(5))
def test_errors_and_their_mean_equal_scikit_learn_and_pandas(seed):
    rng = np.random.default_rng(seed)
    data = shuffled_groups(rng, 6)
    X, y, groups = pd.DataFrame(rng.normal(size=(len(data), 2))), data["y"], data["group"]
    expected = (y - cross_val_predict(Ridge(), X, y, groups=groups, cv=LeaveOneGroupOut())) ** 2
    errors = leave_group_out_errors(Ridge(), X, y, groups)
    assert_allclose(errors, expected)
    assert_allclose(
        mean_group_loss(errors, groups.astype("category")), expected.groupby(groups).mean().mean()
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_group_is_multivariate_normal(seed):
    rng = np.random.default_rng(seed)
    data, draws = shuffled_groups(rng, 4), rng.uniform(0.2, 9, (3, 3))
    expected = [
        [
            stats.multivariate_normal.logpdf(y - mu0, cov=sigma0**2 + sigma**2 * np.eye(len(y)))
            for _, y in data.groupby("group")["y"]
        ]
        for mu0, sigma0, sigma in draws.T
    ]
    assert_allclose(whole_group_log_lik(data["y"], data["group"], *draws), expected)
    alone = whole_group_log_lik(data["y"], range(len(data)), *draws)
    assert_allclose(alone, new_group_log_lik(data["y"], *draws))


def test_reweighting_agrees_with_refitting_without_each_group():
    data = shuffled_groups(np.random.default_rng(0), 20)
    posterior = MODEL.fit(data, draws=8000, rng=1)
    draws = posterior.draws[["mu0", "sigma0", "sigma"]].to_numpy().T
    log_lik = new_group_log_lik(data["y"], *draws)
    assert_allclose(log_lik, posterior.log_lik("new_group"))

    joint = whole_group_log_lik(data["y"], data["group"], *draws)
    elpd, pareto_k = pointwise_logo_elpd(log_lik, joint, data["group"])
    assert pareto_k.shape == (20,) and pareto_k.max() < 0.7
    for label in data["group"].unique():
        held_out = (data["group"] == label).to_numpy()
        refit = MODEL.fit(data[~held_out], draws=8000, rng=2)
        assert_allclose(elpd[held_out], refit.log_predictive(data[held_out], "new_group"), atol=0.05)

    rows = np.arange(len(data))
    assert_allclose(pointwise_logo_elpd(log_lik, log_lik, rows)[0], psis_loo(log_lik).pointwise)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (mean_group_loss, ([1, 2, 3], ["a", None, "b"]), "no label in row 1"),
        (mean_group_loss, ([1, 2, 3], [1, 2]), "3 rows but groups has 2"),
        (mean_group_loss, ([1, np.nan], [1, 2]), "nan in row 1"),
        (mean_group_loss, ([1, 2], [[1, 2], [1, 2]]), r"shape \(2, 2\)"),
        (leave_group_out_errors, (LeastSquares(), [1, 2, 3], [1, 2, 4], [7, 7, 7]), "all 3 rows are in one"),
        (new_group_log_lik, ([1], [0, 0], [1, -2], [1, 1]), "is -2.0 in row 1"),
        (whole_group_log_lik, ([1], [0], [0, 0], [1, 1], [1]), "2 rows but sigma has 1"),
        (
            pointwise_logo_elpd,
            (np.zeros((30, 3)), np.zeros((30, 3)), [0, 1, 1]),
            "3 columns, but .* 2 groups",
        ),
        (pointwise_logo_elpd, (np.zeros((30, 4)), np.zeros((30, 2)), [0, 1, 1]), "4 columns, but .* 3 rows"),
    ],
)
def test_bad_input_is_quoted(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
