"""Every model against long Stan runs on the same data, and against the closed forms."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldwise.models import MODELS
from foldwise.reference.criteria import waic_and_loo

pytestmark = pytest.mark.filterwarnings("ignore::foldwise.psis.ReliabilityWarning")

FOLDER = Path(__file__).parent / "stan"
CASES = json.loads((FOLDER / "results.json").read_text(encoding="utf-8"))
SUMMARIES = {
    "mean": lambda draws: draws.mean(axis=-1),
    "sd": lambda draws: draws.std(axis=-1),
    "q5": lambda draws: np.quantile(draws, 0.05, axis=-1),
    "q50": lambda draws: np.quantile(draws, 0.5, axis=-1),
    "q95": lambda draws: np.quantile(draws, 0.95, axis=-1),
}


@cache
def fitted(case):
    return MODELS[CASES[case]["model"]].fit(pd.read_csv(FOLDER / f"{case}.csv"), draws=40_000, rng=1)


@pytest.mark.parametrize("case", CASES)
def test_posterior_summaries(case):
    posterior = fitted(case)
    assert list(posterior.draws) == list(CASES[case]["parameters"])
    assert posterior.diagnostics.ok and posterior.diagnostics.ess > 8000
    for name, summaries in CASES[case]["parameters"].items():
        draws = posterior.draws[name].to_numpy()
        for summary, (value, error) in summaries.items():
            our_error = SUMMARIES[summary](draws.reshape(40, -1)).std(ddof=1) / np.sqrt(40)
            tolerance = 4 * np.hypot(error, our_error)
            assert SUMMARIES[summary](draws) == pytest.approx(value, abs=tolerance), (name, summary)


@pytest.mark.parametrize("case", CASES)
def test_criteria_and_generalization_error(case):
    posterior = fitted(case)
    for target in posterior.model.targets:
        stan = CASES[case]["criteria"][target or "null"]
        found = waic_and_loo(posterior.log_lik(target))
        ours = {
            "waic": found["waic"].loss,
            "psis_loo": found["loo"].loss,
            "ge": posterior.generalization_error(target),
        }
        for name, value in ours.items():
            expected, error = stan[name]
            if name == "psis_loo" and stan["max_pareto_k"] > 0.7:
                # Such weights have no variance, so errors from batches are too small. Rerun instead.
                reruns = [posterior.model.fit(posterior.data, 40_000, seed) for seed in range(2, 14)]
                error = max(error, np.std([waic_and_loo(run.log_lik(target))["loo"].loss for run in reruns]))
            # Four standard errors of a difference between two runs of about the same precision.
            assert value == pytest.approx(expected, abs=4 * np.sqrt(2) * error), (target, name)
        assert posterior.entropy(target) == pytest.approx(stan["entropy"], abs=1e-8)


@pytest.mark.parametrize("case", [case for case in CASES if "closed_form" in CASES[case]])
def test_closed_forms(case):
    posterior, exact = fitted(case), CASES[case]["closed_form"]
    assert -posterior.model.exact_loo(posterior.data).mean() == pytest.approx(exact["exact_loo"], abs=1e-8)
    assert posterior.generalization_error() == pytest.approx(exact["ge"], abs=2e-5)
    error = CASES[case]["criteria"]["null"]["waic"][1]
    assert waic_and_loo(posterior.log_lik())["waic"].loss == pytest.approx(exact["waic"], abs=4 * error)


@pytest.mark.parametrize("case", ["linear_10", "misspecified_line_10"])
def test_refitting_gives_the_exact_leave_one_out(case):
    model, data = fitted(case).model, fitted(case).data
    refits = [
        model.fit(data.drop(row), 100_000, row).log_predictive(data.loc[[row]])[0] for row in data.index
    ]
    assert refits == pytest.approx(model.exact_loo(data), abs=0.04)
