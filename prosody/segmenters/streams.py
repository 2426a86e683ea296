"""Token streams: other names for the words, which the text models can use beside them (Kolář 8.5.1)."""

import json
from pathlib import Path
from typing import Self

from prosody.features.observation import Observation
from prosody.segmenters.base import Part
from prosody.segmenters.settings import MixSettings


class TokenStream(Part):
    def tokens(self, observation: Observation) -> list[str]:
        return observation.cached(self.rename)

    def rename(self, observation: Observation) -> list[str]:
        raise NotImplementedError


class Classes(TokenStream):
    def load(self, folder: Path) -> Self:
        self._classes = {word: f"C{n}" for word, n in json.loads((folder / "classes.json").read_bytes()).items()}
        return self

    def rename(self, observation: Observation) -> list[str]:
        return [self._classes.get(token, "C1") for token in observation.tokens]


class Tags(TokenStream):
    def load(self, folder: Path) -> Self:
        from prosody.features.tagger import Tagger

        self._tagger = Tagger.load(folder / "tagger.npz")
        return self

    def rename(self, observation: Observation) -> list[str]:
        return self._tagger(observation.tokens)


class Mix(TokenStream):
    """POSmix: the most frequent words stay themselves, and the others become their tags."""

    settings: MixSettings

    def load(self, folder: Path) -> Self:
        self._kept = set(json.loads((folder / "kept.json").read_bytes()))
        return self

    def rename(self, observation: Observation) -> list[str]:
        tags = self.parts[self.settings.tags].tokens(observation)
        return [token if token in self._kept else f"T{tag}" for token, tag in zip(observation.tokens, tags)]


class WordEndings(TokenStream):
    """Each word's last SentencePiece unit: the word if it is frequent, and else its inflection."""

    def load(self, folder: Path) -> Self:
        from prosody.segmenters.sentence_pieces import piece_tokenizer

        self._pieces = piece_tokenizer((folder / "pieces.model").read_bytes())
        return self

    def rename(self, observation: Observation) -> list[str]:
        endings = {token: (self._pieces.encode(token).tokens or [token])[-1] for token in set(observation.tokens)}
        return [endings[token] for token in observation.tokens]
