"""Models of the form y = location + scale x noise."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from foldwise.models.arrays import Array, Parameters, Seed
from foldwise.models.base import LogLikWriter, Model
from foldwise.models.data import clean
from foldwise.models.distributions import NORMAL, Noise
from foldwise.models.quadrature import Mixture, Truth

# Some rows -> their locations under each draw, as rows x draws.
Locations = Callable[[slice], Array]


class LocationScaleModel(Model):
    """Derives the simulator, the log-likelihood and the generalization error from the two means."""

    noise: Noise = NORMAL
    true_scale: float

    @abstractmethod
    def true_mean(self, design: pd.DataFrame, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def locations(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> Locations: ...

    def scales(self, parameters: Parameters, target: str | None) -> Array:
        return parameters["sigma"]

    def truth(self, data: pd.DataFrame, target: str | None) -> Truth:
        return Truth(self.noise, data["true_mean"].to_numpy(), self.true_scale)

    def simulate(self, design: pd.DataFrame, rng: Seed) -> pd.DataFrame:
        rng = np.random.default_rng(rng)
        mean = self.true_mean(clean(design, self.predictors), rng)
        return design.assign(y=mean + self.true_scale * self.noise.draw(len(mean), rng), true_mean=mean)

    def log_lik_writer(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> LogLikWriter:
        locations, y = self.locations(parameters, data, target), data["y"].to_numpy()
        precisions = 1 / self.scales(parameters, target)
        peaks = self.noise.log_constant + np.log(precisions)

        def write(rows: slice, out: Array) -> None:
            np.subtract(locations(rows), y[rows, None], out=out)
            out *= precisions
            np.subtract(peaks, self.noise.fall(out), out=out)

        return write

    def generalization_error(self, parameters: Parameters, data: pd.DataFrame, target: str | None) -> float:
        locations = self.locations(parameters, data, target)
        mixture = Mixture(self.noise, self.scales(parameters, target), self.truth(data, target))
        return mean_over_rows(data, lambda row: mixture.cross_entropy(locations(slice(row, row + 1))[0], row))

    def entropy(self, data: pd.DataFrame, target: str | None) -> float:
        return self.truth(data, target).entropy


def mean_over_rows(data: pd.DataFrame, value: Callable[[int], float]) -> float:
    """The mean of `value` over row positions, calling it once for rows that differ only in y."""
    rows = list(zip(*(data[name].tolist() for name in data if name != "y"), strict=True))
    positions = {row: position for position, row in enumerate(rows)}
    return sum(count * value(positions[row]) for row, count in Counter(rows).items()) / len(rows)
