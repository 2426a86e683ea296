"""Fitting a SmallNetwork with scikit-learn."""

import warnings

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.small_network import SmallNetwork

_BATCH, _LEARNING_RATE = 256, 0.003
_LEAST_DEVIATION = 1e-3


def fit_network(
    inputs: Array, truth: Array, *, size: int, penalty: float, epochs: int, members: int = 1
) -> SmallNetwork:
    """Several members, trained from different seeds, are averaged into one wider network."""
    from sklearn.neural_network import MLPClassifier

    mean, deviation = inputs.mean(axis=0), inputs.std(axis=0) + _LEAST_DEVIATION
    standardised = (inputs - mean) / deviation
    networks = []
    for seed in range(members):
        classifier = MLPClassifier(
            (size,),
            alpha=penalty,
            max_iter=epochs,
            batch_size=min(_BATCH, len(truth)),
            learning_rate_init=_LEARNING_RATE,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore"):  # it need not converge to the last digit
            classifier.fit(standardised, truth)
        hidden, output = classifier.coefs_
        hidden_bias, output_bias = classifier.intercepts_
        networks.append(SmallNetwork(hidden, hidden_bias, output.ravel(), output_bias))

    # The standardisation goes into the first layer, so that the network takes its inputs as they are.
    hidden = np.hstack([network.hidden for network in networks]) / deviation[:, None]
    hidden_bias = np.concatenate([network.hidden_bias for network in networks]) - mean @ hidden
    output = np.concatenate([network.output for network in networks]) / members
    output_bias = np.mean([network.output_bias for network in networks])
    return SmallNetwork(*(np.asarray(array, np.float32) for array in (hidden, hidden_bias, output, output_bias)))
