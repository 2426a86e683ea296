"""How much of each measure of a unit a linear regression can read from a detector's encoder."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score

from prosody.events.detector import Detector
from prosody.events.inputs import DESCRIPTORS, POSITION, Samples
from prosody.plumbing.arrays import Array

_AVERAGED = ("energy", "loudness", "F0", "voicing")


def _measures(samples: Samples) -> dict[str, Array]:
    in_unit = samples.windows[:, POSITION] > 0
    means = {
        f"mean {name}": samples.windows[:, DESCRIPTORS.index(name)].mean(axis=1, where=in_unit) for name in _AVERAGED
    }
    return {"duration": in_unit.sum(axis=1), **means}


def probe(detector: Detector, train: Samples, test: Samples) -> dict[str, float]:
    """R² on `test`, by the measure's name."""
    known, wanted = _measures(train), _measures(test)
    regression = Ridge().fit(detector(train).encoded, np.column_stack(list(known.values())))
    guessed = regression.predict(detector(test).encoded)
    return {name: float(r2_score(values, guess)) for (name, values), guess in zip(wanted.items(), guessed.T)}
