import statistics

import numpy as np
import pandas as pd

from tests.check.simulated import diagnosed


def right_pandas(values, subjects):
    return pd.DataFrame({"v": values, "s": subjects}).groupby("s")["v"].mean().agg(["mean", "sem"])


def right_bincount(values, subjects):
    number = np.unique(subjects, return_inverse=True)[1]
    means = np.bincount(number, values) / np.bincount(number)
    return np.array([means.mean(), np.sqrt(means.var() / means.size)])


def right_plain_python(values, subjects):
    seen = {}
    for value, subject in zip(values, subjects, strict=True):
        seen.setdefault(subject, []).append(float(value))
    means = [statistics.mean(own) for own in seen.values()]
    return (number for number in (statistics.mean(means), statistics.stdev(means) / len(means) ** 0.5))


@diagnosed("rows_as_independent")
def wrong_ignores_subjects(values, subjects):
    return pd.Series(values).mean(), pd.Series(values).sem()


@diagnosed("root_of_row_count")
def wrong_counts_the_labels(values, subjects):
    means = [values[subjects == subject].mean() for subject in set(subjects)]
    return np.mean(means), np.std(means) / np.sqrt(len(subjects))


@diagnosed("sd_for_se")
def wrong_describes(values, subjects):
    return pd.Series(values).groupby(subjects).mean().describe()[["mean", "std"]]


@diagnosed(None)
def wrong_first_visit_only(values, subjects):
    first = pd.Series(values).groupby(subjects).first()
    return first.mean(), first.sem()
