import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foldwise.clinic import TRUE_EFFECTS, make_clinic
from foldwise.datasets import card
from foldwise.learners import LeastSquares, NearestNeighbours
from foldwise.reference import (
    baseline_errors,
    folds_by_subject,
    nested_cv,
    repaired_predictions,
    subject_mean_and_se,
)

RNG = np.random.default_rng(4)
X = RNG.normal(size=(41, 6)) * [1, 10, 1, 5, 1, 1]
Y = 0.7 * X[:, 0] + RNG.normal(size=41)
LABEL = RNG.permutation(41) % 4
FOLDS = [np.flatnonzero(d == LABEL) for d in range(4)]


def held_out(learner, **options):
    return cross_val_predict(learner, X, Y, cv=LeaveOneGroupOut(), groups=LABEL, **options)


def test_folds_hold_every_row_once_and_every_subject_whole():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        subjects = pd.Series([*"ab", *rng.choice(list("abcdefghij"), rng.integers(30))]).rename(lambda i: -i)
        n_folds = rng.integers(2, subjects.nunique() + 1)
        folds = folds_by_subject(subjects, n_folds, seed)
        assert len(folds) == n_folds and all(len(fold) for fold in folds)
        assert sorted(np.concatenate(folds)) == list(range(len(subjects)))
        assert sum(subjects.iloc[fold].nunique() for fold in folds) == subjects.nunique()


def test_repaired_predictions_are_a_pipelines():
    pipeline = make_pipeline(SelectKBest(f_regression, k=3), StandardScaler(), Ridge(5))
    with_constant = np.column_stack([X, np.full(41, 0.1)])
    assert repaired_predictions(Ridge(5), with_constant, Y, FOLDS, 3) == pytest.approx(held_out(pipeline))


def test_nested_cv_is_a_cross_validated_grid_search():
    sizes = [3, 6, 12]
    search = GridSearchCV(
        NearestNeighbours(1), {"k": sizes}, cv=LeaveOneGroupOut(), scoring="neg_mean_squared_error"
    )
    errors, winners = nested_cv({k: NearestNeighbours(k) for k in sizes}, pd.DataFrame(X), Y, FOLDS)
    assert errors == pytest.approx((Y - held_out(search, params={"groups": LABEL})) ** 2)
    assert len(set(winners)) > 1


def test_an_outer_folds_outcomes_cannot_change_its_winner():
    learners = {k: NearestNeighbours(k) for k in (1, 4, 15)} | {"line": LeastSquares()}
    winners = nested_cv(learners, X, Y, FOLDS)[1]
    for d in range(4):
        assert nested_cv(learners, X, np.where(d == LABEL, 50 * X[:, 1], Y), FOLDS)[1][d] == winners[d]


def test_the_baseline_is_scikit_learns_dummy():
    assert baseline_errors(Y, FOLDS) == pytest.approx((Y - held_out(DummyRegressor())) ** 2)


def test_with_equal_subjects_the_se_is_the_cluster_robust_one():
    subjects = np.arange(40) % 10
    fit = sm.OLS(Y[:40], np.ones(40)).fit(cov_type="cluster", cov_kwds={"groups": subjects})
    assert subject_mean_and_se(Y[:40], subjects) == pytest.approx((fit.params[0], fit.bse[0]))


def test_a_subject_counts_once_however_many_rows_it_has():
    assert subject_mean_and_se([1, 1, 1, 5], ["a", "a", "a", "b"]) == pytest.approx((3, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: folds_by_subject([7, 7, 8], 3, 0), "number of subjects, 2, but is 3"),
        (lambda: folds_by_subject(["a", None, "b"], 2, 0), "no label in row 1"),
        (lambda: subject_mean_and_se([1, 2], [7, 7]), r"holds \[7\]"),
        (lambda: subject_mean_and_se([1, 2, 3], [7, 8]), "3 rows but subjects has 2"),
        (lambda: nested_cv({1: LeastSquares()}, X, Y, FOLDS[:2]), "at least 3 folds, but folds holds 2"),
        (lambda: baseline_errors([1, np.nan], [[0], [1]]), "nan in row 1"),
    ],
)
def test_bad_arguments_are_quoted(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_clinic_follows_its_card():
    data = make_clinic(4000, visits=1, rng=0)
    fit = sm.OLS(data["fall"], sm.add_constant(data[[*TRUE_EFFECTS, "m001"]])).fit()
    assert fit.params.tolist() == pytest.approx([20, 7, -2, 1.5, 0], abs=0.45)
    assert fit.scale == pytest.approx(7**2 + 4**2, rel=0.07)
    assert "20 + 7 `m017` − 2 `m058` + 1.5 `m140`" in card("clinic")
