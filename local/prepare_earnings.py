"""Earnings-21 and Earnings-22: punctuated, cased references, and recognisers' output for the first.

Earnings-21's references have no times; the align stage takes them from the first recogniser's words.
The references' speaker labels are not used. Calls that also have a clean transcript get fillers and edit regions.
"""

import csv
from dataclasses import replace
from pathlib import Path

from local.disfluencies import from_clean_version
from prosody.formats import read
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import units_from_marks, without_non_words

SYSTEMS = {"asr": "output/rev/kaldi/ctm", "asr_librispeech": "output/kaldi_org/librispeech/ctm"}
VENDORS = ("amazon", "google", "microsoft", "speechmatics")  # they punctuate
CLEAN = "subset10/nonverbatim_transcripts/nlp_references"
LEFT_UNLABELLED = ("4483937", "4485192")  # to tune and to test cleaning on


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


def _with_disfluencies(reference: Transcript, folder: Path) -> Transcript:
    if not (clean := folder / f"{reference.recording}.nlp").exists() or reference.recording in LEFT_UNLABELLED:
        return reference
    return replace(reference, annotations=from_clean_version(reference.words, read_nlp(clean).words))


def _as_written(path: Path) -> Transcript:
    output = read_nlp(path)
    return replace(output, words=output.display, text=None, su=None)


def prepare(earnings21: Path, earnings22: Path, extra: Path | None = None) -> Corpus:
    more21, more22 = (extra / "earnings21", extra / "earnings22") if extra else (earnings21, earnings22)
    references = [
        *sorted(earnings21.glob("transcripts/nlp_references/*.nlp")),
        *sorted(earnings22.glob("transcripts/force_aligned_nlp_references/*.nlp")),
    ]
    hypotheses = {
        name: [channel for path in sorted((earnings21 / place).glob("*.ctm")) for channel in read(path)]
        for name, place in SYSTEMS.items()
    }
    for vendor in VENDORS:
        if paths := sorted({path for folder in (earnings21, more21) for path in folder.glob(f"output/{vendor}/*.nlp")}):
            hypotheses[vendor] = list(map(_as_written, paths))
    return Corpus([_with_disfluencies(read_nlp(path), more22 / CLEAN) for path in references], hypotheses)
