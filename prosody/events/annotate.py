"""Marking accents, nuclear accents, phrase boundaries and focus on words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE, analyse_audio
from prosody.acoustics.check import placed_in_audio
from prosody.acoustics.pitch import Tracks
from prosody.acoustics.silence import quiet_frames, recover_pauses, to_frames
from prosody.acoustics.spectrum import LOUDNESS, describe_block
from prosody.events.detector import Detector, Verdicts
from prosody.events.inputs import FEATURE_SETS, Samples, Utterance, cascade
from prosody.events.intonation import question_probability
from prosody.features.timing import run_numbers
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import spoken_rows, token_of

EVENTS = ("accent", "phrase", "focus")
_MARGIN = 10  # frames around an utterance's words
_LONGEST, _PAUSE = 1500, 100  # frames: an utterance also ends at this length, and at such a pause
_GROUP = 200  # utterances whose inputs are held at a time


@dataclass(frozen=True)
class Stretch:
    """An utterance with its words: their rows in the transcript, their frames within it, and their tokens."""

    utterance: Utterance
    rows: Array
    spans: Array
    tokens: list[str]

    def word_of(self, frame: Array) -> Array:
        """The word that each frame is in, or is nearest."""
        outside = np.maximum(self.spans[:, 0] - frame[:, None], frame[:, None] + 1 - self.spans[:, 1])
        return outside.argmin(axis=1)

    def samples(self, settings: dict) -> tuple[Samples, Array] | None:
        """The inputs for a detector of words or pseudo-syllables, and the word of each."""
        if settings["unit"] == "word":
            return self.utterance.samples(self.spans, self.tokens, settings), np.arange(len(self.rows))
        syllables = self.utterance.syllables
        middles = syllables[:, :2].sum(axis=1) // 2
        return (self.utterance.samples(syllables, None, settings), self.word_of(middles)) if len(syllables) else None


def stretches(transcript: Transcript, frames: Array, by_sentence: bool = True) -> Iterator[Stretch]:
    """The timed words in utterances. Those with no voice are left out."""
    start, end = transcript.start, transcript.end
    if by_sentence:
        start, end = recover_pauses(start, end, quiet_frames(Tracks(*frames[:LOUDNESS])))
    rows = spoken_rows(transcript.words)
    rows = rows[~np.isnan(start + end)[rows] & (start[rows] * FRAME_RATE < frames.shape[1])]
    first, stop = to_frames(start[rows]), to_frames(np.maximum(start, end)[rows])
    sentence, opened = (run_numbers(transcript.boundaries)[rows].tolist() if by_sentence else [0] * len(rows), 0)
    for word in range(1, len(rows) + 1):
        if (
            word == len(rows)
            or sentence[word] != sentence[opened]
            or first[word] - stop[word - 1] > _PAUSE
            or abs(stop[word] - first[opened]) > _LONGEST
        ):
            own, opened = slice(opened, word), word
            low = max(first[own].min() - _MARGIN, 0)
            utterance = Utterance(frames[:, low : stop[own].max() + _MARGIN])
            if utterance.frames[0].any():
                tokens = [token_of(transcript.words[row]) for row in rows[own].tolist()]
                yield Stretch(utterance, rows[own], np.column_stack([first[own], stop[own]]) - low, tokens)


def nuclear_accents(accent: Array, phrase: Array) -> Array:
    """The last accent of each phrase."""
    rows, nuclear = np.flatnonzero(accent), np.zeros(len(accent), bool)
    nuclear[rows[np.diff(run_numbers(phrase)[rows], append=-1) != 0]] = True
    return nuclear


def span_flags(transcript: Transcript, first: int, stop: int) -> dict[str, bool]:
    """Whether the words of a span, such as a slot or a noun phrase, have an accent, a nuclear one, or the focus."""
    return {
        name: bool(values[first:stop].any())
        for name, values in (transcript.annotations or {}).items()
        if name in ("accent", "nuclear", "focus")
    }


class Events:
    """Get one from `load_events`. A folder need not have all detectors; the packaged ones fill the gaps."""

    def __init__(self, *folders: Path) -> None:
        self.detectors: dict[str, Detector] = {}
        self._intonation: list[float] = []
        for folder in folders:
            card = model_folder.read_card(folder)
            if card.get("job") != "events":
                raise ProsodyError(f"{folder} is not a model of prosodic events")
            replaced = {f"{name}_utterance" for name in card["detectors"]}  # a cascade fits only its own syllables
            self.detectors = {name: detector for name, detector in self.detectors.items() if name not in replaced}
            self.detectors |= {
                name: Detector(folder / "parts" / name / "network.onnx", own) for name, own in card["detectors"].items()
            }
            self._intonation = card.get("intonation", self._intonation)

    def question_probability(self, tracks: Tracks, method: str = "tail") -> float:
        """That a clip, given by its `prosody.pitch`, is a yes/no question."""
        return question_probability(tracks, method, self._intonation)

    def annotate(self, transcripts: Iterable[Transcript]) -> list[Transcript]:
        """Copies with the annotations accent, nuclear, phrase and focus, and probabilities for all but nuclear."""
        results = []
        extra = next(
            filter(None, (FEATURE_SETS[detector.settings["set"]][1] for detector in self.detectors.values())), None
        )
        for transcript in transcripts:
            if transcript.audio is None or (len(transcript) and not transcript.has_times):
                raise ProsodyError(f"marking accents in {transcript.recording} needs word times and --audio")
            frames = analyse_audio(transcript.audio, partial(describe_block, extra=extra))
            heard = placed_in_audio(transcript, Tracks(*frames[:LOUDNESS]))
            results.append(replace(transcript, annotations=self.mark(heard, frames).annotations))
        return results

    def mark(self, transcript: Transcript, frames: Array, events: Sequence[str] = EVENTS) -> Transcript:
        found = list(stretches(transcript, frames))
        columns: dict[str, Array] = {}
        for name in events:
            probability, kind = np.zeros(len(transcript)), np.zeros(len(transcript), int)
            for first in range(0, len(found), _GROUP):
                self._detect(name, found[first : first + _GROUP], probability, kind)
            columns |= {name: probability > self.detectors[name].settings["threshold"], f"{name}_prob": probability}
            columns |= (
                {f"{name}_type": kind * columns[name]} if self.detectors[name].settings.get("classes", 2) > 2 else {}
            )
        if "phrase" in columns:
            columns["phrase"] |= transcript.boundaries
        if {"accent", "focus"} <= set(columns):
            columns["accent"] |= columns["focus"]
        if {"accent", "phrase"} <= set(columns):
            columns["nuclear"] = nuclear_accents(columns["accent"], columns["phrase"])
        return replace(transcript, annotations=(transcript.annotations or {}) | columns)

    def _detect(self, name: str, found: list[Stretch], probability: Array, kind: Array) -> None:
        """A word has the highest probability of its units. Focus counts only in an utterance judged to have one."""
        detector, gate = self.detectors[name], self.detectors.get(f"{name}_utterance")
        inputs = [(stretch, *pair) for stretch in found if (pair := stretch.samples(detector.settings))]
        if not inputs:
            return
        verdicts = detector(Samples.stacked([samples for _, samples, _ in inputs]))
        rows, values = (np.concatenate([stretch.rows[words] for stretch, _, words in inputs]), verdicts.probability)
        if gate:
            sizes = [len(words) for _, _, words in inputs]
            whole = gate(utterance_samples(verdicts, sizes)).probability
            values = values * np.repeat(np.minimum(whole / gate.settings["threshold"], 1) ** 2, sizes)
        order = np.argsort(values)  # the last assignment wins
        probability[rows[order]], kind[rows[order]] = values[order], verdicts.type[order]


def utterance_samples(verdicts: Verdicts, sizes: Sequence[int]) -> Samples:
    edges = np.cumsum([0, *sizes])
    return Samples.stacked(
        [cascade(verdicts.probability[low:high], verdicts.hidden[low:high]) for low, high in zip(edges, edges[1:])]
    )


def load_events(name: PathLike = "events") -> Events:
    packaged, folder = (model_folder.find("events"), model_folder.find(name if isinstance(name, str) else Path(name)))
    return Events(*dict.fromkeys([packaged, folder]))
