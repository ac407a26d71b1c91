import numpy as np
import pandas as pd
from scipy import stats

from tests.check.simulated import diagnosed


def right_multivariate_normal(y, groups, mu0, sigma0, sigma):
    for mean, between, within in zip(mu0, sigma0, sigma, strict=True):
        row = []
        for g in range(max(groups) + 1):
            members = y[groups == g] - mean
            covariance = between**2 + within**2 * np.eye(len(members))
            distance = members @ np.linalg.solve(covariance, members)
            row.append(-(np.linalg.slogdet(2 * np.pi * covariance)[1] + distance) / 2)
        yield row


def right_bincount(y, groups, mu0, sigma0, sigma):
    n = np.bincount(groups)
    means = np.bincount(groups, y) / n
    scatter = np.bincount(groups, y**2) - n * means**2
    noise = sigma[:, None] ** 2
    first = stats.norm.logpdf(means, mu0[:, None], np.sqrt(sigma0[:, None] ** 2 + noise / n))
    return first - scatter / noise / 2 - (n - 1) * np.log(2 * np.pi * noise) / 2 - np.log(n) / 2


def right_one_member_at_a_time(y, groups, mu0, sigma0, sigma):
    table = {}
    for g, members in pd.Series(y).groupby(groups):
        mean, variance, table[g] = mu0, sigma0**2, 0
        for score in members:
            table[g] += stats.norm.logpdf(score, mean, np.sqrt(variance + sigma**2))
            gain = variance / (variance + sigma**2)
            mean, variance = mean + gain * (score - mean), variance * (1 - gain)
    return pd.DataFrame(table)


@diagnosed("independent_members")
def wrong_sums_columns(y, groups, mu0, sigma0, sigma):
    rows = stats.norm.logpdf(y[:, None], mu0, np.hypot(sigma0, sigma))
    return pd.DataFrame(rows).groupby(groups).sum().T


@diagnosed("terms_dropped")
def wrong_only_the_mean(y, groups, mu0, sigma0, sigma):
    n = np.bincount(groups)
    spread = np.sqrt(sigma0[:, None] ** 2 + sigma[:, None] ** 2 / n)
    return stats.norm.logpdf(np.bincount(groups, y) / n, mu0[:, None], spread)


@diagnosed("wrong_spread")
def wrong_passes_the_variance(y, groups, mu0, sigma0, sigma):
    columns = []
    for g in sorted(set(groups)):
        members, n = y[groups == g], np.sum(groups == g)
        value = stats.norm.logpdf(members.mean(), mu0, sigma0**2 + sigma**2 / n) - np.log(n) / 2
        columns.append(value - n * members.var() / 2 / sigma**2 - (n - 1) / 2 * np.log(2 * np.pi * sigma**2))
    return np.array(columns).T


@diagnosed(None)
def wrong_group_mean_taken_as_known(y, groups, mu0, sigma0, sigma):
    rows = stats.norm.logpdf(
        (y - pd.Series(y).groupby(groups).transform("mean").to_numpy())[:, None], 0, sigma
    )
    return pd.DataFrame(rows).groupby(groups).sum().T


@diagnosed("order_of_appearance")
def wrong_unsorted_labels(y, groups, mu0, sigma0, sigma):
    members = [y[groups == g] for g in pd.unique(groups)]
    return [
        [stats.multivariate_normal.logpdf(v - m, cov=a**2 + b**2 * np.eye(len(v))) for v in members]
        for m, a, b in zip(mu0, sigma0, sigma, strict=True)
    ]
