"""The normal and Student-t distributions, with location 0 and scale 1."""

from abc import ABC, abstractmethod
from math import lgamma, log, pi

import numpy as np
from scipy import special

from foldwise.models.arrays import Array


class Noise(ABC):
    log_constant: float  # the log density at 0
    entropy: float
    reach: float  # the tails beyond this add less than 1e-4 to an expected log density

    @abstractmethod
    def draw(self, size: int, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def fall(self, z: Array) -> Array:
        """How far the log density at z lies below its peak. Overwrites z, to spare a copy."""

    def log_density(self, value: Array, location: Array | float = 0.0, scale: Array | float = 1.0) -> Array:
        return self.log_constant - np.log(scale) - self.fall((value - location) * (1 / scale))


class Normal(Noise):
    log_constant = -log(2 * pi) / 2
    entropy = 1 / 2 - log_constant
    reach = 6.5

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.standard_normal(size)

    def fall(self, z: Array) -> Array:
        np.square(z, out=z)
        z *= 0.5
        return z


class StudentT(Noise):
    def __init__(self, df: float) -> None:
        self.df = df
        self.power = (df + 1) / 2
        self.log_constant = lgamma(self.power) - lgamma(df / 2) - log(df * pi) / 2
        self.entropy = float(self.power * (special.psi(self.power) - special.psi(df / 2))) - self.log_constant
        self.reach = -float(special.stdtrit(df, 3e-7))

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        return rng.standard_t(self.df, size)

    def fall(self, z: Array) -> Array:
        np.square(z, out=z)
        z *= 1 / self.df
        z += 1
        np.log(z, out=z)
        z *= self.power
        return z


NORMAL = Normal()
STUDENT_4 = StudentT(4)


def standard_normal(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Box and Muller's normal variates, which vectorise and so take a third of the generator's own time."""
    rows, size = shape
    values = np.empty((rows + rows % 2, size))
    for first, second in zip(values[::2], values[1::2], strict=True):
        radius = np.sqrt(-2 * np.log(1 - rng.random(size)))
        # Only single precision has fast sines, and 16 million directions are plenty.
        angle = (2 * pi * rng.random(size)).astype(np.float32)
        np.multiply(radius, np.cos(angle), out=first)
        np.multiply(radius, np.sin(angle), out=second)
    return values[:rows]
