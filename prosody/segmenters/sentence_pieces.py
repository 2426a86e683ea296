"""SentencePiece's unigram models, applied by `tokenizers`, so that only training needs SentencePiece."""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from numpy import uint32
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

# Field numbers and values of sentencepiece_model.proto.
_PIECES, _NORMALISER = 1, 3
_TEXT, _SCORE, _TYPE = 1, 2, 3
_CHARACTER_MAP = 2
_NORMAL = 1


def _fields(message: bytes) -> list[tuple[int, Any]]:
    try:
        return [(field.field_number, field.data) for field in UnknownFieldSet(Empty.FromString(message))]
    except DecodeError:
        raise ValueError("not a SentencePiece model") from None


def piece_tokenizer(model: bytes) -> Tokenizer:
    fields = _fields(model)
    pieces = [dict(_fields(data)) for number, data in fields if number == _PIECES]
    scored = [
        (piece[_TEXT].decode(), float(uint32(piece.get(_SCORE, 0)).view("f4")))
        for piece in pieces
        if piece.get(_TYPE, _NORMAL) == _NORMAL
    ]
    tokenizer = Tokenizer(models.Unigram([("", 0.0), *scored], unk_id=0))  # no text spells the unknown piece
    character_map = dict(_fields(dict(fields)[_NORMALISER]))[_CHARACTER_MAP]
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Precompiled(character_map), normalizers.Strip(), normalizers.Replace(Regex(" +"), " ")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer
