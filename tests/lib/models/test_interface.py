"""The models as a user meets them, with tidy and untidy data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from foldwise.models import MODELS

EVERY_MODEL = pytest.mark.parametrize("name", MODELS)


def simulated(name, n=20):
    return MODELS[name].simulate(MODELS[name].design(n, 0), 0)


@EVERY_MODEL
def test_a_seed_fixes_the_draws_and_the_data_are_left_alone(name):
    data = simulated(name)
    first, again, other = (MODELS[name].fit(data, 501, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert len(first.draws) == 501
    assert first.draws.equals(again.draws) and not first.draws.equals(other.draws)
    assert data.equals(simulated(name))
    assert set(data) == {*MODELS[name].predictors, "y", "true_mean"}


@pytest.mark.parametrize(
    ("name", "mean", "noise"),
    [
        ("linear", "1.3 - 3.1 * x1 + 0.7 * x2", stats.norm(0, 2.5)),
        ("student_t", "1.3 - 3.1 * x1 + 0.7 * x2", stats.t(4, 0, 2.5)),
        ("michaelis_menten", "10 * x / (2 + x)", stats.norm(0, 0.8)),
        ("misspecified_line", "10 * x / (2 + x)", stats.norm(0, 0.8)),
    ],
)
def test_simulated_regressions_follow_the_truth(name, mean, noise):
    data = simulated(name, 20_000)
    assert np.allclose(data["true_mean"], data.eval(mean))
    assert stats.kstest(data["y"] - data["true_mean"], noise.cdf).pvalue > 0.001


def test_simulated_outcomes_and_groups_follow_the_truth():
    data = simulated("logistic", 20_000)
    assert np.allclose(data["true_mean"], data.eval("1 / (1 + exp(-0.8 + 1.1 * x1 - 0.1 * x2))"))
    assert np.polyfit(data["true_mean"], data["y"], 1) == pytest.approx([1, 0], abs=0.03)

    model = MODELS["hierarchical"]
    data = model.simulate(model.design(6000, 0, groups=2000), 0)
    assert set(data["group"].value_counts()) == {3}
    assert stats.kstest(data["true_mean"].unique(), stats.norm(0, 10).cdf).pvalue > 0.001
    assert stats.kstest(data["y"] - data["true_mean"], stats.norm(0, 2).cdf).pvalue > 0.001


@EVERY_MODEL
def test_log_lik_is_the_same_whole_in_blocks_and_as_new_rows(name):
    data = simulated(name, 70)
    posterior = MODELS[name].fit(data, 3000, 0)
    for target in MODELS[name].targets:
        whole = posterior.log_lik(target)
        assert whole.shape == (3000, 70) and whole.T.flags.c_contiguous
        assert np.allclose(np.hstack(list(posterior.log_lik_blocks(target, cells=100_000))), whole)
        expected = np.log(np.exp(whole[:, [50, 3]]).mean(axis=0))
        assert posterior.log_predictive(data.iloc[[50, 3]], target) == pytest.approx(expected)


def test_any_labels_and_a_left_out_group():
    data = pd.DataFrame({"group": ["東京", "b", 3.0, "b ", 3, "東京", "b"], "y": [1, 5, 9, 6, 8, 2, 4]})
    posterior = MODELS["hierarchical"].fit(data, 1000, 0)
    draws = posterior.draws
    assert list(draws) == ["mu0", "sigma0", "sigma", "mu[東京]", "mu[b]", "mu[3]"]
    expected = stats.norm.logpdf(8, draws["mu[3]"], draws["sigma"])
    assert np.allclose(posterior.log_lik("existing_groups")[:, 4], expected)

    new = pd.DataFrame({"group": ["c"], "y": [7]})
    expected = stats.norm.pdf(7, draws["mu0"], np.hypot(draws["sigma0"], draws["sigma"])).mean()
    assert posterior.log_predictive(new, "new_group") == pytest.approx([np.log(expected)])
    with pytest.raises(ValueError, match="Group 'c' was not in the fitted data"):
        posterior.log_predictive(new, "existing_groups")


@EVERY_MODEL
def test_an_untidy_table_gives_the_same_fit(name):
    data = simulated(name)
    untidy = data.astype(object).rename(columns=lambda column: f" {column.upper()}").assign(note="text")
    untidy = untidy.reindex([*range(5), -1, *range(5, 20)]).iloc[:, ::-1].set_axis(["same"] * 21)
    tidy, found = MODELS[name].fit(data, 200, 0), MODELS[name].fit(untidy, 200, 0)
    assert found.draws.equals(tidy.draws)
    target = MODELS[name].targets[0]
    assert found.generalization_error(target) == tidy.generalization_error(target)


@EVERY_MODEL
def test_the_fewest_rows_can_be_fitted(name):
    model = MODELS[name]
    assert model.fit(simulated(name)[: model.fewest_rows], 1000, 0).diagnostics.ok
    with pytest.raises(ValueError, match=r"at least \d rows|no rows"):
        model.fit(simulated(name)[: model.fewest_rows - 1])


@EVERY_MODEL
@pytest.mark.parametrize("value", [np.nan, np.inf, "1,5", 1e200])
def test_a_bad_value_is_quoted(name, value):
    data = simulated(name).astype(object)
    data.loc[7, "y"] = value
    with pytest.raises(ValueError, match=r"Column 'y' .* row 7 holds") as error:
        MODELS[name].fit(data)
    assert repr(value) in str(error.value)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("linear", lambda data: data.drop(columns="x2"), "no column 'x2'"),
        ("linear", lambda data: pd.concat([data, data["y"]], axis=1), "more than one column for 'y'"),
        ("linear", lambda data: data.assign(x2=2 * data["x1"]), "'x2' is constant or a linear function"),
        ("linear", lambda data: data.assign(x1=pd.Timestamp(2020, 1, 1)), "real numbers"),
        ("student_t", lambda data: data.assign(y=data["true_mean"]), "no noise"),
        ("misspecified_line", lambda data: data.assign(x=1), "'x' is constant"),
        ("logistic", lambda data: data.assign(y=data["y"] + 1), "0 or 1"),
        ("michaelis_menten", lambda data: data.assign(x=-data["x"]), "row 0 holds -0.5"),
        ("michaelis_menten", lambda data: data.assign(y=data["true_mean"]), "noise"),
        ("hierarchical", lambda data: data.assign(y=data["true_mean"]), "never varies"),
        ("hierarchical", lambda data: data.assign(group=[None, *range(19)]), "a label in every row"),
    ],
)
def test_unusable_data_are_refused_with_the_cause(name, change, message):
    with pytest.raises(ValueError, match=message):
        MODELS[name].fit(change(simulated(name)), 200, 0)


def test_other_misuse_is_explained():
    linear, data = MODELS["linear"], simulated("linear")
    for call, message in [
        (lambda: linear.fit(data, draws=10), "draws must be"),
        (lambda: linear.fit(data, draws=4000.5), "4000.5"),
        (lambda: linear.design(0, 0), "n must be"),
        (lambda: linear.fit(data).log_lik("new_group"), "takes target=None"),
        (lambda: linear.fit(data.drop(columns="true_mean")).generalization_error(), "simulated data"),
        (lambda: linear.fit(simulated("linear", 6000), 100_000).log_lik(), "log_lik_blocks"),
        (lambda: linear.exact_loo(data[:5]), "at least 6 rows"),
        (lambda: linear.exact_loo(data.assign(x2=data.index == 4)), "position 4"),
        (lambda: MODELS["student_t"].exact_loo(data), "no closed-form"),
        (lambda: MODELS["hierarchical"].fit(simulated("hierarchical")).log_lik(), "existing_groups"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(TypeError, match="DataFrame"):
        linear.fit(data.to_numpy())
