"""Turning a figure into a picture with one drawing at most. To trim its margins, matplotlib would draw it twice."""

import hashlib
import io
import pickle
from base64 import b64encode
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any

MARGIN = 0.1  # of the figure's size: room for labels and legends that stand outside it
PADDING = 10  # pixels
WHITE = 0xFFFFFFFF
# Pickling gives only the name of a function or class, so it must be one whose code is the same for everyone.
LIBRARIES = {"builtins", "collections", "datetime", "functools", "matplotlib", "numpy", "pandas", "seaborn"}


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and value.__module__.partition(".")[0] not in LIBRARIES:
            raise pickle.PicklingError
        if type(value).__module__.startswith("matplotlib") and hasattr(value, "_parents"):
            return type(value), (), vars(value) | {"_parents": None}  # a transform lists those by address
        return NotImplemented


def fingerprint(figure: Any) -> str:
    """A digest of all that decides how the figure looks. Empty if that cannot be told."""
    import matplotlib as mpl

    digest = hashlib.sha256(repr(dict.items(mpl.rcParams)).encode())
    try:
        _Pickler(SimpleNamespace(write=digest.update)).dump(figure)
    except Exception:
        return ""
    return digest.hexdigest()


def quick_png(figure: Any) -> bytes | None:
    """None for a figure that needs matplotlib's own way, such as one that reaches beyond the margin."""
    import matplotlib as mpl
    import numpy as np
    from matplotlib.transforms import Bbox
    from PIL import Image

    if not figure.axes or mpl.rcParams["savefig.transparent"] or figure.get_facecolor() != (1, 1, 1, 1):
        return None
    width, height = (round(side * (1 + 2 * MARGIN)) for side in figure.bbox.size)
    left, bottom = (-MARGIN * side for side in figure.bbox.size)
    # Half a pixel more, since the canvas rounds its size down.
    area = Bbox.from_bounds(*(pixels / figure.dpi for pixels in (left, bottom, width + 0.5, height + 0.5)))
    pixels = io.BytesIO()
    figure.savefig(
        pixels, format="rgba", dpi=figure.dpi, bbox_inches=area, facecolor="white", edgecolor="none"
    )
    # These can be put anywhere, and beyond the margin they would leave no ink to show it.
    placed = [*figure.legends, *figure.texts]
    placed += [
        part for axes in figure.axes for part in (axes.get_legend(), *axes.texts[:50], *axes.tables) if part
    ]
    if not all(
        area.transformed(figure.dpi_scale_trans).overlaps(part.get_window_extent()) for part in placed
    ):
        return None
    colours = np.frombuffer(pixels.getbuffer(), np.uint32).reshape(height, width)
    rows, columns = (np.flatnonzero(colours.min(axis) != WHITE) for axis in (1, 0))
    if not rows.size or min(rows[0], columns[0], height - 1 - rows[-1], width - 1 - columns[-1]) < PADDING:
        return None
    inked = colours[rows[0] - PADDING : rows[-1] + PADDING, columns[0] - PADDING : columns[-1] + PADDING]
    file = io.BytesIO()
    picture = Image.frombytes("RGB", inked.shape[::-1], inked.tobytes(), "raw", "RGBX")
    picture.save(file, "png", compress_level=2)
    return file.getvalue()


def use_quick_pictures(picture: Callable[[Any, Callable[[], str]], str]) -> None:
    """Have the inline backend get its pictures from `picture`, which is given a figure and a way to draw it."""
    from IPython.core import pylabtools

    usual = pylabtools.print_figure

    def print_figure(
        fig: Any, fmt: str = "png", bbox_inches: str = "tight", base64: bool = False, **more: Any
    ) -> Any:
        def draw() -> Any:
            return b64encode(png).decode() if (png := quick_png(fig)) else usual(fig, base64=True)

        if (fmt, bbox_inches, base64, more) == ("png", "tight", True, {}):
            return picture(fig, draw)
        return usual(fig, fmt, bbox_inches, base64, **more)

    vars(pylabtools)["print_figure"] = print_figure
