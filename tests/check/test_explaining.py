"""What a student is told about a wrong answer that no declared mistake explains."""

import json
import math
import re
import sys
from dataclasses import fields, replace
from string import Formatter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

from foldwise.psis import smooth
from foldwise_check.clues import Sign
from foldwise_check.display import verdict_card
from foldwise_check.editing.edit import Slip
from foldwise_check.editing.program import define
from foldwise_check.explaining import crashes, fits, inputs, parts, relation_words
from foldwise_check.explaining.signs import SIGNS
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.judge import judge
from foldwise_check.probe import probe
from foldwise_check.searching import find_clues
from foldwise_check.verdict import Explanation, Status
from foldwise_grader.authoring.freezing import hidden_key
from tests.check.simulated import find_exercise
from tests.check.test_exercises import JAPANESE, KEYS

SECONDS = 20  # so that a slow machine finds what a quick one does


def function_of(source, **names):
    namespace = {"np": np, "pd": pd, "stats": stats, "logsumexp": logsumexp, "smooth": smooth} | names
    define(source, namespace)
    name = re.findall(r"^def (\w+)", source, re.MULTILINE)[-1]
    return KEYS[name], namespace[name]


def told(source, *, declared=False, search=True, **names):
    """The verdict and its English card. Declared mistakes are left out, as in a lesson that has none."""
    key, function = function_of(source, **names)
    key = key if declared else replace(key, mistakes=[])
    clues = json.loads(json.dumps(find_clues(function, key, seconds=SECONDS))) if search else None
    verdict = judge(key, probe(function, key.cases), clues)
    assert not verdict.right and JAPANESE.search(verdict.headline.ja)
    return verdict, repr(verdict_card(key, verdict, "en"))


def marked(card):
    """The pieces of code that the card underlines."""
    pairs = re.findall(r"^ *\d+ \| (.*)\n    \| ([ ^]*)$", card, re.MULTILINE)
    return [line[slice(*found.span())] for line, marks in pairs for found in re.finditer(r"\^+", marks)]


CV_ERRORS = """
def cv_errors(learners, X, y, n_folds, rng):
    folds = np.array_split(rng.permutation(len(y)), n_folds)
    out, e = {}, []
    for name, m in learners.items():
        for f in folds:
            m.fit(np.delete(X, f, 0), np.delete(y, f))
            e.append(np.mean((y[f] - m.predict(X[f])) ** 2))
        out[name] = np.mean(e)
    return out
"""
NEVER_UPDATED = """
def choose_and_test(learners, X, y, train, validation, test):
    best, lowest = None, np.inf
    for key, learner in learners.items():
        learner.fit(X[train], y[train])
        if np.mean((y[validation] - learner.predict(X[validation])) ** 2) < lowest:
            best = key
    return best, np.mean((y[test] - learners[best].predict(X[test])) ** 2)
"""
LAST_COLUMN = """
def distrusted_fits(pareto_k, draws):
    limit, out = min(1 - 1 / np.log10(draws), 0.7), []
    for row in pareto_k:
        for k in row:
            bad = k > limit
        out.append(bad)
    return out
"""
EARLY_RETURN = """
def baseline_errors(y, folds):
    out = np.zeros(len(y))
    for f in folds:
        out[f] = (y[f] - np.delete(y, f).mean()) ** 2
        return out
"""
MINUS_TEST = """
def holdout_error(learner, X, y, train, test):
    learner.fit(X[-test], y[-test])
    return np.mean((y[test] - learner.predict(X[test])) ** 2)
"""
INTEGERS = """
def leave_group_out_errors(learner, X, y, groups):
    out = np.zeros_like(groups)
    for g in np.unique(groups):
        m = groups == g
        learner.fit(X[~m], y[~m])
        out[m] = (y[m] - learner.predict(X[m])) ** 2
    return out
"""
HELPER = """
def 平均(v):  # 全角
    return sum(v) / (len(v) - 1)

def mse(y, y_pred):
    print("checking")
    return 平均((y - y_pred.ravel()) ** 2)
"""
PAIRED = "def paired_difference(a, b):\n    d = a - b\n    return d.mean(), "
R_SQUARED = "def r_squared(y, p):\n    return "


@pytest.mark.parametrize(
    ("source", "slip", "pieces"),
    [
        (CV_ERRORS, Slip.NOT_RESET, ["e"]),
        (NEVER_UPDATED, Slip.NOT_UPDATED, ["lowest"]),
        (LAST_COLUMN, Slip.OVERWRITTEN, ["bad = k > limit"]),
        (EARLY_RETURN, Slip.EARLY_RETURN, ["return out"]),
        (MINUS_TEST, Slip.NEGATIVE_INDEX, ["X[-test]", "y[-test]"]),
        (INTEGERS, Slip.INTEGERS, ["np.zeros_like(groups)"]),
        (HELPER, Slip.BOUND, ["len(v) - 1"]),
        (PAIRED + "d.std(ddof=1) / np.sqrt(8)", Slip.FIXED_NUMBER, ["8"]),
        (PAIRED + "d.std(ddof=1) / (len(d) ** 1/2)", Slip.BRACKETS, ["len(d) ** 1/2"]),
        (PAIRED + "d.std(ddof=1) / np.sqrt(len(errors))", Slip.OUTSIDE_VARIABLE, ["errors"]),
        (
            R_SQUARED + "1 - np.sum(y - p) ** 2 / np.var(y) / len(y)",
            Slip.ORDER_OF_STEPS,
            ["np.sum(y - p) ** 2"],
        ),
        (
            R_SQUARED + "1 - sum((y - p)^2) / sum((y - y.mean())^2)",
            Slip.CARET,
            ["(y - p)^2", "(y - y.mean())^2"],
        ),
        ("def seed_variation(v):\n    return v.std(axis=1) / v.mean()", Slip.AXIS, ["v.mean()"]),
    ],
)
def test_a_slip_is_located_and_its_repair_is_not_shown(source, slip, pieces):
    verdict, card = told(source, errors=np.zeros(8))
    assert verdict.cause == SLIPS[slip].name and "every visible case pass" in card
    assert marked(card) == pieces
    quoted = re.findall(r"^ *(\d+) \| (.*)$", card, re.MULTILINE)
    assert quoted and all(source.split("\n")[int(number) - 1] == line for number, line in quoted)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "def holdout_split(X, y, f, rng):\n    i, k = rng.permutation(len(y)), int(f * len(y))\n"
            "    return X[i[:k]], X[i[k:]], y[i[:k]], y[i[k:]]",
            Slip.ROWS,
        ),
        (
            "def distrusted_fits(k, S):\n    return (k > np.min(1 - 1 / np.log10(S), 0.7)).any(axis=1)",
            Slip.FUNCTION,
        ),
        (
            "def rolling_half_widths(s, window, rank):\n    out = []\n    for t in range(window, len(s)):\n"
            "        recent = s[t - window : t]\n        recent.sort()\n        out.append(recent[rank - 1])\n"
            "    return out",
            Slip.SHARED,
        ),
    ],
)
def test_an_edit_that_helps_only_by_accident_is_not_the_one_reported(source, cause):
    assert told(source)[0].cause == SLIPS[cause].name


def test_two_slips_are_both_located():
    _, card = told("def seed_variation(v):\n    spread = v.var(axis=1)\n    return spread / v.mean()")
    assert "second change" in card and sorted(marked(card)) == ["v.mean()", "v.var(axis=1)"]


def test_a_declared_mistake_is_named_behind_a_slip():
    verdict, card = told(R_SQUARED + "np.corrcoef(y, p)[0, 1] ^ 2", declared=True)
    assert marked(card) == ["np.corrcoef(y, p)[0, 1] ^ 2"]
    assert "another mistake: “Squared correlation”" in card and verdict.mistake is None


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("e * len(y)", "`expected * len(y)`"),
        ("e / np.sqrt(len(folds))", "`expected / sqrt(len(folds))`"),
        ("e - np.log(len(y))", "`expected - log(len(y))`"),
        ("e * 100", "always 100 times"),
        ("e + 1", "by +1"),
        ("-e", "opposite sign"),
        ("e[:-1]", "lacks values at the end"),
        ("np.append(0, e)", "extra values at the start"),
        ("np.cumsum(e) / np.arange(1, len(e) + 1)", "running mean"),
        ("np.sort(e)", "another order"),
        ("np.roll(e, 1)", "one place too late"),
        ("e.round(1)", "rounded"),
        ("e.astype(int)", "fractions are cut off"),
        ("e[-1]", "only the last of"),
        ("np.append(0, e[1:])", "exactly 0 at [0]"),
        ("np.append(e[0], e[1:] * y[1:])", "only the first value"),
        ("np.append(e[:2], e[2:] * y[2:])", "first difference, at [2]"),
    ],
)
def test_a_difference_is_described(change, words):
    source = EARLY_RETURN.replace("        return out", f"    e = out\n    return {change}")
    assert words in told(source, search=False)[1]


@pytest.mark.filterwarnings("error")
def test_describing_an_infinite_result_gives_no_warning():
    source = EARLY_RETURN.replace("        return out", "    return np.append(out[:-1], np.inf)")
    assert "is infinite" in told(source, search=False)[1]


def test_the_first_nan_is_pointed_to():
    source = (
        "def log_returns(p):\n    p = pd.Series(p)\n    r = p[1:] / p[:-1]\n    return np.log(r.values)[1:]"
    )
    verdict, card = told(source)
    assert verdict.cause == SIGNS[Sign.FIRST_NAN].name and marked(card) == ["r = p[1:] / p[:-1]"]


def test_an_assumption_about_the_rows_is_found():
    source = """
def pointwise_logo_elpd(log_lik, group_log_lik, groups):
    lw, k = smooth(-group_log_lik)
    return logsumexp(np.repeat(lw, np.bincount(groups), axis=1) + log_lik, axis=0), k
"""
    assert "right once the rows are sorted by `groups`" in told(source)[1]


@pytest.mark.parametrize(
    ("fitting", "expected"),
    [
        ("learner.fit(X[train[1:]], y[train[1:]])", fits.WRONG_ROWS),
        ("learner.fit(X[train], y[train[::-1]])", fits.UNPAIRED),
        ("learner.fit(X[train] ** 2, y[train])", fits.OTHER_PREDICTORS),
        ("learner = learner.spy.learner().fit(X, y)", fits.NEVER_FITTED),
        ("learner.fit(X[train], y[train]); y = y[::-1]", fits.ALL_RIGHT),
    ],
)
def test_what_the_learner_saw_is_compared(fitting, expected):
    source = MINUS_TEST.replace("learner.fit(X[-test], y[-test])", fitting)
    assert expected.seen.en in told(source, search=False)[1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return y[len(y)]", "position 3 is asked for on an axis of size 3"),
        ("return y - y[1:]", "`y` (3,)"),
        ("return length(y)", "R's `length`"),
        ("return y[len(y) / 2]", "not an integer"),
        ("return max(y, y_pred)", "one yes or no"),
        ("return list(y) ** 2", "plain list"),
        ("return y.sort().mean()", "`None`"),
    ],
)
def test_a_crash_is_translated(line, words):
    verdict, card = told(f"def mse(y, y_pred):\n    {line}")
    assert verdict.status is Status.CRASHED and words in card and line in card


def test_a_changed_argument_fails_unless_the_key_is_from_before_that_rule():
    source = "def mse(y, y_pred):\n    y_pred -= y.reshape(y_pred.shape)\n    return np.mean(y_pred**2)"
    assert "changes its argument `y_pred`" in told(source)[1]
    key, function = function_of(source)
    old = replace(key, right=[[{"calls": seen["calls"]} for seen in run] for run in key.right])
    assert judge(old, probe(function, old.cases)).right


def test_a_search_ends_endless_edits_and_leaves_the_notebook_as_it_was(capfd):
    source = """
def log_returns(prices):
    out, t = np.array([]), 0
    while t < len(prices) - 1:
        try:
            seen.append(t)
            out = np.append(out, np.log(prices[t + 1]) / np.log(prices[t]) ** 3)
            t = t + 1
        except:
            pass
    return out
"""
    seen, tracing = [], sys.gettrace()
    key, function = function_of(source, seen=seen)
    assert find_clues(function, key)["repairs"] == []
    assert seen == [] and sys.gettrace() is tracing and capfd.readouterr() == ("", "")


def test_code_that_writes_files_is_not_run_again(tmp_path):
    path = tmp_path / "y.txt"
    key, function = function_of(
        "def mse(y, p):\n    np.savetxt(path, y)\n    return np.sum(y - p)", path=path
    )
    assert find_clues(function, key)["repairs"] == [] and not path.exists()


def test_hidden_cases_change_no_word():
    key, function = function_of(CV_ERRORS)
    hidden = hidden_key(find_exercise(key.id), key, "a secret")
    first, second = (
        judge(k, probe(function, k.cases), find_clues(function, k, seconds=SECONDS)) for k in (key, hidden)
    )
    assert first == second and first.cause.en


TEXT = st.sampled_from([*Slip, *Sign, "y", "{it}", "<b>", "\ud800", "sum_for_mean"])
NUMBER = st.integers() | st.sampled_from([math.inf, None, "1"])
CLUE = st.fixed_dictionaries(
    {"kind": TEXT, "name": TEXT, "places": st.lists(st.tuples(NUMBER, TEXT, NUMBER, NUMBER), max_size=2)}
)
CLUES = st.fixed_dictionaries(
    {
        "repairs": st.lists(CLUE, max_size=3),
        "signs": st.lists(CLUE, max_size=2),
        "rivals": st.lists(CLUE, max_size=3),
        "then": st.none() | TEXT,
        "shapes": st.dictionaries(TEXT, st.lists(NUMBER, max_size=2), max_size=1),
    }
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(CLUES | st.lists(TEXT), st.sampled_from([lambda y, p: 1.5, lambda y, p: y[9], lambda y, p: "a"]))
def test_forged_clues_award_nothing(clues, function):
    key = KEYS["mse"]
    observations = probe(function, key.cases)
    verdict = judge(key, observations, clues)
    assert verdict.status is judge(key, observations).status
    assert "<b><b>" not in verdict_card(key, verdict, "ja")._repr_html_().encode().decode()


def test_every_explanation_speaks_both_languages():
    assert set(SLIPS) == set(Slip) and set(SIGNS) == set(Sign)
    constants = [value for module in (fits, inputs, parts, relation_words) for value in vars(module).values()]
    for words in [*SLIPS.values(), *SIGNS.values(), *crashes.TRANSLATIONS.values(), *constants]:
        for text in (
            getattr(words, field.name) for field in fields(Explanation) if isinstance(words, Explanation)
        ):
            english, japanese = (
                {name for _, name, _, _ in Formatter().parse(side)} - {None} for side in text
            )
            assert english == japanese and not JAPANESE.search(text.en), text
            assert JAPANESE.search(text.ja) or text.en == "", text


STALE_COLUMN = """
def pointwise_lppd(log_lik):
    for i in range(log_lik.shape[1]):
        col = log_lik[:, i]
    return [np.sin(col[0]) for i in range(log_lik.shape[1])]
"""
COMPOUNDED = """
def bootstrap_interval(losses, resamples, level):
    means = []
    for r in resamples:
        losses = losses[r]
        means.append(losses.mean())
    return np.quantile(means, [(1 - level) / 2, (1 + level) / 2])
"""
SORTED_BUFFER = """
def rolling_half_widths(scores, window, rank):
    recent, out = list(scores[:window]), []
    for s in scores[window:]:
        recent.sort()
        out.append(recent[rank - 1])
        recent = recent[1:] + [s]
    return out
"""
ZIPPED = """
def pairwise_auc(y, s):
    return np.mean([(a > b) + (a == b) / 2 for a, b in zip(s[y == 1], s[y == 0])])
"""
ONE_LIST = "def mse(y, p):\n    a = b = []\n    a.extend(y)\n    b.extend(p)\n    return np.ptp(np.sin(y))"
BY_LABEL = """
def scaled_interval(residuals, scales, new, new_scales, rank):
    s = pd.Series(residuals / scales).abs().sort_values()
    return new - s[rank - 1] * new_scales, new + s[rank - 1] * new_scales
"""
RANKED_WITH_SIGNS = """
def scaled_interval(residuals, scales, new, new_scales, rank):
    i = np.argsort(residuals / scales)[rank - 1]
    q = abs(residuals[i]) / scales[i]
    return new - q * new_scales, new + q * new_scales
"""
RESHAPED = """
def polynomial_features(x, degree):
    return np.array([x**k for k in range(degree + 1)]).reshape(len(x), degree + 1)
"""


@pytest.mark.parametrize(
    ("source", "sign", "piece"),
    [
        (STALE_COLUMN, Sign.LEFTOVER, "col"),
        (COMPOUNDED, Sign.OVERWRITTEN_ARGUMENT, "losses"),
        (SORTED_BUFFER, Sign.SORTED_IN_PLACE, "recent.sort()"),
        (ZIPPED, Sign.UNEQUAL_ZIP, "zip(s[y == 1], s[y == 0])"),
        (ONE_LIST, Sign.SHARED_LIST, "a = b = []"),
    ],
)
def test_a_habit_leads_where_no_edit_helps(source, sign, piece):
    verdict, card = told(source, declared=True)
    assert verdict.cause == SIGNS[sign].name and marked(card) == [piece]


@pytest.mark.parametrize(
    "source",
    [
        CV_ERRORS,
        NEVER_UPDATED,
        "def log_returns(p):\n    return [b / a for a, b in zip(p, p[1:])]",
        "def log_returns(p):\n    later = p[1:]\n    return [b / a for a, b in zip(p, later)]",
        "def log_returns(p, options={}):\n    return np.sin(p) * options.get('scale', 1)",
        COMPOUNDED.replace("losses = losses[r]", "losses = np.asarray(losses) + 0 * r"),
        SORTED_BUFFER.replace("recent.sort()", "recent = list(scores); recent.sort()"),
    ],
)
def test_what_a_loop_is_meant_to_do_is_no_habit(source):
    key, function = function_of(source)
    clues = find_clues(function, key, effort=0, seconds=SECONDS)
    assert clues["signs"] == []


@pytest.mark.parametrize(
    ("source", "slip"),
    [(BY_LABEL, Slip.CONTAINER), (RANKED_WITH_SIGNS, Slip.UNKNOWN), (RESHAPED, Slip.RESHAPE)],
)
def test_no_more_is_claimed_than_an_edit_proves(source, slip):
    assert told(source)[0].cause == SLIPS[slip].name


def test_a_failed_property_comes_with_the_result_and_the_variables():
    source = """
def stratified_folds(y, n_folds, rng):
    ones = np.array_split(rng.permutation(np.flatnonzero(y)), n_folds)
    return ones
"""
    assert re.search(r"you returned\n  \[\[\d.*  ones = \[\[\d", told(source)[1], re.DOTALL)


def test_a_value_that_should_be_picked_from_the_input_is_said_to_be():
    source = "def conformal_quantile(scores, coverage):\n    return np.mean(scores) + 0.001"
    assert "one of the values in `scores`" in told(source, search=False)[1]


def test_a_wrong_pick_is_given_by_its_rank():
    source = "def conformal_quantile(scores, coverage):\n    return np.sort(scores)[:2][-1]"
    assert "yours is number 2 and the expected one is number 5" in told(source, search=False)[1]


def test_an_offset_for_each_row_is_described():
    source = """
def new_group_log_lik(y, mu0, sigma0, sigma):
    return stats.norm.logpdf(y, mu0[:, None], np.hypot(sigma0, sigma)[:, None]) + sigma[:, None]
"""
    assert "in each of the rows of your result" in told(source, search=False)[1]


def test_one_value_that_is_right_by_chance_blames_no_loop():
    source = (
        "def rolling_half_widths(s, w, rank):\n    return [s[t - w + rank - 1] for t in range(w, len(s))]"
    )
    assert told(source, search=False)[0].cause != parts.ONLY_FIRST.name


def test_a_spoilt_comparison_is_not_taken_for_a_declared_mistake():
    source = """
def one_se_choice(candidates, errors):
    m = errors.mean(axis=1)
    return candidates[np.argmin(np.abs(m - (m.min() + errors[m.argmin()].std() / errors.shape[1] ** 0.5)))]
"""
    assert "another mistake" not in told(source, declared=True)[1]


MINUS_FOLD = """
def fold_errors(learner, X, y, folds):
    out = []
    for test in folds:
        train = -test
        out.append(np.mean((y[test] - learner.fit(X[train], y[train]).predict(X[test])) ** 2))
    return out
"""
SAME_START = """
def log_returns(prices):
    previous, out = prices[0], []
    for price in prices[1:]:
        out.append(np.log(price / previous))
    return out
"""
COUNTED = """
def stratified_folds(y, n_folds, rng):
    count = (y == 1).sum()
    ones = np.array_split(rng.permutation(count), n_folds)
    zeros = np.array_split(rng.permutation(len(y[y == 0])), n_folds)
    return [np.r_[a, b] for a, b in zip(ones, zeros)]
"""
ADDED = """
def stratified_folds(y, n_folds, rng):
    ones, zeros = (np.array_split(rng.permutation(np.flatnonzero(y == c)), n_folds) for c in (1, 0))
    return [a + b for a, b in zip(ones, zeros)]
"""
EMPTIED = """
def mean_group_loss(losses, groups):
    by_group = {}
    for group, loss in zip(groups, losses):
        by_group[group] = []
        by_group[group].append(loss)
    return np.mean([np.mean(some) for some in by_group.values()])
"""
ROUNDED = """
def conformal_quantile(scores, coverage):
    k = round((len(scores) + 1) * coverage)
    return np.inf if k > len(scores) else sorted(scores)[k - 1]
"""
MASKED = """
def mean_group_loss(losses, groups):
    return np.mean([np.mean(losses * (groups == g)) for g in set(groups)])
"""
WHOLE_TUPLE = """
def pointwise_psis_elpd(log_lik):
    weights = smooth(-log_lik)
    return logsumexp(weights + log_lik, axis=0), smooth(-log_lik)[1]
"""
SHIFTED = "def pointwise_lppd(a):\n    b = np.exp(a - a.max(axis=0))\n    return np.log(b.mean(axis=0))"


@pytest.mark.parametrize(
    ("source", "slip", "pieces"),
    [
        (MINUS_FOLD, Slip.NEGATIVE_INDEX, ["-test"]),
        (SAME_START, Slip.NOT_UPDATED, ["previous"]),
        (COUNTED, Slip.SUBSET, ["count", "len(y[y == 0])"]),
        (ADDED, Slip.JOINING, ["a + b"]),
        (EMPTIED, Slip.RESET, ["by_group[group] = []"]),
        (ROUNDED, Slip.ROUNDING, ["round((len(scores) + 1) * coverage)"]),
        (MASKED, Slip.MASKED, ["np.mean(losses * (groups == g))"]),
        (WHOLE_TUPLE, Slip.PARTS, ["smooth(-log_lik)"]),
        (SHIFTED, Slip.MISSING_TERM, ["np.log(b.mean(axis=0))"]),
    ],
)
def test_a_habit_is_proven_by_mending_it(source, slip, pieces):
    verdict, card = told(source)
    assert verdict.cause == SLIPS[slip].name and marked(card) == pieces
