"""The hidden-event language model as a segmenter of words alone."""

import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from prosody.errors import ProsodyError
from prosody.features.observation import Observation
from prosody.files import read_lines
from prosody.lm import BOUNDARY, UNKNOWN
from prosody.lm.arpa import read_arpa, write_arpa
from prosody.lm.estimate import estimate
from prosody.lm.hidden_event import LanguageModel, event_scores, forward_backward
from prosody.lm.kenlm_model import KenlmModel, is_kenlm_binary
from prosody.lm.table import NgramTable
from prosody.segmenters.base import Segmenter
from prosody.segmenters.training import Example, TrainingData, with_boundaries
from prosody.transcript import Array
from prosody.words import token_of, units_from_marks

_LINE = 5000  # words of auxiliary text taken as one stream


class TextModel(Segmenter):
    """A segmenter that decodes an HMM over boundary events, and so can take prosodic evidence too."""

    def decode(self, observation: Observation, evidence: Array) -> Array:
        raise NotImplementedError

    def predict(self, observation: Observation) -> Array:
        return self.decode(observation, np.zeros(len(observation)))


def _punctuated(path: str) -> Iterator[tuple[list[str], Array]]:
    words: list[str] = []

    def labelled() -> tuple[list[str], Array]:
        tokens = list(map(token_of, words))
        return list(filter(None, tokens)), units_from_marks(words)[np.array(list(map(bool, tokens)), bool)] > 0

    for line in read_lines(path):
        words += line.split()
        if len(words) >= _LINE and (units_from_marks(words[-1:])[0] or len(words) >= 20 * _LINE):
            yield labelled()
            words = []
    yield labelled()


class HiddenEventModel(TextModel):
    defaults = {
        "order": 3,
        "smoothing": "kneser-ney",
        "stream": None,  # a token stream in place of the words
        "rare": 1,  # tokens seen this often or less train <unk>
        "min_count": 1,
        "files": [],  # punctuated text to train on in place of the corpus, or one ARPA or KenLM file
        "boundary": BOUNDARY,  # the boundary's token in such a file
    }
    links = ("stream",)
    lm: LanguageModel

    def tokens(self, observation: Observation) -> list[str]:
        stream = self.settings["stream"]
        return self.parts[stream].tokens(observation) if stream else observation.tokens

    def lines(self, examples: list[Example]) -> list[list[str]]:
        return [example.line(self.tokens(example.observation)) for example in examples]

    def _auxiliary_lines(self) -> Iterator[list[str]]:
        for path in self.settings["files"]:
            for tokens, boundaries in _punctuated(path):
                yield with_boundaries(self.tokens(Observation.of_text(tokens)), boundaries)

    def train(self, data: TrainingData, folder: Path) -> None:
        settings, files = self.settings, self.settings["files"]
        if files and not Path(files[0]).is_file():
            raise ProsodyError(f"cannot read {files[0]}: No such file")
        if files and is_kenlm_binary(files[0]):
            shutil.copy(files[0], folder / "lm.kenlm")
        elif files and next((line.strip() for line in read_lines(files[0]) if line.strip()), "") == "\\data\\":
            read_arpa(files[0]).save(folder / "lm.npz")
        else:
            lines = [] if files else self.lines(list(data.train))
            counts = Counter(token for line in (self._auxiliary_lines() if files else lines) for token in line)
            rare = {token: UNKNOWN for token, count in counts.items() if count <= settings["rare"]}
            text = (list(map(rare.get, line, line)) for line in (self._auxiliary_lines() if files else lines))
            table = estimate(text, settings["order"], settings["smoothing"], settings["min_count"])
            table.save(folder / "lm.npz")
            write_arpa(table, data.scratch / "lm.arpa.gz")
        settings["files"] = [Path(path).name for path in files]
        if settings["boundary"] not in self.load(folder).lm.ids:
            raise ProsodyError(f"the language model has no token {settings['boundary']}; set `boundary`, e.g. to </s>")

    def load(self, folder: Path) -> Self:
        binary = folder / "lm.kenlm"
        self.lm = KenlmModel(binary) if binary.exists() else NgramTable.load(folder / "lm.npz")
        return self

    def scores(self, observation: Observation) -> Array:
        if (self, "scores") not in observation.memo:
            observation.memo[self, "scores"] = event_scores(
                self.lm, self.tokens(observation), self.settings["boundary"]
            )
        return observation.memo[self, "scores"]

    def decode(self, observation: Observation, evidence: Array) -> Array:
        return forward_backward(self.scores(observation), evidence)
