"""Which fits a study makes, and the random numbers that each one gets."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from foldwise.models import MODELS
from foldwise.models.base import FEWEST_DRAWS, MOST_DRAWS, require_count

EXPERIMENTS = ("size", "groups", "noise")
SIZES = {"size": (10, 30, 100, 300), "noise": (10, 100)}
# N = 10 leaves one member in each group, where lppd is infinite in the limit; N = 20 is the first regular case.
HIERARCHICAL_SIZES = {"size": (20, 50, 130, 400), "noise": (10, 20, 100)}
MEMBERS, GROUP_COUNTS = (2, 5, 13), (10, 30, 100)
USUAL_GROUPS = 10
NOISE_DATASETS = 5
MOST_ROWS, MOST_REPLICATIONS = 100_000, 100_000

# Sampling costs about as much as scoring this many observations. A batch is about a second's work.
ROWS_PER_SAMPLER, COST_PER_BATCH, FITS_PER_BATCH = 100, 200_000_000, 50


@dataclass(frozen=True)
class Settings:
    """What to run. The defaults are a small version of every experiment.

    `sizes` replaces the protocol's N; only the size experiment then runs, unless `experiments` names others.
    `replications` counts data sets or, in the noise experiment, sampler seeds for each data set.
    """

    models: Sequence[str] = ()
    sizes: Sequence[int] = ()
    experiments: Sequence[str] = ()
    replications: int = 30
    draws: int = 4000
    seed: int = 0

    def __post_init__(self) -> None:
        models = _chosen("model", self.models, MODELS) or tuple(MODELS)
        sizes = _listed(self.sizes)
        for name in models:
            fewest = USUAL_GROUPS if name == "hierarchical" else MODELS[name].fewest_rows
            for n in sizes:
                require_count(f"N for the {name} model", n, fewest, MOST_ROWS)
        require_count("replications", self.replications, 2, MOST_REPLICATIONS)
        require_count("draws", self.draws, FEWEST_DRAWS, MOST_DRAWS)
        require_count("seed", self.seed, 0, 2**32 - 1)
        experiments = _chosen("experiment", self.experiments, EXPERIMENTS)
        if experiments == ("groups",) and "hierarchical" not in models:
            raise ValueError(f"The groups experiment needs the hierarchical model, not {', '.join(models)}.")
        # One spelling for each study, so that equal settings resume each other.
        tidy = {
            "models": models,
            "sizes": tuple(sorted({int(n) for n in sizes})),
            "experiments": experiments or (("size",) if sizes else EXPERIMENTS),
        } | {name: int(getattr(self, name)) for name in ("replications", "draws", "seed")}
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


def _listed(values: Any) -> list[Any]:
    return [values] if np.isscalar(values) else list(values)


def _chosen(kind: str, names: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    wanted = {str(name).lower().replace("-", "_"): name for name in _listed(names)}
    for name, typed in wanted.items():
        if name not in known:
            raise ValueError(f"There is no {kind} called {typed!r}. Choose from {', '.join(known)}.")
    return tuple(name for name in known if name in wanted)


FULL = Settings(replications=1000, draws=40_000)


@dataclass(frozen=True)
class Batch:
    """Some replications of one configuration: the unit that is sent to a worker, and saved."""

    experiment: str
    model: str
    n: int
    groups: int  # 0 where the model has none
    draws: int
    seed: int
    fits: tuple[tuple[int, int], ...]  # (data set, sampler seed)

    @property
    def cost(self) -> int:
        return len(self.fits) * _cost_of_fit(self.model, self.n, self.draws)

    def rng(self, *purpose: object) -> np.random.Generator:
        """A generator that depends on what it is for, and never on the worker or on the rest of the study."""
        labels = (self.experiment, self.model, self.n, self.groups, *purpose)
        return np.random.default_rng([self.seed, *(zlib.crc32(str(label).encode()) for label in labels)])


def _cost_of_fit(model: str, n: int, draws: int) -> int:
    return draws * (ROWS_PER_SAMPLER + n * len(MODELS[model].targets))


def plan(settings: Settings) -> list[Batch]:
    batches = []
    for experiment, model, n, groups in _configurations(settings):
        repeats = range(settings.replications)
        datasets, seeds = (range(NOISE_DATASETS), repeats) if experiment == "noise" else (repeats, range(1))
        fits = tuple(product(datasets, seeds))
        size = max(1, min(FITS_PER_BATCH, COST_PER_BATCH // _cost_of_fit(model, n, settings.draws)))
        batches += [
            Batch(experiment, model, n, groups, settings.draws, settings.seed, fits[start : start + size])
            for start in range(0, len(fits), size)
        ]
    return batches


def _configurations(settings: Settings) -> Iterator[tuple[str, str, int, int]]:
    for experiment in settings.experiments:
        for model in settings.models:
            grouped = model == "hierarchical"
            if experiment != "groups":
                for n in settings.sizes or (HIERARCHICAL_SIZES if grouped else SIZES)[experiment]:
                    yield experiment, model, n, USUAL_GROUPS if grouped else 0
            elif grouped:
                yield from ((experiment, model, m * g, g) for m in MEMBERS for g in GROUP_COUNTS)
