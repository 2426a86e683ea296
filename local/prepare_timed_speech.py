"""Czech parliament speeches (ParCzech) and spontaneous French (Rhapsodie, ParisStories), as words with times.

The tables are not part of the corpora as published. Each, in cs/ or fr/, has a header and a row for each word:
`recording speaker start end word`, where the word has its marks and unknown times are empty. The recordings' names
start with their language.
"""

import csv
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, without_non_words


def read_table(path: Path) -> list[Transcript]:
    table, recordings = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE), []
    for number, (name, group) in enumerate(groupby(table, lambda row: row["recording"])):
        rows, language = list(group), path.parent.name
        start, end = ([float(row[column] or "nan") for row in rows] for column in ("start", "end"))
        words = Transcript.from_words([row["word"] for row in rows], start, end, language=language)
        labelled = without_non_words(labelled_by_marks(words))
        breaks_off = np.array([word.endswith(("…", "...")) for word in labelled.words])
        recordings.append(replace(labelled, recording=f"{language}-{path.stem}-{name}-{number}", scored=~breaks_off))
    return recordings


def prepare(folder: Path) -> Corpus:
    return Corpus([recording for path in sorted(folder.glob("*/*.tsv")) for recording in read_table(path)])
