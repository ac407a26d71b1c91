"""The Bayesian models of the WAIC and LOO experiments: simulate, fit, and score against the truth."""

from foldwise.models.base import Model, Posterior
from foldwise.models.diagnostics import Diagnostics, PoorFitWarning
from foldwise.models.hierarchical import Hierarchical
from foldwise.models.logistic import Logistic
from foldwise.models.michaelis_menten import MichaelisMenten
from foldwise.models.regression import Linear, MisspecifiedLine
from foldwise.models.student_t import StudentTRegression

__all__ = ["MODELS", "Diagnostics", "Model", "PoorFitWarning", "Posterior"]

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Linear(),
        Logistic(),
        MichaelisMenten(),
        MisspecifiedLine(),
        StudentTRegression(),
        Hierarchical(),
    )
}
