"""LibriSpeech's clips, joined into passages of about a minute, with their books' punctuation and case.

It reads a punct.tsv as prepare_librispeech.py describes, with the book's spelling in a further column, `cased`. The
pause between two clips is not real, so no clip's last word is scored. A passage is named as in dev-61-70968-00: its
part of the split, its reader, its chapter and its number.
"""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import soundfile

from prosody.acoustics.audio import read_samples
from prosody.formats.rows import concatenate
from prosody.plumbing.files import read_lines, write_bytes
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import units_from_marks

RATE = 16000
_PASSAGE_WORDS = 160  # at most
_LAST_DEV_READER, _FIRST_TEST_READER = 1300, 5000  # of test-clean


def _clip(rows: list[dict[str, str]], audio: Path) -> Transcript:
    text = [(row["cased"] or row["word"].lower()) + row["punct_after"].replace("UNK", "").strip("_") for row in rows]
    scored = np.array([row["punct_after"] != "UNK" for row in rows])
    scored[-1] = False
    words = Transcript.from_words([row["word"] for row in rows], recording=audio.stem, audio=AudioSource(str(audio)))
    return replace(words, su=units_from_marks(text), scored=scored, text=text)


def _passages(clips: list[Transcript]) -> Iterator[list[Transcript]]:
    passage: list[Transcript] = []
    for clip in clips:
        if passage and sum(map(len, passage)) + len(clip) > _PASSAGE_WORDS:
            yield passage
            passage = []
        passage.append(clip)
    yield passage


def _part(audio: Path) -> str:
    subset, reader = audio.parts[-4], int(audio.parts[-3])
    if subset != "test-clean" or _LAST_DEV_READER <= reader <= _FIRST_TEST_READER:
        return "train"
    return "dev" if reader < _LAST_DEV_READER else "test"


def prepare(folder: Path) -> Corpus:
    table = csv.DictReader(read_lines(folder / "punct.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE)
    audio = {path.stem: path for path in folder.glob("*/*/*/*")}
    return Corpus([_clip(list(rows), audio[name]) for name, rows in groupby(table, lambda row: row["utt"])])


def synthesise(corpus: Corpus, folder: Path) -> Corpus:
    passages = []
    for chapter, clips in groupby(corpus.reference, lambda clip: clip.recording.rpartition("-")[0]):
        for number, own in enumerate(_passages(list(clips))):
            sources = [clip.audio for clip in own if clip.audio]
            path = folder / f"{_part(Path(sources[0].path))}-{chapter}-{number:02}.flac"
            if not path.exists():
                folder.mkdir(parents=True, exist_ok=True)
                samples = np.concatenate([read_samples(source, RATE) for source in sources])
                with write_bytes(path) as stream:
                    soundfile.write(stream, samples, RATE, format="FLAC")
            passages.append(replace(concatenate(own), recording=path.stem, audio=AudioSource(str(path))))
    return Corpus(passages)
