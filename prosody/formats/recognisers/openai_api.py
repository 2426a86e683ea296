"""The OpenAI API. Its `words` lie beside the segments, have no marks, and split `3,400`; its `text` is whole."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import join_pieces, text_words
from prosody.formats.recognisers.fields import Entry, entries, label, string
from prosody.formats.recognisers.own import channel_of
from prosody.formats.recognisers.word_list import keeps_spaces, listed_pieces, stripped, times
from prosody.formats.respelling import as_in_text, resembles
from prosody.formats.rows import Passage, Source, Word

_EVENT = "transcript.text."


def recognises(result: Entry) -> bool:
    if str(result.get("type")).startswith(_EVENT):
        return True
    is_whole = "start" not in result and not {"task", "duration", "segments", "text"}.isdisjoint(result)
    return is_whole and bool(result.get("words")) and not any(s.get("words") for s in entries(result, "segments"))


def _words(result: Entry) -> list[Word]:
    pieces = listed_pieces(result, "words", label(result, "speaker"))
    if keeps_spaces(pieces):  # servers that imitate the API pass Whisper's pieces on
        return list(join_pieces(pieces))
    text = string(result, "text") or " ".join(string(segment, "text") for segment in entries(result, "segments"))
    words = stripped(pieces)
    is_whole = len(text) >= sum(len(word.word) for word in words)  # else words would be lost
    return as_in_text(words, text) if is_whole and resembles(words, text) else words


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    had_segments = False
    for result in results:
        channel, event = channel_of(result, source).in_language(label(result, "language_code")), result.get("type")
        if event == f"{_EVENT}segment":
            had_segments = True
            yield Passage(channel, text_words(string(result, "text"), *times(result), None, label(result, "speaker")))
        elif event == f"{_EVENT}done":
            yield Passage(channel, [] if had_segments else text_words(string(result, "text")))
            had_segments = False
        elif event != f"{_EVENT}delta":
            yield Passage(channel, _words(result))
