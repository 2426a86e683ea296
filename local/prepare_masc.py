"""MASC, as NLTK distributes it: American news, essays, stories, debates and more, as bare text.

A line is a sentence, and each token is followed by `_` and its part of speech.
"""

import re
from pathlib import Path

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.recipe.written import written_text

_UNLIKE_SPEECH = {"email", "spam", "twitter", "technical", "movie-script", "face-to-face", "telephone"}
_TAG = re.compile(r"_[^_\s]*(?=\s|$)")
_ASIDE, _QUOTE = re.compile(r" ?[(\[][^()\[\]]*[)\]]"), re.compile(r"""(?<!\S)(["“”`']+)(?!\S)""")
_CLITIC = re.compile(r" (?=(?:n't|'(?:s|m|d|re|ve|ll)|%)(?!\w))", re.IGNORECASE)
_LOST_APOSTROPHE = re.compile(r"(?<=[A-Za-z]) (?=(?:s|t|m|d|re|ve|ll) )")
_LOOSE_JOIN = re.compile(r"(?<=\$) |(?<=\bcan) (?=not\b)|(?<=\bgon|\bwan) (?=na\b)|(?<=\bgot) (?=ta\b)")
_PLAIN_SENTENCE = re.compile(r"(?!.*(?:[_/@=|*<>]|[A-Z ]{12}))(?=.*[a-z])[A-Z][ -~]*[.?!]")
_CYCLE, _DEV_PLACE, _TEST_PLACE = 20, 5, 15  # of so many texts, these two are held out


def sentence_of(line: str) -> str:
    """As it was written, without quotation marks and asides in brackets."""
    plain = _QUOTE.sub("", _ASIDE.sub("", _TAG.sub("", line.replace("’", "'").replace("—", "--"))))
    plain = _LOST_APOSTROPHE.sub("'", " ".join(plain.split()))
    return _LOOSE_JOIN.sub("", _CLITIC.sub("", plain))


def prepare(folder: Path) -> Corpus:
    corpus, listed = Corpus([]), (line.rsplit(maxsplit=1) for line in read_lines(folder / "categories.txt"))
    for number, (name, genre) in enumerate(sorted(row for row in listed if row and row[1] not in _UNLIKE_SPEECH)):
        sentences = filter(_PLAIN_SENTENCE.fullmatch, map(sentence_of, read_lines(folder / name)))
        if len(text := written_text(f"{genre}-{number:03}", sentences, "en")):
            corpus.reference.append(text)
            {_DEV_PLACE: corpus.dev, _TEST_PLACE: corpus.test}.get(number % _CYCLE, []).append(text.recording)
    return corpus
