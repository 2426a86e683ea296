"""What pitch does from the last accent to the end of a stretch of speech, where questions differ from statements."""

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

NAMES = ("from_accent", "from_low", "from_high", "from_middle", "last_step", "creak")
REACH = 150  # frames before the end
_SHORTEST_REGION = 4
HUM = 63.0  # Hz; lower than this, it is the mains
AUDIBLE, _ACCENT = 0.06, 0.55  # shares of the loudest voiced frame


@kernel
def _clean(f0: Array, rms: Array, semitones: Array, loudness: Array) -> tuple[int, int]:
    """Fill the last two arrays with the frames of the voiced regions that are long and loud enough to trust.
    Returns their number, and where the last region ends."""
    loudest, count, first, end = 0.0, 0, 0, 0
    for frame in range(len(f0)):
        loudest = max(loudest, rms[frame] * (f0[frame] > HUM))
    for frame in range(len(f0) + 1):
        voiced = frame < len(f0) and f0[frame] > HUM and rms[frame] > AUDIBLE * loudest
        if voiced and (frame == first or 0.7 < f0[frame] / f0[frame - 1] < 1.43):
            continue
        if frame - first >= _SHORTEST_REGION:
            for kept in range(first + 1, frame - 1):  # a region's edges are unreliable
                semitones[count], loudness[count] = 12 * np.log2(f0[kept]), rms[kept]
                count += 1
            end = frame
        first = frame if voiced else frame + 1
    return count, end


@kernel
def tail_measures(f0: Array, rms: Array, first: Array, stop: Array) -> Array:
    """A row of NAMES for each range of frames, in semitones: the final pitch against that of the last accent,
    the lowest and highest since then, the stretch's mean, and 0.1 s earlier. Then how much vowel
    follows without any pitch, as when a fall ends in creak. NaN if too little is voiced."""
    table = np.full((len(first), len(NAMES)), np.nan, np.float32)
    semitones, loudness = np.empty(REACH), np.empty(REACH)
    for row in range(len(first)):
        low = max(first[row], stop[row] - REACH)
        count, end = _clean(f0[low : stop[row]], rms[low : stop[row]], semitones, loudness)
        if count < 6:
            continue
        accent, strong = count - 1, _ACCENT * loudness[:count].max()
        while accent and (loudness[accent] < strong or loudness[accent - 1] > loudness[accent] or accent > count - 12):
            accent -= 1
        final, tail = semitones[count - 3 : count].mean(), semitones[accent:count]
        table[row, 0], table[row, 1], table[row, 2] = final - tail[0], final - tail.min(), final - tail.max()
        table[row, 3], table[row, 4] = final - semitones[:count].mean(), final - semitones[max(count - 12, 0)]
        rest = rms[low + end : stop[row]]
        table[row, 5] = np.maximum(rest - rms[low : stop[row]].min() - 0.1 * strong, 0).sum() / loudness[:count].max()
    return table
