"""Independence Metropolis with an adapted Student-t proposal, for posteriors of a few parameters.

Proposals do not depend on the chain's state, so a whole chain's worth is drawn and scored in one
vectorised pass, and only the comparisons run in Python. The proposal is fixed before the chains start,
which makes them ordinary Markov chains with exactly the posterior as their target.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.models.arrays import Array, Parameters
from foldwise.models.diagnostics import CHAINS, Diagnostics, diagnose

PROPOSAL_DF = 5
PILOT_DRAWS = 1500
PILOT_ROUNDS = 60
WARM_UP = 100
# After a poor run, the chains are made this many times longer and thinned to the same number of draws.
THINNING = (1, 4, 16, 64)


@dataclass(frozen=True)
class Density:
    """A posterior, seen from coordinates in which every real value is allowed."""

    log_posterior: Callable[[Parameters], Array]  # up to a constant
    # Coordinates x draws -> the parameters, and the log of the map's Jacobian determinant.
    constrain: Callable[[Array], tuple[Parameters, Array]]
    centre: Array  # rough guesses at the coordinates' means...
    spread: Array  # ...and standard deviations


@dataclass(frozen=True)
class Proposal:
    centre: Array
    root: Array  # Cholesky factor of the scale matrix

    def draw(self, density: Density, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Points (coordinates x size), and the log of posterior over proposal density at each."""
        steps = rng.standard_normal((len(self.centre), size))
        steps *= np.sqrt(PROPOSAL_DF / rng.chisquare(PROPOSAL_DF, size))
        squares = np.einsum("ij,ij->j", steps, steps)
        log_proposal = -(PROPOSAL_DF + len(self.centre)) / 2 * np.log(PROPOSAL_DF + squares)
        points = self.root @ steps
        points += self.centre[:, None]
        # A far-flung point may overflow. Its density is nil, so it is simply never accepted.
        with np.errstate(all="ignore"):
            parameters, log_jacobian = density.constrain(points)
            log_weights = density.log_posterior(parameters) + log_jacobian - log_proposal
        return points, np.where(np.isfinite(log_weights), log_weights, -np.inf)


def sample(density: Density, draws: int, rng: np.random.Generator) -> tuple[Parameters, Diagnostics]:
    """Draws stored chain after chain, from the first run that mixes or else the longest."""
    proposal = Proposal(density.centre, np.diag(density.spread))
    length = -(-draws // CHAINS)
    for thinning in THINNING:
        proposal = _adapt(proposal, density, PILOT_DRAWS * min(thinning, 16), rng)
        chains = [_chain(proposal, density, length, thinning, rng) for _ in range(CHAINS)]
        parameters, _ = density.constrain(np.hstack(chains)[:, :draws])
        diagnostics = diagnose(parameters.values(), extended=thinning > 1)
        if diagnostics.ok:
            break
    return parameters, diagnostics


def _adapt(proposal: Proposal, density: Density, size: int, rng: np.random.Generator) -> Proposal:
    """Move the proposal to the posterior's mean and covariance, by rounds of importance sampling."""
    untempered_rounds = 0
    for _ in range(PILOT_ROUNDS):
        points, log_weights = proposal.draw(density, size, rng)
        weights, tempered = _usable_weights(log_weights)
        centre = points @ weights
        offsets = points - centre[:, None]
        try:
            proposal = Proposal(centre, np.linalg.cholesky((offsets * weights) @ offsets.T))
        except np.linalg.LinAlgError:
            raise ValueError(
                "The posterior collapses to a point or a line. Are the data free of noise?"
            ) from None
        untempered_rounds += not tempered
        if untempered_rounds == 2:
            break
    return proposal


def _usable_weights(log_weights: Array) -> tuple[Array, bool]:
    """Normalised weights, flattened if need be until a tenth of the points count; and whether they were."""
    possible = np.isfinite(log_weights)
    if possible.sum() < 20:
        raise ValueError("The posterior density is zero or overflows nearly everywhere. Rescale the data.")
    log_weights = log_weights - log_weights.max()
    power = 1.0
    while True:
        weights = np.exp(power * log_weights)
        weights /= weights.sum()
        if 1 / (weights @ weights) >= possible.sum() / 10:
            return weights, power < 1
        power /= 2


def _chain(
    proposal: Proposal, density: Density, length: int, thinning: int, rng: np.random.Generator
) -> Array:
    """One chain (coordinates x length), run in pieces so that thinning costs no memory."""
    kept: list[Array] = []
    state, state_weight = proposal.centre, -np.inf
    piece = -(-length // thinning)
    for start in range(0, length, piece):
        warm_up = 0 if kept else WARM_UP
        size = (warm_up + min(piece, length - start)) * thinning
        points, log_weights = proposal.draw(density, size, rng)
        # Position 0 holds the state that this piece starts from.
        points = np.column_stack([state, points])
        log_weights = np.concatenate([[state_weight], log_weights])
        path = _metropolis(log_weights, rng)
        kept.append(points.take(path[(warm_up + 1) * thinning :: thinning], axis=1))
        state, state_weight = points[:, path[-1]], log_weights[path[-1]]
    return np.hstack(kept)


def _metropolis(log_weights: Array, rng: np.random.Generator) -> np.ndarray:
    """The position of the chain's state after each proposal, starting from position 0."""
    # A move is made with probability min(1, new weight / current weight), and -log(uniform) is exponential.
    bars = log_weights + rng.standard_exponential(len(log_weights))
    current = float(log_weights[0])
    states = np.array(
        [
            current := weight if bar > current else current
            for weight, bar in zip(log_weights.tolist(), bars.tolist(), strict=True)
        ]
    )
    return np.maximum.accumulate(np.arange(len(states)) * (states == log_weights))
