"""A trained model, and applying it to transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from prosody.acoustics.sources import with_audio
from prosody.applying.options import Options
from prosody.applying.sentences import SentenceFinder
from prosody.applying.stream import Stream
from prosody.features.norms import Norms
from prosody.listener.loading import load_listener
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.segmenters.base import Segmenter
from prosody.segmenters.stored import Loaded, load_parts
from prosody.text.glossary import Glossary
from prosody.transcripts.transcript import Transcript, heard_together


class Model:
    """Get one from `load_model`. `card` is its model.yaml: training data, licence, scores and settings."""

    def __init__(self, folder: Path, loaded: Loaded | None = None) -> None:
        self.folder, self.card = folder, model_folder.read_card(folder)
        self.parts = load_parts(folder, self.card, loaded)
        self.segmenter: Segmenter = self.parts[self.card["segmenter"]]
        if not isinstance(self.segmenter, Segmenter):
            raise ProsodyError(f"{folder} holds a token stream, not a segmenter")
        self.norms = Norms.load(folder)

    def threshold(self, given: float | None) -> float:
        if given is not None and not 0 < given < 1:
            raise ProsodyError(f"the threshold must lie between 0 and 1, not {given}")
        return self.card["threshold"] if given is None else given

    def finder(
        self, threshold: float | None = None, glossary: Any = None, listen: Any = False, **options: Any
    ) -> SentenceFinder:
        # A folder is the user's own choice for this input, whatever language its card names.
        checks_language = self.folder.parent == model_folder.PACKAGED
        guards_titles = self.card.get("guard_titles", False)
        checked = Options(
            self.threshold(threshold), glossary=Glossary.of(glossary), listener=load_listener(listen), **options
        )
        return SentenceFinder(
            self.segmenter, self.norms, self.card["language"], checks_language, guards_titles, checked
        )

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
            language: by default the transcript's own, or else that of its words.
            input_marks: `use` the words' own punctuation as evidence, `keep` it and only cut at it, or `ignore` it.
            glossary: names and terms as they are to be spelled: a list, or a file with one on each line.
            listen: True to have Whisper listen for the marks, or a Whisper model's name or folder.
            numbers: write numbers, spelled letters and web addresses as a transcriber does.
            clean: leave fillers, the deleted parts of repairs and non-words out of the display forms.
        """
        if isinstance(transcripts, Transcript):
            return self._segment([transcripts], **options)[0]
        if isinstance(transcripts, str | Path):
            raise TypeError("segment takes transcripts; get them from prosody.read or Transcript.from_words")
        return self._segment(list(transcripts), **options)

    def _segment(
        self,
        transcripts: list[Transcript],
        audio: PathLike | None = None,
        speakers: PathLike | None = None,
        **options: Any,
    ) -> list[Transcript]:
        finder = self.finder(**options)
        if speakers is not None and transcripts:
            from prosody.applying.speakers import with_speakers

            transcripts = with_speakers(transcripts, speakers)
        if audio is not None:
            transcripts = _with_audio_in_order(transcripts, audio)
        results: dict[int, Transcript] = {}
        for indices in heard_together(transcripts):
            results |= dict(zip(indices, finder.segment([transcripts[index] for index in indices])))
        return [results[index] for index in range(len(transcripts))]

    def stream(self, lookahead: int = 4, recording: str = "recording", channel: str = "1", **options: Any) -> Stream:
        """An object that takes words as they arrive. It has the options of `segment`, but uses no audio or RTTM."""
        if options.get("listen"):
            raise ProsodyError("a stream has no audio to listen to")
        return Stream(self.finder(**options), lookahead, recording, channel)


def _with_audio_in_order(transcripts: Sequence[Transcript], audio: PathLike) -> list[Transcript]:
    sources = {heard.key: heard.audio for heard in with_audio(transcripts, audio)}
    return [replace(transcript, audio=sources[transcript.key]) for transcript in transcripts]


def with_units(transcripts: list[Transcript], model: Model, **options: Any) -> list[Transcript]:
    """A system's output stays as it is, and a recogniser's is segmented."""
    if any(transcript.su is not None for transcript in transcripts):
        return transcripts
    return model.segment(transcripts, **options)


def load_model(name: PathLike = "en") -> Model:
    """Load a packaged model (`en`, `en-fast`) or a model folder, such as a recipe's exp/final."""
    return Model(model_folder.find(name if isinstance(name, str) else Path(name)))
