"""Pareto smoothed importance sampling (PSIS).

Vehtari, Simpson, Gelman, Yao and Gabry (2024), "Pareto smoothed importance sampling", JMLR 25(72).
"""

from foldwise.psis.smoothing import ReliabilityWarning, k_threshold, smooth, tail_length

__all__ = ["ReliabilityWarning", "k_threshold", "smooth", "tail_length"]
