"""Giving a recogniser's running text the times of its list of words, which may be split and spelled otherwise."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Indel, Levenshtein

from prosody.formats.pieces import OPENING_MARKS, join_pieces, text_pieces
from prosody.formats.rows import Word
from prosody.transcripts.spacing import UNSPACED, has_unspaced

# What both sides have however they are split: runs of letters, characters of unspaced scripts, and spoken signs.
_ATOM = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]|[%&$€£¥+=@#°]")
_MARKS = re.compile(rf"\s+|[{re.escape(OPENING_MARKS)}]+|[^\s{re.escape(OPENING_MARKS)}]+")
_NO_LETTER = re.compile(r"[\W_]+")
_COMPARED_LETTERS = 2000
_SIMILAR = 0.5  # the share of letters in common
_WordRange = tuple[int, int]  # the first and the last of some timed words


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text).casefold()


def resembles(words: Sequence[Word], text: str) -> bool:
    """Whether the text is these words, but for a few."""
    listed = _letters("".join(word.word for word in words))
    return Indel.normalized_similarity(listed[:_COMPARED_LETTERS], _letters(text)[:_COMPARED_LETTERS]) > _SIMILAR


def _spans(words: Sequence[Word], atoms: list[str]) -> list[_WordRange | None]:
    """For each atom of the text, the words that stand for it."""
    listed = [(atom.casefold(), at) for at, word in enumerate(words) for atom in _ATOM.findall(word.word)]
    owners = [at for _, at in listed]
    edits = Levenshtein.opcodes(atoms, [atom for atom, _ in listed], score_hint=len(atoms) // 100)
    spans: list[_WordRange | None] = []
    for _, group in groupby(edits, key=lambda edit: edit.tag == "equal"):
        run = list(group)
        size, theirs = run[-1].src_end - run[0].src_start, owners[run[0].dest_start : run[-1].dest_end]
        if len(theirs) == size:
            spans += zip(theirs, theirs)
        else:
            spans += [(theirs[0], theirs[-1]) if theirs else None] * size
    return spans


def _pieces(words: Sequence[Word], text: str) -> Iterator[Word]:
    atoms, done, speaker = list(_ATOM.finditer(text)), 0, words[0].speaker
    spans = _spans(words, [atom[0].casefold() for atom in atoms])
    for span, group in groupby(zip(atoms, spans), key=lambda pair: pair[1]):
        run = [atom for atom, _ in group]
        yield from (Word(marks, speaker=speaker) for marks in _MARKS.findall(text, done, run[0].start()))
        spelling, done = text[run[0].start() : run[-1].end()], run[-1].end()
        if span is None:
            yield from text_pieces(Word(spelling, speaker=speaker))
        else:
            first, last = (words[at] for at in span)
            speaker = first.speaker
            yield from text_pieces(Word(spelling, first.start, last.end, first.confidence, speaker))
    yield from (Word(marks, speaker=speaker) for marks in _MARKS.findall(text, done))


def as_in_text(words: list[Word], text: str) -> list[Word]:
    """The text's own words, marks and spacing, with the times, confidences and speakers of `words`."""
    if not words or not text.strip() or (text.split() == [word.word for word in words] and not has_unspaced(text)):
        return words
    return list(join_pieces(_pieces(words, text)))


def with_marks_of(words: list[Word], text: str) -> list[Word]:
    """As `as_in_text`, but only if the text adds nothing other than marks, case and spacing."""
    listed, written = "".join(word.word for word in words), "".join(text.split())
    if listed == written or (len(written) >= len(listed) and _letters(listed) == _letters(written)):
        return as_in_text(words, text)
    return words
