"""Writing inputs and results out for a student to read, or to paste into a cell."""

import reprlib
import textwrap
from typing import Any

import numpy as np
import pandas as pd

from foldwise_check.cases import Case
from foldwise_check.text import Text

WIDTH = 96
_short = reprlib.Repr()
_short.maxlist = _short.maxdict = 12
_short.maxlevel = 3


def quote_inputs(case: Case) -> str:
    lines = (f"{name} = {_as_code(value)}" for name, value in case.arguments.items())
    return "\n".join(
        textwrap.fill(line, WIDTH, subsequent_indent="    ", break_long_words=False) for line in lines
    )


def _as_code(value: Any) -> str:
    match value:
        case np.ndarray():
            return f"np.array({value.tolist()})"
        case pd.Series():
            return f"pd.Series({value.tolist()}, index={value.index.tolist()})"
        case pd.DataFrame():
            return f"pd.DataFrame({value.to_dict('list')}, index={value.index.tolist()})"
        case list():
            return f"[{', '.join(map(_as_code, value))}]"
        case tuple():
            return f"({', '.join(map(_as_code, value))}{',' * (len(value) == 1)})"
    return repr(value)


def quote_fact(value: Any) -> Text:
    if isinstance(value, bool | np.bool_):
        return Text("yes", "はい") if value else Text("no", "いいえ")
    if isinstance(value, np.ndarray | float):
        array = np.asarray(value)
        text = np.array2string(array, separator=", ", threshold=40, formatter={"float_kind": "{:.7g}".format})
        text = " ".join(text.split()) + (f"  shape {array.shape}" if array.ndim else "")
    else:
        text = quote_plain(value)
    return Text(text, text)


def quote_plain(value: Any) -> str:
    return _short.repr(value)[: 4 * WIDTH]
