"""The encoder to start from, its word pieces, and the spellings that no rule of case would give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from prosody.plumbing.errors import ProsodyError
from prosody.segmenters.neural.inputs import PieceEncoder
from prosody.segmenters.settings import NeuralSettings
from prosody.training.data import Example
from prosody.transcripts.labels import Case, case_of
from prosody.transcripts.words import split_marks, token_of

UNKNOWN_PIECE, EDGES = "[UNK]", ("[CLS]", "[SEP]")
_COMMON_PIECES = 20000  # BERT's vocabulary is in order of frequency


def tokenizer_of(pieces: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token=UNKNOWN_PIECE))
    # Apostrophes and hyphens inside words would be pieces of their own: a tenth more work, for nothing.
    joins = normalizers.Replace(Regex("_"), ""), normalizers.Replace(Regex("'|-(?=.)"), " ")
    tokenizer.normalizer = normalizers.Sequence([normalizers.BertNormalizer(), *joins])
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def starting_encoder(settings: NeuralSettings, tokens: list[str]) -> tuple[Any, list[str]]:
    """The encoder and its pieces. From scratch, it is tiny and its pieces are the words seen twice."""
    if name := settings.encoder:
        tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        if not isinstance(bert, BertModel) or UNKNOWN_PIECE not in tokenizer.get_vocab():
            raise ProsodyError(f"the encoder {name} is not a BERT model with word pieces")
        return bert, tokenizer.convert_ids_to_tokens(range(tokenizer.vocab_size))
    words, counts = np.unique(tokens, return_counts=True)
    pieces = [UNKNOWN_PIECE, *EDGES, *words[counts > 1].tolist()]
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=settings.layers,
        num_attention_heads=2,
        intermediate_size=128,
    )
    return BertModel(config), pieces


def kept_pieces(pieces: list[str], tokens: list[str]) -> list[int]:
    """Common Latin pieces, word endings, and whatever the training words need."""
    used = set(PieceEncoder(tokenizer_of(pieces))(sorted(set(tokens))).ids.tolist())

    def is_common(number: int, piece: str) -> bool:
        return piece.isascii() and not piece.startswith("[") and (number < _COMMON_PIECES or piece.startswith("##"))

    return [n for n, piece in enumerate(pieces) if n in used or piece == UNKNOWN_PIECE or is_common(n, piece)]


def special_spellings(examples: Sequence[Example]) -> dict[str, str]:
    """Words such as iPhone and CEOs."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for bare in (split_marks(shown)[0] for shown in example.reference.text or []):
            if case_of(bare) != Case.LOWER:
                forms[token_of(bare)][bare] += 1
    best = {token: counts.most_common(1)[0] for token, counts in sorted(forms.items())}
    return {
        token: form
        for token, (form, count) in best.items()
        if count > 1 and case_of(form) == Case.SPECIAL and form != form.upper() and form.casefold() == token
    }
