"""Readers for the exercises on fitting."""

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.readers import RESULT, Call, Reading, numbers
from foldwise_check.text import Text

SAME_IN_OTHER_UNITS = Text("same predictions when x is in larger units", "x の桁を大きくしても予測値が同じ")


def predictions_in_two_units(case: Case, calls: list[Call]) -> Reading:
    """The second call has the same data with x stretched and shifted, which changes no prediction."""
    usual, stretched = (numbers(call.value) for call in calls)
    # Loose, because this looks for a collapse of precision and not for a few lost digits.
    same = usual.shape == stretched.shape and np.allclose(usual, stretched, rtol=1e-3, atol=1e-3)
    return Reading({RESULT: usual, SAME_IN_OTHER_UNITS: same})
