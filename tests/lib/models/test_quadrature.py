import numpy as np
import pytest

from foldwise.models import MODELS
from foldwise.models.quadrature import matched_subsample
from tests.lib.models import brute_force


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(("n", "noise"), [(10, 1), (10, 0.25), (10, 3), (40, 1)])
def test_generalization_error_is_within_0_002_of_the_full_mixture(name, n, noise):
    """Data with a quarter of the usual noise give an overconfident predictive, which is the hardest case."""
    model, rng = MODELS[name], np.random.default_rng(n)
    data = model.simulate(model.design(2 * n if name == "hierarchical" else n, rng), rng)
    if name != "logistic":
        data["y"] = data["true_mean"] + noise * (data["y"] - data["true_mean"])
    elif noise < 1:
        data["y"] = data["true_mean"] > 0.5
    posterior = model.fit(data, 20_000, rng)
    for target in model.targets:
        expected = brute_force.generalization_error(posterior, target)
        assert posterior.generalization_error(target) == pytest.approx(expected, abs=0.001)
        assert expected > posterior.entropy(target)


def test_unequal_groups_count_by_their_rows():
    model = MODELS["hierarchical"]
    posterior = model.fit(model.simulate(model.design(40, 0, groups=4), 0)[8:23], 4000, 0)
    expected = brute_force.generalization_error(posterior, "existing_groups")
    assert posterior.generalization_error("existing_groups") == pytest.approx(expected, abs=0.001)


def test_the_misspecified_line_levels_off_at_its_limit():
    model = MODELS["misspecified_line"]
    posterior = model.fit(model.simulate(model.design(3000, 0), 0), 100, 0)
    assert posterior.generalization_error() - posterior.entropy() == pytest.approx(0.88414834, abs=0.002)


def test_a_matched_subsample_keeps_mean_and_covariance():
    values = np.random.default_rng(0).gamma(2, size=(3, 10_000)).cumsum(axis=0)
    some = matched_subsample(values, 100)
    assert some.shape == (3, 100)
    assert some.mean(axis=1) == pytest.approx(values.mean(axis=1))
    assert np.cov(some, ddof=0) == pytest.approx(np.cov(values, ddof=0))
