import math

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tests.check.simulated import diagnosed


def right_loop(new_log_lik, true_log_density):
    scores = []
    for column in new_log_lik.T.tolist():
        top = max(column)
        scores.append(top + math.log(sum(math.exp(value - top) for value in column) / len(column)))
    ratios = [true - mine for true, mine in zip(true_log_density, scores, strict=True)]
    return [-sum(scores) / len(scores), sum(ratios) / len(ratios)]


def right_series(new_log_lik, true_log_density):
    ge = -logsumexp(new_log_lik, axis=0, b=1 / len(new_log_lik)).mean()
    return pd.Series({"ge": ge, "excess": ge + np.mean(true_log_density)})


def right_generator(new_log_lik, true_log_density):
    losses = np.log(len(new_log_lik)) - np.logaddexp.reduce(new_log_lik)
    yield losses.mean()
    yield (losses + true_log_density).mean()


@diagnosed("mean_of_logs")
def wrong_grand_mean(new_log_lik, true_log_density):
    return -np.mean(new_log_lik), np.mean(true_log_density - new_log_lik)


@diagnosed("missing_log_s")
def wrong_sum(new_log_lik, true_log_density):
    ge = -np.mean([np.log(sum(np.exp(column))) for column in new_log_lik.T])
    return ge, ge + true_log_density.mean()


@diagnosed("exponentiated")
def wrong_underflow(new_log_lik, true_log_density):
    density = pd.DataFrame(np.exp(new_log_lik)).mean()
    return -np.log(density).mean(), (true_log_density - np.log(density)).mean()


@diagnosed("excess_sign")
def wrong_entropy_without_minus(new_log_lik, true_log_density):
    ge = np.log(len(new_log_lik)) - logsumexp(new_log_lik, axis=0).mean()
    return ge, ge - true_log_density.mean()


@diagnosed("wrong_scale")
def wrong_elpd(new_log_lik, true_log_density):
    elpd = sum(logsumexp(column, b=1 / len(column)) for column in new_log_lik.T)
    return elpd, true_log_density.sum() - elpd


@diagnosed(None)
def wrong_best_draw(new_log_lik, true_log_density):
    ge = -new_log_lik.max(axis=0).mean()
    return ge, ge + true_log_density.mean()
