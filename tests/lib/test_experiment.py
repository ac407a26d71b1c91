import numpy as np
import pandas as pd
import pytest
from scipy import stats

from foldwise.models import MODELS
from foldwise.psis import k_threshold
from foldwise.reference import (
    closeness_gap,
    criterion_losses,
    distrusted_fits,
    ge_and_excess,
    seed_variation,
    waic_and_loo,
)


def test_ge_and_excess_match_the_closed_form_for_a_normal_mixture():
    # Means spread as Normal(1, 0.6) with noise 0.8 predict Normal(1, 1). The truth is Normal(0, 0.5).
    grid = stats.norm.ppf((np.arange(1000) + 0.5) / 1000)
    y = 0.5 * grid
    ge, excess = ge_and_excess(
        stats.norm.logpdf(y, 1 + 0.6 * grid[:, None], 0.8), stats.norm.logpdf(y, 0, 0.5)
    )
    divergence = np.log(1 / 0.5) + (0.5**2 + 1) / 2 - 0.5
    assert excess == pytest.approx(divergence, abs=2e-3)
    assert ge == pytest.approx(divergence + stats.norm(0, 0.5).entropy(), abs=2e-3)


@pytest.mark.filterwarnings("ignore::foldwise.psis.ReliabilityWarning")
@pytest.mark.parametrize("name", ["linear", "logistic", "misspecified_line"])
def test_losses_and_distrust_match_the_versions_that_are_tested_against_r(name):
    model, rng = MODELS[name], np.random.default_rng(0)
    for n in (10, 40):
        log_lik = model.fit(model.simulate(model.design(n, rng), rng), draws=500, rng=rng).log_lik()
        waic, loo = waic_and_loo(log_lik).values()
        assert criterion_losses(pd.DataFrame(log_lik)) == pytest.approx((waic.loss, loo.loss), abs=1e-10)
        assert criterion_losses(log_lik - 1000) == pytest.approx(
            (waic.loss + 1000, loo.loss + 1000), abs=1e-8
        )
        assert distrusted_fits([loo.pareto_k], 500).tolist() == [len(loo.flagged) > 0]


@pytest.mark.parametrize("seed", range(5))
def test_closeness_gap_is_a_paired_t_test_on_the_distances(seed):
    first, second, target = np.random.default_rng(seed).normal(size=(3, 12))
    gap, se = closeness_gap(pd.Series(first, index=range(12, 0, -1)), list(second), pd.Series(target))
    assert gap / se == pytest.approx(stats.ttest_rel(abs(first - target), abs(second - target)).statistic)
    assert closeness_gap(second, first, target) == pytest.approx((-gap, se))


def test_seed_variation_matches_scipy_whatever_the_units_or_sign():
    values = np.random.default_rng(0).uniform(1, 3, (4, 9))
    assert seed_variation(-20 * values) == pytest.approx(stats.variation(values, axis=1, ddof=1))


@pytest.mark.parametrize("draws", [100, 1000, 2154, 2155, 40_000])
def test_distrust_starts_just_above_the_threshold(draws):
    limit = k_threshold(draws)
    pareto_k = [[-2, limit - 1e-9], [limit + 1e-9, 0], [0, np.inf]]
    assert distrusted_fits(pareto_k, draws).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ge_and_excess, (np.zeros((5, 3)), np.zeros(5)), "3 columns but true_log_density has 5"),
        (criterion_losses, (np.zeros((4, 30)),), r"at least 10 draws, but has shape \(4, 30\)"),
        (closeness_gap, ([1, 2], [1, 2, 3], [1, 2]), "second has 3 rows but target has 2"),
        (closeness_gap, ([1], [2], [3]), "at least 2 data sets"),
        (closeness_gap, ([1, 2], [1, 2], [1, np.nan]), "nan in row 1"),
        (seed_variation, ([1, 2, 3],), r"column for each of at least 2 seeds, but has shape \(3, 1\)"),
        (seed_variation, ([[1, 2], [-1, 1]],), "Row 1 of values has mean 0"),
        (distrusted_fits, ([0.1, 0.9], 1000), r"shape \(2,\)"),
        (distrusted_fits, ([[0.1, np.nan]], 1000), "nan in row 0"),
        (distrusted_fits, ([[0.1]], 1), "at least 10, but is 1"),
    ],
)
def test_bad_input_is_refused_and_quoted(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
