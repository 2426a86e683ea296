"""Amazon Transcribe: a job's result, or the events of a stream. Marks are items of their own."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import MarkedWords, text_words
from prosody.formats.recognisers.fields import (
    Entry,
    Unreadable,
    best,
    channel_index,
    entries,
    folded,
    has_any,
    label,
    number,
    section,
    string,
)
from prosody.formats.rows import Channel, Passage, Source, Word

_JOB_KEYS = {"items", "transcripts", "channellabels"}
_TELLING_KEYS = {"transcriptevent", "transcriptionjob", "ispartial"}


def recognises(result: Entry) -> bool:
    if isinstance(job := result.get("results"), dict):
        return has_any(job, _JOB_KEYS)
    event = result.get("Transcript") or result.get("transcript")
    if isinstance(event, dict) and isinstance(listed := folded(event).get("results"), list):
        return all(has_any(part, _TELLING_KEYS) for part in listed[:1])  # Google has `transcript.results` too
    return has_any(result, _TELLING_KEYS)


def _words(listed: list[Entry], speakers: dict[float | None, str | None]) -> list[Word]:
    marked = MarkedWords()
    for item in map(folded, listed):
        chosen, kind = best(item) or item, item.get("type") or item.get("itemtype")
        if kind == "speaker-change":
            continue
        content = string(chosen, "content", required=True)
        if kind == "punctuation":
            marked.add_mark(content)
        else:
            start, end = number(item, "starttime"), number(item, "endtime")
            speaker = label(item, "speakerlabel") or label(item, "speaker") or speakers.get(start)
            marked.add(text_words(content, start, end, number(chosen, "confidence"), speaker))
    return marked.words


def _labelled(channel: Channel, name: str | None) -> Channel:
    return channel.numbered(channel_index("channel_label", name and name.removeprefix("ch_")))


def _job_passages(job: Entry, channel: Channel) -> Iterator[Passage]:
    channel = channel.in_language(label(job, "language_code") or label(best(job, "language_codes"), "language_code"))
    speakers = {
        number(item, "start_time"): label(item, "speaker_label")
        for turn in entries(section(job, "speaker_labels"), "segments")
        for item in entries(turn, "items")
    }
    if parts := entries(section(job, "channel_labels"), "channels"):
        for part in parts:
            yield Passage(_labelled(channel, label(part, "channel_label")), _words(entries(part, "items"), speakers))
    else:
        words = _words(entries(job, "items"), speakers)
        yield Passage(channel, words or text_words(string(best(job, "transcripts"), "transcript")))


def _stream_results(message: Entry) -> list[Entry]:
    """Of an event, with the service's keys or the Python SDK's. People also log the results one by one."""
    event = folded(section(message, "transcriptevent")) or message
    if "ispartial" in event:
        return [event]
    return [folded(result) for result in entries(folded(section(event, "transcript")), "results")]


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    channel = Channel(source.stem)
    for result in map(folded, results):
        if "transcriptionjob" in result:
            raise Unreadable("this describes an Amazon Transcribe job; download the file at its TranscriptFileUri")
        if "results" in result:
            yield from _job_passages(section(result, "results"), channel)
        for part in _stream_results(result):
            if not part.get("ispartial"):
                heard = _labelled(channel, label(part, "channelid")).in_language(label(part, "languagecode"))
                yield Passage(heard, _words(entries(folded(best(part)), "items"), {}))
