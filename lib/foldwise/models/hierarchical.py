"""Normal observations in groups whose means are themselves normal."""

import numpy as np
import pandas as pd

from foldwise.models import sampler
from foldwise.models.arrays import Array, Parameters
from foldwise.models.base import LARGEST_MATRIX, require_count
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.distributions import NORMAL, STUDENT_4
from foldwise.models.location_scale import Locations, LocationScaleModel
from foldwise.models.quadrature import Truth

TRUE_SIGMA0 = 10.0
PRIOR_SCALE = 10.0


class Hierarchical(LocationScaleModel):
    """y ~ Normal(mu[group], sigma) and mu ~ Normal(mu0, sigma0).

    mu0 and sigma0 have Student-t(4, 0, 10) priors, and sigma a flat one. The target says what "one more
    observation" is: a further member of an existing group, or the first member of a new group.
    """

    name = "hierarchical"
    predictors = ("group",)
    targets = ("existing_groups", "new_group")
    fewest_rows = 2
    true_scale = 2.0

    def design(self, n: int, rng: np.random.Generator, groups: int = 10) -> pd.DataFrame:
        """n rows in all, shared as evenly as possible among groups 1, 2, ..."""
        require_count("groups", groups, 1)
        require_count("n", n, groups)
        return pd.DataFrame({"group": np.arange(n) * groups // n + 1})

    def true_mean(self, design: pd.DataFrame, rng: np.random.Generator) -> Array:
        codes, labels = pd.factorize(design["group"])
        return rng.normal(0, TRUE_SIGMA0, len(labels))[codes]

    def locations(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> Locations:
        if target == "new_group":
            return lambda rows: parameters["mu0"][None]
        labels = data["group"].tolist()
        for label in labels:
            if f"mu[{label}]" not in parameters:
                raise ValueError(
                    f"Group {label!r} was not in the fitted data. Use target='new_group' for it."
                )
        means = [parameters[f"mu[{label}]"] for label in labels]
        return lambda rows: np.stack(means[rows]) if len(means[rows]) > 1 else means[rows.start][None]

    def scales(self, parameters: Parameters, target: str | None) -> Array:
        if target == "new_group":
            return np.sqrt(parameters["sigma0"] ** 2 + parameters["sigma"] ** 2)
        return parameters["sigma"]

    def truth(self, data: pd.DataFrame, target: str | None) -> Truth:
        if target == "new_group":
            return Truth(NORMAL, np.zeros(len(data)), float(np.hypot(TRUE_SIGMA0, self.true_scale)))
        return super().truth(data, target)

    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        # Every row has the same prediction for a new group.
        return super().generalization_error(parameters, data[:1] if target == "new_group" else data, target)

    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        y = data["y"].to_numpy()
        codes, labels = pd.factorize(data["group"])
        if len(labels) * draws > LARGEST_MATRIX:
            raise ValueError(f"{draws} draws of {len(labels)} group means would take more than 4 GB.")
        sizes = np.bincount(codes)
        means = np.bincount(codes, y) / sizes
        within = float(np.sum((y - means[codes]) ** 2))
        if len(y) > len(labels) and np.sqrt(within) <= 1e-13 * np.linalg.norm(y):
            raise ValueError("y never varies within a group, so sigma has no posterior.")
        parameters, diagnostics = sampler.sample(_marginal_density(sizes, means, within), draws, rng)

        # Given those three parameters, each group's mean is exactly normal.
        mu0, between, noise = parameters["mu0"], parameters["sigma0"] ** 2, parameters["sigma"] ** 2
        group_means = rng.standard_normal((len(labels), draws))
        for size in np.unique(sizes):
            pull = noise / (noise + size * between)  # towards mu0
            trust, anchor = 1 - pull, pull * mu0
            deviation = np.sqrt(pull * between)
            for group in np.flatnonzero(sizes == size):
                group_means[group] *= deviation
                group_means[group] += anchor + trust * means[group]
        names = (f"mu[{label}]" for label in labels)
        return parameters | dict(zip(names, group_means, strict=True)), diagnostics


def _marginal_density(sizes: np.ndarray, means: Array, within: float) -> sampler.Density:
    """The posterior of mu0, sigma0 and sigma, with the groups' true means integrated out.

    A group's sample mean is then Normal(mu0, sqrt(sigma0^2 + sigma^2 / size)), so groups of one size enter
    only through their number and the mean and scatter of their sample means.
    """
    groups, within_df = len(sizes), sizes.sum() - len(sizes)
    alike = {size: means[sizes == size] for size in np.unique(sizes)}
    summaries = [(size, len(some), some.mean(), len(some) * some.var()) for size, some in alike.items()]
    grand_mean, noise_share = means.mean(), np.mean(1 / sizes)

    def log_posterior(parameters: Parameters) -> Array:
        mu0, sigma0, noise = parameters["mu0"], parameters["sigma0"], parameters["sigma"] ** 2
        deviance = within_df * np.log(noise) + within / noise
        for size, count, mean, scatter in summaries:
            variance = sigma0**2 + noise / size
            deviance += count * np.log(variance) + (scatter + count * (mu0 - mean) ** 2) / variance
        return -deviance / 2 - STUDENT_4.fall(mu0 / PRIOR_SCALE) - STUDENT_4.fall(sigma0 / PRIOR_SCALE)

    def constrain(points: Array) -> tuple[Parameters, Array]:
        # mu0 spreads with the two scales. Measuring it in units of its standard error undoes the funnel.
        sigma0, sigma = np.exp(points[1:])
        variance = (sigma0**2 + noise_share * sigma**2) / groups
        error = np.sqrt(variance)
        parameters = {"mu0": grand_mean + error * points[0], "sigma0": sigma0, "sigma": sigma}
        return parameters, np.log(error) + points[1] + points[2]

    sigma = np.sqrt(within / within_df) if within_df else means.std() or 1.0
    centre = np.array([0, np.log(np.hypot(means.std(), sigma / np.sqrt(sizes.sum()))), np.log(sigma)])
    spread = np.array([1, 1 / np.sqrt(groups), 1 / np.sqrt(within_df + 1)])
    return sampler.Density(log_posterior, constrain, centre, spread)
