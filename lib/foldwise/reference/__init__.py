"""Reference implementations: the answers to the exercises, and tools for your own data."""

from foldwise.reference.criteria import is_loo as is_loo
from foldwise.reference.criteria import lppd as lppd
from foldwise.reference.criteria import psis_loo as psis_loo
from foldwise.reference.criteria import relative_efficiency as relative_efficiency
from foldwise.reference.criteria import waic as waic
from foldwise.reference.criteria import waic_and_loo as waic_and_loo
from foldwise.reference.estimate import compare as compare
from foldwise.reference.fitting import (
    bias_and_variance,
    mse,
    polynomial_features,
    polynomial_predict,
    r_squared,
)
