"""Edited records of the Bundestag, Spain's Congress of Deputies and the European Parliament.

They are published with markup. This reads them as plain text without it or stage remarks: a .txt file for each
sitting, in de/, es/ and europarl/LANGUAGE/, with a line for each turn, paragraph or sentence. The recordings' names
start with `de`, `es` or, for instance, `europarl_fr`.
"""

import re
from pathlib import Path

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.recipe.written import written_text
from prosody.transcripts.transcript import Transcript

# Europarl has a space after apostrophes, as in "l' avis" and "collega' s".
_ELISION, _ENDING = re.compile(r"(?<=\w')(?<!\bpo') (?=\w)"), re.compile(r"(?<=\w') (?=[stn]\b)")
_SPACES_TO_CLOSE = {"fr": _ELISION, "it": _ELISION}


def read_sitting(path: Path, corpus: str) -> Transcript:
    language = path.parent.name
    lines = (_SPACES_TO_CLOSE.get(language, _ENDING).sub("", line) for line in read_lines(path))
    return written_text(f"{corpus}-{path.stem}", lines, language)


def prepare(folder: Path) -> Corpus:
    # Only English has a later sitting, so the other languages are tested on their last one, and not tuned on it.
    corpus = Corpus([], dev=["europarl_en-ep-00-02-16"], test=["europarl_en-ep-00-02-17", "europarl_[!e]?-*-02-16"])
    corpus.test.append("europarl_es-ep-00-02-16")
    for language in ("de", "es"):
        sittings = [read_sitting(path, language) for path in sorted(folder.glob(f"{language}/*.txt"))]
        corpus.reference.extend(sittings)
        corpus.dev.extend(sitting.recording for sitting in sittings[-4:-2])
        corpus.test.extend(sitting.recording for sitting in sittings[-2:])
    for path in sorted(folder.glob("europarl/*/*.txt")):
        corpus.reference.append(read_sitting(path, f"europarl_{path.parent.name}"))
    return corpus
