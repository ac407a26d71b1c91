import numpy as np
import pytest
from scipy import signal, stats

from foldwise.models import MODELS, PoorFitWarning, sampler
from foldwise.models.diagnostics import diagnose, rhat_and_ess
from foldwise.models.distributions import standard_normal
from foldwise.models.proposal import Guess


@pytest.mark.parametrize("roughness", [0.3, 3, 100])
@pytest.mark.parametrize("size", [1, 31, 32, 33, 1000])
def test_the_vectorised_chain_is_the_plain_loop(size, roughness):
    rng = np.random.default_rng(size)
    log_weights = np.where(rng.random(size) < 0.1, -np.inf, roughness * rng.standard_normal(size))
    bars = log_weights + rng.standard_exponential(size)
    path = [0]
    for step in range(1, size):
        path.append(step if bars[step] > log_weights[path[-1]] else path[-1])
    assert sampler.metropolis_path(log_weights, bars).tolist() == path


def test_normal_variates_are_normal_and_independent():
    values = standard_normal((3, 200_000), np.random.default_rng(0))
    assert all(stats.kstest(row, "norm").pvalue > 0.01 for row in values)
    assert np.corrcoef(np.vstack([values, values**2])) == pytest.approx(np.eye(6), abs=0.01)


def run(log_posterior, guesses, draws=4000):
    rng = np.random.default_rng(0)
    return sampler.sample(log_posterior, lambda u: {"u": u[0], "v": u[1]}, guesses, draws, rng)


def test_a_distant_narrow_posterior_is_found():
    draws, diagnostics = run(
        lambda u: -(((u - 500) / 0.01) ** 2).sum(axis=0) / 2, [Guess.around([0, 0], [1, 1])]
    )
    assert diagnostics.ok and not diagnostics.extended
    assert stats.kstest(draws["u"][::5], stats.norm(500, 0.01).cdf).pvalue > 0.01


def test_separate_peaks_get_their_shares():
    def log_posterior(u):
        return np.logaddexp(np.log(4) - ((u - 50) ** 2).sum(axis=0) / 2, -((u + 50) ** 2).sum(axis=0) / 2)

    draws, _ = run(log_posterior, [Guess.around([45, 45], [3, 3]), Guess.around([-45, -45], [3, 3])], 20_000)
    assert np.mean(draws["u"] > 0) == pytest.approx(0.8, abs=0.015)


def ring(width):
    return lambda u: -(((np.hypot(*u) - 1) / width) ** 2) / 2


def test_a_poor_run_is_extended_to_the_same_number_of_draws():
    draws, diagnostics = run(ring(0.03), [Guess.around([0, 0], [1, 1])], 4001)
    assert diagnostics.ok and diagnostics.extended and len(draws["u"]) == 4001
    assert np.hypot(draws["u"], draws["v"]).std() == pytest.approx(0.03, rel=0.08)


def test_a_hopeless_run_is_flagged(monkeypatch):
    model = MODELS["linear"]
    hopeless = run(ring(0.0001), [Guess.around([0, 0], [1, 1])], 1000)
    monkeypatch.setattr(type(model), "sample", lambda *_: hopeless)
    with pytest.warns(PoorFitWarning, match="R-hat"):
        diagnostics = model.fit(model.simulate(model.design(10, 0), 0), 1000).diagnostics
    assert diagnostics.extended and not diagnostics.ok


def chains(kind):
    rng = np.random.default_rng(0)
    noise = rng.standard_normal((4, 2000))
    posterior = MODELS["student_t"].fit(
        MODELS["student_t"].simulate(MODELS["linear"].design(10, 0), 0), 8000, 0
    )
    return {
        "independent": noise + 1e6,
        "correlated": np.exp(signal.lfilter([1], [1, -0.8], noise)),
        "one chain wider": noise * [[1], [1], [1], [2]],
        "one chain shifted": noise + np.array([[0], [0], [0], [0.6]]),
        "metropolis": posterior.draws["sigma"].to_numpy().reshape(4, -1),
    }[kind]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "kind", ["independent", "correlated", "one chain wider", "one chain shifted", "metropolis"]
)
def test_diagnostics_match_arviz(kind):
    arviz = pytest.importorskip("arviz")
    draws = chains(kind)
    rhat, ess = rhat_and_ess(draws.ravel())
    assert rhat == pytest.approx(arviz.rhat(draws), abs=1e-4)
    assert ess == pytest.approx(arviz.ess(draws), rel=0.02)
    assert diagnose([draws.ravel()]).ok == (kind in ("independent", "metropolis"))


@pytest.mark.parametrize("states", [[1, 1, 1, 1], [1, 2, 3, 4]])
def test_chains_that_never_move_fail(states):
    assert not diagnose([np.repeat(states, 250).astype(float)]).ok
