"""Normal observations in groups whose means are themselves normal."""

from functools import partial

import numpy as np
import pandas as pd

from foldwise.models import sampler
from foldwise.models.arrays import Array, Parameters, Seed
from foldwise.models.base import LARGEST_MATRIX, require_count
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.distributions import NORMAL, STUDENT_4, standard_normal
from foldwise.models.location_scale import Locations, LocationScaleModel
from foldwise.models.proposal import Guess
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

    def design(self, n: int, rng: Seed, groups: int = 10) -> pd.DataFrame:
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
        return super().generalization_error(
            parameters, data.head(1) if target == "new_group" else data, target
        )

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
        marginal = Marginal(sizes, means, within)
        parameters, diagnostics = sampler.sample(
            marginal.log_posterior, partial(marginal.to_parameters, rng=rng), marginal.guesses(), draws, rng
        )

        # Given those three parameters, each group's mean is exactly normal.
        mu0, between, noise = parameters["mu0"], parameters["sigma0"] ** 2, parameters["sigma"] ** 2
        group_means = standard_normal((len(labels), draws), rng)
        for size in np.unique(sizes):
            pull = noise / (noise + size * between)  # towards mu0
            trust, anchor = 1 - pull, pull * mu0
            deviation = np.sqrt(pull * between)
            for group in np.flatnonzero(sizes == size):
                group_means[group] *= deviation
                group_means[group] += anchor + trust * means[group]
        names = (f"mu[{label}]" for label in labels)
        return parameters | dict(zip(names, group_means, strict=True)), diagnostics


class Marginal:
    """The posterior with every mean integrated out, in the coordinates log sigma0, log sigma and log v.

    A group's sample mean is Normal(mu0, sqrt(sigma0^2 + sigma^2 / size)), so groups of one size enter only
    through their number and the mean and scatter of their sample means. The Student-t prior on mu0 is a
    normal one whose variance v is InverseGamma(2, 200), and given v, mu0 integrates out as well.
    """

    def __init__(self, sizes: np.ndarray, means: Array, within: float) -> None:
        self.means, self.within, self.within_df = means, within, int(sizes.sum()) - len(sizes)
        alike = {float(size): means[sizes == size] for size in np.unique(sizes)}
        self.sizes = np.array(list(alike))
        self.counts, self.size_means, self.scatters = np.array(
            [(len(some), some.mean(), len(some) * some.var()) for some in alike.values()]
        ).T

    def log_posterior(self, points: Array) -> Array:
        sigma0, sigma, v = np.exp(points)
        variances, estimate, error = self._pool(sigma0, sigma)
        misses = self.scatters[:, None] + self.counts[:, None] * (self.size_means[:, None] - estimate) ** 2
        deviance = np.sum(self.counts[:, None] * np.log(variances) + misses / variances, axis=0)
        deviance += 2 * self.within_df * points[1] + self.within / sigma**2
        deviance += np.log(1 + v / error) + estimate**2 / (v + error)
        log_prior = -STUDENT_4.fall(sigma0 / PRIOR_SCALE) - 3 * points[2] - 2 * PRIOR_SCALE**2 / v
        return log_prior - deviance / 2 + points.sum(axis=0)

    def to_parameters(self, points: Array, rng: np.random.Generator) -> Parameters:
        sigma0, sigma, v = np.exp(points)
        _, estimate, error = self._pool(sigma0, sigma)
        trust = v / (v + error)
        mu0 = trust * estimate + np.sqrt(trust * error) * rng.standard_normal(len(v))
        return {"mu0": mu0, "sigma0": sigma0, "sigma": sigma}

    def guesses(self) -> list[Guess]:
        """One for each way to account for the data: those that strain the priors give several peaks."""
        groups, rows = len(self.means), len(self.means) + self.within_df
        level, between = self.means.mean(), self.means.var()
        noise = self.within / self.within_df if self.within_df else between or 1.0

        # The data's overall level is put down to mu0, or else to the spread around a mu0 near 0.
        accounts = [(between, PRIOR_SCALE**2 + level**2 / 4)]
        if abs(level) > 2 * PRIOR_SCALE:
            accounts.append((between + level**2, PRIOR_SCALE**2))
        variances = []
        for spread, v in accounts:
            # That spread is put down to sigma0, or else to sigma.
            variances.append((spread + noise / rows, noise, v))
            if spread > (3 * PRIOR_SCALE) ** 2 or self.within_df < groups / 2:
                variances.append((min(spread / 4 + noise / rows, PRIOR_SCALE**2), spread + noise, v))
        deviations = [1 / np.sqrt(groups), 1 / np.sqrt(self.within_df + 1), 0.8]
        return [Guess.around(np.log(values) * [0.5, 0.5, 1], deviations) for values in variances]

    def _pool(self, sigma0: Array, sigma: Array) -> tuple[Array, Array, Array]:
        """The variance of a sample mean for each size; the data's estimate of mu0, and its variance."""
        variances = sigma0**2 + sigma**2 / self.sizes[:, None]
        precisions = self.counts[:, None] / variances
        error = 1 / precisions.sum(axis=0)
        return variances, np.sum(self.size_means[:, None] * precisions, axis=0) * error, error
