"""The predictors and true curves that several models share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldwise.models.arrays import Array, Seed
from foldwise.models.base import require_count

DOSES = (0.5, 1.0, 2.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 48.0)


def uniform_design(n: int, rng: Seed) -> pd.DataFrame:
    require_count("n", n, 1)
    return pd.DataFrame(np.random.default_rng(rng).uniform(-3, 3, (n, 2)), columns=["x1", "x2"])


def dose_design(n: int) -> pd.DataFrame:
    require_count("n", n, 1)
    return pd.DataFrame({"x": np.resize(DOSES, n)})


def true_saturation(design: pd.DataFrame) -> Array:
    x = design["x"].to_numpy()
    return 10 * x / (2 + x)


def with_intercept(data: pd.DataFrame, predictors: Sequence[str]) -> Array:
    return np.column_stack([np.ones(len(data)), *(data[name].to_numpy() for name in predictors)])
