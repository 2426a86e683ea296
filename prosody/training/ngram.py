"""Training a hidden-event language model: on the corpus, on other punctuated text, or not at all."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from prosody.features.observation import Observation
from prosody.lm import UNKNOWN
from prosody.lm.arpa import read_arpa, write_arpa
from prosody.lm.kenlm_model import is_kenlm_binary
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines
from prosody.segmenters.ngram import HiddenEventModel
from prosody.segmenters.settings import NgramSettings
from prosody.training.data import Example, TrainingData, with_boundaries
from prosody.training.estimate import estimate
from prosody.transcripts.words import token_of, units_from_marks

_LINE, _LONGEST_LINE = 5000, 100_000  # words of auxiliary text taken as one stream


def corpus_lines(model: HiddenEventModel, examples: Sequence[Example]) -> list[list[str]]:
    return [example.line(model.tokens(example.observation)) for example in examples]


def _labelled(words: list[str], language: str) -> tuple[list[str], Array]:
    tokens = list(map(token_of, words))
    is_word = np.array(list(map(bool, tokens)), bool)
    return list(filter(None, tokens)), units_from_marks(words, language)[is_word] > 0


def _punctuated(path: str, language: str) -> Iterator[tuple[list[str], Array]]:
    words: list[str] = []
    for line in read_lines(path):
        words += line.split()
        if len(words) >= _LONGEST_LINE or (len(words) >= _LINE and units_from_marks(words[-1:]).any()):
            yield _labelled(words, language)
            words = []
    yield _labelled(words, language)


def _auxiliary_lines(model: HiddenEventModel, language: str) -> Iterator[list[str]]:
    for path in model.settings.files:
        for tokens, boundaries in _punctuated(path, language):
            yield with_boundaries(model.tokens(Observation.of_text(tokens)), boundaries)


def _estimated(settings: NgramSettings, lines: Callable[[], Iterable[list[str]]]) -> NgramTable:
    """The text is gone through twice, and need not fit in memory."""
    counts = Counter(token for line in lines() for token in line)
    rare = {token: UNKNOWN for token, count in counts.items() if count <= settings.rare}
    text = (list(map(rare.get, line, line)) for line in lines())
    return estimate(text, settings.order, settings.smoothing, settings.min_count)


def _is_arpa(path: str) -> bool:
    return next((line.strip() for line in read_lines(path) if line.strip()), "") == "\\data\\"


def train(settings: NgramSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> HiddenEventModel:
    model, files = HiddenEventModel(settings, parts), settings.files
    if files and is_kenlm_binary(files[0]):
        shutil.copy(files[0], folder / "lm.kenlm")
    elif files and _is_arpa(files[0]):
        read_arpa(files[0]).save(folder / "lm.npz")
    else:
        own = [] if files else corpus_lines(model, data.train)
        table = _estimated(settings, lambda: _auxiliary_lines(model, data.language) if files else own)
        table.save(folder / "lm.npz")
        write_arpa(table, data.by_products / "lm.arpa.gz")
    if settings.boundary not in model.load(folder).lm.ids:
        raise ProsodyError(f"the language model has no token {settings.boundary}; set `boundary`, e.g. to </s>")
    return model
