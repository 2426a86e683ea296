"""A trained model, and applying it to transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from prosody import model_folder
from prosody.acoustics.sources import with_audio
from prosody.display import display_forms, shown_non_word
from prosody.errors import ProsodyError
from prosody.features.norms import Norms
from prosody.features.observation import Observation, observe
from prosody.files import PathLike
from prosody.limits import best_cuts, check_limits
from prosody.segmenters.base import Marks, Segmenter
from prosody.transcript import Array, Transcript, Unit, by_recording
from prosody.words import spoken_rows

if TYPE_CHECKING:
    from prosody.stream import Stream


class Model:
    """Get one from `load_model`. `card` is its model.yaml: training data, licence, scores and settings."""

    def __init__(self, folder: Path, shared_parts: dict[str, Any] | None = None) -> None:
        self.folder, self.card = folder, model_folder.read_card(folder)
        if "segmenter" not in self.card:
            raise ProsodyError(f"{folder} is not a model of sentence units")
        self.parts = model_folder.load_parts(folder, self.card, shared_parts)
        self.segmenter: Segmenter = self.parts.get(self.card["segmenter"])  # type: ignore[assignment]
        if not isinstance(self.segmenter, Segmenter):
            raise ProsodyError(f"{folder} holds a token stream, not a segmenter")
        self.norms = Norms.load(folder)

    @overload
    def segment(self, transcripts: Transcript, **options: Any) -> Transcript: ...
    @overload
    def segment(self, transcripts: Iterable[Transcript], **options: Any) -> list[Transcript]: ...
    def segment(self, transcripts: Transcript | Iterable[Transcript], **options: Any) -> Transcript | list[Transcript]:
        """Copies of the transcripts with `su`, `su_prob` and `text` filled in.

        Options:
            audio: a file, a folder or a wav.scp.
            speakers: a diariser's RTTM file.
            threshold: the probability above which a word ends a sentence; lower finds more, higher errs less.
            max_seconds, max_chars: longer sentences are split at their likeliest inner boundaries.
        """
        if isinstance(transcripts, Transcript):
            return self._segment([transcripts], **options)[0]
        if isinstance(transcripts, str | Path):
            raise TypeError("segment takes transcripts; get them from prosody.read or Transcript.from_words")
        return self._segment(list(transcripts), **options)

    def stream(self, lookahead: int = 4, **options: Any) -> "Stream":
        """An object that takes words as they arrive. It has the options threshold, max_seconds and max_chars."""
        from prosody.stream import Stream

        return Stream(self, lookahead, **options)

    def threshold(self, given: float | None) -> float:
        if given is not None and not 0 < given < 1:
            raise ProsodyError(f"the threshold must lie between 0 and 1, not {given}")
        return self.card["threshold"] if given is None else given

    def _segment(
        self,
        transcripts: list[Transcript],
        audio: PathLike | None = None,
        speakers: PathLike | None = None,
        threshold: float | None = None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
    ) -> list[Transcript]:
        check_limits(max_seconds, max_chars)
        threshold = self.threshold(threshold)
        if speakers is not None and transcripts:
            from prosody.speakers import with_speakers

            transcripts = with_speakers(transcripts, speakers)
        grouped = with_audio(transcripts, audio) if audio is not None else transcripts
        results = {}
        for recording, channels in by_recording(grouped).items():
            rows = [spoken_rows(channel.words) for channel in channels]
            spoken = [c if len(r) == len(c) else c.take(r) for c, r in zip(channels, rows)]
            decided = (
                self.decide(*pair, threshold, max_seconds, max_chars)
                for pair in zip(spoken, observe(spoken, self.norms))
            )
            results[recording] = iter(list(map(with_non_words, channels, rows, decided)))
        return [next(results[transcript.recording]) for transcript in transcripts]

    def decide(
        self,
        spoken: Transcript,
        observation: Observation,
        threshold: float,
        max_seconds: float | None = None,
        max_chars: int | None = None,
    ) -> Transcript:
        """Segment a channel without non-words. Its last word always ends a sentence."""
        probability = self.segmenter.posteriors(observation).copy()
        probability[-1:] = 1
        marks = self.segmenter.marks(observation) if len(spoken) else None
        return self.punctuated(
            spoken, probability, units_at(probability > threshold, marks), marks, max_seconds, max_chars
        )

    def punctuated(
        self,
        spoken: Transcript,
        probability: Array,
        units: Array,
        marks: Marks | None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
    ) -> Transcript:
        language = self.card["language"]
        result = replace(
            spoken, su=units, su_prob=probability, text=display_forms(spoken.words, units, marks, language), scored=None
        )
        if not max_seconds and not max_chars:
            return result
        units, room = units.copy(), max_chars and max(max_chars - 1, 1)  # a cut adds a full stop
        for first, stop in result.spans():
            times = spoken.start[first:stop], spoken.end[first:stop]
            text = [*result.display[first : stop - 1], result.display[stop - 1][:-1]]
            for cut in best_cuts(probability[first:stop], text, times, max_seconds, room):
                units[first + cut - 1] = Unit.INCOMPLETE
        return self.punctuated(spoken, probability, units, marks)


def units_at(boundaries: Array, marks: Marks | None) -> Array:
    return np.where(boundaries, marks.types if marks else Unit.STATEMENT, Unit.NONE).astype(np.int8)


def with_non_words(whole: Transcript, rows: Sequence[int] | Array, spoken: Transcript) -> Transcript:
    """Put the result for the real words, which are at `rows`, back among the non-words."""
    if len(rows) == len(whole):
        return spoken
    units, probability = np.zeros(len(whole), np.int8), np.zeros(len(whole))
    units[rows], probability[rows] = spoken.units, np.asarray(spoken.su_prob)
    shown = dict(zip(np.asarray(rows).tolist(), spoken.display))
    text = [shown.get(row) or shown_non_word(word) for row, word in enumerate(whole.words)]
    return replace(whole, su=units, su_prob=probability, text=text, scored=None)


def with_units(transcripts: list[Transcript], model: Model) -> list[Transcript]:
    """A system's output stays as it is, and a recogniser's is segmented."""
    return transcripts if any(transcript.su is not None for transcript in transcripts) else model.segment(transcripts)


def load_model(name: PathLike = "en") -> Model:
    """Load a packaged model (`en`, `en-fast`) or a model folder, such as a recipe's exp/final."""
    return Model(model_folder.find(name if isinstance(name, str) else Path(name)))
