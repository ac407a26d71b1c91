"""Turn anyone's table into the columns that a model needs, or say why it cannot be done."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

# Sums of squares of larger values would overflow.
LARGEST_VALUE = 1e100


def clean(data: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """A copy of `columns`: finite floats, except that `group` holds text labels.

    Letter case and surrounding spaces in the header do not matter, and wholly empty rows are skipped.
    """
    if not isinstance(data, pd.DataFrame):
        raise TypeError(
            f"data must be a DataFrame with the columns {', '.join(columns)}, not {type(data).__name__}."
        )
    if data.isna().to_numpy().any():
        data = data.dropna(how="all")
    cleaned = {}
    for name in columns:
        column = _find(data, name, columns)
        cleaned[name] = _labels(column) if name == "group" else _numbers(column)
    if len(data) == 0:
        raise ValueError("data has no rows.")
    return pd.DataFrame(cleaned, index=data.index)


def refuse(values: pd.Series, bad: np.ndarray, expected: str) -> None:
    """Raise an error that quotes the first value marked as bad, if there is one."""
    if bad.any():
        first = int(bad.argmax())
        raise ValueError(
            f"Column {values.name!r} must hold {expected}, but row {values.index[first]} holds "
            f"{values.tolist()[first]!r} ({bad.sum()} of {len(bad)} rows are affected)."
        )


def _find(data: pd.DataFrame, name: str, needed: Sequence[str]) -> pd.Series:
    found = [column for column in data.columns if column == name] or [
        column for column in data.columns if str(column).strip().lower() == name
    ]
    if not found:
        raise ValueError(
            f"data has no column {name!r}. It needs {', '.join(needed)} and has {list(data.columns)}."
        )
    if len(found) > 1:
        raise ValueError(f"data has more than one column for {name!r}: {found}.")
    return data[found[0]]


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "mMc":
        raise ValueError(f"Column {column.name!r} must hold real numbers, not {column.dtype}.")
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    refuse(column, ~np.isfinite(numbers), "finite numbers")
    refuse(column, np.abs(numbers) > LARGEST_VALUE, f"numbers within ±{LARGEST_VALUE:g}")
    return numbers


def _labels(column: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(column)
    # pandas turns whole numbers into floats on slight pretexts, and group 3.0 is still group 3.
    labels = [
        str(int(label) if isinstance(label, float) and label.is_integer() else label).strip()
        for label in distinct.tolist()
    ]
    # The code of a missing label is -1, which picks the blank at the end.
    texts = np.array([*labels, ""], dtype=object)[codes]
    refuse(column, texts == "", "a label in every row")
    return texts
