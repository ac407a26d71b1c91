import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from foldwise.datasets import load_boston
from foldwise.learners import LeastSquares, NearestNeighbours
from foldwise.reference import (
    choose_and_test,
    holdout_error,
    holdout_split,
    scale_by_training,
    three_way_split,
)

BOSTON = load_boston()
TRAIN, TEST = range(100, 506), range(100)
seeded = pytest.mark.parametrize("seed", range(10))

# From lm in R 4.5.3, on MASS's Boston with the first 100 rows held out. The intercept comes first.
FROM_R = [
    (["crim"], 37.967878135637051, [24.495810705967997, -0.43030588383726459]),
    (["rm", "age"], 6.7806852074291362, [-23.794398545092847, 8.2263638460124895, -0.075675417218527302]),
    (
        ["tax", "lstat"],
        27.655037221046971,
        [37.654419203629907, -0.0076199377271631867, -0.89453621628509705],
    ),
]


def sample(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(40, 90), 3))
    return X, np.sin(X).sum(axis=1) + rng.normal(size=len(X)), three_way_split(len(X), 0.2, 0.25, rng)


@pytest.mark.parametrize(("columns", "error", "coefficients"), FROM_R)
def test_boston_matches_r(columns, error, coefficients):
    X, y = BOSTON[columns], BOSTON["medv"]
    for learner in (LeastSquares(), LinearRegression()):
        assert holdout_error(learner, X, y, TRAIN, TEST) == pytest.approx(error, rel=1e-8)
    fit = LeastSquares().fit(X[100:], y[100:])
    assert [fit.intercept_, *fit.coef_] == pytest.approx(coefficients, rel=1e-8)


@seeded
def test_the_error_matches_statsmodels_from_row_numbers_and_from_masks(seed):
    X, y, (train, _, test) = sample(seed)
    design = sm.add_constant(X)
    expected = np.mean((y[test] - sm.OLS(y[train], design[train]).fit().predict(design[test])) ** 2)
    masks = [np.isin(range(len(y)), rows) for rows in (train, test)]
    assert holdout_error(LeastSquares(), X, y, train, test) == pytest.approx(expected)
    assert holdout_error(LeastSquares(), X, y, *masks) == pytest.approx(expected)


def test_a_frame_is_taken_by_position_and_keeps_its_text_columns():
    frame = pd.DataFrame({"town": list("ababab")}, index=[5, 4, 3, 2, 1, 0])
    y = pd.Series([1, 5, 1, 5, 2, 8], index=frame.index)
    pipeline = make_pipeline(make_column_transformer((OneHotEncoder(), ["town"])), LinearRegression())
    assert holdout_error(pipeline, frame, y, [0, 1, 2, 3], [4, 5]) == pytest.approx((1 + 9) / 2)
    assert not hasattr(pipeline[-1], "coef_")


@seeded
def test_a_split_keeps_every_row_once_and_with_its_response(seed):
    rng = np.random.default_rng(seed)
    n, fraction = int(rng.integers(30, 200)), rng.uniform(0.1, 0.9)
    X = pd.DataFrame({"row": range(n)}, index=rng.permutation(n))
    X_train, X_test, y_train, y_test = holdout_split(X, X["row"], fraction, seed)
    assert sorted([*y_train, *y_test]) == list(range(n))
    assert [*X_train["row"], *X_test["row"]] == [*y_train, *y_test]
    assert abs(len(y_test) - n * fraction) <= 0.5
    assert list(holdout_split(X, X["row"], fraction, seed)[3]) == list(y_test)


def test_every_row_is_as_likely_as_any_other_to_be_held_out():
    rng, rows = np.random.default_rng(0), np.arange(10)
    two_way = np.concatenate([holdout_split(rows, rows, 0.3, rng)[3] for _ in range(1000)])
    three_way = np.concatenate([three_way_split(10, 0.2, 0.3, rng)[2] for _ in range(1000)])
    for held_out in (two_way, three_way):
        assert np.bincount(held_out.astype(int)) == pytest.approx([300] * 10, abs=60)


@seeded
def test_three_sets_partition_the_rows(seed):
    rng = np.random.default_rng(seed)
    n, fractions = int(rng.integers(20, 500)), rng.uniform(0.05, 0.4, 2)
    train, validation, test = three_way_split(n, *fractions, rng)
    assert sorted([*train, *validation, *test]) == list(range(n))
    assert [len(validation), len(test)] == pytest.approx(n * fractions, abs=0.5)


def test_scaling_matches_scikit_learn_even_with_a_constant_column():
    train, test = BOSTON[:100].assign(tenth=0.1), BOSTON[100:].assign(tenth=0.3)
    scaler = StandardScaler().fit(train)
    for scaled, raw in zip(scale_by_training(train, test), (train, test), strict=True):
        np.testing.assert_allclose(scaled, scaler.transform(raw), atol=1e-10)
        assert list(scaled) == list(raw) and scaled.index.equals(raw.index)


@seeded
def test_the_choice_matches_a_grid_search_and_ignores_the_test_responses(seed):
    X, y, (train, validation, test) = sample(seed)
    grid = {"n_neighbors": [1, 4, 15]}
    search = GridSearchCV(
        KNeighborsRegressor(), grid, scoring="neg_mean_squared_error", cv=[(train, validation)], refit=False
    )
    best = search.fit(X, y).best_params_["n_neighbors"]
    predictions = KNeighborsRegressor(best).fit(X[train], y[train]).predict(X[test])
    learners = {k: NearestNeighbours(k) for k in grid["n_neighbors"]}
    expected = (best, np.mean((y[test] - predictions) ** 2))
    assert choose_and_test(learners, X, y, train, validation, test) == pytest.approx(expected)
    y[test] = -100 * y[test]
    assert choose_and_test(learners, X, y, train, validation, test)[0] == best


SIX, LINE = np.arange(6.0), LeastSquares()


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (holdout_error, (LINE, SIX, SIX[:5], [0, 1], [2]), "X has 6 rows but y has 5"),
        (holdout_error, (LINE, SIX, [0, 1, np.nan, 3, 4, 5], [0, 1], [2]), "nan in row 2"),
        (holdout_error, (LINE, SIX, SIX, [0, 1, 2], [2, 3]), "starting with row 2"),
        (holdout_error, (LINE, SIX, SIX, [0, 1], [6]), "test holds row 6"),
        (holdout_error, (LINE, SIX, SIX, [0, 5], [-1]), "test holds row -1"),
        (holdout_error, (LINE, SIX, SIX, [0, 1], []), "test must be a list of row numbers"),
        (holdout_error, (LINE, SIX, SIX, [0, 1.5], [3]), "1.5"),
        (holdout_error, (LINE, SIX, SIX, [True, False], [3]), "needs 6 entries"),
        (holdout_split, (SIX, SIX, 20, 0), "but is 20"),
        (holdout_split, (SIX, SIX, 0.01, 0), "test_fraction=0.01, a held-out set would be empty"),
        (holdout_split, (SIX, SIX, 0.99, 0), "test_fraction=0.99, the training set would be empty"),
        (three_way_split, (100, 0.6, 0.5, 0), "validation_fraction=0.6 and test_fraction=0.5"),
        (three_way_split, (-3, 0.2, 0.2, 0), "but is -3"),
        (scale_by_training, (np.eye(3), np.eye(2)), "3 columns but X_test has 2"),
        (scale_by_training, (BOSTON[["rm", "age"]], BOSTON[["age", "rm"]]), r"\['age', 'rm'\]"),
        (choose_and_test, ({1: LINE}, SIX, SIX, [0, 1], [2, 3], [3]), "validation and test share 1"),
    ],
)
def test_bad_input_is_refused_with_its_value(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
