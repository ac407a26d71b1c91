"""What one worker does with one batch: simulate, fit and score."""

import math
import sys
import time
import warnings
from typing import Any, NamedTuple

import pandas as pd
from threadpoolctl import threadpool_limits

from foldwise.models import MODELS, PoorFitWarning
from foldwise.psis import ReliabilityWarning
from foldwise.study.plan import Batch
from foldwise.study.scoring import Criteria, score

# The target of a model that has only one: a new y at the fitted rows' x.
ONLY_TARGET = "new_y"


class Outcome(NamedTuple):
    batch: Batch
    rows: list[dict[str, Any]]
    peak_megabytes: float


def run_batch(batch: Batch, criteria: Criteria) -> Outcome:
    model = MODELS[batch.model]
    shape = {"groups": batch.groups} if batch.groups else {}
    design = model.design(batch.n, batch.rng("design"), **shape)
    rows = []
    # Threads would change the order of additions. Both warnings are counted in the rows instead.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ReliabilityWarning)
        warnings.simplefilter("ignore", PoorFitWarning)
        data = {i: model.simulate(design, batch.rng("data", i)) for i in {i for i, _ in batch.fits}}
        for dataset, seed in batch.fits:
            try:
                rows += _replicate(batch, data[dataset], dataset, seed, criteria)
            except Exception as error:
                error.add_note(f"In {batch.experiment}: {batch.model}, N = {batch.n}, data set {dataset}.")
                raise
    return Outcome(batch, rows, _peak_megabytes())


def _replicate(
    batch: Batch, data: pd.DataFrame, dataset: int, seed: int, criteria: Criteria
) -> list[dict[str, Any]]:
    """One fit, as one row for each of the model's targets."""
    started = time.thread_time()
    model = MODELS[batch.model]
    posterior = model.fit(data, draws=batch.draws, rng=batch.rng("sampler", dataset, seed))
    against_truth = batch.experiment != "noise"
    rows = [
        {
            "experiment": batch.experiment,
            "model": batch.model,
            "target": target or ONLY_TARGET,
            "n": batch.n,
            "groups": batch.groups,
            "dataset": dataset,
            "seed": seed,
            "ge": float(posterior.generalization_error(target)) if against_truth else math.nan,
            "entropy": float(posterior.entropy(target)) if against_truth else math.nan,
            **score(criteria, posterior, target),
            "rhat": float(posterior.diagnostics.rhat),
            "ess": float(posterior.diagnostics.ess),
            "ok": bool(posterior.diagnostics.ok),
            "extended": bool(posterior.diagnostics.extended),
        }
        for target in model.targets
    ]
    share = (time.thread_time() - started) / len(rows)
    return [row | {"cpu_seconds": share} for row in rows]


def _peak_megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
