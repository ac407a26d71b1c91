"""The generalization error the slow way, sharing no code with the package."""

import numpy as np
from scipy import special, stats


def generalization_error(posterior, target=None, nodes=161):
    name, data = posterior.model.name, posterior.data
    draws = {column: values.to_numpy() for column, values in posterior.draws.items()}
    rows = data.drop(columns="y").value_counts(normalize=True).reset_index()
    if target == "new_group":
        return normal_loss(draws["mu0"], np.hypot(draws["sigma0"], draws["sigma"]), 0, np.sqrt(104), nodes)
    if name in ("linear", "misspecified_line"):
        return exact_normal_regression(data, list(posterior.model.predictors))
    return sum(row.proportion * row_loss(name, draws, row, nodes) for row in rows.itertuples())


def row_loss(name, draws, row, nodes):
    if name == "hierarchical":
        return normal_loss(draws[f"mu[{row.group}]"], draws["sigma"], row.true_mean, 2, nodes)
    if name == "michaelis_menten":
        return normal_loss(
            draws["m"] * row.x / (draws["k"] + row.x), draws["sigma"], row.true_mean, 0.8, nodes
        )
    plane = draws["b1"] + draws["b2"] * row.x1 + draws["b3"] * row.x2
    if name == "logistic":
        one, zero = special.expit(plane).mean(), special.expit(-plane).mean()
        return -row.true_mean * np.log(one) - (1 - row.true_mean) * np.log(zero)
    v, step = np.linspace(-7.5, 7.5, nodes, retstep=True)
    heights = []
    for y in row.true_mean + 2.5 * np.sinh(v):
        base = 1 + ((y - plane) / draws["sigma"]) ** 2 / 4
        heights.append(np.mean(3 / 8 / (draws["sigma"] * base**2 * np.sqrt(base))))
    return -step * np.sum(np.cosh(v) * stats.t.pdf(np.sinh(v), 4) * np.log(heights))


def normal_loss(locations, scales, true_mean, true_scale, nodes):
    z, step = np.linspace(-7, 7, nodes, retstep=True)
    log_peaks, log_heights = -np.log(scales * np.sqrt(2 * np.pi)), []
    for y in true_mean + true_scale * z:
        terms = log_peaks - ((y - locations) / scales) ** 2 / 2
        top = terms.max()
        log_heights.append(top + np.log(np.exp(np.maximum(terms - top, -100)).mean()))
    return -step * stats.norm.pdf(z) @ log_heights


def exact_normal_regression(data, predictors):
    x = np.column_stack([np.ones(len(data)), data[predictors]])
    hat, df = x @ np.linalg.pinv(x), len(x) - x.shape[1] - 1
    fitted = hat @ data["y"].to_numpy()
    scales = np.sqrt(np.sum((data["y"] - fitted) ** 2) / df * (1 + np.diag(hat)))
    z, step = np.linspace(-9, 9, 2001, retstep=True)
    y = data["true_mean"].to_numpy() + (2.5 if len(predictors) == 2 else 0.8) * z[:, None]
    return -step * np.mean(stats.norm.pdf(z) @ stats.t.logpdf(y, df, fitted, scales))
