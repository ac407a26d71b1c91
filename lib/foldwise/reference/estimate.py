"""What a criterion returns, and how models are compared by it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldwise.psis import k_threshold
from foldwise.psis.matrix import Floats

# Vehtari, Gelman and Gabry (2017) found WAIC unreliable once one observation's penalty passes this.
WAIC_PENALTY_LIMIT = 0.4


def _se_of_sum(values: Floats) -> float:
    return float(np.sqrt(len(values) * values.var(ddof=1))) if len(values) > 1 else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """An estimate of the expected log predictive density (elpd), kept observation by observation."""

    criterion: str
    draws: int
    pointwise: Floats
    pointwise_p_eff: Floats

    @property
    def elpd(self) -> float:
        """The sum over observations. Higher is better; looic and its kin are -2 times this."""
        return float(self.pointwise.sum())

    @property
    def se(self) -> float:
        """The standard error of elpd, from the spread over observations; NaN if there is only one."""
        return _se_of_sum(self.pointwise)

    @property
    def loss(self) -> float:
        """-elpd / N, the scale of the generalization error. Lower is better."""
        return -self.elpd / len(self.pointwise)

    @property
    def p_eff(self) -> float:
        """The effective number of parameters: lppd - elpd."""
        return float(self.pointwise_p_eff.sum())

    @property
    def p_eff_se(self) -> float:
        return _se_of_sum(self.pointwise_p_eff)

    @property
    def flagged(self) -> list[int]:
        """The observations at which the criterion's own diagnostic fails."""
        return np.flatnonzero(self.pointwise_p_eff > WAIC_PENALTY_LIMIT).tolist()

    def __repr__(self) -> str:
        return (
            f"{self.criterion}: elpd {self.elpd:.2f} (SE {self.se:.2f}), p_eff {self.p_eff:.2f}, "
            f"loss {self.loss:.4f}; {self.draws} draws, {len(self.pointwise)} observations, "
            f"{len(self.flagged)} flagged"
        )


@dataclass(frozen=True, eq=False, repr=False)
class LooEstimate(Estimate):
    """A leave-one-out estimate by importance sampling, with each observation's diagnostics."""

    pareto_k: Floats
    n_eff: Floats
    pointwise_mcse: Floats

    @property
    def k_threshold(self) -> float:
        return k_threshold(self.draws)

    @property
    def flagged(self) -> list[int]:
        return np.flatnonzero(self.pareto_k > self.k_threshold).tolist()

    @property
    def mcse(self) -> float:
        """The Monte Carlo standard error of elpd; NaN if a high k leaves it unknown."""
        return np.nan if self.flagged else float(np.linalg.norm(self.pointwise_mcse))


def compare(estimates: Mapping[str, Estimate]) -> pd.DataFrame:
    """Rank models scored on the same observations, best first.

    `elpd_diff` is each model's elpd less the best one's, and `se_diff` its paired standard error.
    """
    if not isinstance(estimates, Mapping) or not all(isinstance(e, Estimate) for e in estimates.values()):
        raise TypeError('compare takes named estimates, such as {"line": psis_loo(a), "curve": psis_loo(b)}.')
    if len(estimates) < 2:
        raise ValueError(f"A comparison needs at least two models, got {list(estimates)}.")
    sizes = {name: len(estimate.pointwise) for name, estimate in estimates.items()}
    if len(set(sizes.values())) > 1:
        raise ValueError(f"The models must be scored on the same observations, but their counts are {sizes}.")
    criteria = {name: estimate.criterion for name, estimate in estimates.items()}
    if len(set(criteria.values())) > 1:
        raise ValueError(f"The models must be scored by the same criterion, got {criteria}.")
    ranked = sorted(estimates.items(), key=lambda item: -item[1].elpd)
    best = ranked[0][1]
    return pd.DataFrame(
        {
            "model": name,
            "elpd": estimate.elpd,
            "se": estimate.se,
            "elpd_diff": estimate.elpd - best.elpd,
            "se_diff": _se_of_sum(estimate.pointwise - best.pointwise),
            "p_eff": estimate.p_eff,
            "loss": estimate.loss,
            "flagged": len(estimate.flagged),
        }
        for name, estimate in ranked
    ).set_index("model")
