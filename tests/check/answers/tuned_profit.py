import numpy as np

from tests.check.simulated import diagnosed


@diagnosed("tuned_on_test")
def wrong_best_on_test(y_tune, p_tune, y_test, p_test, thresholds, gain):
    profit, t = max((sum(gain * y_test[p_test > t] - 1), t) for t in thresholds)
    return t, profit


@diagnosed("tuning_profit")
def wrong_never_tested(y_tune, p_tune, y_test, p_test, thresholds, gain):
    profit, t = max((sum(gain * y_tune[p_tune > t] - 1), t) for t in thresholds)
    return t, profit


@diagnosed("tuned_for_accuracy")
def wrong_fewest_errors(y_tune, p_tune, y_test, p_test, thresholds, gain):
    t = min(thresholds, key=lambda t: np.sum((p_tune > t) != y_tune))
    return t, sum(gain * y_test[p_test > t] - 1)


@diagnosed(None)
def wrong_best_starts_at_zero(y_tune, p_tune, y_test, p_test, thresholds, gain):
    def profit(y, p, t):
        return np.sum(gain * y[p > t] - 1)

    best, highest = thresholds[0], 0
    for t in thresholds:
        if profit(y_tune, p_tune, t) > highest:
            best, highest = t, profit(y_tune, p_tune, t)
    return best, profit(y_test, p_test, best)


@diagnosed(None)
def wrong_best_starts_at_minus_one(y_tune, p_tune, y_test, p_test, thresholds, gain):
    best, highest = thresholds[0], -1
    for t in thresholds:
        profit = np.sum(gain * y_tune[p_tune > t] - 1)
        if profit >= highest:
            best, highest = t, profit
    return best, np.sum(gain * y_test[p_test > best] - 1)
