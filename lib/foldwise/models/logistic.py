"""Logistic regression."""

import numpy as np
import pandas as pd
from scipy import special

from foldwise.models import sampler
from foldwise.models.arrays import BLOCK_CELLS, Array, Parameters, Seed, log_product, row_blocks
from foldwise.models.base import LogLikWriter, Model
from foldwise.models.data import clean, refuse
from foldwise.models.designs import uniform_design, with_intercept
from foldwise.models.diagnostics import Diagnostics
from foldwise.models.proposal import Guess

COEFFICIENTS = ("b1", "b2", "b3")


class Logistic(Model):
    """y ~ Bernoulli(inv_logit(b1 + b2 x1 + b3 x2)), with Student-t(4, 0, 1) priors."""

    name = "logistic"
    predictors = ("x1", "x2")
    fewest_rows = 1

    def design(self, n: int, rng: Seed) -> pd.DataFrame:
        return uniform_design(n, rng)

    def simulate(self, design: pd.DataFrame, rng: Seed) -> pd.DataFrame:
        x = with_intercept(clean(design, self.predictors), self.predictors)
        chance = special.expit(x @ np.array([0.8, -1.1, 0.1]))
        return design.assign(y=np.random.default_rng(rng).binomial(1, chance), true_mean=chance)

    def read(self, data: pd.DataFrame) -> pd.DataFrame:
        rows = super().read(data)
        y = rows["y"].to_numpy()
        refuse(rows["y"], (y != 0) & (y != 1), "0 or 1")
        return rows

    def sample(
        self, data: pd.DataFrame, draws: int, rng: np.random.Generator
    ) -> tuple[Parameters, Diagnostics]:
        against = self._against(data)

        # Separated data leave the prior's heavy tails in the posterior. In coordinates u, where
        # coefficients = 2 sinh(u), those tails are exponential, so the proposal covers them.
        def to_parameters(points: Array) -> Parameters:
            return dict(zip(COEFFICIENTS, 2 * np.sinh(points), strict=True))

        def log_posterior(points: Array) -> Array:
            values = 2 * np.sinh(points)
            # The prior is (4 + b^2)^(-5/2) and the Jacobian (4 + b^2)^(1/2).
            total = -2 * log_product(4 + values**2)
            for block in row_blocks(len(total), len(against)):
                factors = against @ values[:, block]
                np.exp(factors, out=factors)
                factors += 1
                loss = log_product(factors)
                overflowed = np.isinf(loss)
                if overflowed.any():
                    loss[overflowed] = _softplus(against @ values[:, block][:, overflowed]).sum(axis=0)
                total[block] -= loss
            return total

        guess = Guess.around([0, 0, 0], 1 / np.sqrt(4 + np.sum(against**2, axis=0) / 8))
        return sampler.sample(log_posterior, to_parameters, [guess], draws, rng)

    def log_lik_writer(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> LogLikWriter:
        against, values = self._against(data), _stack(parameters)

        def write(rows: slice, out: Array) -> None:
            np.negative(_softplus(np.matmul(against[rows], values, out=out)), out=out)

        return write

    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        x, values, chance = with_intercept(data, self.predictors), _stack(parameters), _true_chance(data)
        # Average the chance of each row's rarer outcome: 1 minus a number near 1 would lose it.
        one_is_rare = x @ values.mean(axis=1) < 0
        x[one_is_rare] *= -1
        rare = np.empty(len(x))
        # Single precision is good to 1e-6 here, and its exponential is much the faster.
        x, values = x.astype(np.float32), values.astype(np.float32)
        for rows in row_blocks(len(x), values.shape[1], 2 * BLOCK_CELLS):
            odds = x[rows] @ values
            with np.errstate(over="ignore"):
                np.exp(odds, out=odds)
            odds += 1
            rare[rows] = np.reciprocal(odds, out=odds).mean(axis=1)
        for row in np.flatnonzero(rare < 1e-30):  # lost to underflow
            rare[row] = special.expit(-(x[row] @ values).astype(float)).mean()
        truly = np.where(one_is_rare, chance, 1 - chance)
        return -float(np.mean(special.xlogy(truly, rare) + (1 - truly) * np.log1p(-rare)))

    def entropy(self, data: pd.DataFrame, target: str | None) -> float:
        chance = _true_chance(data)
        return float(np.mean(special.entr(chance) + special.entr(1 - chance)))

    def _against(self, data: pd.DataFrame) -> Array:
        """Rows that, times the coefficients, give the log odds against the observed outcome."""
        return with_intercept(data, self.predictors) * (1 - 2 * data["y"].to_numpy())[:, None]


def _stack(parameters: Parameters) -> Array:
    return np.stack([parameters[name] for name in COEFFICIENTS])


def _true_chance(data: pd.DataFrame) -> Array:
    chance = data["true_mean"].to_numpy()
    refuse(data["true_mean"], (chance < 0) | (chance > 1), "probabilities")
    return chance


def _softplus(values: Array) -> Array:
    """log(1 + exp(values)), in place. logaddexp never overflows but is many times slower."""
    if values.max() > 700:
        return np.logaddexp(0, values, out=values)
    np.exp(values, out=values)
    values += 1
    return np.log(values, out=values)
