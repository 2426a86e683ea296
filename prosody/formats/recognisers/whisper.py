"""openai-whisper and what copies its results: faster-whisper, WhisperX, whisper-timestamped, stable-ts, and the
transformers pipeline. A result may be whole, or a single segment."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from prosody.formats.pieces import as_one_word, join_pieces, text_pieces, within
from prosody.formats.recognisers.fields import Entry, Unreadable, best, entries, label, string
from prosody.formats.recognisers.own import channel_of
from prosody.formats.recognisers.word_list import keeps_spaces, listed_pieces, stripped, times
from prosody.formats.respelling import with_marks_of
from prosody.formats.rows import Channel, Passage, Source, Word

_SEGMENT_KEYS = ("segments", "sentences", "chunks")
_WORD_KEYS = ("words", "word_segments")
_NO_WORDS = ("logprobs", "languages", "chars", "nonspeech_sections")  # the OpenAI API's, WhisperX's and stable-ts's
_REST_OF_A_WORD = re.compile(r"[.,:]\d|['’-][a-z]|[.,?!%]+$")


def recognises(result: Entry) -> bool:
    return any(key in result for key in (*_SEGMENT_KEYS, *_WORD_KEYS, "text"))


def _check_no_other_words(segment: Entry) -> None:
    """Text alone is read only if no timed words lie beside it, under a name that we do not know."""
    for key, value in segment.items():
        if isinstance(value, list) and value and isinstance(value[0], dict) and key not in _NO_WORDS:
            raise Unreadable(f"the list `{key[:40]}` is of no known recogniser; if it has the words, name it `words`")


def _segment_words(segment: Entry) -> list[Word]:
    speaker, text = label(segment, "speaker"), string(segment, "text")
    pieces = next((listed_pieces(segment, key, speaker) for key in _WORD_KEYS if segment.get(key)), None)
    if not pieces:
        if pieces is None:
            _check_no_other_words(segment)
        return list(join_pieces(text_pieces(Word(text, *times(segment), speaker=speaker))))
    words = list(join_pieces(pieces)) if keeps_spaces(pieces) else with_marks_of(stripped(pieces), text)
    return within(words, *times(segment)) if "start" in segment else words  # WhisperX may fail to align a segment


def _continues(last: Word, first: Word) -> bool:
    """A missing space tells something only where the word before had one."""
    return last.attached is False and first.attached is None and bool(_REST_OF_A_WORD.match(first.word))


def _joined(segments: Iterable[Entry]) -> list[Word]:
    """The words of segments in a row, which can end inside a word such as `3,400`."""
    words: list[Word] = []
    for segment in segments:
        new = _segment_words(segment)
        if words and new and _continues(words[-1], new[0]):
            words[-1] = as_one_word(words[-1], new.pop(0))
        words += new
    return words


def _result_words(result: Entry) -> list[Word]:
    chunks = listed_pieces(result, "chunks") if not result.get("segments") else []
    if chunks and all(len(chunk.word.split()) <= 1 for chunk in chunks):
        pieces = [piece for chunk in chunks for piece in text_pieces(chunk)]
        words = list(join_pieces(pieces)) if keeps_spaces(chunks) else stripped(pieces)
        return with_marks_of(words, string(result, "text"))
    segments = next(entries(result, key) for key in _SEGMENT_KEYS if result.get(key))
    return _joined(segments)


def _channel(result: Entry, source: Source) -> Channel:
    info = result.get("info")  # faster-whisper's, as people save it beside the segments
    language = label(info, "language") if isinstance(info, dict) else label(result, "language_code")
    return channel_of(result, source).in_language(language or label(best(result, "languages"), "code"))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    def kind(result: Entry) -> tuple[Channel, bool]:
        return _channel(result, source), any(result.get(key) for key in _SEGMENT_KEYS)

    for (channel, is_whole), group in groupby(results, kind):
        if is_whole:
            yield from (Passage(channel, _result_words(result)) for result in group)
        elif source.live:
            yield from (Passage(channel, _segment_words(segment)) for segment in group)
        else:
            yield Passage(channel, _joined(group))
