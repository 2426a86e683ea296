"""Written prose: German encyclopedia articles, and the sentences of Czech treebanks.

The recordings' names start with `klexikon`, `wiki`, `cac`, `pud` or `fictree`. FicTree is non-commercial, so all of it
is test data.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from local.prepare_german import part_of
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.recipe.written import written_text

_ASIDE, _PLAIN_SENTENCE = re.compile(r" ?\([^()]*\)"), re.compile(r"[^{}\\=|]*[.?!:][\"“”»«]?\s*")
_SENTENCE = "# text = "
_STRETCH, _DEV_EVERY = 50, 12  # sentences in a recording, and recordings to one for development


def _readable(lines: Iterator[str]) -> list[str]:
    """Without headings, formulas and asides in brackets."""
    return [line for line in (_ASIDE.sub("", line) for line in lines) if _PLAIN_SENTENCE.fullmatch(line)]


def _add_articles(corpus: Corpus, folder: Path) -> None:
    for number, path in enumerate(sorted(folder.glob("*/*.txt"))):
        if len(article := written_text(f"{path.parent.name}-{number:04}", _readable(read_lines(path)), "de")):
            corpus.reference.append(article)
            {"dev": corpus.dev, "test": corpus.test}.get(part_of(path.stem), []).append(article.recording)


def _add_treebanks(corpus: Corpus, folder: Path) -> None:
    for path in sorted(folder.glob("cs_*.conllu")):
        sentences = _readable(line.removeprefix(_SENTENCE) for line in read_lines(path) if line.startswith(_SENTENCE))
        for number, first in enumerate(range(0, len(sentences), _STRETCH), 1):
            name = f"{path.stem.removeprefix('cs_')}-{number:03}"
            corpus.reference.append(written_text(name, sentences[first : first + _STRETCH], "cs"))
            if name.startswith("fictree"):
                corpus.test.append(name)
            elif number % _DEV_EVERY == 0:
                corpus.dev.append(name)


def prepare(german: Path, czech: Path) -> Corpus:
    corpus = Corpus([])
    _add_articles(corpus, german)
    _add_treebanks(corpus, czech)
    return corpus
