"""Characters that SentencePiece spells as bytes."""

import pytest

from prosody.formats.pieces import decode_bytes


@pytest.mark.parametrize(
    ("tokens", "decoded"),
    [
        (["▁T", "<0xC3>", "<0x9c>", "R"], ["▁T", "Ü", "", "R"]),
        (["<0xE8>", "<0xAA>", "<0x9E>", "<0x21>"], ["語", "", "", "!"]),
        (["<0xC3>", "a", "<0xC3>", "<0x9C>"], ["\ufffd", "a", "Ü", ""]),
    ],
)
def test_a_character_stands_at_its_first_byte(tokens, decoded):
    assert decode_bytes(tokens) == decoded
