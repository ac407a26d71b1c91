"""Habits of Python, NumPy, pandas and SciPy that an edit undoes, and so proves."""

import pytest

from foldwise_check.clues import Sign
from foldwise_check.editing.edit import Slip
from foldwise_check.explaining.signs import SIGNS
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.searching import search_effort
from tests.check.test_explaining import function_of, marked, told

FROM_ZERO = """
def pointwise_lppd(log_lik):
    total = np.zeros(log_lik.shape[1])
    for row in log_lik:
        total = np.logaddexp(total, row)
    return total - np.log(len(log_lik))
"""
BEST_SO_FAR = """
def tuned_profit(y, p, y_test, p_test, thresholds, gain):
    winner, best = thresholds[0], 0
    for t in thresholds:
        if (profit := (gain * y - 1) @ (p > t)) > best:
            winner, best = t, profit
    return winner, (gain * y_test - 1) @ (p_test > winner)
"""
COVARIANCE = """
def leverages(X):
    C = X - X.mean(0)
    return (1 + np.sum(C @ np.linalg.inv(np.atleast_2d(np.cov(X.T))) * C, axis=1)) / len(X)
"""
FANCY = """
def mean_group_loss(losses, groups):
    _, where, counts = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.zeros(len(counts))
    sums[where] += losses
    return np.mean(sums / counts)
"""
MODULO = """
def folds_by_subject(subjects, n_folds, rng):
    folds = [[] for _ in range(n_folds)]
    for label in rng.permutation(np.unique(subjects)):
        folds[label % n_folds].extend(np.flatnonzero(subjects == label))
    return folds
"""
WITHIN_CLASS = """
def stratified_folds(y, n_folds, rng):
    folds = [[] for _ in range(n_folds)]
    for c in (0, 1):
        rows = np.flatnonzero(y == c)
        for i, row in enumerate(rng.permutation(len(rows))):
            folds[i % n_folds].append(row)
    return folds
"""
ONE_FOLD = """
def make_folds(n, n_folds, rng=None):
    folds = [[]] * n_folds
    for i, row in enumerate(range(n) if rng is None else rng.permutation(n)):
        folds[i % n_folds].append(row)
    return folds
"""
LAST_GROUP = """
def conformal_quantile(scores, coverage):
    rank = int(np.ceil((len(scores) + 1) * coverage))
    for k in range(len(scores)):
        scores = np.sort(scores)
    return np.inf if rank > len(scores) else scores[k - 1]
"""
UNIQUE = (
    "def rolling_half_widths(s, w, k):\n    return [np.unique(s[t - w : t])[k - 1] for t in range(w, len(s))]"
)
LOC = "def log_model_density(y, mu, sd):\n    return stats.lognorm(s=sd, loc=mu).logpdf(y)"
NO_BRACKETS = """
def coverage_by_group(y, low, high, groups):
    inside = y >= low & y <= high
    return [inside[groups == g].mean() for g in np.unique(groups)]
"""
ANY_FIRST = "def distrusted_fits(k, S):\n    return [row.any() > min(1 - 1 / np.log10(S), 0.7) for row in k]"
WHERE = """
def stratified_folds(y, n_folds, rng):
    parts = [np.array_split(rng.permutation(np.where(y == c)), n_folds) for c in (0, 1)]
    return [np.append(a, b) for a, b in zip(*parts)]
"""
BOTH_RETURN = """
def one_se_choice(candidates, errors):
    m, se = errors.mean(1), stats.sem(errors, 1)
    for i, c in enumerate(candidates):
        if m[i] <= m.min() + se[m.argmin()]:
            return c
        else:
            return candidates[m.argmin()]
"""


@pytest.mark.parametrize(
    ("source", "slip", "pieces"),
    [
        (FROM_ZERO, Slip.START, ["np.zeros(log_lik.shape[1])"]),
        (BEST_SO_FAR, Slip.START, ["0"]),
        (COVARIANCE, Slip.DIVISOR, ["np.cov(X.T)"]),
        (FANCY, Slip.ADDED_ONCE, ["sums[where] += losses"]),
        (MODULO, Slip.ITEM, ["label"]),
        (WITHIN_CLASS, Slip.SUBSET, ["len(rows)"]),
        (ONE_FOLD, Slip.SHARED_LIST, ["[[]] * n_folds"]),
        (LAST_GROUP, Slip.LEFTOVER, ["k"]),
        (UNIQUE, Slip.DROPPED, ["np.unique(s[t - w : t])"]),
        (LOC, Slip.PARAMETER, ["stats.lognorm(s=sd, loc=mu)"]),
        (NO_BRACKETS, Slip.BRACKETS, ["y >= low & y <= high"]),
        (ANY_FIRST, Slip.ORDER_OF_STEPS, ["row.any() > min(1 - 1 / np.log10(S), 0.7)"]),
        (WHERE, Slip.PARTS, ["np.where(y == c)"]),
        (BOTH_RETURN, Slip.EARLY_RETURN, ["return candidates[m.argmin()]"]),
    ],
)
def test_a_habit_is_marked_and_named(source, slip, pieces):
    verdict, card = told(source)
    assert verdict.cause == SLIPS[slip].name and marked(card) == pieces


def test_the_cause_of_a_declared_symptom_is_marked():
    verdict, card = told(ONE_FOLD, declared=True)
    assert verdict.cause == SLIPS[Slip.SHARED_LIST].name and marked(card) == ["[[]] * n_folds"]
    source = "def make_folds(n, n_folds, rng=None):\n    rows = rng.permutation(n) if rng else np.arange(n)\n"
    verdict, card = told(source + "    return np.array_split(rows + 1, n_folds)", declared=True)
    assert verdict.mistake and "1" in "".join(marked(card))


def test_only_a_symptom_is_searched_for_its_cause():
    exact = "def paired_difference(a, b):\n    return np.mean(a - b), np.std(a - b)"
    for source, is_searched in (ONE_FOLD, True), (exact, False):
        verdict, _ = told(source, declared=True, search=False)
        assert verdict.mistake and bool(search_effort(function_of(source)[0], verdict)) is is_searched


FLOORED = """
def log_lik_matrix(x, y, a, b, sigma):
    return np.log(stats.norm.pdf(y, a[:, None] + np.outer(b, x), sigma[:, None]) + 1e-300)
"""
REMOVED = """
def loocv_by_degree(x, y, max_degree):
    for value in x:
        list(x).remove(value)
    return np.sin(np.arange(max_degree))
"""
UNSORTED = "def mse(y, p):\n    sorted(y)\n    return np.ptp(np.sin(y - p.ravel()))"


@pytest.mark.parametrize(
    ("source", "sign", "piece"),
    [
        (FLOORED, Sign.FLOOR, "1e-300"),
        (REMOVED, Sign.FIRST_EQUAL, "list(x).remove(value)"),
        (UNSORTED, Sign.NO_EFFECT, "sorted(y)"),
    ],
)
def test_a_habit_that_no_edit_mends_is_told_as_a_fact(source, sign, piece):
    verdict, card = told(source)
    assert verdict.cause == SIGNS[sign].name and marked(card) == [piece]


def test_a_tiny_number_that_does_not_reach_the_result_is_not_blamed():
    assert "tiny number" not in told("def mse(y, p):\n    return np.log(np.ptp(y - p.ravel()) + 1e-300)")[1]


@pytest.mark.parametrize(
    ("shifted", "ratios", "piece"),
    [
        ("a - a.max(axis=0)", "-b", "logsumexp(w + b, axis=0)"),
        ("a", "np.sort(-b, axis=0)[::-1]", "np.sort(-b, axis=0)[::-1]"),
    ],
)
def test_a_step_that_is_never_undone_is_located(shifted, ratios, piece):
    body = f"b = {shifted}\n    w, k = smooth({ratios})\n    return logsumexp(w + b, axis=0), k"
    assert piece in marked(told(f"def pointwise_psis_elpd(a):\n    {body}")[1])
