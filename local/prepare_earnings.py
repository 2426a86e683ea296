"""Earnings-21 and Earnings-22: punctuated, cased references, and two Kaldi systems' output for the first.

Earnings-21's references have no times; the align stage takes them from the first recogniser's words.
The references' speaker labels are not used.
"""

import csv
from pathlib import Path

from prosody.formats import read
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import units_from_marks, without_non_words

SYSTEMS = {"asr": "output/rev/kaldi/ctm", "asr_librispeech": "output/kaldi_org/librispeech/ctm"}


def read_nlp(path: Path) -> Transcript:
    rows = list(csv.DictReader(read_lines(path), delimiter="|", quoting=csv.QUOTE_NONE))
    for row in rows:
        if row["endTs"] == ".":  # one row of Earnings-21 has its mark a column early
            row |= {"token": row["token"].rstrip("."), "endTs": "", "punctuation": "."}
    marks = [row["punctuation"].strip("-") for row in rows]
    text = [row["token"] + mark for row, mark in zip(rows, marks)]
    transcript = Transcript.from_words(
        [row["token"].lower() for row in rows],
        [float(row["ts"] or "nan") for row in rows],
        [float(row["endTs"] or "nan") for row in rows],
        path.name.split(".")[0],
        "A",
        text=text,
        su=units_from_marks(text),  # the marks' column also has the dots of titles and abbreviations
    )
    return without_non_words(transcript)


def prepare(earnings21: Path, earnings22: Path) -> Corpus:
    references = [
        *sorted(earnings21.glob("transcripts/nlp_references/*.nlp")),
        *sorted(earnings22.glob("transcripts/force_aligned_nlp_references/*.nlp")),
    ]
    hypotheses = {
        name: [channel for path in sorted((earnings21 / place).glob("*.ctm")) for channel in read(path)]
        for name, place in SYSTEMS.items()
    }
    return Corpus([read_nlp(path) for path in references], hypotheses)
