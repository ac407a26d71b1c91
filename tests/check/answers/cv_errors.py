import numpy as np

from tests.check.simulated import diagnosed


@diagnosed("new_folds_each")
def wrong_shuffles_in_the_loop(learners, X, y, n_folds, rng):
    found = dict.fromkeys(learners, 0)
    for name, model in learners.items():
        label = rng.permutation(len(y)) % n_folds
        for test in (label == d for d in range(n_folds)):
            found[name] += np.mean((model.fit(X[~test], y[~test]).predict(X[test]) - y[test]) ** 2) / n_folds
    return found


@diagnosed("sum_over_folds")
def wrong_follows_the_sum(learners, X, y, n_folds, rng):
    found, label = dict.fromkeys(learners, 0), rng.permutation(len(y)) % n_folds
    for name, model in learners.items():
        for test in (label == d for d in range(n_folds)):
            found[name] += np.mean((model.fit(X[~test], y[~test]).predict(X[test]) - y[test]) ** 2)
    return found


@diagnosed("never_shuffled")
def wrong_fixed_seed(learners, X, y, n_folds, rng):
    from sklearn.model_selection import KFold

    splits = list(KFold(n_folds, shuffle=True, random_state=42).split(X))
    return {
        name: np.mean([np.mean((model.fit(X[a], y[a]).predict(X[b]) - y[b]) ** 2) for a, b in splits])
        for name, model in learners.items()
    }


@diagnosed("fitted_to_all")
def wrong_no_folds(learners, X, y, n_folds, rng):
    return {name: np.mean((model.fit(X, y).predict(X) - y) ** 2) for name, model in learners.items()}


@diagnosed(None)
def wrong_absolute_errors(learners, X, y, n_folds, rng):
    tests = [rng.permutation(len(y)) % n_folds] * n_folds
    tests = [label == d for d, label in enumerate(tests)]
    return {
        name: np.mean([abs(model.fit(X[~t], y[~t]).predict(X[t]) - y[t]).mean() for t in tests])
        for name, model in learners.items()
    }


@diagnosed("remainder_dropped")
def wrong_fold_size_rounded_to_nearest(learners, X, y, n_folds, rng):
    folds = np.split(rng.permutation(len(y)), round(len(y) / n_folds) * np.arange(1, n_folds))

    def error(learner, fold):
        learner.fit(np.delete(X, fold, axis=0), np.delete(y, fold))
        return np.mean((y[fold] - learner.predict(X[fold])) ** 2)

    return {name: np.mean([error(learner, fold) for fold in folds]) for name, learner in learners.items()}


@diagnosed(None)
def wrong_every_fold_taken_for_the_smallest(learners, X, y, n_folds, rng):
    found, label = dict.fromkeys(learners, 0), rng.permutation(len(y)) % n_folds
    for name, model in learners.items():
        for test in (label == d for d in range(n_folds)):
            squares = (model.fit(X[~test], y[~test]).predict(X[test]) - y[test]) ** 2
            found[name] += squares.sum() / (len(y) // n_folds) / n_folds
    return found
