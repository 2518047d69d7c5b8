"""From counts to probabilities, under a Dirichlet prior on each row."""

import numpy as np

from bnengine.arrays import Floats
from bnengine.learning.settings import Estimator
from bnengine.model.table import ProbabilityTable, completed


def prior_counts(table: ProbabilityTable, estimator: Estimator) -> Floats:
    """The imagined cases in each cell."""
    weight = estimator.prior_weight * (estimator.estimate != "mle")
    if estimator.prior == "current":
        return weight * table.probabilities
    return np.full(table.shape, weight / table.cells if estimator.prior == "bdeu" else weight)


def estimated(counts: Floats, prior: Floats, estimator: Estimator) -> Floats:
    """A row with nothing to go on is uniform. One whose posterior has no mode gets its mean."""
    posterior = counts + prior
    if estimator.estimate == "map" and estimator.prior_weight:
        mode = np.maximum(posterior - 1, 0)
        posterior = np.where(mode.any(axis=-1, keepdims=True), mode, posterior)
    return completed(posterior)


def log_prior(table: Floats, prior: Floats, estimator: Estimator) -> float:
    """What `estimated` maximises beside the likelihood, up to a constant."""
    powers = np.maximum(prior - 1, 0) if estimator.estimate == "map" else prior
    return float(np.vdot(powers, np.log(np.maximum(table, 1e-300))))
