"""The OpenAI API. Its `words` lie beside the segments, have no marks, and split `3,400`; its `text` is whole."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import join_pieces, text_words
from prosody.formats.recognisers.fields import Entry, best, entries, failed, label, section, string
from prosody.formats.recognisers.own import channel_of
from prosody.formats.recognisers.word_list import keeps_spaces, listed_pieces, stripped, times
from prosody.formats.respelling import as_in_text, resembles
from prosody.formats.rows import Passage, Source, Word

_EVENTS = ("transcript.text.", "conversation.item.input_audio_transcription.")  # of a file, and of the Realtime API


def recognises(result: Entry) -> bool:
    event = str(result.get("type"))
    if event.startswith(_EVENTS) or ("event_id" in result and "." in event):  # a session has many other events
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
        language = label(result, "language_code") or label(best(result, "languages"), "code")
        channel, event = channel_of(result, source).in_language(language), str(result.get("type"))
        step = event.rpartition(".")[2] if event.startswith(_EVENTS) else None
        if step == "failed":
            raise failed(section(result, "error").get("message", "error"))
        if step == "segment":
            had_segments = True
            yield Passage(channel, text_words(string(result, "text"), *times(result), None, label(result, "speaker")))
        elif step in ("done", "completed"):
            text = string(result, "text") or string(result, "transcript")
            yield Passage(channel, [] if had_segments else text_words(text))
            had_segments = False
        elif step is None and result.get("words"):
            yield Passage(channel, _words(result))
