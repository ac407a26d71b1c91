"""CPU time of psis_loo beside the installed ArviZ's loo. Run: python tests/benchmarks/bench_psis.py

ArviZ 1 needs Python 3.12; on 3.11 the newest is 0.23. Either works here. ArviZ 1 rounds the tail's length
down where R's loo and Foldwise round it up, which shows in the last column.
"""

import time
import warnings

import arviz
import numpy as np
import xarray as xr
from threadpoolctl import threadpool_limits

from foldwise.reference import psis_loo

SHAPES = [(40_000, 10), (40_000, 100), (40_000, 1000), (4000, 1000), (1000, 10_000), (400, 20_000)]
RUNS, TARGET = 3, 3


def as_arviz(log_lik):
    """One chain holding the matrix itself, uncopied, so that both sides read the same memory."""
    groups = {
        "posterior": xr.Dataset({"mu": (("chain", "draw"), log_lik[None, :, 0])}),
        "log_likelihood": xr.Dataset({"y": (("chain", "draw", "observation"), log_lik[None])}),
    }
    return arviz.InferenceData(**groups) if arviz.__version__ < "1" else xr.DataTree.from_dict(groups)


def timed(function, *arguments, **options):
    """The median CPU seconds, and the result."""
    seconds = []
    for _ in range(RUNS):
        started = time.process_time()
        result = function(*arguments, **options)
        seconds.append(time.process_time() - started)
    return np.median(seconds), result


def main():
    rng = np.random.default_rng(0)
    print(f"ArviZ {arviz.__version__}, NumPy {np.__version__}; one thread, median CPU time of {RUNS} runs.\n")
    print("| Draws x observations | Order | Foldwise (ms) | ArviZ (ms) | Ratio | Largest gap in elpd or k |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    ratios = []
    for draws, observations in SHAPES:
        matrix = -0.5 * (rng.normal(size=observations) + rng.normal(0, 0.2, (draws, observations))) ** 2 - 1
        for order in "CF":
            log_lik = np.asarray(matrix, order=order)
            ours, loo = timed(psis_loo, log_lik)
            theirs, peer = timed(arviz.loo, as_arviz(log_lik), pointwise=True, reff=1.0)
            pointwise = peer.loo_i if arviz.__version__ < "1" else peer.elpd_i
            gap = np.abs([loo.pointwise - pointwise.values, loo.pareto_k - peer.pareto_k.values]).max()
            ratios.append(theirs / ours)
            print(
                f"| {draws:,} x {observations:,} | {order} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} "
                f"| {ratios[-1]:.1f}x | {gap:.0e} |"
            )
    print(f"\nSmallest ratio: {min(ratios):.1f}x (target {TARGET}x).")
    return min(ratios) >= TARGET


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        raise SystemExit(0 if main() else 1)
