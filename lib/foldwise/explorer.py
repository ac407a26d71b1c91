"""A figure with sliders, for ideas that are easier to see by moving something."""

import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure


def explore(draw: Callable[..., Figure], **choices: Sequence[Any]) -> None:
    """Show `draw()`, with a slider over the given values for each of its arguments.

    The sliders start at `draw`'s defaults. The figure is an ordinary output that they replace,
    so a saved notebook keeps it, and it can be read where widgets do not run.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return
    import ipywidgets

    defaults = inspect.signature(draw).parameters
    sliders = {
        name: ipywidgets.SelectionSlider(
            options=list(values),
            value=defaults[name].default,
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "initial"},
        )
        for name, values in choices.items()
    }

    def figure() -> Figure:
        drawn = draw(**{name: slider.value for name, slider in sliders.items()})
        plt.close(drawn)  # or the notebook would show it a second time
        return drawn

    shown = display(figure(), display_id=True)
    for slider in sliders.values():
        slider.observe(lambda _: shown.update(figure()), names="value")
    display(ipywidgets.HBox(list(sliders.values()), layout={"flex_flow": "row wrap"}))
