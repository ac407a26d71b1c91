"""LOOCV by leverages beside scikit-learn's LeaveOneOut, and how it scales.

Run: python tests/benchmarks/bench_loocv.py
"""

import time
import tracemalloc

import numpy as np
import sklearn
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from threadpoolctl import threadpool_limits

from foldwise.datasets import load_auto
from foldwise.reference import loo_shortcut

DEGREES = range(1, 11)
SIZES = [1_000, 10_000, 100_000, 1_000_000]
TARGET = 100
# Linear growth has exponent 1, and quadratic 2. The allowance is for data outgrowing the processor's cache.
MAX_EXPONENT = 1.15


def curve(squared_errors, x, y):
    """Both sides get the same columns, in a basis that suits any solver."""
    scaled = np.interp(x, [x.min(), x.max()], [-1, 1])
    columns = np.polynomial.legendre.legvander(scaled, max(DEGREES))
    return np.array([squared_errors(columns[:, 1 : K + 1], y).mean() for K in DEGREES])


def refitted(X, y):
    # Quicker than cross_val_score, which would also run a scorer on every row.
    return (y - cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut())) ** 2


def timed(runs, *arguments):
    """The median CPU seconds, and the curve."""
    seconds = []
    for _ in range(runs):
        started = time.process_time()
        result = curve(*arguments)
        seconds.append(time.process_time() - started)
    return np.median(seconds), result


def peak_bytes(*arguments):
    tracemalloc.start()
    curve(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against_sklearn():
    x, y = load_auto()[["horsepower", "mpg"]].to_numpy().T
    ours, our_curve = timed(21, loo_shortcut, x, y)
    theirs, their_curve = timed(3, refitted, x, y)
    gap = np.abs(our_curve / their_curve - 1).max()
    print("| Auto, degrees 1 to 10 | Foldwise (ms) | scikit-learn (ms) | Ratio | Largest relative gap |")
    print("| --- | ---: | ---: | ---: | ---: |")
    print(f"| 392 rows | {ours * 1e3:.2f} | {theirs * 1e3:,.0f} | {theirs / ours:,.0f}x | {gap:.0e} |")
    print(f"\nTarget: {TARGET}x.\n")
    return theirs / ours >= TARGET and gap < 1e-8


def scaling():
    rng, costs = np.random.default_rng(0), []
    print("| Rows, degrees 1 to 10 | Time (ms) | Per row (µs) | Peak of arrays (MB) | Per row (bytes) |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for n in SIZES:
        x = rng.uniform(46, 230, n)
        y = 2000 / x + rng.normal(0, 4, n)
        seconds, peak = timed(3, loo_shortcut, x, y)[0], peak_bytes(loo_shortcut, x, y)
        costs.append([seconds, peak])
        print(
            f"| {n:,} | {seconds * 1e3:,.1f} | {seconds / n * 1e6:.2f} | {peak / 1e6:,.1f} | {peak / n:.0f} |"
        )
    exponents = np.polyfit(np.log(SIZES), np.log(costs), 1)[0]
    print(f"\nTime grows as n^{exponents[0]:.2f} and memory as n^{exponents[1]:.2f} (limit {MAX_EXPONENT}).")
    print("Memory is as tracemalloc sees it, which leaves out LAPACK's own working copies.")
    return exponents.max() <= MAX_EXPONENT


if __name__ == "__main__":
    print(f"scikit-learn {sklearn.__version__}, NumPy {np.__version__}; one thread, median CPU time.\n")
    with threadpool_limits(1):
        raise SystemExit(0 if all([against_sklearn(), scaling()]) else 1)
