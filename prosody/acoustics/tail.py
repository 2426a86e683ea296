"""What pitch does from the last accent to the end of a stretch of speech, where questions differ from statements."""

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

NAMES = ("from_accent", "from_low", "from_high", "from_middle", "last_step", "creak")
_FROM_ACCENT, _FROM_LOW, _FROM_HIGH, _FROM_MIDDLE, _LAST_STEP, _CREAK = range(len(NAMES))
REACH = 150  # frames before the end
_SHORTEST_REGION, _LEAST_VOICED = 4, 6  # frames
_FINAL = 3  # frames whose mean is the final pitch
_STEP = 12  # frames from the end to the start of the last step; an accent lies no later
_JUMP_DOWN, _JUMP_UP = 0.7, 1.43  # ratios of F0 from frame to frame that end a region
_CREAK_LEVEL = 0.1  # of an accent's loudness, above the quietest frame
HUM = 63.0  # Hz; lower than this, it is the mains
AUDIBLE, _ACCENT = 0.06, 0.55  # shares of the loudest voiced frame


@kernel
def _clean(f0: Array, rms: Array, semitones: Array, loudness: Array) -> tuple[int, int]:
    """Fill the last two arrays with the frames of the voiced regions that are long and loud enough to trust.
    Returns their number, and where the last region ends."""
    loudest = 0.0
    for frame in range(len(f0)):
        if f0[frame] > HUM:
            loudest = max(loudest, rms[frame])
    count = first = end = 0
    for frame in range(len(f0) + 1):
        voiced = frame < len(f0) and f0[frame] > HUM and rms[frame] > AUDIBLE * loudest
        if voiced and (frame == first or _JUMP_DOWN < f0[frame] / f0[frame - 1] < _JUMP_UP):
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
        if count < _LEAST_VOICED:
            continue
        loudest = loudness[:count].max()
        strong = _ACCENT * loudest
        accent = max(count - _STEP, 0)
        while accent and (loudness[accent] < strong or loudness[accent - 1] > loudness[accent]):
            accent -= 1
        final = semitones[count - _FINAL : count].mean()
        tail = semitones[accent:count]
        table[row, _FROM_ACCENT] = final - tail[0]
        table[row, _FROM_LOW] = final - tail.min()
        table[row, _FROM_HIGH] = final - tail.max()
        table[row, _FROM_MIDDLE] = final - semitones[:count].mean()
        table[row, _LAST_STEP] = final - semitones[max(count - _STEP, 0)]
        pitchless = rms[low + end : stop[row]] - rms[low : stop[row]].min()
        table[row, _CREAK] = np.maximum(pitchless - _CREAK_LEVEL * strong, 0).sum() / loudest
    return table
