"""Whether a set of lattices tells the times of its words, how long its frames last, and where its lattices lie.

Kaldi's and k2's lattices only count frames. So the first few are compared with all that is at hand.
"""

import logging
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from prosody.formats.segments import Segment
from prosody.lattice import k2_format, kaldi_text
from prosody.lattice.graph import Lattice
from prosody.lattice.surroundings import AudioLengths, Lengths, Places, Surroundings, lengths_in
from prosody.lattice.symbols import EPSILON, Symbols, spoken_token
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Seconds

_log = logging.getLogger("prosody")

_SAMPLE_LATTICES, _SAMPLE_ARCS = 50, 200_000
# The frame shifts that models have, the likeliest first.
_COMMON = {"kaldi": (kaldi_text.FRAME_SHIFT, 0.03), "k2": (k2_format.FRAME_SHIFT, 0.02, 0.01)}
_RARE = {"kaldi": (0.02, 0.04), "k2": (0.03, 0.06, 0.08)}

# A lattice may fall short of its audio by a share, but exceed it only by a few frames of padding.
_PADDING, _CLOSE, _LOOSE = 0.13, 0.03, 0.2

# The median time from a word's start to the next one's, for each of its letters and the space after it.
# A hundred words of calls, interviews, read books or Czech speeches have 0.04 to 0.075 s.
_FASTEST, _SLOWEST, _SLOWEST_EVER = 0.033, 0.09, 0.2
_SLOW = 0.075  # speech is more often twice as fast than slower than this
_USUAL_LETTERS = 4
_LETTERS_IN_A_SYLLABLE = 3
_FEW_WORDS, _ENOUGH_WORDS = 4, 20

_MADE_UP_IDS = 2  # words of made-up frames start with no more distinct ids
_TELLING_SPREAD = 10 * _PADDING  # seconds between the shortest and the longest lattice
_AUDIO_SHORTFALL = 1  # seconds by which a recording may end before its segment
_FRAMELESS = 0.02  # the share of word arcs without frames above which lattices cannot be word-aligned
_WORDS_TO_A_PAUSE = 100  # speech has far fewer
_SILENCE = re.compile(r"eps|sil|</?s>|sent|enter|exit", re.IGNORECASE)  # among non-words; <unk> and noises are not


@dataclass(frozen=True)
class Timing:
    """`frame_shift` is None if it is not known, and `places` if they are not; `placed_by` names their source."""

    frame_shift: Seconds | None = None
    is_aligned: bool = True
    places: Places | None = None
    placed_by: str = ""


def take_sample(lattices: Iterator[Lattice]) -> list[Lattice]:
    sample, arcs = [], 0
    for lattice in lattices:
        sample.append(lattice)
        if len(sample) == _SAMPLE_LATTICES or (arcs := arcs + len(lattice)) >= _SAMPLE_ARCS:
            break
    return sample


def is_frameless(durations: Array) -> bool:
    return len(durations) > 0 and float(np.mean(durations <= 0)) > _FRAMELESS


@lru_cache(maxsize=1 << 14)
def _letters(word: str | None) -> int:
    """0 for a non-word, and a guess for a word without a spelling or with digits."""
    if word is None or any(character.isdigit() for character in spoken_token(word)):
        return _USUAL_LETTERS
    wide = (unicodedata.east_asian_width(character) == "W" for character in spoken_token(word))
    return sum(_LETTERS_IN_A_SYLLABLE if is_wide else 1 for is_wide in wide)


class _BestPath:
    def __init__(self, lattice: Lattice, symbols: Symbols) -> None:
        arcs = lattice.best_path()
        self.frames = lattice.frames.length[arcs]
        words = [symbols.words.get(number) if number else EPSILON for number in lattice.word[arcs].tolist()]
        self.letters = np.array(list(map(_letters, words)), int)
        self._is_silent = np.array([bool(_SILENCE.search(word or "")) for word in words], bool) & (self.letters == 0)
        self.is_word = self.letters > 0
        self._ids, self._first = lattice.frames.ids, lattice.frames.first[arcs]

    @property
    def frames_per_letter(self) -> Array:
        starts = (np.cumsum(self.frames) - self.frames)[self.is_word]
        return np.diff(starts) / (self.letters[self.is_word][:-1] + 1)

    @property
    def pauses(self) -> int:
        """Arcs that take time without a word. The last arc is the final weight."""
        return int(np.count_nonzero((self._is_silent & (self.frames > 0))[:-1]))

    @property
    def has_real_ids(self) -> bool:
        """Made-up transition-ids are the same for every word."""
        return len(set(self._ids[self._first[self.is_word & (self.frames > 0)]].tolist())) > _MADE_UP_IDS

    @property
    def cuts(self) -> int:
        """The arcs that go on with the self-loop that the arc before ends in, so that they start within a phone."""
        before = np.flatnonzero((self.frames[:-1] > 2) & (self.frames[1:] > 0))
        ids, first = self._ids, self._first[before]
        last = first + self.frames[before] - 1
        loops = (ids[last] == ids[last - 1]) & (ids[last] != ids[first])  # made-up ids are all alike
        return int(np.count_nonzero(loops & (ids[last] == ids[self._first[before + 1]])))


class _Sample:
    def __init__(self, lattices: Sequence[Lattice], symbols: Symbols, family: str) -> None:
        self.family, self._lattices, self._symbols = family, lattices, symbols
        self.keys = [lattice.key for lattice in lattices]

    @cached_property
    def _paths(self) -> list[_BestPath]:
        return [_BestPath(lattice, self._symbols) for lattice in self._lattices]

    @cached_property
    def ticks(self) -> Array:
        """Each lattice's length: in frames, or for SLF in seconds."""
        if self.family == "slf":
            return np.array([lattice.time[-1] for lattice in self._lattices])
        return np.array([path.frames.sum() for path in self._paths])

    @cached_property
    def is_aligned(self) -> bool:
        """Determinising puts pauses inside word arcs and cuts the arcs within phones, and pushing empties some."""
        if self.family != "kaldi":
            return True
        frames = np.concatenate([path.frames[path.is_word] for path in self._paths])
        pauses, cuts = sum(path.pauses for path in self._paths), sum(path.cuts for path in self._paths)
        if not len(frames):
            return True
        has_state_arcs = np.median(frames) <= 1 and pauses > 2 * (len(frames) + 1)  # as before any determinising
        is_decoded_speech = len(frames) >= _ENOUGH_WORDS and any(path.has_real_ids for path in self._paths)
        lacks_pauses = len(frames) >= _WORDS_TO_A_PAUSE * (pauses + 1) or (
            not pauses and (cuts > 0 or is_decoded_speech)
        )
        return not (is_frameless(frames) or has_state_arcs or lacks_pauses)

    def shift_by_speaking_rate(self) -> Seconds | None:
        """Too few words tell nothing, and leave the format's usual shift."""
        rates = np.concatenate([path.frames_per_letter for path in self._paths])
        common = _COMMON[self.family]
        if len(rates) < _FEW_WORDS:
            return common[0]
        rate = float(np.median(rates))
        fitting = [s for s in common if _FASTEST <= rate * s <= (_SLOWEST_EVER if s == min(common) else _SLOWEST)]
        if fitting:
            return next((shift for shift in fitting if rate * shift <= _SLOW), fitting[0])
        return common[0] if len(rates) < _ENOUGH_WORDS else None

    def _compared(self, lengths: Lengths) -> tuple[Array, Array]:
        seconds = np.array([lengths.seconds.get(key, math.nan) for key in self.keys])
        known = (self.ticks > 0) & (seconds > 0) & np.isfinite(seconds)
        return self.ticks[known], seconds[known]

    def overruns(self, lengths: Lengths, shift: Seconds) -> bool:
        ticks, seconds = self._compared(lengths)
        return _mostly(ticks * shift > seconds * (1 + _CLOSE) + _PADDING)

    def fits(self, lengths: Lengths, shift: Seconds, slack: float = _LOOSE) -> bool:
        ticks, seconds = self._compared(lengths)
        return _mostly(ticks * shift >= seconds * (1 - slack) - _PADDING) and not self.overruns(lengths, shift)

    def shift_by(self, lengths: Lengths, slack: float = _LOOSE) -> Seconds | None:
        """The seconds to a tick with which the lattices are as long as `lengths` says, if there are any."""
        ticks, seconds = self._compared(lengths)
        if not len(ticks):
            return None
        measured = float(np.median(seconds / ticks))
        shifts = [1.0] if self.family == "slf" else [*_COMMON[self.family], *_RARE[self.family]]
        shifts.sort(key=lambda shift: abs(math.log(shift / measured)))
        # An unusual shift is believed where lattices of several lengths agree on it.
        is_telling = self.family != "slf" and np.ptp(seconds) > _TELLING_SPREAD and len(set(ticks.tolist())) > 2
        if is_telling and not self.fits(lengths, shifts[0], _CLOSE):
            slope, padding = np.polyfit(ticks, seconds, 1)
            if abs(padding) <= _PADDING and np.abs(seconds - slope * ticks - padding).max() <= 2 * slope <= _PADDING:
                return round(float(slope), 4)
        return next((shift for shift in shifts if self.fits(lengths, shift, slack)), None)

    def example(self, lengths: Lengths, shift: Seconds) -> str:
        key, ticks = next((key, n) for key, n in zip(self.keys, self.ticks) if n and lengths.seconds.get(key, 0) > 0)
        return f"{key} lasts {ticks * shift:.2f} s, but {lengths.seconds[key]:.2f} s by {lengths.source}"


def _mostly(flags: Array) -> bool:
    return 2 * int(np.count_nonzero(flags)) > len(flags)


def _found_lengths(sample: _Sample, around: Surroundings, audio: AudioLengths | None) -> Iterator[Lengths]:
    for lengths in around.places(sample.keys):
        if not sample.ticks.any() or sample.shift_by(lengths):
            yield lengths
        else:
            _log.warning(f"{lengths.source} is not used, since its lengths are not those of the lattices")
    yield from filter(sample.shift_by, around.lengths(sample.keys, audio))


def _frame_shift(sample: _Sample, lengths: Lengths | None, around: Surroundings) -> Seconds | None:
    stated, stating_file = around.frame_shift() or (None, "")
    if stated and not (lengths and sample.shift_by(lengths) and not sample.fits(lengths, stated)):
        shift, source = stated, stating_file
    elif lengths and (measured := sample.shift_by(lengths)):
        shift, source = measured, f"the lattices' lengths and {lengths.source}"
    elif guessed := sample.shift_by_speaking_rate():
        shift, source = guessed, "the speaking rate; --frame-shift overrides that"
    else:
        return None
    if shift != _COMMON[sample.family][0] and sample.is_aligned:
        _log.warning(f"a frame lasts {shift:g} s, going by {source}")
    return shift


def _check_given_shift(sample: _Sample, lengths: Lengths, shift: Seconds) -> None:
    if not sample.fits(lengths, shift) and (measured := sample.shift_by(lengths, _CLOSE)):
        raise ProsodyError(
            f"with a frame shift of {shift:g} s the lattice {sample.example(lengths, shift)}; "
            f"the frames last {measured:g} s, so leave out --frame-shift"
        )


def _audio_follows(places: Places, key: str, audio: AudioLengths) -> bool:
    """Whether the audio is that of whole recordings, and not of single utterances."""
    place = places[key]
    seconds = place and audio(place.recording)
    return place is not None and seconds is not None and not seconds < place.end - _AUDIO_SHORTFALL


def work_out(
    lattices: Sequence[Lattice],
    symbols: Symbols,
    family: str,
    around: Surroundings,
    frame_shift: Seconds | None = None,
    segments: Mapping[str, Segment] | None = None,
    audio: AudioLengths | None = None,
) -> Timing:
    """`family` is kaldi, k2 or slf. `frame_shift` and `segments` are what the user gave, and must agree."""
    if not (lattices := [lattice for lattice in lattices if len(lattice)]):
        return Timing(frame_shift, places=segments)
    sample = _Sample(lattices, symbols, family)
    given = None if segments is None else lengths_in("the segments", segments, sample.keys)
    lengths = given or next(_found_lengths(sample, around, audio), None)

    counts_frames = family != "slf" and sample.ticks.any()
    if counts_frames and frame_shift is None:
        frame_shift = _frame_shift(sample, lengths, around)
    elif counts_frames and frame_shift and lengths:
        _check_given_shift(sample, lengths, frame_shift)
    tick = frame_shift if counts_frames else 1.0
    if given and tick and sample.overruns(given, tick):
        remedy = "check --segments and --frame-shift" if counts_frames else "check --segments"
        raise ProsodyError(f"the lattice {sample.example(given, tick)}; {remedy}")

    timing = Timing(frame_shift, sample.is_aligned, segments)
    if given or not lengths or lengths.places is None:
        return timing
    if audio and not _audio_follows(lengths.places, sample.keys[0], audio):
        return timing
    return replace(timing, places=lengths.places, placed_by=lengths.source)
