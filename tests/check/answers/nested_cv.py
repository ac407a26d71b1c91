import copy

import numpy as np
import pandas as pd

from tests.check.simulated import diagnosed


def right_pooled_with_labels(learners, X, y, folds):
    label = np.zeros(len(y), dtype=int)
    for d, rows in enumerate(folds):
        label[rows] = d
    errors, winners = pd.Series(0.0, index=range(len(y))), []
    for d in range(len(folds)):
        total = dict.fromkeys(learners, 0.0)
        for e in set(range(len(folds))) - {d}:
            train, test = (label != d) & (label != e), label == e
            for key, model in learners.items():
                total[key] += np.sum((model.fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2)
        winners.append(min(total, key=total.get))
        model = copy.deepcopy(learners[winners[-1]]).fit(X[label != d], y[label != d])
        errors[label == d] = (model.predict(X[label == d]) - y[label == d]) ** 2
    return errors, np.array(winners)


def right_fits_each_pair_once(learners, X, y, folds):
    D, scores = len(folds), np.zeros((len(folds), len(learners)))
    for a in range(D):
        for b in range(a):
            train = np.concatenate([folds[d] for d in reversed(range(D)) if d not in (a, b)])
            for j, model in enumerate(learners.values()):
                squares = (model.fit(X[train], y[train]).predict(X) - y) ** 2
                scores[a, j] += squares[folds[b]].mean()
                scores[b, j] += squares[folds[a]].mean()
    winners, errors = [list(learners)[j] for j in scores.argmin(axis=1)], {}
    for key, test in zip(winners, folds, strict=True):
        learners[key].fit(np.delete(X, test, axis=0), np.delete(y, test))
        errors.update(zip(test, (learners[key].predict(X[test]) - y[test]) ** 2, strict=True))
    return (errors[row] for row in range(len(y))), iter(winners)


def right_refits_every_candidate(learners, X, y, folds):
    errors, winners = [None] * len(y), []
    for outer in folds:
        rest, results = [row for row in range(len(y)) if row not in outer], []
        for key, model in learners.items():
            mses = []
            for inner in (fold for fold in folds if fold is not outer):
                train = [row for row in rest if row not in inner]
                mses.append(np.mean((model.fit(X[train], y[train]).predict(X[inner]) - y[inner]) ** 2))
            results.append((np.mean(mses), key, model.fit(X[rest], y[rest]).predict(X[outer])))
        _, key, predictions = min(results)
        winners.append(key)
        for row, prediction in zip(outer, predictions, strict=True):
            errors[row] = (y[row] - prediction) ** 2
    learners[key].fit(X, y)
    return [errors, tuple(winners)]


@diagnosed("chosen_on_outer")
def wrong_one_loop(learners, X, y, folds):
    errors, winners = np.zeros(len(y)), []
    for test in folds:
        known, outcome = np.delete(X, test, axis=0), np.delete(y, test)
        squares = {
            key: (m.fit(known, outcome).predict(X[test]) - y[test]) ** 2 for key, m in learners.items()
        }
        winners.append(min(squares, key=lambda key: squares[key].sum()))
        errors[test] = squares[winners[-1]]
    return errors, winners


@diagnosed("tuning_score")
def wrong_not_nested(learners, X, y, folds):
    squares = {key: np.zeros(len(y)) for key in learners}
    for key, model in learners.items():
        for test in folds:
            model.fit(np.delete(X, test, axis=0), np.delete(y, test))
            squares[key][test] = (model.predict(X[test]) - y[test]) ** 2
    best = min(squares, key=lambda key: squares[key].mean())
    return squares[best], [best for _ in folds]


@diagnosed("own_inner_folds")
def wrong_inner_kfold(learners, X, y, folds):
    from sklearn.model_selection import KFold

    errors, winners = np.zeros(len(y)), []
    for test in folds:
        A, b, total = np.delete(X, test, axis=0), np.delete(y, test), dict.fromkeys(learners, 0)
        for i, j in KFold(3).split(A):
            for key, model in learners.items():
                total[key] += np.mean((model.fit(A[i], b[i]).predict(A[j]) - b[j]) ** 2)
        winners.append(min(total, key=total.get))
        errors[test] = (learners[winners[-1]].fit(A, b).predict(X[test]) - y[test]) ** 2
    return errors, winners


@diagnosed(None)
def wrong_errors_not_squared(learners, X, y, folds):
    errors, winners = np.zeros(len(y)), []
    for d, outer in enumerate(folds):
        total = dict.fromkeys(learners, 0)
        for inner in folds[:d] + folds[d + 1 :]:
            train = np.delete(np.arange(len(y)), [*outer, *inner])
            for key, model in learners.items():
                total[key] += np.mean((model.fit(X[train], y[train]).predict(X[inner]) - y[inner]) ** 2)
        winners.append(min(total, key=total.get))
        model = learners[winners[-1]].fit(np.delete(X, outer, axis=0), np.delete(y, outer))
        errors[outer] = y[outer] - model.predict(X[outer])
    return errors, winners


@diagnosed("last_candidate")
def wrong_refits_the_loop_variable(learners, X, y, folds):
    errors, winners = np.zeros(len(y)), []
    for d, outer in enumerate(folds):
        total = dict.fromkeys(learners, 0)
        for inner in folds[:d] + folds[d + 1 :]:
            train = np.delete(np.arange(len(y)), [*outer, *inner])
            for key, model in learners.items():
                total[key] += np.mean((model.fit(X[train], y[train]).predict(X[inner]) - y[inner]) ** 2)
        winners.append(min(total, key=total.get))
        model.fit(np.delete(X, outer, axis=0), np.delete(y, outer))
        errors[outer] = (y[outer] - model.predict(X[outer])) ** 2
    return errors, winners
