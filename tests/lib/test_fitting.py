import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor

from foldwise.datasets import load_auto
from foldwise.learners import LeastSquares, NearestNeighbours, Polynomial
from foldwise.reference import bias_and_variance, mse, polynomial_features, polynomial_predict, r_squared

every_seed = pytest.mark.parametrize("seed", range(10))


@every_seed
def test_scores_match_scikit_learn(seed):
    y, y_pred = np.random.default_rng(seed).normal(size=(2, 17))
    assert mse(list(y), y_pred[:, None]) == pytest.approx(metrics.mean_squared_error(y, y_pred))
    assert r_squared(y, pd.DataFrame(y_pred)) == pytest.approx(metrics.r2_score(y, y_pred))


def test_series_are_paired_by_position():
    assert mse(pd.Series([1, 2], index=[1, 0]), pd.Series([1, 2])) == 0


@pytest.mark.parametrize("degree", range(11))
def test_polynomials_match_statsmodels_on_horsepower_in_any_units(degree):
    x, y = load_auto()[["horsepower", "mpg"]].to_numpy().T
    expected = sm.OLS(y, polynomial_features((x - 138) / 92, degree)).fit().fittedvalues
    for moved in (x, x * 1e6, x * 1e-9, x + 2000):
        assert polynomial_predict(moved, y, moved, degree) == pytest.approx(expected, rel=1e-8)
        assert Polynomial(degree).fit(moved, y).predict(moved) == pytest.approx(expected, rel=1e-8)


@every_seed
def test_bias_and_variance_add_up_to_the_error(seed):
    rng = np.random.default_rng(seed)
    predictions, truth = rng.normal(1, 2, (9, 4)), rng.normal(size=4)
    assert sum(bias_and_variance(predictions, truth)) == pytest.approx(np.mean((predictions - truth) ** 2))


@every_seed
def test_learners_match_scikit_learn_inside_its_own_tools(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(30, 3)), rng.normal(size=30)

    def errors(learner, data=X):
        return cross_val_score(learner, data, y, cv=3, scoring="neg_mean_squared_error")

    assert errors(LeastSquares(), X * [1e9, 1, 1e-9]) == pytest.approx(errors(LinearRegression()))
    assert errors(NearestNeighbours(4)) == pytest.approx(errors(KNeighborsRegressor(4)))


@pytest.mark.parametrize("X", [np.empty((3, 0)), np.full((3, 1), 0.1)])
def test_least_squares_predicts_the_mean_when_it_has_nothing_to_go_on(X):
    assert LeastSquares().fit(X, [1, 2, 6]).predict(X[:2] + 1).tolist() == [3, 3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mse([1, np.nan], [1, 2]), "y has 1 missing.*nan in row 1"),
        (lambda: mse([1, 2], pd.Series([1, None], dtype="Int64")), "y_pred has 1 missing.*row 1"),
        (lambda: mse([1, 2, 3], [1, 2]), "y has 3 rows but y_pred has 2"),
        (lambda: mse(["1", "?"], [1, 2]), r"y must hold only numbers.*\?"),
        (lambda: mse([], []), "at least one row"),
        (lambda: mse(np.ones((2, 2)), [1, 2]), r"shape \(2, 2\)"),
        (lambda: r_squared([4, 4], [1, 2]), "every value is 4"),
        (lambda: polynomial_features([1, 2], 1.5), "degree.*1.5"),
        (lambda: polynomial_predict([1, 1, 2], [1, 2, 3], [0], 2), "3 distinct values of x, but there are 2"),
        (lambda: bias_and_variance(np.ones((3, 2)), [1, 2, 3]), "2 columns but truth has 3"),
    ],
)
def test_bad_input_is_quoted(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("learner", [LeastSquares(), Polynomial(2), NearestNeighbours(2)])
def test_a_lone_number_is_one_row_of_one_predictor(learner):
    learner.fit([1.0, 2, 4, 8], [3.0, 1, 4, 2])
    assert learner.predict(np.float64(5)).tolist() == learner.predict([[5]]).tolist()


@pytest.mark.parametrize("learner", [LeastSquares(), NearestNeighbours(2)])
def test_a_flat_row_of_several_predictors_is_refused(learner):
    learner.fit([[1.0, 2], [4, 8], [3, 1]], [3.0, 1, 4])
    with pytest.raises(ValueError, match=r"fitted to 2 columns, but predict was given shape \(2,\)"):
        learner.predict([1.0, 2])


@pytest.mark.parametrize("x", [[1, 1, 1, 1], [0, 5, 5, 0], [1e6, 2e6, 3e6, 3e6]])
def test_a_polynomial_with_too_few_points_warns_and_fits_as_numpy_does(x):
    y, new = [1, 4, 2, 8], np.array([0.5, 7])
    with pytest.warns(np.exceptions.RankWarning):
        expected = np.polynomial.Legendre.fit(x, y, 3)(new)
    with pytest.warns(np.exceptions.RankWarning):
        assert Polynomial(3).fit(x, y).predict(new) == pytest.approx(expected)
