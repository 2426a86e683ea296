"""Marking accents, nuclear accents, phrase boundaries and focus on words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from prosody.acoustics.blocks import analyse_audio
from prosody.acoustics.check import placed_in_audio
from prosody.acoustics.pitch import Tracks
from prosody.acoustics.spectrum import describe_block
from prosody.events.detector import NO_EVENT, Detector
from prosody.events.function_words import are_function_words
from prosody.events.inputs import FEATURE_SETS, Samples, cascade_samples
from prosody.events.intonation import question_probability
from prosody.events.spoken import SpokenUtterance, spoken_utterances, tracks_in
from prosody.events.stored import StoredEvents
from prosody.features.timing import run_numbers
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.transcript import AudioSource, Transcript

EVENTS = ("accent", "phrase", "focus")
SPAN_FLAGS = ("accent", "nuclear", "focus")
_GROUP = 200  # utterances whose inputs are held at a time
_WORDS_PER_FOCUS, _ALWAYS_ALLOWED = 20, 3  # at most one word in so many has focus, unless the speech is short

Frames = Mapping[str | None, Array]  # the described frames, for each kind of extra rows that a detector needs


def nuclear_accents(accent: Array, phrase: Array) -> Array:
    """The last accent of each phrase."""
    rows = np.flatnonzero(accent)
    is_last = np.diff(run_numbers(phrase)[rows], append=np.inf) != 0
    nuclear = np.zeros(len(accent), bool)
    nuclear[rows[is_last]] = True
    return nuclear


def span_flags(transcript: Transcript, first: int, stop: int) -> dict[str, bool]:
    """Whether the words of a span, such as a slot or a noun phrase, have an accent, a nuclear one, or the focus."""
    annotations = transcript.annotations or {}
    return {name: bool(annotations[name][first:stop].any()) for name in SPAN_FLAGS if name in annotations}


def _are_likeliest(probability: Array) -> Array:
    """Focus is what stands out in a voice, so a lively speaker has no more of it."""
    allowed = max(len(probability) // _WORDS_PER_FOCUS, _ALWAYS_ALLOWED)
    is_likeliest = np.zeros(len(probability), bool)
    is_likeliest[np.argsort(-probability, kind="stable")[:allowed]] = True
    return is_likeliest


def _gate_of(event: str) -> str:
    """The name of the detector that tells whether an utterance has the event at all."""
    return f"{event}_utterance"


class Events:
    """Get one from `load_events`. A folder need not have all detectors; the packaged ones fill the gaps."""

    def __init__(self, *folders: Path) -> None:
        self.detectors: dict[str, Detector] = {}
        self._intonation: Sequence[float] = ()
        for stored in map(StoredEvents.read, folders):
            for name in stored.detectors:
                self.detectors.pop(_gate_of(name), None)  # a cascade fits only its own syllables
            self.detectors |= {name: Detector(*detector) for name, detector in stored.detectors.items()}
            self._intonation = stored.intonation or self._intonation

    def question_probability(self, tracks: Tracks, method: str = "tail") -> float:
        """That a clip, given by its `prosody.pitch`, is a yes/no question."""
        return question_probability(tracks, method, self._intonation)

    def annotate(self, transcripts: Iterable[Transcript]) -> list[Transcript]:
        """Copies with the annotations accent, nuclear, phrase and focus, and probabilities for all but nuclear."""
        results = []
        for transcript in transcripts:
            if transcript.audio is None or (len(transcript) and not transcript.has_times):
                raise ProsodyError(f"marking accents in {transcript.recording} needs word times and --audio")
            frames = self.frames_of(transcript.audio)
            heard = placed_in_audio(transcript, tracks_in(next(iter(frames.values()))))
            results.append(replace(transcript, annotations=self.mark(heard, frames).annotations))
        return results

    def _extra_of(self, event: str) -> str | None:
        return FEATURE_SETS[self.detectors[event].settings.set].extra

    def frames_of(self, audio: AudioSource) -> Frames:
        extras = {self._extra_of(event) for event in EVENTS if event in self.detectors}
        return {extra: analyse_audio(audio, partial(describe_block, extra=extra)) for extra in extras}

    def mark(self, transcript: Transcript, frames: Frames, events: Sequence[str] = EVENTS) -> Transcript:
        spoken = {extra: list(spoken_utterances(transcript, own)) for extra, own in frames.items()}

        @cache
        def detected(name: str) -> tuple[Array, Array]:
            utterances = spoken[self._extra_of(name)]
            probability, kind = np.zeros(len(transcript)), np.zeros(len(transcript), int)
            for first in range(0, len(utterances), _GROUP):
                self._detect(name, utterances[first : first + _GROUP], probability, kind)
            return probability, kind

        columns: dict[str, Array] = {}
        for name in events:
            probability, kind = detected(name)
            learned = self.detectors[name].learned
            if learned.calibration:
                accent, _ = detected("accent")
                weight = np.where(are_function_words(transcript), learned.calibration.function_word_weight, 1)
                probability = probability * accent * weight
            columns[name] = probability > learned.threshold
            if learned.calibration:
                columns[name] &= _are_likeliest(probability)
            columns[f"{name}_prob"] = probability
            if learned.has_types:
                columns[f"{name}_type"] = np.where(columns[name], kind, NO_EVENT)
        if "phrase" in columns:
            columns["phrase"] |= transcript.boundaries
        if {"accent", "focus"} <= set(columns):
            columns["accent"] |= columns["focus"]
        if {"accent", "phrase"} <= set(columns):
            columns["nuclear"] = nuclear_accents(columns["accent"], columns["phrase"])
        return replace(transcript, annotations=(transcript.annotations or {}) | columns)

    def _detect(self, name: str, utterances: list[SpokenUtterance], probability: Array, kind: Array) -> None:
        """A word has the highest probability of its units. Focus counts only in an utterance judged to have one."""
        detector = self.detectors[name]
        found = [units for utterance in utterances if (units := utterance.units(detector.settings))]
        if not found:
            return
        verdicts = detector(Samples.stacked([units.samples for units in found]))
        values = verdicts.probability
        if gate := self.detectors.get(_gate_of(name)):
            sizes = [len(units.rows) for units in found]
            whole = gate(cascade_samples(verdicts.probability, verdicts.hidden, sizes)).probability
            openness = np.minimum(whole / gate.learned.threshold, 1) ** 2
            values = values * np.repeat(openness, sizes)
        order = np.argsort(values)  # the last assignment wins
        rows = np.concatenate([units.rows for units in found])[order]
        probability[rows] = values[order]
        kind[rows] = verdicts.type[order]


def load_events(name: PathLike = "events") -> Events:
    packaged = model_folder.find("events")
    folder = model_folder.find(name if isinstance(name, str) else Path(name))
    return Events(packaged) if folder == packaged else Events(packaged, folder)
