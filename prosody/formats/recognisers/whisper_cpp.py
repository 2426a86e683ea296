"""whisper.cpp's `-oj` and `-ojf`. Times are milliseconds, and with `-ml` a segment can end inside a word.

A token or a segment can even end inside a character. Its loose bytes come here as surrogate escapes.
"""

import re
from collections.abc import Iterable, Iterator

from prosody.formats.pieces import as_one_word, join_pieces, text_pieces
from prosody.formats.recognisers.fields import Entry, entries, label, number, seconds, section, string
from prosody.formats.respelling import as_in_text
from prosody.formats.rows import Channel, Passage, Source, Word
from prosody.plumbing.files import LOOSE_BYTES

_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")
_NEW_SENTENCE = re.compile(r"[^\W\da-z]\S*\s")
_LATER_BYTE = re.compile("[\udc80-\udcbf]")  # of a character
TEXT_LINE = re.compile(r'\t+"text": ')


def recognises(result: Entry) -> bool:
    segments = result.get("transcription")
    return isinstance(segments, list) and all(isinstance(part, dict) and "offsets" in part for part in segments[:1])


def _piece(entry: Entry, speaker: str | None) -> Word:
    offsets = section(entry, "offsets")
    start, end = seconds(offsets, "from", 1000), seconds(offsets, "to", 1000)
    return Word(string(entry, "text", required=True), start, end, number(entry, "p"), speaker)


def _decoded(text: str) -> str:
    """Bytes that make no character become U+FFFD."""
    return LOOSE_BYTES.sub(lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), text)


def _whole_characters(pieces: Iterable[Word]) -> list[Word]:
    whole: list[Word] = []
    for piece in pieces:
        if whole and _LATER_BYTE.match(piece.word):
            whole[-1] = as_one_word(whole[-1], piece)
        else:
            whole.append(piece)
    return [piece if piece.word.isascii() else piece._replace(word=_decoded(piece.word)) for piece in whole]


def _segment_pieces(segment: Entry) -> list[Word]:
    speaker = None if segment.get("speaker") == "?" else label(segment, "speaker")
    whole = _piece(segment, speaker)
    tokens = [_piece(token, speaker) for token in entries(segment, "tokens")]
    tokens = [token for token in tokens if not _SPECIAL_TOKEN.fullmatch(token.word)]
    if not any(token.end for token in tokens):
        return text_pieces(whole)
    if _decoded("".join(token.word for token in tokens)).strip() == _decoded(whole.word).strip():
        return tokens
    words = as_in_text(list(join_pieces(tokens)), whole.word)  # a program on the way has replaced the loose bytes
    return [word if word.attached else word._replace(word=f" {word.word}") for word in words]


def _pieces(result: Entry) -> Iterator[Word]:
    before = ""
    for segment in entries(result, "transcription"):
        text = string(segment, "text")
        if before.endswith((".", "?", "!")) and _NEW_SENTENCE.match(text):  # Whisper left out the space
            yield Word(" ")
        yield from _segment_pieces(segment)
        before = text


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    for result in results:
        translated = section(result, "params").get("translate") is True
        language = "en" if translated else label(section(result, "result"), "language")
        yield Passage(Channel(source.stem, language=language), list(join_pieces(_whole_characters(_pieces(result)))))
