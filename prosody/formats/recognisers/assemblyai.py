"""AssemblyAI: a transcript, its sentences or paragraphs, or the messages of a stream. Times are milliseconds."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import (
    Draft,
    Entry,
    channel_index,
    entries,
    failed,
    label,
    last_drafts,
    number,
    seconds,
    string,
)
from prosody.formats.respelling import with_marks_of
from prosody.formats.rows import Channel, Passage, Source, Word

_KEYS = {"audio_duration", "audio_url", "acoustic_model", "message_type", "turn_order"}
_PARTS = ("utterances", "sentences", "paragraphs")


def recognises(result: Entry) -> bool:
    if "segments" in result:
        return False
    is_transcript = {"id", "status"} <= result.keys() and not {"words", "utterances"}.isdisjoint(result)
    return is_transcript or not _KEYS.isdisjoint(result) or result.get("type") in ("Begin", "Termination")


def _word(entry: Entry, speaker: str | None) -> Word:
    start, end = seconds(entry, "start", 1000), seconds(entry, "end", 1000)
    spelling = string(entry, "text", required=True).strip()
    return Word(spelling, start, end, number(entry, "confidence"), label(entry, "speaker") or speaker)


def _passages(part: Entry, channel: Channel) -> Iterator[Passage]:
    text = string(part, "text") or string(part, "transcript")
    speaker = label(part, "speaker") or label(part, "speaker_label")
    if not part.get("words"):
        words = text_words(text, seconds(part, "start", 1000), seconds(part, "end", 1000), speaker=speaker)
        yield Passage(channel.numbered(channel_index("channel", part.get("channel"), first=1)), words)
    for name, listed in groupby(entries(part, "words"), lambda entry: entry.get("channel") or part.get("channel")):
        words = [_word(entry, speaker) for entry in listed]
        is_all = len(words) == len(part["words"])
        heard = channel.numbered(channel_index("channel", name, first=1))
        yield Passage(heard, with_marks_of(words, text) if is_all else words)


def _drafts(result: Entry, source: Source) -> Iterator[Draft]:
    """A stream may send a turn twice, the second time with marks."""
    if result.get("status") in ("error", "queued", "processing"):
        raise failed(result.get("error") or result["status"])
    channel, turn = Channel(source.stem, language=label(result, "language_code")), label(result, "turn_order")
    if not result.get("end_of_turn", True) or result.get("message_type", "FinalTranscript") != "FinalTranscript":
        yield Draft(turn, False, Passage(channel, []))
        return
    parts = [] if result.get("words") else next((entries(result, key) for key in _PARTS if result.get(key)), [])
    for part in parts or [result]:
        yield from (
            Draft(turn, bool(result.get("turn_is_formatted", True)), found) for found in _passages(part, channel)
        )


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    return last_drafts(draft for result in results for draft in _drafts(result, source))
