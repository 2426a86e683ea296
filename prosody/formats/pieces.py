"""From running text, word pieces and loose marks to words.

A piece is a `Word` whose spelling still has the white space that stood around it.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence

from prosody.formats.rows import Word
from prosody.transcripts.spacing import is_unspaced, split_words

OPENING_MARKS = "¿¡([{„‚「『（【《〈“"
_SILENT_MARKS = OPENING_MARKS + ".,?!;:…\"'”‘’«»)]}-–—。、，？！；：」』）】》〉،؟।"
_LETTER = re.compile(r"\w")
_BYTE = re.compile(r"<0x(?P<hex>[0-9A-Fa-f]{2})>")
WORD_START = "▁"  # SentencePiece's space


def is_byte(token: str) -> bool:
    return bool(_BYTE.fullmatch(token))


def decode_bytes(tokens: Sequence[str]) -> list[str]:
    """A character that SentencePiece spells as bytes, such as <0xC3> <0x9C>, stands at its first, and the others
    are empty. One that lacks some of its bytes becomes U+FFFD."""
    decoded, decoder = list(tokens), codecs.getincrementaldecoder("utf-8")("replace")
    first = None  # of the character that is being decoded
    for at, token in enumerate(tokens):
        if byte := _BYTE.fullmatch(token):
            first = at if first is None else first
            decoded[at] = ""
            if character := decoder.decode(bytes.fromhex(byte["hex"])):
                decoded[first], first = character, None
        elif first is not None:
            decoded[first], first = decoder.decode(b"", final=True), None
    return decoded


def text_words(
    text: str,
    start: float | None = None,
    end: float | None = None,
    confidence: float | None = None,
    speaker: str | None = None,
) -> list[Word]:
    """The words of running text. Its times are the first word's start and the last word's end."""
    parts = split_words(text)
    last = len(parts) - 1
    return [
        Word(word, None if at else start, end if at == last else None, confidence, speaker, attached if at else None)
        for at, (word, attached) in enumerate(parts)
    ]


def within(words: list[Word], start: float | None, end: float | None) -> list[Word]:
    """Words without any times get their stretch's, as the first one's start and the last one's end."""
    if not words or any(word.start is not None for word in words):
        return words
    words = [words[0]._replace(start=start), *words[1:]]
    return [*words[:-1], words[-1]._replace(end=end)]


def text_pieces(piece: Word) -> list[Word]:
    """A piece that may hold several words, as a piece for each."""
    words = text_words(piece.word, piece.start, piece.end, piece.confidence, piece.speaker)
    if len(words) <= 1:
        return [piece]
    pieces = [words[0]._replace(word=f" {words[0].word}") if piece.word[0].isspace() else words[0]]
    pieces += [word if word.attached else word._replace(word=f" {word.word}") for word in words[1:]]
    return [*pieces, Word(" ")] if piece.word[-1].isspace() else pieces


def as_one_word(word: Word, rest: Word) -> Word:
    """One word of two parts. A mark is not spoken, so the times that it is given do not count."""
    spelling = word.word + rest.word
    if not rest.word.strip(_SILENT_MARKS):
        return word._replace(word=spelling)
    if not word.word.strip(_SILENT_MARKS) and rest.start is not None:
        return rest._replace(word=spelling, attached=word.attached)
    return word._replace(
        word=spelling,
        start=rest.start if word.start is None and not _LETTER.search(word.word) else word.start,
        end=word.end if rest.end is None else rest.end,
        confidence=min((part.confidence for part in (word, rest) if part.confidence is not None), default=None),
        speaker=word.speaker or rest.speaker,
    )


def _stands_alone(before: str, piece: str) -> bool:
    """Whether a piece with no space before it is a word all the same, since its script has no spaces."""
    if not (is_unspaced(before[-1]) or is_unspaced(piece[0])) or not before.strip(OPENING_MARKS):
        return False
    return piece[0].isalnum() or piece[0] in OPENING_MARKS


def join_pieces(pieces: Iterable[Word]) -> Iterator[Word]:
    """A piece with no space before it continues the word before. A word comes once the next one has begun."""
    word, after_space = None, False
    for piece in pieces:
        text = piece.word
        heard = piece.start, piece.end, piece.confidence, piece.speaker
        after_space = after_space or text[:1].isspace()
        if not (bare := text.strip()):
            continue
        if word is None:
            word = Word(bare, *heard, False if after_space else None)
        elif after_space or _stands_alone(word.word, bare):
            yield word
            word = Word(bare, *heard, not after_space)
        else:
            word = as_one_word(word, Word(bare, *heard))
        after_space = text[-1].isspace()
    if word is not None:
        yield word


class MarkedWords:
    """Collects words and the marks that some recognisers list between them."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self._opening = ""

    def add(self, words: Iterable[Word]) -> None:
        for word in words:
            self.words.append(word._replace(word=self._opening + word.word) if self._opening else word)
            self._opening = ""

    def add_mark(self, mark: str, opens: bool = False) -> None:
        if not (mark := mark.strip()):
            return
        if opens or mark[0] in OPENING_MARKS or not self.words:
            self._opening += mark
        elif not self.words[-1].word.endswith(mark):  # as after `U.S.`
            self.words[-1] = self.words[-1]._replace(word=self.words[-1].word + mark)
