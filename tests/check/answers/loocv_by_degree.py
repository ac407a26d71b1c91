import numpy as np

from foldwise.learners import Polynomial
from tests.check.simulated import diagnosed


@diagnosed("eight_rows_only")
def wrong_changes_only_the_size(x, y, max_degree):
    for K in range(1, max_degree + 1):
        tests = [np.arange(len(y)) == d for d in range(8)]
        yield np.mean([(np.polyval(np.polyfit(x[~t], y[~t], K), x[t]) - y[t]) ** 2 for t in tests])


@diagnosed(None)
def wrong_changes_only_the_count(x, y, max_degree):
    size = len(y) // 8
    for K in range(1, max_degree + 1):
        tests = [np.arange(len(y)) // size == d for d in range(len(y))]
        yield np.mean([np.mean((np.polyval(np.polyfit(x[~t], y[~t], K), x[t]) - y[t]) ** 2) for t in tests])


@diagnosed("removed_by_value")
def wrong_compares_values(x, y, max_degree):
    for K in range(1, max_degree + 1):
        predictions = [np.polyval(np.polyfit(x[x != value], y[x != value], K), value) for value in x]
        yield np.mean((y - predictions) ** 2)


@diagnosed("row_skipped")
def wrong_counts_from_one(x, y, max_degree):
    for K in range(1, max_degree + 1):
        fits = {i: np.polyfit(np.delete(x, i), np.delete(y, i), K) for i in range(1, len(y))}
        yield np.mean([(np.polyval(fit, x[i]) - y[i]) ** 2 for i, fit in fits.items()])


@diagnosed("fitted_to_all")
def wrong_fits_once(x, y, max_degree):
    return [np.mean((Polynomial(K).fit(x, y).predict(x) - y) ** 2) for K in range(1, max_degree + 1)]


@diagnosed(None)
def wrong_two_halves(x, y, max_degree):
    return [
        np.mean((Polynomial(K).fit(x[::2], y[::2]).predict(x) - y)[1::2] ** 2)
        for K in range(1, max_degree + 1)
    ]


@diagnosed(None)
def wrong_predictions_in_the_type_of_y(x, y, max_degree):
    curve = []
    for degree in range(1, max_degree + 1):
        predicted = np.zeros_like(y)
        for i in range(len(y)):
            predicted[i] = np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), degree), x[i])
        curve.append(np.mean((y - predicted) ** 2))
    return curve
