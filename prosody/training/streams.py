"""Training the token streams."""

import io
import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from prosody.languages import language
from prosody.plumbing.errors import ProsodyError
from prosody.segmenters.settings import ClassesSettings, MixSettings, PiecesSettings, TagsSettings
from prosody.segmenters.streams import Classes, Mix, Tags, WordEndings
from prosody.training.classes import induce_classes
from prosody.training.data import TrainingData
from prosody.training.tagger import fit_tagger, read_conllu

_RAREST_JOINED_TAG = 20


def train_classes(settings: ClassesSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Classes:
    lines = [example.line(example.observation.tokens) for example in data.train]
    (folder / "classes.json").write_text(json.dumps(induce_classes(lines, settings.count)))
    return Classes(settings, parts).load(folder)


def _without_clitics(token: str) -> list[str]:
    """HanTa knows `it's` and `isn't` only as two words each."""
    return token.replace("n't", " n t").replace("'", " '").replace(" n t", " n't").split()


def _taught_tags(words: int, data: TrainingData) -> tuple[list[str], list[str]]:
    """About so many of the training words, with HanTa's tags."""
    if not (model := language(data.language).tagger):
        raise ProsodyError(f"there is no ready tagger for the language {data.language}; give CoNLL-U `files`")
    from HanTa.HanoverTagger import HanoverTagger

    teacher, share = HanoverTagger(model), words // len(data.train) + 1
    tokens, tags = [], []
    for example in data.train:
        for first, stop in example.reference.spans():
            if first > share:
                break
            tokens += (sentence := example.observation.tokens[first:stop])
            pieces = list(map(_without_clitics, sentence))
            flat = [piece for word in pieces for piece in word]
            found = iter(teacher.tag_sent(flat, taglevel=0, casesensitive=False))
            tags += ["+".join(next(found) for _ in word) for word in pieces]
    counts = Counter(tags)
    return tokens, [tag if counts[tag] > _RAREST_JOINED_TAG else tag.split("+")[0] for tag in tags]


def train_tags(settings: TagsSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Tags:
    if settings.files:
        tokens, tags = read_conllu(settings.files, settings.column, settings.length)
    else:
        tokens, tags = _taught_tags(settings.taught_words, data)
    fit_tagger(tokens, tags, data.seed).save(folder / "tagger.npz")
    return Tags(settings, parts).load(folder)


def train_mix(settings: MixSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Mix:
    counts = Counter(token for example in data.train for token in example.observation.tokens)
    (folder / "kept.json").write_text(json.dumps([word for word, _ in counts.most_common(settings.keep)]))
    return Mix(settings, parts).load(folder)


def train_word_endings(
    settings: PiecesSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path
) -> WordEndings:
    from sentencepiece import SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(token for example in data.train for token in example.observation.tokens),
        model_writer=model,
        vocab_size=settings.count,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
    )
    (folder / "pieces.model").write_bytes(model.getvalue())
    return WordEndings(settings, parts).load(folder)
