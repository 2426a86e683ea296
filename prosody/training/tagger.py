"""Training the part-of-speech tagger, and reading CoNLL-U for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from prosody.features.tagger import Tagger, spelling_keys
from prosody.features.templates import frequent_keys
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike, read_lines
from prosody.plumbing.kernels import kernel
from prosody.transcripts.words import token_of

FORM, UPOS, XPOS = 1, 3, 4  # CoNLL-U's columns
_EPOCHS = 5


def conllu_sentences(path: PathLike) -> Iterator[list[list[str]]]:
    """Each sentence's rows, without multi-word ranges and empty nodes."""
    rows: list[list[str]] = []
    for number, line in enumerate([*read_lines(path), ""], 1):
        if not line.strip() and rows:
            yield rows
            rows = []
        elif line.strip() and not line.startswith("#"):
            if len(fields := line.rstrip("\n").split("\t")) != 10:
                raise at_line(path, number, "expected CoNLL-U's ten tab-separated fields")
            if fields[0].isdigit():
                rows.append(fields)


def read_conllu(paths: Sequence[PathLike], column: str, length: int | None) -> tuple[list[str], list[str]]:
    """Tokens and their tags (`upos` or `xpos`, cut to a length), as one stream without punctuation."""
    rows = [row for path in paths for sentence in conllu_sentences(path) for row in sentence if token_of(row[FORM])]
    rows = [row for row in rows if row[UPOS] != "PUNCT"]
    return [token_of(row[FORM]) for row in rows], [row[UPOS if column == "upos" else XPOS][:length] for row in rows]


@kernel
def _perceptron(columns: Array, truth: Array, order: Array, features: int, tags: int) -> Array:
    weights, weighted = np.zeros((features + 1, tags), np.float32), np.zeros((features + 1, tags), np.float32)
    for step, row in enumerate(order):
        scores = np.zeros(tags, np.float32)
        for feature in columns[row]:
            scores += weights[feature]
        scores[truth[row]] -= 1  # a margin
        guess = scores.argmax()
        if guess != truth[row]:
            for feature in columns[row]:
                if feature >= 0:
                    for tag, change in ((truth[row], 1), (guess, -1)):
                        weights[feature, tag] += change
                        weighted[feature, tag] += change * step / len(order)
    return weights - weighted


def fit_tagger(tokens: Sequence[str], tags: Sequence[str], seed: int = 0) -> Tagger:
    names, truth = np.unique(tags, return_inverse=True)
    keys, random = spelling_keys(tokens), np.random.default_rng(seed)
    known = frequent_keys(keys, 2)
    order = np.concatenate([random.permutation(len(truth)) for _ in range(_EPOCHS)])
    return Tagger(names, known, _perceptron(find_sorted(known, keys), truth, order, len(known), len(names)))
