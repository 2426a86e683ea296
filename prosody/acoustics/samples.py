"""Audio that a caller has in memory."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prosody.acoustics.sound import Sound
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Samples

SamplesWithRate = tuple[ArrayLike, int]
NAME = "the audio in memory"
_BLOCK = 1 << 17  # samples
_MOST_CHANNELS = 64
_LOUDEST = 100  # resampling and decoding overshoot 1, but never so far


def checked_samples(given: Any) -> Samples:
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    if not is_pair or isinstance(given[0], Real | str) or not isinstance(given[1], Real) or given[1] % 1:
        raise TypeError("audio must be a path, or samples with their rate, as in audio=(samples, 16000)")
    values = np.asarray(given[0])
    if values.dtype.kind != "f" and values.dtype not in (np.int16, np.int32):
        raise ProsodyError(f"samples must be an array of floats, int16 or int32, not of {values.dtype}")
    if values.ndim == 1:
        values = values[:, None]
    elif values.ndim == 2 and len(values) < values.shape[1]:  # as librosa, torchaudio and Lhotse give them
        values = values.T
    if values.ndim != 2 or not 1 <= values.shape[1] <= _MOST_CHANNELS:
        raise ProsodyError(f"samples of the shape {np.shape(given[0])} are not 1 to {_MOST_CHANNELS} channels of audio")
    if values.dtype.kind == "f" and max(values.max(initial=0), -values.min(initial=0)) > _LOUDEST:
        raise ProsodyError("samples that are floats must lie between -1 and 1; divide those of 16 bits by 32768")
    return Samples(values, int(float(given[1])))


def open_samples(samples: Samples) -> Sound:
    values = samples.values
    full_scale = np.float32(1 if values.dtype.kind == "f" else -np.iinfo(values.dtype).min)
    blocks = (values[at : at + _BLOCK].astype(np.float32) / full_scale for at in range(0, len(values), _BLOCK))
    return Sound(samples.rate, values.shape[1], blocks, len(values))
