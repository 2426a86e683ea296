"""LibriSpeech clips with their books' punctuation.

punct.tsv is not part of LibriSpeech as published. It has a header and a row for each word:
`utt word_index word punct_after join`, where punct_after is `_`, a mark, or UNK if the word was not found
in the book. Each clip is a recording of its own, since the pause between two clips is not real.
"""

import csv
from itertools import groupby
from pathlib import Path

import numpy as np

from prosody.acoustics.sources import with_audio
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import units_from_marks


def prepare(folder: Path) -> Corpus:
    table = csv.DictReader(read_lines(folder / "punct.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE)
    clips = []
    for name, group in groupby(table, lambda row: row["utt"]):
        rows = list(group)
        text = [row["word"].lower() + row["punct_after"].replace("UNK", "").strip("_") for row in rows]
        scored = np.array([row["punct_after"] != "UNK" for row in rows])
        scored[-1] = False  # clips were cut at pauses, often at a gap in the book
        words = [row["word"] for row in rows]
        clips.append(Transcript.from_words(words, recording=name, su=units_from_marks(text), scored=scored))
    return Corpus(with_audio(clips, folder))
