"""Array types and cache-sized arithmetic shared by the models."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Parameters = dict[str, Array]  # one array of draws per parameter
Seed = np.random.Generator | int | None

# A block of this many numbers stays in a core's own cache between passes over it.
BLOCK_CELLS = 2**16


def row_blocks(rows: int, draws: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices that cover a rows x draws matrix, about `cells` numbers at a time."""
    step = max(1, cells // draws)
    for start in range(0, rows, step):
        yield slice(start, min(start + step, rows))


def log_product(factors: Array) -> Array:
    """The log of each column's product, for factors of 1 or more. One log serves unless that overflows."""
    with np.errstate(over="ignore"):
        logs = np.log(factors.prod(axis=0))
    overflowed = np.isinf(logs)
    if overflowed.any():
        logs[overflowed] = np.log(factors[:, overflowed]).sum(axis=0)
    return logs
