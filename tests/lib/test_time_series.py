import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.tsatools import lagmat

from foldwise.datasets import load_nyse, load_sp500
from foldwise.learners import LeastSquares
from foldwise.reference import (
    choose_lag_order,
    lag_matrix,
    lag_order_errors,
    log_returns,
    rolling_origin_errors,
)

NYSE = load_nyse()
TEN = np.arange(1.0, 11.0)
OLS = LeastSquares()
seeds = pytest.mark.parametrize("seed", range(5))


def autoreg_error(series, order, start):
    forecasts = AutoReg(series[:start], lags=order).fit().apply(series).predict(start=start)
    return np.mean((series[start:] - forecasts) ** 2)


def test_log_returns_match_pandas_and_add_up():
    close = load_sp500().set_index("date")["close"]
    returns = log_returns(close)
    np.testing.assert_allclose(returns, np.log1p(close.pct_change())[1:], atol=1e-14)
    assert np.exp(returns.sum()) == pytest.approx(close.iloc[-1] / close.iloc[0])


@pytest.mark.parametrize("order", [1, 2, 9])
def test_lag_matrix_matches_statsmodels(order):
    X, y = lag_matrix(pd.Series(TEN**2, index=range(10, 0, -1)), order)
    expected_X, expected_y = lagmat(TEN**2, order, trim="both", original="sep")
    assert np.array_equal(X, expected_X) and np.array_equal(y, expected_y.ravel())


def test_order_zero_has_every_row_and_no_column():
    X, y = lag_matrix(TEN, 0)
    assert X.shape == (10, 0) and np.array_equal(y, TEN)


@pytest.mark.parametrize("learner", [OLS, LinearRegression()])
def test_errors_match_autoreg_even_if_the_learner_refuses_no_columns(learner):
    returns, orders = NYSE["log_return"].to_numpy()[:900], [5, 0, 1]
    expected = [autoreg_error(returns, order, 600) for order in orders]
    np.testing.assert_allclose(lag_order_errors(returns, iter(orders), learner, 600), expected, rtol=1e-8)
    assert choose_lag_order(returns, [0], learner, 400, 200) == (0, pytest.approx(expected[1], rel=1e-8))
    assert not hasattr(learner, "coef_")


def test_lags_lose_on_returns_and_save_36_percent_on_volume():
    assert choose_lag_order(NYSE["log_return"], range(11), OLS, 3630, 1210)[0] == 0
    volume = NYSE["log_volume"].to_numpy()
    order, error = choose_lag_order(volume, range(11), OLS, 3630, 1210)
    assert error == pytest.approx(autoreg_error(volume, order, 4840), rel=1e-8)
    assert 1 - error / autoreg_error(volume, 0, 4840) == pytest.approx(0.36, abs=0.005)


@seeds
def test_the_choice_follows_the_validation_period_and_ignores_the_test_period(seed):
    rng = np.random.default_rng(seed)
    series, orders = rng.normal(size=80), [4, 0, 2, 7]
    other = np.r_[series[:60], rng.normal(size=20)]
    (order, error), (other_order, other_error) = (
        choose_lag_order(s, orders, OLS, 40, 20) for s in (series, other)
    )
    assert order == other_order == orders[lag_order_errors(series[:60], orders, OLS, 40).argmin()]
    assert error == pytest.approx(lag_order_errors(series, [order], OLS, 60)[0]) and error != other_error


def test_a_spike_just_past_the_boundary_counts_for_every_order():
    series = np.random.default_rng(0).normal(size=60)
    series[40] = 1000
    assert (lag_order_errors(series, range(6), OLS, 40) > 990**2 / 20).all()


def test_rolling_origin_matches_scikit_learn_on_a_data_frame():
    X, y = lag_matrix(NYSE["log_volume"][:400], 3)
    frame = pd.DataFrame(X, index=range(len(y), 0, -1), columns=["a", "b", "c"])
    blocks = TimeSeriesSplit(4, test_size=50)
    expected = -cross_val_score(Ridge(), frame, y, cv=blocks, scoring="neg_mean_squared_error")
    errors = rolling_origin_errors(frame, y, Ridge(), len(y) - 200, 50)
    np.testing.assert_allclose(errors.reshape(4, 50).mean(axis=1), expected, rtol=1e-10)


@seeds
def test_rolling_origin_scores_every_row_and_never_uses_the_future(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(41, 2)), rng.normal(size=41)
    step, changed = int(rng.integers(1, 40)), int(rng.integers(11, 41))
    before = rolling_origin_errors(X, y, OLS, 10, step)
    y[changed:] += 5
    after = rolling_origin_errors(X, y, OLS, 10, step)
    assert len(before) == 31
    assert np.flatnonzero(before != after)[0] == changed - 10


def test_rolling_origin_with_no_columns_forecasts_the_mean_so_far():
    errors = rolling_origin_errors(np.empty((4, 0)), [1, 3, 8, 0], OLS, 2, 1)
    assert errors.tolist() == [36, 16]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (log_returns, ([5, 0, 2],), "row 1 .* is 0.0"),
        (log_returns, ([5],), "has 1"),
        (log_returns, ([5, np.nan],), "nan in row 1"),
        (lag_matrix, (TEN, 10), "order = 10 leaves none of the 10 rows"),
        (lag_matrix, (TEN, -1), "is -1"),
        (lag_order_errors, (TEN, [], OLS, 5), r"is \[\]"),
        (lag_order_errors, (TEN, 3, OLS, 8), "is 3"),
        (lag_order_errors, (TEN, [1.5], OLS, 5), "is 1.5"),
        (lag_order_errors, (TEN, [0, 3], OLS, 6), "Order 3 needs n_train of at least 7, but it is 6"),
        (lag_order_errors, (TEN, [1], OLS, 10), "n_train = 10 leaves none"),
        (choose_lag_order, (TEN, [1], OLS, 6, 4), "n_train = 6 plus n_validation = 4 leaves none"),
        (choose_lag_order, (TEN, [1], OLS, 6, 0), "n_validation must be at least 1"),
        (rolling_origin_errors, (TEN, TEN[1:], OLS, 5, 1), "10 rows but y has 9"),
        (rolling_origin_errors, (TEN, TEN, OLS, 5, 0), "step must be at least 1"),
        (rolling_origin_errors, (TEN, TEN, OLS, 12, 1), "n_train = 12 leaves none"),
    ],
)
def test_errors_quote_the_value(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
