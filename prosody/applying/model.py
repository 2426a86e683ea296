"""A trained model, and applying it to transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from prosody.acoustics.sources import Audio, with_audio
from prosody.applying.options import InputMarks, Options, Terms
from prosody.applying.sentences import SentenceFinder
from prosody.applying.stream import Stream
from prosody.features.norms import Norms
from prosody.languages.identify import language_name
from prosody.listener.loading import load_listener
from prosody.plumbing import model_folder
from prosody.plumbing.arguments import COUNT, NUMBER, PATH, Expected, check_types
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.segmenters.base import Segmenter
from prosody.segmenters.stored import Loaded, load_parts
from prosody.text.glossary import Glossary
from prosody.transcripts.given import Transcripts, listed
from prosody.transcripts.transcript import Transcript, heard_together

_TERMS = Expected("a path or a list of terms", (*PATH.types, Iterable, Glossary))
_LISTENER = Expected("True, False, or a Whisper model's name or folder", (bool, *PATH.types))


class SegmentOptions(TypedDict, total=False):
    audio: Audio | None
    speakers: PathLike | None
    listen: bool | PathLike
    threshold: float | None
    max_seconds: float | None
    max_chars: int | None
    language: str | None
    input_marks: InputMarks
    glossary: Terms | None
    numbers: bool
    clean: bool


class Model:
    """Get one from `load_model`. `card` is its model.yaml: training data, licence, scores and settings."""

    def __init__(self, folder: Path, loaded: Loaded | None = None) -> None:
        self.folder, self.card = folder, model_folder.read_card(folder)
        self.parts = load_parts(folder, self.card, loaded)
        self.segmenter: Segmenter = self.parts[self.card["segmenter"]]
        if not isinstance(self.segmenter, Segmenter):
            raise ProsodyError(f"{folder} holds a token stream, not a segmenter")
        self.norms, self.language = Norms.load(folder), self.card["language"]

    def threshold(self, given: float | None) -> float:
        check_types(NUMBER, threshold=given)
        if given is not None and not 0 < given < 1:
            raise ProsodyError(f"the threshold must lie between 0 and 1, not {given}")
        return self.card["threshold"] if given is None else given

    @property
    def languages(self) -> list[str]:
        return self.card.get("languages") or [self.card["language"]]

    @property
    def is_packaged(self) -> bool:
        return self.folder.parent == model_folder.PACKAGED

    def for_language(self, language: str) -> "Model | None":
        """This model if it covers the language. A packaged one hands others to the packaged model that does."""
        if language in self.languages:
            return self
        name = model_folder.ready_for(language) if self.is_packaged else None
        return _packaged(name) if name else None

    def for_speech(self, channel: Transcript, language: str | None = None) -> tuple["Model", str]:
        """The model for these words, and their language. It is an error if there is none."""
        found = self.finder(language=language).language_of(channel)
        if not (model := self.for_language(found)):
            raise ProsodyError(
                f"{channel.recording} is in {language_name(found)}, which no ready model covers; train one as "
                "docs/new-corpus.md shows and pass --model, or pass --language if it is in another language"
            )
        return model, found

    def finder(
        self,
        threshold: float | None = None,
        glossary: Terms | None = None,
        listen: bool | PathLike = False,
        **options: Any,
    ) -> SentenceFinder:
        check_types(_TERMS, glossary=glossary)
        check_types(_LISTENER, listen=listen)
        checked = Options(
            self.threshold(threshold), glossary=Glossary.of(glossary), listener=load_listener(listen), **options
        )
        # A folder for one language is the user's own choice for this input, whatever language its card names.
        checks_language = self.is_packaged or len(self.languages) > 1

        def finder_of(model: Model, language: str) -> SentenceFinder:
            own = replace(checked, threshold=model.threshold(threshold))
            return SentenceFinder(model.segmenter, model.norms, language, checks_language, own, other)

        def other(language: str) -> SentenceFinder | None:
            model = self.for_language(language)
            return finder_of(model, language) if model else None

        return finder_of(self, self.language)

    @overload
    def segment(self, transcripts: Transcript, **options: Unpack[SegmentOptions]) -> Transcript: ...
    @overload
    def segment(self, transcripts: Iterable[Transcript], **options: Unpack[SegmentOptions]) -> list[Transcript]: ...
    def segment(
        self,
        transcripts: Transcripts,
        *,
        audio: Audio | None = None,
        speakers: PathLike | None = None,
        listen: bool | PathLike = False,
        threshold: float | None = None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
        language: str | None = None,
        input_marks: InputMarks = "use",
        glossary: Terms | None = None,
        numbers: bool = False,
        clean: bool = False,
    ) -> Transcript | list[Transcript]:
        """Copies of the transcripts with `su`, `su_prob` and `text` filled in.

        Options:
            audio: a file, a folder or a wav.scp; or samples with their rate, as a pair.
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
        check_types(PATH, speakers=speakers)
        finder = self.finder(
            listen=listen,
            threshold=threshold,
            max_seconds=max_seconds,
            max_chars=max_chars,
            language=language,
            input_marks=input_marks,
            glossary=glossary,
            numbers=numbers,
            clean=clean,
        )
        channels = listed(transcripts)
        if speakers is not None and channels:
            from prosody.applying.speakers import with_speakers

            channels = with_speakers(channels, speakers)
        if audio is not None:
            channels = _with_audio_in_order(channels, audio)
        results: dict[int, Transcript] = {}
        for indices in heard_together(channels):
            results |= dict(zip(indices, finder.segment([channels[index] for index in indices])))
        return results[0] if isinstance(transcripts, Transcript) else [results[index] for index in range(len(channels))]

    def stream(
        self,
        lookahead: int = 4,
        recording: str = "recording",
        channel: str = "1",
        *,
        threshold: float | None = None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
        language: str | None = None,
        input_marks: InputMarks = "use",
        glossary: Terms | None = None,
        numbers: bool = False,
        clean: bool = False,
    ) -> Stream:
        """An object that takes words as they arrive. It has the options of `segment`, but uses no audio or RTTM."""
        check_types(COUNT, lookahead=lookahead)
        finder = self.finder(
            threshold=threshold,
            max_seconds=max_seconds,
            max_chars=max_chars,
            language=language,
            input_marks=input_marks,
            glossary=glossary,
            numbers=numbers,
            clean=clean,
        )
        return Stream(finder, lookahead, recording, channel)


def _with_audio_in_order(transcripts: Sequence[Transcript], audio: Audio) -> list[Transcript]:
    sources = {heard.key: heard.audio for heard in with_audio(transcripts, audio)}
    return [replace(transcript, audio=sources[transcript.key]) for transcript in transcripts]


def with_units(transcripts: list[Transcript], model: Model, **options: Unpack[SegmentOptions]) -> list[Transcript]:
    """A system's output stays as it is, and a recogniser's is segmented."""
    if any(transcript.su is not None for transcript in transcripts):
        return transcripts
    return model.segment(transcripts, **options)


@cache
def _packaged(name: str) -> Model:
    return Model(model_folder.find(name))


def load_model(name: PathLike = "en") -> Model:
    """Load a packaged model (`en`, `en-fast`, `multi`) or a model folder, such as a recipe's exp/final.

    A packaged model loads `multi` when it first meets one of that model's languages.
    """
    check_types(PATH, name=name)
    return Model(model_folder.find(name if isinstance(name, str) else Path(name)))
