"""The sampler's proposal: Student-t distributions, one for each region where the posterior may peak."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from foldwise.models.arrays import Array
from foldwise.models.distributions import standard_normal

DF = 6
MOST_ROUNDS = 60
NEGLIGIBLE_MASS = 1e-7
SMALLEST_SHARE = 0.05

LogDensity = Callable[[Array], Array]  # coordinates x points -> a log density for each, up to a constant


@dataclass(frozen=True)
class Guess:
    """A multivariate Student-t distribution, whose scale matrix is root @ root.T."""

    centre: Array
    root: Array

    @classmethod
    def around(cls, centre: Sequence[float] | Array, spread: Sequence[float] | Array) -> "Guess":
        return cls(np.array(centre, dtype=float), np.diag(spread).astype(float))

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        steps = standard_normal((len(self.centre), size), rng)
        # -2 log of a product of k uniforms is chi-squared with 2k degrees of freedom.
        steps *= np.sqrt(-DF / 2 / np.log(rng.random((DF // 2, size)).prod(axis=0)))
        points = self.root @ steps
        points += self.centre[:, None]
        return points

    def log_density(self, points: Array) -> Array:
        steps = np.linalg.inv(self.root) @ (points - self.centre[:, None])
        squares = np.square(steps, out=steps).sum(axis=0)
        return -(DF + len(self.centre)) / 2 * np.log(DF + squares) - np.linalg.slogdet(self.root)[1]


@dataclass(frozen=True)
class Proposal:
    """A mixture of guesses."""

    guesses: Sequence[Guess]
    shares: Array

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        if len(self.guesses) == 1:
            return self.guesses[0].draw(size, rng)
        counts = rng.multinomial(size, self.shares)
        points = np.hstack([guess.draw(n, rng) for guess, n in zip(self.guesses, counts, strict=True)])
        return points.take(rng.permutation(size), axis=1)

    def log_weights(self, log_posterior: LogDensity, points: Array) -> Array:
        """The log of posterior density over proposal density."""
        parts = [guess.log_density(points) for guess in self.guesses]
        log_proposal = parts[0] if len(parts) == 1 else special.logsumexp(parts, 0, b=self.shares[:, None])
        # A far-flung point may overflow. Its density is nil, so it simply gets no weight.
        with np.errstate(all="ignore"):
            log_weights = log_posterior(points) - log_proposal
        log_weights[~np.isfinite(log_weights)] = -np.inf
        return log_weights


def adapt(
    guesses: Sequence[Guess], log_posterior: LogDensity, size: int, rng: np.random.Generator
) -> Proposal:
    """Move each guess to the mean and covariance of the posterior near it, by importance sampling."""
    good_rounds = 0
    for _ in range(MOST_ROUNDS):
        # Weighting against the whole mixture gives each guess the part of the posterior that it covers best.
        mixture = Proposal(guesses, np.full(len(guesses), 1 / len(guesses)))
        pilots = [guess.draw(size, rng) for guess in guesses]
        log_weights = np.array([mixture.log_weights(log_posterior, points) for points in pilots])
        guesses, tempered = zip(*map(_refit, pilots, log_weights), strict=True)
        good_rounds += not any(tempered)
        if good_rounds == 2:
            break
    masses = np.exp(log_weights - log_weights.max()).sum(axis=1)
    masses /= masses.sum()
    kept = np.flatnonzero(masses > NEGLIGIBLE_MASS)
    shares = np.maximum(masses[kept], SMALLEST_SHARE)
    return Proposal([guesses[index] for index in kept.tolist()], shares / shares.sum())


def _refit(points: Array, log_weights: Array) -> tuple[Guess, bool]:
    """The points' weighted mean and covariance, and whether the weights had to be flattened first.

    Far from the posterior one point takes all the weight. Flattening until a tenth of them count makes
    the guess travel there in steps.
    """
    possible = np.isfinite(log_weights).sum()
    if possible < 20:
        raise ValueError("The posterior density is zero or overflows nearly everywhere. Rescale the data.")
    power = 1.0
    while True:
        weights = np.exp(power * (log_weights - log_weights.max()))
        weights /= weights.sum()
        if 1 / (weights @ weights) >= possible / 10:
            break
        power /= 2
    centre = points @ weights
    offsets = points - centre[:, None]
    try:
        return Guess(centre, np.linalg.cholesky((offsets * weights) @ offsets.T)), power < 1
    except np.linalg.LinAlgError:
        raise ValueError("The posterior collapses to a point or line. Are the data free of noise?") from None
