import numpy as np
import pandas as pd

from tests.check.simulated import diagnosed


def right_dealt_like_cards(n, n_folds, rng=None):
    rows = list(range(n))
    if rng is not None:
        rng.shuffle(rows)
    return (rows[start::n_folds] for start in range(n_folds))


def right_sklearn(n, n_folds, rng=None):
    from sklearn.model_selection import KFold

    seed = None if rng is None else int(rng.integers(2**31))
    splitter = KFold(n_folds, shuffle=rng is not None, random_state=seed)
    return [test for _, test in splitter.split(np.zeros(n))]


def right_remainder_in_the_last(n, n_folds, rng=None):
    order = np.argsort(rng.random(n)) if rng else np.arange(n)
    size = n // n_folds
    return [order[d * size : (d + 1) * size if d < n_folds - 1 else n] for d in range(n_folds)]


def right_labels_as_in_r(n, n_folds, rng=None):
    labels = pd.Series(np.resize(np.arange(n_folds), n))
    if rng is not None:
        labels = labels.sample(frac=1, random_state=rng, ignore_index=True)
    return tuple(labels.index[labels == d] for d in range(n_folds))


@diagnosed("remainder_dropped")
def wrong_reshape(n, n_folds, rng=None):
    rows = rng.permutation(n) if rng else np.arange(n)
    return rows[: int(n / n_folds) * n_folds].reshape(n_folds, -1)


@diagnosed("gaps_between_folds")
def wrong_r_bounds(n, n_folds, rng=None):
    rows, size = rng.permutation(n) if rng else np.arange(n), n // n_folds
    return [rows[(d * size + 1) : ((d + 1) * size)] for d in range(n_folds)]


@diagnosed("folds_overlap")
def wrong_samples_each_fold(n, n_folds, rng=None):
    if rng is None:
        return np.array_split(range(n), n_folds)
    return [rng.choice(n, n // n_folds) for _ in range(n_folds)]


@diagnosed("never_shuffled")
def wrong_shuffles_inside_the_folds(n, n_folds, rng=None):
    folds = np.array_split(range(n), n_folds)
    return [rng.permutation(fold) for fold in folds] if rng else folds


@diagnosed("seed_ignored")
def wrong_global_generator(n, n_folds, rng=None):
    rows = np.arange(n)
    if rng is not None:
        np.random.shuffle(rows)
    return np.array_split(rows, n_folds)


@diagnosed("always_shuffled")
def wrong_default_generator(n, n_folds, rng=None):
    return np.array_split(np.random.default_rng(rng).permutation(n), n_folds)


@diagnosed("extra_fold")
def wrong_steps_through(n, n_folds, rng=None):
    rows = list(rng.permutation(n) if rng else range(n))
    return [rows[i : i + n // n_folds] for i in range(0, n, n // n_folds)]


@diagnosed(None)
def wrong_always_ten(n, n_folds, rng=None):
    return np.array_split(rng.permutation(n) if rng else np.arange(n), 10)
