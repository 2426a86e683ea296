"""Deepgram: a prerecorded file's result, or the messages of a live connection."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import (
    Entry,
    as_number,
    best,
    channel_index,
    entries,
    items,
    label,
    number,
    section,
    string,
)
from prosody.formats.respelling import with_marks_of
from prosody.formats.rows import Channel, Passage, Source, Word

_MESSAGES = ("Results", "Metadata", "SpeechStarted", "UtteranceEnd")


def recognises(result: Entry) -> bool:
    if isinstance(result.get("results"), dict):
        return "channels" in result["results"]
    return result.get("type") in _MESSAGES or "channel_index" in result


def _word(entry: Entry) -> Word:
    spelling = string(entry, "punctuated_word") or string(entry, "word", required=True)
    start, end = number(entry, "start"), number(entry, "end")
    return Word(spelling.strip(), start, end, number(entry, "confidence"), label(entry, "speaker"))


def _passage(part: Entry, channel: Channel) -> Passage:
    chosen = best(part)
    words, text = [_word(entry) for entry in entries(chosen, "words")], string(chosen, "transcript")
    language = label(part, "detected_language") or next(iter(items(chosen, "languages", str, "text")), None)
    return Passage(channel.in_language(language), with_marks_of(words, text) if words else text_words(text))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    """A lone channel is the mix of all that the audio has."""
    mix = Channel(source.stem)
    for result in results:
        parts = entries(section(result, "results"), "channels")
        for index, part in enumerate(parts):
            yield _passage(part, mix.numbered(index) if len(parts) > 1 else mix)
        if isinstance(result.get("channel"), dict) and result.get("is_final", True):
            place = dict(zip(("index", "count"), items(result, "channel_index")))
            is_one_of_many = (as_number("channel_index", place.get("count")) or 1) > 1
            number_in_audio = channel_index("channel_index", place["index"]) if is_one_of_many else None
            yield _passage(result["channel"], mix.numbered(number_in_audio))
