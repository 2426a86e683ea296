"""Token streams: other names for the words, which the text models can use beside them (Kolář 8.5.1)."""

import io
import json
from collections import Counter
from pathlib import Path
from typing import Self

from prosody.errors import ProsodyError
from prosody.features.classes import induce_classes
from prosody.features.observation import Observation
from prosody.features.tagger import Tagger, read_conllu
from prosody.segmenters.base import Part
from prosody.segmenters.training import TrainingData

_TEACHERS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz"}


class TokenStream(Part):
    def tokens(self, observation: Observation) -> list[str]:
        if self not in observation.memo:
            observation.memo[self] = self.rename(observation)
        return observation.memo[self]

    def rename(self, observation: Observation) -> list[str]:
        raise NotImplementedError


class Classes(TokenStream):
    defaults = {"count": 100}

    def train(self, data: TrainingData, folder: Path) -> None:
        lines = [example.line(example.observation.tokens) for example in data.train]
        (folder / "classes.json").write_text(json.dumps(induce_classes(lines, self.settings["count"])))

    def load(self, folder: Path) -> Self:
        self._classes = {word: f"C{n}" for word, n in json.loads((folder / "classes.json").read_bytes()).items()}
        return self

    def rename(self, observation: Observation) -> list[str]:
        return [self._classes.get(token, "C1") for token in observation.tokens]


class Tags(TokenStream):
    """Trained from CoNLL-U `files`. Without any, HanTa tags some of the training text, and those tags are learned."""

    defaults = {"files": [], "column": "upos", "length": None, "taught_words": 60_000}

    def _taught(self, data: TrainingData) -> tuple[list[str], list[str]]:
        if data.language not in _TEACHERS:
            raise ProsodyError(f"there is no ready tagger for the language {data.language}; give CoNLL-U `files`")
        from HanTa.HanoverTagger import HanoverTagger

        teacher, share = (HanoverTagger(_TEACHERS[data.language]), self.settings["taught_words"] // len(data.train) + 1)
        tokens, tags = [], []
        for example in data.train:
            for first, stop in example.reference.spans():
                if first > share:
                    break
                tokens += (sentence := example.observation.tokens[first:stop])
                # The teacher knows `it` and `'s` only as two words; their tags are joined.
                parts = [
                    token.replace("n't", " n t").replace("'", " '").replace(" n t", " n't").split()
                    for token in sentence
                ]
                found = iter(
                    teacher.tag_sent([part for word in parts for part in word], taglevel=0, casesensitive=False)
                )
                tags += ["+".join(next(found) for _ in word) for word in parts]
        counts = Counter(tags)
        return tokens, [tag if counts[tag] > 20 else tag.split("+")[0] for tag in tags]

    def train(self, data: TrainingData, folder: Path) -> None:
        settings = self.settings
        tagged = (
            read_conllu(settings["files"], settings["column"], settings["length"])
            if settings["files"]
            else self._taught(data)
        )
        Tagger.fit(*tagged, data.seed).save(folder / "tagger.npz")
        settings["files"] = [Path(path).name for path in settings["files"]]

    def load(self, folder: Path) -> Self:
        self._tagger = Tagger.load(folder / "tagger.npz")
        return self

    def rename(self, observation: Observation) -> list[str]:
        return self._tagger(observation.tokens)


class Mix(TokenStream):
    """POSmix: the most frequent words stay themselves, and the others become their tags."""

    defaults = {"tags": "pos", "keep": 500}
    links = ("tags",)

    def train(self, data: TrainingData, folder: Path) -> None:
        counts = Counter(token for example in data.train for token in example.observation.tokens)
        (folder / "kept.json").write_text(json.dumps([word for word, _ in counts.most_common(self.settings["keep"])]))

    def load(self, folder: Path) -> Self:
        self._kept = set(json.loads((folder / "kept.json").read_bytes()))
        return self

    def rename(self, observation: Observation) -> list[str]:
        tags = self.parts[self.settings["tags"]].tokens(observation)
        return [token if token in self._kept else f"T{tag}" for token, tag in zip(observation.tokens, tags)]


class WordEndings(TokenStream):
    """Each word's last SentencePiece unit: the word if it is frequent, and else its inflection."""

    defaults = {"count": 1000}

    def train(self, data: TrainingData, folder: Path) -> None:
        from sentencepiece import SentencePieceTrainer

        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(token for example in data.train for token in example.observation.tokens),
            model_writer=model,
            vocab_size=self.settings["count"],
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
        )
        (folder / "pieces.model").write_bytes(model.getvalue())

    def load(self, folder: Path) -> Self:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=(folder / "pieces.model").read_bytes())
        return self

    def rename(self, observation: Observation) -> list[str]:
        endings = {
            token: (self._pieces.encode(token, out_type=str) or [token])[-1] for token in set(observation.tokens)
        }
        return [endings[token] for token in observation.tokens]
