"""State of the Union addresses since 1961, as NLTK distributes them: prepared talks as bare text."""

import re
from pathlib import Path

from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, without_non_words

FIRST_YEAR = "1961"  # the files' names start with the year
LEAST_WORDS = 100


def spoken_words(text: str) -> list[str]:
    """Without headings, which end in no mark, and without notes such as (Applause.)"""
    text = re.sub(r"[(\[][^()\[\]]*[)\]]|THE PRESIDENT:", " ", text)
    text = re.sub(r"\s*(--+|\s-\s)\s*", ", ", text)
    lines = [line for line in text.splitlines() if re.search(r"[a-z].*[.?!:;,]['\"]?\s*$", line)]
    return [word for word in " ".join(lines).split() if word.isascii()]


def prepare(folder: Path) -> Corpus:
    talks = [
        Transcript.from_words(spoken_words(path.read_text("latin-1")), recording=path.stem)
        for path in sorted(folder.glob("[12]*.txt"))
        if path.stem >= FIRST_YEAR
    ]
    return Corpus([without_non_words(labelled_by_marks(talk)) for talk in talks if len(talk) > LEAST_WORDS])
