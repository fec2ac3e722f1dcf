"""Logistic regression with a Gaussian prior, which keeps the weights sensible when there is little data."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit

type _Vector = NDArray[np.float64]


def fit_logistic(
    features: ArrayLike,
    targets: ArrayLike,
    prior_mean: ArrayLike,
    prior_precision: float = 1.0,
    offsets: ArrayLike = 0.0,
) -> _Vector:
    """Return the maximum a posteriori weights. `features` has a row for each of the 0 or 1 `targets`, and
    `offsets` are added to the rows' logits.
    """
    mean = np.asarray(prior_mean, np.float64)
    x, y = np.asarray(features, np.float64).reshape(-1, len(mean)), np.asarray(targets, np.float64)

    def compute_loss_and_gradient(weights: _Vector) -> tuple[float, _Vector]:
        logits, deviation = x @ weights + np.asarray(offsets), weights - mean
        loss = (np.logaddexp(0, logits) - y * logits).sum() + prior_precision * deviation @ deviation / 2
        return float(loss), x.T @ (expit(logits) - y) + prior_precision * deviation

    def compute_hessian(weights: _Vector) -> _Vector:
        probabilities = expit(x @ weights + np.asarray(offsets))
        return (x.T * (probabilities * (1 - probabilities))) @ x + prior_precision * np.eye(len(mean))  # type: ignore[no-any-return]

    solution = minimize(
        compute_loss_and_gradient, mean, method="trust-exact", jac=True, hess=compute_hessian, tol=1e-9
    )
    return np.asarray(solution.x)
