"""Labelled clips for the event recipes, as the inputs of a detector."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from prosody.recipe.workspace import Recipe

from prosody.acoustics.blocks import analyse_audio
from prosody.acoustics.silence import to_frames
from prosody.acoustics.spectrum import SONORITY, describe_block
from prosody.events.annotate import stretches
from prosody.events.inputs import FEATURE_SETS, Samples, Settings, Utterance
from prosody.plumbing.arrays import Array
from prosody.recipe.datasets import aligned_cuts
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import split_marks

UNKNOWN = -1


@dataclass(frozen=True)
class Clip:
    """`facts` has the corpus and, where known, the speaker, sentence and language, and labels of the whole clip."""

    transcript: Transcript
    facts: dict[str, Any]

    def frames(self, extra: str | None = None) -> Array:
        assert self.transcript.audio is not None
        return _frames(self.transcript.audio, extra)


@cache
def _frames(audio: AudioSource, extra: str | None) -> Array:
    return analyse_audio(audio, partial(describe_block, extra=extra))


@cache
def clips_of(recipe: Recipe, dataset: str) -> list[Clip]:
    """`ref`, or `recipe/ref`; `:corpus` after it picks one corpus. A sentence recipe's test data is left out."""
    dataset, _, corpus = dataset.partition(":")
    owner, condition = recipe.locate(dataset)
    path = owner.prepared / "labels.json"
    if path.exists():
        facts = json.loads(path.read_text())
    else:
        parts = owner.index["recordings"].items()
        facts = {
            name: {"corpus": owner.folder.name, "speaker": name} for name, entry in parts if entry["part"] != "test"
        }
    found = (t for batch in owner.batches for t in aligned_cuts(owner, condition, batch) if t.recording in facts)
    return [Clip(t, facts[t.recording]) for t in found if facts[t.recording]["corpus"] == corpus or not corpus]


def word_labels(clip: Clip, target: str) -> Array:
    """Without labels of its own, a phrase boundary is learned from punctuation, and an accent from emphasis."""
    transcript = clip.transcript
    annotations = transcript.annotations or {}
    if target in annotations:
        return annotations[target].astype(int)
    if target == "phrase" and transcript.text:
        return np.array([bool(set(split_marks(word)[1]) & set(".,?!;:")) for word in transcript.text], int)
    if target == "accent" and "focus" in annotations:
        return np.where(annotations["focus"], 1, UNKNOWN)
    return np.full(len(transcript), UNKNOWN)


def _syllable_labels(clip: Clip, utterance: Utterance, target: str) -> Array:
    transcript, (first, stop, nucleus) = clip.transcript, utterance.syllables.T
    point = (first + stop) // 2 if target == "focus" else nucleus
    untimed = not clip.facts.get("timed", True) or np.isnan(transcript.start).any()
    labels = np.full(len(point), 0 if target == "focus" and not (untimed and clip.facts["focus"]) else UNKNOWN)
    from_emphasis = target not in (transcript.annotations or {})
    for label, low, high in zip(word_labels(clip, target), to_frames(transcript.start), to_frames(transcript.end)):
        inside = np.flatnonzero((point >= low) & (point < high))
        if from_emphasis and len(inside):  # an emphasised word's accent is taken to be on its loudest syllable
            inside = inside[utterance.frames[SONORITY, nucleus[inside]].argmax()]
        labels[inside] = label
    return labels


def _pieces(clip: Clip, settings: Settings) -> Iterator[tuple[Samples, Array]]:
    frames, target = clip.frames(FEATURE_SETS[settings["set"]][1]), settings["target"]
    if settings["unit"] == "word":
        labels = word_labels(clip, target)
        for stretch in stretches(clip.transcript, frames, by_sentence=False):
            yield stretch.utterance.samples(stretch.spans, stretch.tokens, settings), labels[stretch.rows]
    elif settings["unit"] == "utterance":
        yield Utterance(frames).whole(settings["set"]), np.array([int(clip.facts[target])])
    elif len((utterance := Utterance(frames)).syllables):
        yield (utterance.samples(utterance.syllables, None, settings), _syllable_labels(clip, utterance, target))


@dataclass(frozen=True)
class Table:
    """All the units of some clips: their inputs, their labels (or UNKNOWN), and the index of each one's clip."""

    clips: list[Clip]
    samples: Samples
    labels: Array
    clip: Array

    def chosen(self, wanted: list[bool]) -> Array:
        """The labelled rows of some clips."""
        return np.flatnonzero(np.array(wanted, bool)[self.clip] & (self.labels != UNKNOWN))


def tabulate(clips: list[Clip], settings: Settings) -> Table:
    pieces = [(number, *piece) for number, clip in enumerate(clips) for piece in _pieces(clip, settings)]
    numbers, samples, labels = zip(*pieces)
    return Table(clips, Samples.stacked(samples), np.concatenate(labels), np.repeat(numbers, list(map(len, labels))))
