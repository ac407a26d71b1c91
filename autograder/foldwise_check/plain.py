"""Turning whatever a student returns into JSON data, so that containers make no difference."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS = 200_000
MAX_DEPTH = 8
MAX_TEXT = 300
TABLES = pd.DataFrame | pd.Series | pd.Index
ARRAYS = np.ndarray | np.generic


class ResultTooLarge(Exception):
    pass


def to_plain(value: Any) -> Any:
    """Numbers, text, None, lists and dicts. Any other object becomes its type's name."""
    remaining = MAX_ITEMS

    def convert(item: Any, depth: int) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0 or depth > MAX_DEPTH:
            raise ResultTooLarge(f"the result has over {MAX_ITEMS:,} values or {MAX_DEPTH} levels")
        if type(item) is float or (type(item) is int and item.bit_length() < 64):
            return item  # most items are these, and the tests below are slow
        if isinstance(item, TABLES):
            item = item.to_numpy()
        if isinstance(item, ARRAYS):
            if item.dtype.kind in "biuf" and item.dtype.itemsize <= 8 and item.size <= remaining:
                remaining -= item.size
                return item.tolist()
            item = item.item() if item.ndim == 0 else np.asarray(item)
        if item is None or isinstance(item, bool):
            return item
        if isinstance(item, str):
            return item[:MAX_TEXT]
        if isinstance(item, numbers.Integral):
            return int(item) if int(item).bit_length() < 64 else float(item)
        if isinstance(item, numbers.Number) and not isinstance(item, complex):
            return float(item)  # type: ignore[arg-type]
        if isinstance(item, Mapping):
            return {str(key)[:MAX_TEXT]: convert(entry, depth + 1) for key, entry in item.items()}
        if isinstance(item, Iterable):
            return [convert(entry, depth + 1) for entry in item]
        return f"<{type(item).__name__}>"

    return convert(value, 0)
