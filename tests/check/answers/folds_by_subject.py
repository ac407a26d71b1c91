import numpy as np
import pandas as pd

from tests.check.simulated import diagnosed


def right_deals_like_cards(subjects, n_folds, rng):
    people = sorted(set(subjects))
    rng.shuffle(people)
    fold_of = {person: number % n_folds for number, person in enumerate(people)}
    return [[row for row, person in enumerate(subjects) if fold_of[person] == d] for d in range(n_folds)]


def right_group_kfold(subjects, n_folds, rng):
    from sklearn.model_selection import GroupKFold

    splitter = GroupKFold(n_folds, shuffle=True, random_state=rng.integers(10**6))
    return (test for _, test in splitter.split(subjects, groups=subjects))


def right_fills_the_smallest_fold(subjects, n_folds, rng):
    rows = pd.Series(subjects).groupby(subjects).indices
    folds = [[] for _ in range(n_folds)]
    for person in rng.permutation(list(rows)):
        min(folds, key=len).extend(rows[person])
    return folds


def right_masks(subjects, n_folds, rng):
    people, person = np.unique(subjects, return_inverse=True)
    fold = (rng.permutation(len(people)) % n_folds)[person]
    return [fold == d for d in range(n_folds)]


@diagnosed("subjects_split")
def wrong_sorts_then_deals_rows(subjects, n_folds, rng):
    order = np.argsort(subjects)
    return [order[d::n_folds] for d in rng.permutation(n_folds)]


@diagnosed("labels_returned")
def wrong_returns_people(subjects, n_folds, rng):
    people = pd.Series(pd.unique(subjects)).sample(frac=1, random_state=rng).tolist()
    return [people[d::n_folds] for d in range(n_folds)]


@diagnosed("never_shuffled")
def wrong_plain_group_kfold(subjects, n_folds, rng):
    from sklearn.model_selection import GroupKFold

    return [test for _, test in GroupKFold(n_folds).split(subjects, groups=subjects)]


@diagnosed(None)
def wrong_one_row_of_each(subjects, n_folds, rng):
    first_rows = rng.permutation(np.unique(subjects, return_index=True)[1])
    return np.array_split(first_rows, n_folds)


def right_np_where(subjects, n_folds, rng):
    labels = rng.permutation(np.unique(subjects))
    return [np.where(np.isin(subjects, labels[d::n_folds])) for d in range(n_folds)]


def right_np_argwhere(subjects, n_folds, rng):
    labels = rng.permutation(np.unique(subjects))
    return [np.argwhere(np.isin(subjects, labels[d::n_folds])) for d in range(n_folds)]


@diagnosed("empty_fold")
def wrong_leaves_a_fold_unused(subjects, n_folds, rng):
    labels = rng.permutation(np.unique(subjects))
    size = len(labels) // n_folds + 1
    return [np.flatnonzero(np.isin(subjects, labels[d * size : (d + 1) * size])) for d in range(n_folds)]
