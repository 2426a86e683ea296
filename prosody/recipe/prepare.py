"""A corpus, as a script in local/ or a config gives it, and its split."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from prosody.acoustics.sources import with_audio
from prosody.formats import read
from prosody.formats.rows import concatenate
from prosody.plumbing.errors import ProsodyError
from prosody.recipe.config import CorpusSettings
from prosody.transcripts.transcript import Transcript, by_recording
from prosody.transcripts.words import labelled_by_marks

_TRANSCRIPTS = (".txt", ".ctm", ".json", ".mde", ".srt", ".stm", ".textgrid", ".tsv", ".vtt")
_FEWEST_RECORDINGS = 3
_PASSAGES, _LONGEST_PASSAGE = 20, 5000  # into which running text is cut, and their words


@dataclass(frozen=True)
class Corpus:
    """What a script in local/ returns from `prepare(*folders)`. A split in the config overrides its own.

    A script that makes its own audio also has `synthesise(corpus, folder)`, which returns the corpus with it.
    """

    reference: list[Transcript]
    hypotheses: dict[str, list[Transcript]] = field(default_factory=dict)
    dev: list[str] = field(default_factory=list)
    test: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # by name, further text to leave in data/prepared


def _read_reference(path: Path, settings: CorpusSettings) -> list[Transcript]:
    """A transcript, a Kaldi data dir, or a folder of transcripts."""
    files = [path]
    if path.is_dir() and not any((path / name).exists() for name in ("text", "ctm")):
        found = (file for file in sorted(path.rglob("[!.]*")) if file.is_file())
        if not (files := [file for file in found if file.name.lower().removesuffix(".gz").endswith(_TRANSCRIPTS)]):
            raise ProsodyError(f"{path} is no Kaldi data dir, and holds no transcripts such as .txt files")
    return [t for file in files for t in read(file, allow_pipes=settings.allow_pipes, boundaries=settings.boundaries)]


def _in_passages(texts: Sequence[Transcript]) -> list[Transcript]:
    """Running text, or single sentences, as recordings that can be split and have boundaries inside them."""
    whole = concatenate([replace(text, speakers=None) for text in texts])
    length, stops = min(len(whole) / _PASSAGES, _LONGEST_PASSAGE), np.array([stop for _, stop in whole.spans()])
    cuts = sorted({*stops[np.searchsorted(stops, np.arange(length, len(whole), length))].tolist(), len(whole)})
    return [
        replace(whole.take(slice(first, stop)), recording=f"passage{number:05}")
        for number, (first, stop) in enumerate(zip([0, *cuts], cuts), 1)
    ]


def from_config(path: Path, settings: CorpusSettings, has_split: bool) -> Corpus:
    reference = list(map(labelled_by_marks, _read_reference(path, settings)))
    if not any(transcript.boundaries.any() for transcript in reference):
        raise ProsodyError(f"{path} has no sentence ends; corpus.reference must be punctuated")
    if settings.audio:
        reference = with_audio(reference, settings.audio, settings.allow_pipes)
    is_text = not settings.hypotheses and not any(t.audio or t.has_times for t in reference)
    are_sentences = sum(t.boundaries[:-1].any() for t in reference) < len(reference) / 2
    if is_text and not has_split and (are_sentences or len(by_recording(reference)) < _FEWEST_RECORDINGS):
        reference = _in_passages(reference)
    return Corpus(reference)


def split_recordings(recordings: list[str], dev: Sequence[object], test: Sequence[object]) -> dict[str, str]:
    """`train`, `dev` or `test` for each recording. Without patterns for the last two, they get a tenth each."""
    if recordings and not dev and not test:
        shuffled = sorted(recordings, key=lambda name: hashlib.sha256(name.encode()).digest())
        tenth = max(1, len(shuffled) // 10)
        parts = dict.fromkeys(shuffled[:tenth], "dev") | dict.fromkeys(shuffled[tenth : 2 * tenth], "test")
    else:
        parts = {}
        for part, patterns in (("dev", dev), ("test", test)):
            for pattern in map(str, patterns):
                if not (names := [name for name in recordings if fnmatchcase(name, pattern)]):
                    raise ProsodyError(f"split.{part} names {pattern}, which is no recording of the corpus")
                if both := [name for name in names if parts.setdefault(name, part) != part]:
                    raise ProsodyError(f"{both[0]} is in both split.dev and split.test")
    parts = {name: parts.get(name, "train") for name in recordings}
    if recordings and not {"train", "dev"} <= set(parts.values()):
        raise ProsodyError("a recipe needs a recording to train on and one to tune on; see split.dev")
    return parts
