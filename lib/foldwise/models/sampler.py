"""Independence Metropolis, for posteriors of a few parameters.

Proposals do not depend on the chain's state, so a whole chain's worth is drawn and scored in one
vectorised pass. The proposal is fixed before the chains start, which makes them ordinary Markov chains
with exactly the posterior as their target.
"""

from collections.abc import Callable, Sequence

import numpy as np

from foldwise.models.arrays import Array, Parameters
from foldwise.models.diagnostics import CHAINS, Diagnostics, diagnose
from foldwise.models.proposal import Guess, LogDensity, Proposal, adapt

PILOT_DRAWS = 1500
WARM_UP = 100
# After a poor run, the chains are made this many times longer and thinned to the same number of draws.
THINNING = (1, 4, 16, 64)
SEGMENT = 32


def sample(
    log_posterior: LogDensity,
    to_parameters: Callable[[Array], Parameters],
    guesses: Sequence[Guess],
    draws: int,
    rng: np.random.Generator,
) -> tuple[Parameters, Diagnostics]:
    """Draws stored chain after chain, from the first run that mixes or else the longest.

    `log_posterior` is a density over coordinates in which every real value is allowed, so it includes the
    Jacobian of `to_parameters`. Give one rough guess for each place where it may peak.
    """
    length = -(-draws // CHAINS)
    for thinning in THINNING:
        proposal = adapt(guesses, log_posterior, PILOT_DRAWS * min(thinning, 16), rng)
        chains = [_chain(proposal, log_posterior, length, thinning, rng) for _ in range(CHAINS)]
        parameters = to_parameters(np.hstack(chains)[:, :draws])
        diagnostics = diagnose(parameters.values(), extended=thinning > 1)
        if diagnostics.ok:
            break
        guesses = proposal.guesses
    return parameters, diagnostics


def _chain(
    proposal: Proposal, log_posterior: LogDensity, length: int, thinning: int, rng: np.random.Generator
) -> Array:
    """One chain (coordinates x length), run in pieces so that thinning costs no memory."""
    kept: list[Array] = []
    piece = -(-length // thinning)
    for start in range(0, length, piece):
        warm_up = 0 if kept else WARM_UP
        points = proposal.draw(1 + (warm_up + min(piece, length - start)) * thinning, rng)
        if kept:
            points[:, 0] = kept[-1][:, -1]
        log_weights = proposal.log_weights(log_posterior, points)
        # A move has probability min(1, new weight / current weight), and -log(uniform) is exponential.
        path = metropolis_path(log_weights, log_weights + rng.standard_exponential(len(log_weights)))
        kept.append(points.take(path[(warm_up + 1) * thinning :: thinning], axis=1))
    return np.hstack(kept)


def metropolis_path(log_weights: Array, bars: Array) -> np.ndarray:
    """Where a chain stands after each proposal, if it starts at 0 and moves to i when bars[i] > its weight.

    A Python loop would take a third of the whole fit. So the chain is cut into segments that step side by
    side, each from a guessed state, and are rerun from the end of the one before until no start changes.
    A segment forgets its start at its first easy move, so two passes nearly always give the loop's result.
    """
    size = len(bars)
    padded = np.full((2, size + -size % SEGMENT), -np.inf)
    padded[:, :size] = log_weights, bars
    weights, bars = padded.reshape(2, -1, SEGMENT).transpose(0, 2, 1).copy()
    moved = np.empty(bars.shape, dtype=bool)
    starts = weights[0].copy()
    while True:
        current = starts.copy()
        for weight, bar, move in zip(weights, bars, moved, strict=True):
            np.putmask(current, np.greater(bar, current, out=move), weight)
        if np.array_equal(starts[1:], current[:-1]):
            return np.maximum.accumulate(np.arange(size) * moved.T.ravel()[:size])
        starts[1:] = current[:-1]
