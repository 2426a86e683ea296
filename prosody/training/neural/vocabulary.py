"""Tokenizers, and cutting one down to the pieces that a language needs."""

import json
import re
from collections import Counter
from collections.abc import Mapping

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

_UNKNOWN = "[UNK]"
_INNER_OR_FIRST = re.compile("^(##|▁)(?=.)")  # how WordPiece and SentencePiece mark a piece's place in its word
_LETTER = re.compile("[!-~¡-ſ▁]")  # ASCII, and the letters of the languages of western and central Europe


def word_pieces(pieces: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token=_UNKNOWN))
    # Apostrophes and hyphens inside words would be pieces of their own: a tenth more work, for nothing.
    joins = normalizers.Replace(Regex("_"), ""), normalizers.Replace(Regex("'|-(?=.)"), " ")
    tokenizer.normalizer = normalizers.Sequence([normalizers.BertNormalizer(), *joins])
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def whole_words(counts: Mapping[str, int]) -> Tokenizer:
    """Its pieces are the words that were seen twice."""
    return word_pieces([_UNKNOWN, *sorted(word for word, count in counts.items() if count > 1)])


def _pieces(tokenizer: Tokenizer) -> list[str]:
    vocabulary = tokenizer.get_vocab()
    return sorted(vocabulary, key=vocabulary.__getitem__)


def _wanted(tokenizer: Tokenizer, counts: Mapping[str, int], size: int) -> list[int]:
    """Every letter, then the pieces of the training words by their use, then others. A vocabulary has its frequent
    pieces first."""
    used, pieces = Counter[int](), _pieces(tokenizer)
    for word, count in counts.items():
        for number in tokenizer.encode(word, add_special_tokens=False).ids:
            used[number] += count
    spellings = [_INNER_OR_FIRST.sub("", piece) for piece in pieces]
    letters = [n for n, own in enumerate(spellings) if _LETTER.fullmatch(own) or own in (_UNKNOWN, "<unk>")]
    others = [n for n, own in enumerate(spellings) if own.isascii() and own.isalpha() and own.islower()]
    ranked = list(dict.fromkeys([*letters, *sorted(used, key=lambda n: (-used[n], n)), *others]))
    return sorted(ranked[: max(size, len(letters))])


def pruned(tokenizer: Tokenizer, counts: Mapping[str, int], size: int) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of at most `size` pieces, and their old numbers. One that merges pieces needs them all."""
    pieces, content = _pieces(tokenizer), json.loads(tokenizer.to_str())
    content |= {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
    model = content["model"]
    if model["type"] == "WordPiece":
        kept = _wanted(word_pieces(pieces), counts, size)
        return word_pieces([pieces[number] for number in kept]), kept
    kept = list(range(len(model["vocab"])))
    if model["type"] == "Unigram":
        kept = _wanted(Tokenizer.from_str(json.dumps(content)), counts, size)
        model |= {"vocab": [model["vocab"][number] for number in kept], "unk_id": kept.index(model["unk_id"])}
    return Tokenizer.from_str(json.dumps(content)), kept
