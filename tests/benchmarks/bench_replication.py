"""CPU time of one replication at 40,000 draws: Foldwise against Stan's sampling plus R's loo() and waic().

    micromamba create -n stan -c conda-forge cmdstan r-loo
    micromamba run -n stan .venv/bin/python tests/benchmarks/bench_replication.py

Foldwise is charged for the fit with its diagnostics, the log-likelihood, WAIC, PSIS-LOO and the
generalization error. The peer is charged only for 4 x (1,000 + 10,000) iterations at Stan's defaults, with
no draws written, and for the two R calls. The first run compiles six programs into CmdStan's folder.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from foldwise.models import MODELS, Posterior
from foldwise.psis import ReliabilityWarning
from foldwise.reference.criteria import waic_and_loo

PROGRAMS = Path(__file__).parent / "stan"
DATA = Path(__file__).parents[1] / "lib" / "models" / "stan"
CHAINS, PER_CHAIN = 4, 10_000
DRAWS = CHAINS * PER_CHAIN


def compiled(name):
    cmdstan = Path(os.environ["CMDSTAN"])
    source, copy = PROGRAMS / f"{name}.stan", cmdstan / "foldwise" / f"{name}.stan"
    if not copy.exists() or copy.read_bytes() != source.read_bytes():
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(source, copy)
    program = copy.with_suffix("")
    subprocess.run(["make", "-s", program], cwd=cmdstan, check=True, stdout=sys.stderr)
    return program


def stan_data(data):
    values = {"N": len(data), "y": data["y"].tolist()}
    if "group" in data:
        return values | {"G": data["group"].nunique(), "group": data["group"].tolist()}
    if "x" in data:
        return values | {"x": data["x"].tolist()}
    return values | {"D": 3, "X": data.assign(one=1)[["one", "x1", "x2"]].to_numpy().tolist()}


def run_stan(program, folder, seed, thin):
    """The CPU seconds of one run, which leaves chain_1.csv and so on in the folder."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = f"sample num_chains={CHAINS} num_samples={PER_CHAIN} thin={thin} random seed={seed}"
    options += " data file=data.json output file=chain.csv refresh=0"
    subprocess.run([program, *options.split()], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def stan_posterior(model, data, folder):
    """Stan's draws under Foldwise's names, so that R can be given their log-likelihood."""
    chains = [pd.read_csv(folder / f"chain_{chain + 1}.csv", comment="#") for chain in range(CHAINS)]
    draws = pd.concat(chains).rename(
        columns=lambda name: f"mu[{name[3:]}]" if name.startswith("mu.") else name.replace(".", "")
    )
    parameters = {name: draws[name].to_numpy() for name in draws}
    return Posterior(model, data, model.read(data), parameters, diagnostics=None)


def peer(model, data, repeats):
    """Stan's seconds, R's seconds, and the last target's WAIC and LOO losses."""
    program = compiled(model.name)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.json").write_text(json.dumps(stan_data(data)), encoding="utf-8")
        sampling = statistics.median(
            run_stan(program, folder, seed + 1, PER_CHAIN) for seed in range(repeats)
        )
        run_stan(program, folder, seed=1, thin=1)
        posterior, in_r = stan_posterior(model, data, folder), 0
        for target in model.targets:
            posterior.log_lik(target).T.tofile(folder / "log_lik")
            command = ["Rscript", PROGRAMS / "criteria.R", folder / "log_lik", str(DRAWS), str(repeats)]
            seconds, *losses = map(float, subprocess.check_output(command).split())
            in_r += seconds
    return sampling, in_r, losses


def foldwise(model, data, repeats):
    """Seconds, and the last target's WAIC and LOO losses."""
    times = []
    for seed in range(repeats):
        start = time.process_time()
        posterior = model.fit(data, draws=DRAWS, rng=np.random.default_rng(seed))
        for target in model.targets:
            found = waic_and_loo(posterior.log_lik(target))
            posterior.generalization_error(target)
        times.append(time.process_time() - start)
        assert posterior.diagnostics.ok
    return statistics.median(times), (found["waic"].loss, found["loo"].loss)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=3, help="runs of the peer; Foldwise gets 3x as many")
    repeats = parser.parse_args().repeats
    if "CMDSTAN" not in os.environ or not shutil.which("Rscript"):
        parser.error("run this inside an environment that has cmdstan and r-loo (see --help)")
    warnings.simplefilter("ignore", ReliabilityWarning)
    threadpool_limits(1)

    print(
        "| Model | N | Stan (ms) | loo + waic (ms) | Foldwise (ms) | Ratio | WAIC: peer, ours | LOO: peer, ours |"
    )
    print("| --- | ---: | ---: | ---: | ---: | ---: | --- | --- |")
    ratios = []
    for model in MODELS.values():
        for data in sorted(map(pd.read_csv, DATA.glob(f"{model.name}_*.csv")), key=len):
            sampling, in_r, theirs = peer(model, data, repeats)
            seconds, ours = foldwise(model, data, 3 * repeats)
            ratios.append((sampling + in_r) / seconds)
            print(
                f"| {model.name} | {len(data)} | {sampling * 1e3:.0f} | {in_r * 1e3:.0f} | {seconds * 1e3:.1f} "
                f"| {ratios[-1]:.1f}x | {theirs[0]:.3f}, {ours[0]:.3f} | {theirs[1]:.3f}, {ours[1]:.3f} |",
                flush=True,
            )
    print(
        f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x (target 20x); "
        f"smallest {min(ratios):.1f}x (target 10x)."
    )


if __name__ == "__main__":
    main()
