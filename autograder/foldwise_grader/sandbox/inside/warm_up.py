"""Paying a library's first-use costs once, before any fork."""

import contextlib
import ctypes
import importlib
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .shell import Shell

HUGE_PAGE, MADV_COLLAPSE = 2**21, 25

_done: set[str] = set()


def preload(shell: Shell, wanted: list[str]) -> None:
    """Import these modules, or for "figure" pyplot, and use each big library once."""
    for name in wanted:
        _once(name, partial(importlib.import_module, "matplotlib.pyplot" if name == "figure" else name))
    _once("a traceback", lambda: _describe_error(shell))
    if "figure" in wanted:
        _once("a figure", lambda: _draw(shell))
    for module, use in (("pandas", _use_pandas), ("sklearn.base", _use_sklearn)):
        if module in sys.modules:
            _once(f"using {module}", use)


def use_huge_pages() -> None:
    """A fork copies, and its exit frees, an entry for each page of memory. Linux before 6.1 declines."""
    _once("huge pages", _collapse)


def _collapse() -> None:
    advise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, access, _, _, inode, *_ = line.split()
        if (access, inode) == (b"rw-p", b"0"):
            start, end = (int(address, 16) for address in span.split(b"-"))
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)


def _once(name: str, action: Callable[[], object]) -> None:
    if name not in _done:
        _done.add(name)
        # What fails here fails again in the cell that asks for it, where the student sees why.
        with contextlib.suppress(Exception):
            action()


def _describe_error(shell: Shell) -> None:
    try:
        raise ValueError
    except ValueError:
        tracebacks: Any = shell.InteractiveTB
        tracebacks.structured_traceback(*sys.exc_info())


def _draw(shell: Shell) -> None:
    import matplotlib.pyplot as plt

    from foldwise.fonts import use_japanese_font

    use_japanese_font()
    # Loading the inline backend turns interactive mode on, which is what shows a figure at the end of a
    # cell. Inside `ioff` that would be undone.
    plt.close(plt.figure())
    shell.display_formatter.active_types = shell.display_formatter.format_types
    with plt.ioff():
        for _ in range(2):  # Python specialises code that has run a few times
            figure, axes = plt.subplots()
            axes.plot([0, 1], [0, 1], "o-", label="line")
            axes.scatter([0, 1], [1, 0])
            axes.hist([0, 1])
            axes.set(title="title", xlabel="x", ylabel="y")
            axes.legend()
            shell.display_formatter.format(figure)
            plt.close(figure)


def _use_pandas() -> None:
    import io

    import pandas as pd

    for _ in range(3):
        table = pd.read_csv(io.StringIO("a,b,c\n1,2.5,x\n2,3.5,y\n1,0.5,x"))
        for result in (table, table.groupby("c")["b"].agg(["mean", "count"]), table.describe()):
            repr(result), result._repr_html_()


def _use_sklearn() -> None:
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score, train_test_split

    table = pd.DataFrame(np.random.default_rng(0).random((20, 2)), columns=["x", "y"])
    with warnings.catch_warnings(action="ignore"):
        for _ in range(2):
            train, _test = train_test_split(table, random_state=0)
            cross_val_score(LinearRegression(), train[["x"]], train["y"], cv=3)
