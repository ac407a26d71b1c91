"""Running a study: hand out the batches, save each as it returns, and gather the results."""

import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from foldwise.study import store
from foldwise.study.plan import Batch, Settings, plan
from foldwise.study.scoring import Criteria, fingerprint
from foldwise.study.worker import run_batch

# Called with the fits done, the fits in all, and the share of the work done.
Progress = Callable[[int, int, float], None]

# Losses keep six decimals, far finer than their Monte Carlo error, so that the results stay small.
LOSS_DECIMALS = 6
DECIMALS = {"k_max": 3, "rhat": 4, "ess": 0, "cpu_seconds": 4}


def run_study(
    criteria: Criteria,
    settings: Settings | None = None,
    *,
    out: str | Path | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    command: str | None = None,
) -> pd.DataFrame:
    """Run the experiments and return one row for each fit and target.

    `criteria` names functions from a draws x observations log-likelihood matrix to an elpd: a number, or an
    object with `.elpd`. It may instead be one function that returns several by name. That one is given a block
    of observations at a time and its elpds are added, which saves time and memory.

    With `out`, the work is saved as it is done, and a second call resumes it. `jobs=-1` uses every core.
    """
    settings = settings or Settings()
    folder = None if out is None else Path(out)
    record = {"command": command, "settings": asdict(settings), "criteria": fingerprint(criteria)}
    if folder:
        store.claim(folder, record)
    if not (folder and (folder / store.RESULTS).exists()):
        batches = plan(settings)
        with store.open_checkpoint(folder) as checkpoint:
            _run_missing(batches, criteria, checkpoint, jobs, progress)
            results, usage = _gather(batches, checkpoint)
            if not folder:
                return results
            store.finish(folder, record | usage | {"numpy": np.__version__}, results)
    for leftover in folder.glob(f"{store.CHECKPOINT}*"):
        leftover.unlink(missing_ok=True)
    return store.load_results(folder)


def _run_missing(
    batches: list[Batch],
    criteria: Criteria,
    checkpoint: store.Checkpoint,
    jobs: int,
    progress: Progress | None,
) -> None:
    saved = checkpoint.keys()
    missing = [batch for batch in batches if repr(batch) not in saved]
    fits, cost = sum(len(batch.fits) for batch in batches), sum(batch.cost for batch in batches)
    fits_left, cost_left = sum(len(batch.fits) for batch in missing), sum(batch.cost for batch in missing)
    report = progress or (lambda done, total, share: None)
    report(fits - fits_left, fits, 1 - cost_left / cost)

    clock = time.monotonic()
    parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
    for batch, rows, peak in parallel(joblib.delayed(run_batch)(batch, criteria) for batch in missing):
        # Each batch carries the time since the last, so the total survives any number of restarts.
        earlier, clock = clock, time.monotonic()
        checkpoint.save(repr(batch), {"rows": rows, "peak": peak, "waited": clock - earlier})
        fits_left, cost_left = fits_left - len(batch.fits), cost_left - batch.cost
        report(fits - fits_left, fits, 1 - cost_left / cost)


def _gather(batches: list[Batch], checkpoint: store.Checkpoint) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The results in the order of the plan, and what it took to make them."""
    saved = [checkpoint.load(repr(batch)) for batch in batches]
    results = pd.DataFrame([row for entry in saved for row in entry["rows"]])
    usage = {
        "fits": sum(len(batch.fits) for batch in batches),
        "wall_seconds": round(sum(entry["waited"] for entry in saved), 1),
        "cpu_seconds": round(float(results["cpu_seconds"].sum()), 1),
        "peak_worker_megabytes": round(max(entry["peak"] for entry in saved)),
    }
    return results.round(dict.fromkeys(results.columns, LOSS_DECIMALS) | DECIMALS), usage
