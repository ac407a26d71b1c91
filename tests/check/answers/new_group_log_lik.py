import numpy as np
import pandas as pd
from scipy import stats

from tests.check.simulated import diagnosed


def right_formula(y, mu0, sigma0, sigma):
    variance = (sigma0**2 + sigma**2).reshape(-1, 1)
    return -0.5 * (np.log(2 * np.pi * variance) + np.subtract.outer(mu0, y) ** 2 / variance)


def right_frame(y, mu0, sigma0, sigma):
    return pd.DataFrame([stats.norm(mu0, np.hypot(sigma0, sigma)).logpdf(score) for score in y]).T


def right_generator(y, mu0, sigma0, sigma):
    for mean, between, within in zip(mu0, sigma0, sigma, strict=True):
        yield np.log(stats.norm.pdf(y, mean, (between**2 + within**2) ** 0.5))


@diagnosed("sds_added")
def wrong_adds_spreads(y, mu0, sigma0, sigma):
    return [stats.norm.logpdf(y, mu0[s], sigma0[s] + sigma[s]) for s in range(len(mu0))]


@diagnosed("variance_for_sd")
def wrong_no_root(y, mu0, sigma0, sigma):
    return np.transpose([stats.norm.logpdf(score, mu0, sigma0**2 + sigma**2) for score in y])


@diagnosed("one_spread")
def wrong_as_in_lesson_6(y, mu0, sigma0, sigma):
    return stats.norm.logpdf(y[None, :], mu0[:, None], sigma[:, None])


@diagnosed("plug_in")
def wrong_point_estimates(y, mu0, sigma0, sigma):
    return stats.norm.logpdf(y, mu0.mean(), np.hypot(sigma0.mean(), sigma.mean()))


@diagnosed(None)
def wrong_centres_on_the_data(y, mu0, sigma0, sigma):
    return stats.norm.logpdf(y, y.mean(), np.hypot(sigma0, sigma)[:, None])
