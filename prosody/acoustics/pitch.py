"""A pitch tracker after RAPT (Talkin 1995): NCCF peaks as candidates, then dynamic programming.

All the work is done on a copy decimated to about 4 kHz. Interpolating each peak takes the place of
RAPT's second pass at the full rate.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE, analyse_audio, analyse_samples
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel
from prosody.transcripts.transcript import AudioSource

MIN_F0, MAX_F0 = 60.0, 500.0
_ANALYSIS_RATE, _PASS_BAND, _HIGH_PASS = 4000, 1100.0, 50.0
_WINDOW = 0.024
_CANDIDATES = 5
_LOWEST_F0, _HIGHEST_F0 = 20, 2000  # that may be asked for
_FILTER_REACH = 4  # decimated samples on each side of the low-pass filter's centre
_VECTOR = 16  # samples; a window of a multiple of this is summed fastest
_BELOW_RANGE, _ABOVE_RANGE = 0.995, 1.005  # a period may lie this little outside the range

# Scores are on the scale of the NCCF, per frame.
_VOICING_THRESHOLD = 0.60
_SILENCE = 0.06  # of the block's loudest frame
_LEAST_PEAK = 0.25
_LONG_PERIOD_COST = 0.1  # in choosing the candidates, at the longest period
_IMPOSSIBLE = -1e30
_OCTAVE_BONUS = 0.04
_OCTAVE_JUMP = 0.6
_VOICING_CHANGE = 0.25


@dataclass(frozen=True)
class Tracks:
    """A value every 10 ms, the first centred on 0 s. `f0` is in Hz and 0 where unvoiced;
    `voicing` is the NCCF at the period (0 to 1); `rms` is relative to full scale, over 30 ms; `low_rms` is that of
    the band under 1.1 kHz, where vowels are loud and fricatives are not."""

    f0: Array
    voicing: Array
    rms: Array
    low_rms: Array

    @property
    def time(self) -> Array:
        return np.arange(len(self.f0)) / FRAME_RATE


@kernel
def _dot(left: Array, right: Array) -> float:
    total = np.float32(0)
    for index in range(len(left)):
        total += left[index] * right[index]
    return total  # type: ignore[return-value]


@kernel
def _decimate(samples: Array, taps: Array, step: int, pad: int, pole: float) -> Array:
    """Low-pass, keep every `step`th sample and remove rumble. `pad` zeros go on both sides."""
    count, half = (len(samples) + step - 1) // step, len(taps) // 2
    low = np.zeros(count + 2 * pad, np.float32)
    previous = state = 0.0
    for index in range(count):
        first = index * step - half
        skip, stop = max(0, -first), min(len(taps), len(samples) - first)
        value = _dot(samples[first + skip : first + stop], taps[skip:stop])
        if stop - skip < len(taps):  # at an edge, so that a constant offset makes no click
            value /= taps[skip:stop].sum()
        state = pole * state + value - previous if index else 0.0
        state = 0.0 if abs(state) < 1e-12 else state  # denormal numbers are slow
        low[pad + index], previous = state, value
    return low


@kernel
def _rms(samples: Array, hop: float, frames: int) -> Array:
    power, size = np.zeros(frames + 2), np.zeros(frames + 2)
    for frame in range(frames):
        part = samples[max(0, int((frame - 0.5) * hop)) : int((frame + 0.5) * hop)]
        power[frame + 1], size[frame + 1] = _dot(part, part), len(part)
    total = power[:-2] + power[1:-1] + power[2:]
    return np.sqrt(total / np.maximum(size[:-2] + size[1:-1] + size[2:], 1)).astype(np.float32)


@kernel
def _candidates(low: Array, centres: Array, window: int, shortest: float, longest: float) -> tuple[Array, Array, Array]:
    """Each frame's best periods (0 for none) with their NCCF, and the frame's level against the loudest."""
    periods = np.zeros((len(centres), _CANDIDATES), np.float32)
    peaks = np.zeros((len(centres), _CANDIDATES), np.float32)
    energy = np.zeros(len(low) + 1)
    for index in range(len(low)):
        energy[index + 1] = energy[index] + low[index] * low[index]
    scale = (1 / np.sqrt(np.maximum(energy[window:] - energy[:-window], 1e-10))).astype(np.float32)
    level = 1 / scale[centres - window // 2]
    level /= max(level.max(), 1e-3)
    first_lag, stop_lag = max(int(shortest) - 1, 1), int(longest) + 3
    nccf, ranks = np.zeros(stop_lag, np.float32), np.zeros(_CANDIDATES)
    for frame in range(len(centres)):
        if level[frame] < _SILENCE / 4:
            continue
        for lag in range(first_lag, stop_lag):
            early = centres[frame] - (window + lag) // 2
            late = early + lag
            nccf[lag] = _dot(low[early : early + window], low[late : late + window]) * scale[early] * scale[late]
        ranks[:] = -1.0
        for lag in range(first_lag + 1, stop_lag - 1):
            before, here, after = nccf[lag - 1], nccf[lag], nccf[lag + 1]
            if here > _LEAST_PEAK and here > before and here >= after:
                # The top of the parabola through the three.
                shift = 0.5 * (before - after) / (before - 2 * here + after)
                peak = min(here - 0.25 * (before - after) * shift, 1.0)
                rank, worst = peak - _LONG_PERIOD_COST * lag / longest, ranks.argmin()
                if rank > ranks[worst] and shortest * _BELOW_RANGE <= lag + shift <= longest * _ABOVE_RANGE:
                    ranks[worst] = rank
                    periods[frame, worst], peaks[frame, worst] = lag + shift, peak
    return periods, peaks, level


@kernel
def _best_path(periods: Array, peaks: Array, level: Array, longest: float) -> tuple[Array, Array]:
    """Viterbi over each frame's candidates and an unvoiced state, which comes last."""
    frames, unvoiced = len(level), _CANDIDATES
    came_from = np.zeros((frames, unvoiced + 1), np.int8)
    score, octave = np.zeros((2, unvoiced + 1)), np.zeros((2, unvoiced + 1))
    for frame in range(frames):
        now = frame & 1  # only two frames' scores are kept, in turns
        past = 1 - now
        for state in range(unvoiced + 1):
            if state == unvoiced:
                own = _VOICING_THRESHOLD + max(0.0, 1 - level[frame] / _SILENCE)
            elif periods[frame, state] > 0:
                octave[now, state] = np.log2(np.float32(longest / periods[frame, state]))
                own = peaks[frame, state] + _OCTAVE_BONUS * octave[now, state]
            else:
                score[now, state] = _IMPOSSIBLE
                continue
            best = _IMPOSSIBLE
            for source in range(unvoiced + 1):
                if state == unvoiced or source == unvoiced:
                    cost = _VOICING_CHANGE if state != source else 0.0
                else:
                    cost = _OCTAVE_JUMP * abs(octave[now, state] - octave[past, source])
                if score[past, source] - cost > best:
                    best, came_from[frame, state] = score[past, source] - cost, source
            score[now, state] = best + own
    period, voicing = np.zeros(frames, np.float32), np.zeros(frames, np.float32)
    state = score[(frames - 1) & 1].argmax()
    for frame in range(frames - 1, -1, -1):
        if state != unvoiced:
            period[frame], voicing[frame] = periods[frame, state], peaks[frame, state]
        else:
            voicing[frame] = peaks[frame].max()
        state = came_from[frame, state]
    return period, voicing


def track_block(samples: Array, rate: int, min_f0: float = MIN_F0, max_f0: float = MAX_F0) -> Array:
    if not _LOWEST_F0 <= min_f0 < max_f0 <= min(_HIGHEST_F0, rate / 4):
        highest = min(_HIGHEST_F0, rate // 4)
        raise ProsodyError(f"the pitch range must lie between {_LOWEST_F0} and {highest} Hz, low end first")
    widen = max(1.0, max_f0 / MAX_F0)
    step = max(1, int(rate / (_ANALYSIS_RATE * widen)))
    low_rate, frames = rate / step, len(samples) * FRAME_RATE // rate + 1
    reach = _FILTER_REACH * step
    offsets = np.arange(-reach, reach)
    taps = np.sinc(2 * _PASS_BAND * widen / rate * offsets) * (1 + np.cos(np.pi * offsets / reach))
    window = _VECTOR * round(_WINDOW * low_rate / _VECTOR)
    longest = low_rate / min_f0
    pad = window + int(longest) + 4  # `_candidates` looks a few lags beyond the longest
    pole = 1 - 2 * np.pi * _HIGH_PASS / low_rate
    low = _decimate(samples, (taps / taps.sum()).astype(np.float32), step, pad, pole)
    centres = pad + np.rint(np.arange(frames) * low_rate / FRAME_RATE).astype(np.int64)
    period, voicing = _best_path(*_candidates(low, centres, window, low_rate / max_f0, longest), longest)
    f0 = np.where(period > 0, np.clip(low_rate / np.maximum(period, 1), min_f0, max_f0), 0)
    return np.stack(
        [f0, voicing, _rms(samples, rate / FRAME_RATE, frames), _rms(low[pad:-pad], low_rate / FRAME_RATE, frames)],
        dtype=np.float32,
    )


def track_samples(samples: Array, rate: int, min_f0: float = MIN_F0, max_f0: float = MAX_F0) -> Tracks:
    """Track one channel of samples between -1 and 1."""
    return Tracks(*analyse_samples(samples, rate, partial(track_block, min_f0=min_f0, max_f0=max_f0)))


def track_audio(source: AudioSource, min_f0: float = MIN_F0, max_f0: float = MAX_F0) -> Tracks:
    return Tracks(*analyse_audio(source, partial(track_block, min_f0=min_f0, max_f0=max_f0)))
