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
    label,
    number,
    section,
    string,
)
from prosody.formats.rows import Channel, Passage, Source, Word


def recognises(result: Entry) -> bool:
    job, event = result.get("results"), result.get("Transcript")
    if isinstance(job, dict):
        return not {"items", "transcripts", "channel_labels"}.isdisjoint(job)
    return (isinstance(event, dict) and "Results" in event) or not {"TranscriptEvent", "TranscriptionJob"}.isdisjoint(
        result
    )


def _words(listed: list[Entry], speakers: dict[float | None, str | None]) -> list[Word]:
    marked = MarkedWords()
    for item in map(folded, listed):
        chosen = best(item) or item
        content = string(chosen, "content", required=True)
        if item.get("type") == "punctuation":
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


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    channel = Channel(source.stem)
    for result in results:
        if "TranscriptionJob" in result:
            raise Unreadable("this describes an Amazon Transcribe job; download the file at its TranscriptFileUri")
        if "results" in result:
            yield from _job_passages(section(result, "results"), channel)
        for part in entries(section(section(result, "TranscriptEvent") or result, "Transcript"), "Results"):
            if not part.get("IsPartial"):
                heard = _labelled(channel, label(part, "ChannelId")).in_language(label(part, "LanguageCode"))
                yield Passage(heard, _words(entries(best(part, "Alternatives"), "Items"), {}))
