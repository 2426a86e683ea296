"""The units of clips (words, pseudo-syllables or whole utterances) with their labels, as a detector's data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from local.events.clips import Clip
from local.events.facts import UNKNOWN
from local.events.jitter import jittered
from local.events.made_emphasis import emphasised
from local.events.specs import DetectorSpec
from prosody.acoustics.blocks import analyse_audio
from prosody.acoustics.silence import to_frames
from prosody.acoustics.spectrum import SONORITY, describe_block
from prosody.events.detector import NO_EVENT
from prosody.events.inputs import FEATURE_SETS, Samples, Utterance
from prosody.events.spoken import spoken_utterances
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks

_EVENT = 1
_PHRASE_MARKS = frozenset(".,?!;:")


def _ends_phrase(word: str) -> bool:
    _, marks = split_marks(word)
    return not _PHRASE_MARKS.isdisjoint(marks)


def _word_labels(transcript: Transcript, target: str) -> Array:
    """Without labels of its own, a phrase boundary is learned from punctuation, and an accent from emphasis."""
    annotations = transcript.annotations or {}
    if target in annotations:
        return annotations[target].astype(int)
    if target == "phrase" and transcript.text:
        return np.array(list(map(_ends_phrase, transcript.text)), int)
    if target == "accent" and "focus" in annotations:
        return np.where(annotations["focus"], _EVENT, UNKNOWN)
    return np.full(len(transcript), UNKNOWN)


def _label_between_words(clip: Clip, target: str) -> int:
    """A syllable outside the words is unfocused, unless the clip has a focus whose place is unknown."""
    if target != "focus":
        return UNKNOWN
    is_timed = clip.facts.timed and not np.isnan(clip.transcript.start).any()
    return NO_EVENT if is_timed or clip.facts.focus is False else UNKNOWN


def _syllable_labels(clip: Clip, utterance: Utterance, target: str) -> Array:
    transcript, syllables = clip.transcript, utterance.syllables
    place = syllables.middle if target == "focus" else syllables.nucleus
    labels = np.full(len(syllables), _label_between_words(clip, target))
    from_emphasis = target not in (transcript.annotations or {})
    words = zip(_word_labels(transcript, target), to_frames(transcript.start), to_frames(transcript.end))
    for label, low, high in words:
        inside = np.flatnonzero((place >= low) & (place < high))
        if from_emphasis and len(inside):  # an emphasised word's accent is taken to be on its loudest syllable
            inside = inside[utterance.frames[SONORITY, syllables.nucleus[inside]].argmax()]
        labels[inside] = label
    return labels


def utterance_label(clip: Clip) -> int:
    return UNKNOWN if clip.facts.focus is None else int(clip.facts.focus)


class _Piece(NamedTuple):
    samples: Samples
    labels: Array
    place: Array
    is_copy: bool = False


def _pieces(clip: Clip, spec: DetectorSpec, random: np.random.Generator) -> Iterator[_Piece]:
    settings = spec.settings
    frames = analyse_audio(clip.audio, partial(describe_block, extra=FEATURE_SETS[settings.set].extra))
    whole = Utterance(frames)
    if settings.unit == "word":
        labels = _word_labels(clip.transcript, settings.target)
        for version in [clip.transcript, *(jittered(clip.transcript, random) if spec.jitter else [])]:
            for utterance in spoken_utterances(version, frames, by_sentence=False):
                words = utterance.words(settings)
                yield _Piece(words.samples, labels[words.rows], words.rows, is_copy=version is not clip.transcript)
    elif settings.unit == "utterance":
        yield _Piece(whole.whole(settings.set), np.array([utterance_label(clip)]), np.arange(1))
    elif len(whole.syllables):
        labels = _syllable_labels(clip, whole, settings.target)
        yield _Piece(whole.syllable_samples(settings), labels, np.arange(len(labels)))
        for _ in range(spec.emphasise.get(clip.facts.corpus, 0) if clip.facts.focus is False else 0):
            copy, is_strong = emphasised(whole, random)
            if len(is_strong):
                yield _Piece(copy.syllable_samples(settings), is_strong.astype(int), np.arange(len(is_strong)), True)


@dataclass(frozen=True)
class LabelledUnits:
    """All the units of some clips: their inputs, their labels (or UNKNOWN), the index of each one's clip, its place
    in that clip, and whether it is from a copy that was made for training."""

    samples: Samples
    labels: Array
    clip: Array
    place: Array
    is_copy: Array

    def rows_of(self, is_wanted: Array, with_copies: bool = False) -> Array:
        """The labelled rows of some clips."""
        return np.flatnonzero(is_wanted[self.clip] & (self.labels != UNKNOWN) & (with_copies | ~self.is_copy))


def labelled_units(clips: Sequence[Clip], spec: DetectorSpec, seed: int) -> LabelledUnits:
    random = np.random.default_rng(seed)
    numbered = [(number, piece) for number, clip in enumerate(clips) for piece in _pieces(clip, spec, random)]
    if not numbered:
        raise ProsodyError(f"no clip has a {spec.settings.unit} with times and voice")
    numbers, pieces = zip(*numbered)
    samples, labels, places, are_copies = zip(*pieces)
    sizes = list(map(len, labels))
    return LabelledUnits(
        Samples.stacked(samples),
        labels=np.concatenate(labels),
        clip=np.repeat(numbers, sizes),
        place=np.concatenate(places),
        is_copy=np.repeat(are_copies, sizes),
    )
