"""Mixing and quadrature error of every model at 40,000 draws, over many simulated data sets.

    python -m tests.benchmarks.bench_models

The error is the largest gap between `generalization_error` and a fine quadrature against the mixture of all
40,000 draws (or against the exact predictive, for the two conjugate regressions).
"""

import numpy as np

from foldwise.models import MODELS
from tests.lib.models import brute_force

SIZES = [(10, {}), (30, {}), (100, {}), (300, {})]
GROUPED_SIZES = [(20, {}), (130, {}), (400, {}), (200, {"groups": 100}), (1300, {"groups": 100})]


def survey(model, n, options, data_sets, rng):
    diagnostics, errors = [], []
    for _ in range(data_sets):
        posterior = model.fit(model.simulate(model.design(n, rng, **options), rng), 40_000, rng)
        diagnostics.append(posterior.diagnostics)
        for target in model.targets:
            slow = brute_force.generalization_error(posterior, target, nodes=101)
            errors.append(abs(posterior.generalization_error(target) - slow))
    sizes = [found.ess for found in diagnostics]
    extended, poor = sum(found.extended for found in diagnostics), sum(not found.ok for found in diagnostics)
    return f"{np.median(sizes):,.0f} | {min(sizes):,.0f} | {extended} | {poor} | {max(errors):.1e}"


def main():
    rng = np.random.default_rng(0)
    print("| Model | N | Data sets | Median ESS | Least ESS | Extended | Flagged | Largest GE error |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for model in MODELS.values():
        for n, options in GROUPED_SIZES if model.name == "hierarchical" else SIZES:
            data_sets = max(2000 // n, 10)  # small samples are the hard ones, and the cheap ones
            label = f"{n} in {options['groups']} groups" if options else n
            print(
                f"| {model.name} | {label} | {data_sets} | {survey(model, n, options, data_sets, rng)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
