import statistics

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tests.check.simulated import diagnosed


def right_population_variance(log_lik):
    draws, n = log_lik.shape
    return (np.var(log_lik, axis=0).sum() - np.sum(logsumexp(log_lik, axis=0) - np.log(draws))) / n


def right_pandas(log_lik):
    table = pd.DataFrame(log_lik)
    lppd = np.log(np.exp(table - table.max()).mean()) + table.max()
    return (table.var() - lppd).mean()


def right_loop_through_deviance(log_lik):
    deviance = 0
    for column in log_lik.T.tolist():
        deviance -= 2 * (logsumexp(column, b=1 / len(column)) - statistics.variance(column))
    return deviance / (2 * log_lik.shape[1])


@diagnosed("penalty_added")
def wrong_brackets(log_lik):
    return np.mean(-logsumexp(log_lik, axis=0, b=1 / len(log_lik)) - log_lik.var(axis=0))


@diagnosed("penalty_is_sd")
def wrong_std_and_direct(log_lik):
    table = pd.DataFrame(log_lik)
    return (table.std() - np.log(np.exp(table).mean())).mean()


@diagnosed("deviance_scale")
def wrong_as_r_prints_it(log_lik):
    lppd = sum(logsumexp(column) - np.log(len(column)) for column in log_lik.T)
    return -2 * (lppd - sum(np.var(column, ddof=1) for column in log_lik.T))


@diagnosed("wrong_divisor")
def wrong_len_is_draws(log_lik):
    elpd = np.sum(logsumexp(log_lik, axis=0) - np.log(len(log_lik)) - log_lik.var(axis=0))
    return -elpd / len(log_lik)


@diagnosed("mean_based_penalty")
def wrong_other_published_form(log_lik):
    lppd = logsumexp(log_lik, axis=0) - np.log(len(log_lik))
    return -np.mean(lppd - 2 * (lppd - np.mean(log_lik, axis=0)))


@diagnosed("exponentiated")
def wrong_underflows(log_lik):
    return np.mean(np.var(log_lik, axis=0) - np.log(np.mean(np.exp(log_lik), axis=0)))


@diagnosed(None)
def wrong_variance_of_everything(log_lik):
    return np.var(log_lik) - np.mean(logsumexp(log_lik, axis=0) - np.log(len(log_lik)))


@diagnosed("penalty_not_averaged")
def wrong_total_penalty(log_lik):
    lppd = logsumexp(log_lik, axis=0, b=1 / len(log_lik))
    return -lppd.mean() + log_lik.var(axis=0).sum()
