"""A message claims no more than its evidence shows: an edit may only make up for a slip elsewhere."""

import re

import pytest

from foldwise_check.clues import Sign
from foldwise_check.display import verdict_card
from foldwise_check.editing.edit import Slip
from foldwise_check.explaining.signs import SIGNS
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.judge import judge
from foldwise_check.probe import probe
from foldwise_check.searching import find_clues
from foldwise_check.verdict import Status
from tests.check.test_explaining import function_of, marked, told

TWO_MAXIMA = """
def pointwise_lppd(a):
    shifted = a - a.max(axis=0)
    return np.log(np.exp(shifted).mean(axis=0)) + a.max()
"""
ONE_AND_A_HALF = """
def pairwise_auc(y, scores):
    d = scores[y == 1][:, None] - scores[y == 0]
    wins = np.mean(d >= 0)
    return wins + np.mean(d == 0) / 2
"""
NOMINAL_SIZE = """
def fold_errors(learner, X, y, folds):
    m, out = len(y) // len(folds), []
    for f in folds:
        learner.fit(np.delete(X, f, 0), np.delete(y, f))
        out.append(sum((y[f] - learner.predict(X[f])) ** 2) / m)
    return out
"""
OTHER_FORMULA = """
def r_squared(y, p):
    explained, left = sum((p - y.mean()) ** 2), sum((y - p) ** 2)
    total = explained + left
    return 1 - left / total
"""
WALKS_DOWN = """
def one_se_choice(candidates, errors):
    cv = errors.mean(axis=1)
    i = cv.argmin()
    limit = cv[i] + errors[i].std(ddof=1) / np.sqrt(errors.shape[1])
    while i > 0 and cv[i - 1] <= limit:
        i -= 1
    return candidates[i]
"""
CENTRED = """
def loo_shortcut(X, y):
    Xc, yc = X - X.mean(0), y - y.mean()
    H = Xc @ np.linalg.solve(Xc.T @ Xc, Xc.T)
    return ((yc - H @ yc) / (1 - np.diag(H))) ** 2
"""


def test_every_place_at_which_a_change_would_do_is_marked():
    _, card = told(TWO_MAXIMA)
    assert marked(card) == ["a.max(axis=0)", "a.max()"] and "any one of the marked places" in card


def test_repairs_of_different_kinds_name_no_cause():
    verdict, card = told(ONE_AND_A_HALF)
    assert "d >= 0" in marked(card) and "Or else" in card
    assert verdict.cause not in [slip.name for slip in SLIPS.values() if slip.name.en]


def test_one_edit_beats_two():
    verdict, card = told(NOMINAL_SIZE)
    assert marked(card) == ["m"] and verdict.cause == SLIPS[Slip.SIZE].name


def test_two_edits_that_write_another_formula_are_no_repair():
    assert "every visible case pass" not in told(OTHER_FORMULA)[1]


def test_spoiling_a_right_step_leads_to_no_name():
    _, card = told(WALKS_DOWN, declared=True)
    assert "another mistake" not in card and marked(card) == ["i > 0 and cv[i - 1] <= limit", "i -= 1"]


def test_a_step_that_leads_to_right_values_is_not_marked():
    assert marked(told(CENTRED)[1]) == ["np.diag(H)"]


def test_what_was_seen_comes_before_what_an_edit_suggests():
    verdict, card = told(
        "def elpd_difference(a, b):\n    d = pd.Series(a - b)\n    return d.sum(), len(d) ** 0.5 * d.sem()"
    )
    assert "`expected / sqrt(len(first))`" in verdict.headline.en and "d.sem()" in marked(card)


ALIGNED = "def log_returns(p):\n    s = pd.Series(p)\n    return np.log(s[1:] / s[:-1]).dropna().values"
UNORDERED = """
def coverage_by_group(y, low, high, groups):
    return [((low <= y) & (y <= high))[groups == g].mean() for g in set(groups)]
"""
IN_SUBSET = """
def oversampled_predictions(learner, X, y, folds, copies):
    out = np.zeros(len(y))
    for f in folds:
        train = np.delete(np.arange(len(y)), f)
        rows = np.concatenate([train] + [np.flatnonzero(y[train])] * (copies - 1))
        out[f] = learner.fit(X[rows], y[rows]).predict(X[f])
    return out
"""
AS_IN_R = "def log_model_density(y, mu, sigma):\n    return stats.lognorm.logpdf(y, sigma, mu)"
MASK_AND_NUMBERS = """
def holdout_error(learner, X, y, train, test):
    learner.fit(X[train], y[train])
    return np.mean((y[test] - learner.predict(X[np.isin(np.arange(len(y)), test)])) ** 2)
"""
BROKEN_LINE = "def mse(y, p):\n    e = np.sin(y)\n    - p\n    return np.ptp(e)"
SHUFFLED = "def mse(y, p):\n    return np.ptp(np.random.permutation(y) - np.random.permutation(p).ravel())"
BY_LOC = "def mse(y, p):\n    n = len(p) // 2\n    return np.ptp(pd.Series(np.sin(y)).loc[:n].values)"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (ALIGNED, SLIPS[Slip.ALIGNED]),
        (UNORDERED, SLIPS[Slip.UNORDERED]),
        (IN_SUBSET, SLIPS[Slip.SUBSET]),
        (AS_IN_R, SLIPS[Slip.PARAMETER]),
        (MASK_AND_NUMBERS, SIGNS[Sign.SORTED_NUMBERS]),
        (BROKEN_LINE, SIGNS[Sign.NO_EFFECT]),
        (SHUFFLED, SIGNS[Sign.SHUFFLED_APART]),
        (BY_LOC, SIGNS[Sign.INCLUSIVE]),
    ],
)
def test_a_habit_is_told_as_itself(source, words):
    assert told(source)[0].cause == words.name


def test_what_the_failing_inputs_share_is_said():
    source = """
def pairwise_auc(y, scores):
    d = np.subtract.outer(scores[y == 1], scores[y == 0])
    return (d > 0).sum() / (d != 0).sum()
"""
    assert "`scores` has no ties (equal values)" in told(source, search=False)[1]


@pytest.mark.parametrize(
    ("formula", "cases_before", "is_named"), [("sum", -1, True), ("sum", 1, False), ("mean", -1, False)]
)
def test_a_crash_hides_no_mistake_that_earlier_cases_prove(formula, cases_before, is_named):
    key, function = function_of(f"def mse(y, p):\n    return np.{formula}((y - np.ravel(p)) ** 2)")
    crash = {"error": "ValueError", "message": "no", "line": ""}
    verdict = judge(key, [*probe(function, key.cases)[:cases_before], crash])
    assert verdict.status is (Status.MISTAKE if is_named else Status.CRASHED)


def test_one_right_input_shows_no_pattern():
    source = """
def reliability_points(y, p, edges):
    pred, obs = [], []
    for hi in edges[1:]:
        pred.append(p[p < hi].mean())
        obs.append(y[p < hi].mean())
    return pred, obs
"""
    assert "increasing order" not in told(source, search=False)[1]


def test_the_variables_are_those_of_the_call_that_is_quoted():
    source = """
def make_folds(n, n_folds, rng=None):
    order = np.arange(n) if rng is None else rng.permutation(n)
    return [np.append(part, 0) for part in np.array_split(order, n_folds)]
"""
    card = told(source)[1]
    returned, shown = (re.search(pattern, card)[1] for pattern in (r"\[\[ *(\d+)", r"order = \[ *(\d+)"))
    assert returned == shown != "0"


MEAN_LEVERAGE = """
def loocv_by_degree(x, y, max_degree):
    out = []
    for K in range(1, max_degree + 1):
        h = (K + 1) / len(y)
        out.append(np.mean(((y - np.polyval(np.polyfit(x, y, K), x)) / (1 - h)) ** 2))
    return out
"""
SKIPPING = """
def out_of_bag_errors(learner, X, y, resamples):
    out = []
    for r in resamples:
        rest = list(range(len(y)))
        for i in rest:
            if i in r:
                rest.remove(i)
        out.append(np.mean((y[rest] - learner.fit(X[r], y[r]).predict(X[rest])) ** 2))
    return out
"""
WHOLE_TOTAL = """
def baseline_errors(y, folds):
    out = np.zeros(len(y))
    for f in folds:
        miss = np.zeros(len(f), int)
        miss += y[f] - np.delete(y, f).mean()
        out[f] = miss**2
    return out
"""
OTHER_SIDE = """
def mean_group_loss(losses, groups):
    out = []
    for g in np.unique(groups):
        inside = groups == g
        outside = ~inside
        out.append(losses[~inside].mean())
    return np.mean(out) + 0 * outside.sum()
"""


def test_an_edit_that_changes_the_formula_leads_to_no_name():
    assert "another mistake" not in told(MEAN_LEVERAGE, declared=True)[1]


@pytest.mark.parametrize(
    ("source", "slip"),
    [(SKIPPING, Slip.REPEATS), (WHOLE_TOTAL, Slip.SHARED), (OTHER_SIDE, Slip.NEGATIVE_INDEX)],
)
def test_a_cause_that_the_code_does_not_have_is_not_named(source, slip):
    verdict, card = told(source)
    assert "every visible case pass" in card and verdict.cause != SLIPS[slip].name


def test_a_declared_mistake_is_said_to_be_read_from_the_results():
    verdict, card = told(
        "def mse(y, p):\n    return np.sum((y - p.ravel()) ** 2)", declared=True, search=False
    )
    assert verdict.mistake == "sum_for_mean" and "other code can have the same effect" in card


def test_a_crash_is_not_blamed_on_counting_from_one():
    card = told("def mse(y, p):\n    return y[1:][len(y) - 1]", search=False)[1]
    assert "shorter than you think" in card and "from 1" not in card


BY_CLASS = """
def coverage_by_group(y, low, high, groups):
    return [np.mean(y[groups == g] >= low[groups == g]) * np.mean((y <= high)[groups == g]) for g in np.unique(groups)]
"""
BY_COLUMN = "def leverages(X):\n    D = X - X.mean(0)\n    return 1 / len(X) + (D**2 / (D**2).sum(0)).sum(1)"
MEAN_TARGET = """
def closeness_gap(first, second, target):
    t = np.mean(target)
    d = [abs(a - t) - abs(b - t) for a, b in zip(first, second)]
    return np.mean(d), np.std(d) / np.sqrt(len(d))
"""
NOT_CENTRED = """
def paired_difference(a, b):
    squares = 0
    for d in a - b:
        squares += d**2
    return np.mean(a - b), (squares / (len(a) - 1) / len(a)) ** 0.5
"""
FLIPPED = """
def probability_scores(y, p):
    loss = brier = 0
    for label, q in zip(y, p):
        if label == 0:
            q = 1 - q
        loss -= np.log(q)
        brier += (label - q) ** 2
    return loss / len(y), brier / len(y)
"""
BY_SLOPE = """
def screened_fold_errors(learner, X, y, folds, n_keep):
    out = []
    for f in folds:
        A, b = np.delete(X, f, 0), np.delete(y, f)
        slopes = [abs(np.polyfit(column, b, 1)[0]) for column in A.T]
        keep = np.argsort(slopes)[-n_keep:]
        out.append(np.mean((y[f] - learner.fit(A[:, keep], b).predict(X[f][:, keep])) ** 2))
    return out
"""
EXPECTED_PROFIT = """
def tuned_profit(y_tune, p_tune, y_test, p_test, thresholds, gain):
    t = max(thresholds, key=lambda t: np.sum(gain * p_tune[p_tune > t] - 1))
    return t, np.sum(gain * y_test[p_test > t] - 1)
"""


@pytest.mark.parametrize(
    ("source", "faulty", "sound"),
    [
        (BY_CLASS, ") * np.mean(", "ties"),
        (BY_COLUMN, ".sum(1)", "2 |"),
        (MEAN_TARGET, "np.mean(target)", "5 |"),
        (NOT_CENTRED, "squares += d**2", "6 |"),
        (FLIPPED, "q = 1 - q", "9 |"),
        (BY_SLOPE, "np.polyfit", "7 |"),
        (EXPECTED_PROFIT, "", "4 |"),
    ],
)
def test_a_step_mark_covers_the_fault_and_spares_sound_code(source, faulty, sound):
    key, function = function_of(source)
    verdict = judge(key, probe(function, key.cases), find_clues(function, key, effort=0, seconds=20))
    card = repr(verdict_card(key, verdict, "en"))
    assert faulty in " ".join(marked(card)) and sound not in card


def test_another_order_is_told_for_the_input_on_which_it_was_seen():
    source = """
def interval_outcomes(estimates, ses, truths, z):
    t = (estimates - truths) / ses
    return tuple(pd.Series(np.sign(t) * (abs(t) > z)).value_counts(normalize=True))
"""
    assert (
        "on the input below, your result has the right values in another order"
        in told(source, search=False)[1]
    )


@pytest.mark.parametrize("folds", ["(f for f in parts)", "map(np.sort, parts)", "iter(parts)"])
def test_a_slip_that_only_shares_a_mistakes_symptom_does_not_get_its_name(folds):
    source = f"""
def cv_errors(learners, X, y, n_folds, rng):
    parts = np.array_split(rng.permutation(len(y)), n_folds)
    folds = {folds}
    out = dict()
    for name, learner in learners.items():
        errors = []
        for f in folds:
            learner.fit(np.delete(X, f, 0), np.delete(y, f))
            errors.append(np.mean((y[f] - learner.predict(X[f])) ** 2))
        out[name] = np.mean(errors)
    return out
"""
    verdict, card = told(source, declared=True)
    assert not verdict.mistake and verdict.cause == SLIPS[Slip.USED_UP].name and marked(card) == [folds]


@pytest.mark.parametrize("size", ["len(kept)", "kept.size", "kept.shape[0]"])
def test_a_size_that_every_round_shares_is_no_leftover(size):
    source = f"""
def loocv_by_degree(x, y, max_degree):
    curve = []
    for degree in range(1, max_degree + 1):
        total = 0
        for i in range(len(y)):
            kept = np.delete(y, i)
            total += (y[i] - np.polyval(np.polyfit(np.delete(x, i), kept, degree), x[i])) ** 2
        curve.append(total / {size})
    return curve
"""
    _, card = told(source)
    assert "last round" not in card and "kept" in "".join(marked(card))


def test_a_column_of_nan_is_not_off_by_an_amount():
    source = """
def whole_group_log_lik(y, groups, mu0, sigma0, sigma):
    columns = []
    for _, some in pd.Series(y).groupby(groups):
        n, within = len(some), some.var() * (len(some) - 1)
        mean = stats.norm.logpdf(some.mean(), mu0, np.sqrt(sigma0**2 + sigma**2 / n))
        columns.append(mean - within / 2 / sigma**2 - (n - 1) / 2 * np.log(2 * np.pi * sigma**2) - np.log(n) / 2)
    return np.column_stack(columns)
"""
    card = told(source)[1]
    assert "first NaN" in card and "off by" not in card


@pytest.mark.parametrize(
    "source",
    [
        """
def conformal_quantile(scores, coverage):
    k = np.ceil((len(scores) + 1) * coverage)
    return np.inf if k > len(scores) else np.sort(scores)[k - 1]
""",
        """
def mse(y, p):
    squares = ((a - b) ** 2 for a, b in zip(y, np.ravel(p)))
    return sum(squares) / len(squares)
""",
    ],
)
def test_an_edit_that_helps_by_changing_a_type_claims_only_that(source):
    assert told(source)[0].cause == SLIPS[Slip.CONTAINER].name


@pytest.mark.parametrize(
    "source",
    [
        """
def seed_variation(values):
    return values.std(axis=1) / values.mean(axis=1, keepdims=True)
""",
        """
def loocv_by_degree(x, y, max_degree):
    from foldwise.learners import Polynomial

    curve = []
    for K in range(1, max_degree + 1):
        fits = [Polynomial(K).fit(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
        predictions = [fit.predict(x[[i]]) for i, fit in enumerate(fits)]
        curve.append(np.mean((y - np.array(predictions)) ** 2))
    return curve
""",
    ],
)
def test_a_column_stretched_against_a_flat_array_is_a_matter_of_shape(source):
    assert "check the shape" in told(source)[1]
