"""Speechmatics: a job's transcript, or the messages of a live connection. Marks are results of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from prosody.formats.pieces import MarkedWords, text_words
from prosody.formats.recognisers.fields import Entry, best, entries, failed, items, label, number, section, string
from prosody.formats.rows import Channel, Passage, Source

_MESSAGES = (
    "AddTranscript", "AddPartialTranscript", "RecognitionStarted", "AudioAdded", "ChannelAudioAdded", "EndOfTranscript",
    "EndOfUtterance", "AudioEventStarted", "AudioEventEnded", "AddTranslation", "AddPartialTranslation", "Info",
    "Warning", "Error",
)  # fmt: skip
_NO_SPEAKER = "UU"


def recognises(result: Entry) -> bool:
    listed = result.get("results")
    is_job = isinstance(listed, list) and any(isinstance(item, dict) and "start_time" in item for item in listed[:1])
    return is_job or result.get("message") in _MESSAGES


def _channel(name: str | None, names: list[str], mix: Channel) -> Channel:
    if name is None:
        return mix
    if name in names:
        return mix._replace(name=name, audio_channel=names.index(name))
    if numbered := re.fullmatch(r"channel_([1-9][0-9]{0,2})", name):
        return mix.numbered(int(numbered[1]) - 1)
    return mix._replace(name=name)


def _add(marked: MarkedWords, item: Entry) -> None:
    chosen = best(item)
    if item.get("type") == "punctuation":
        marked.add_mark(string(chosen, "content"), opens=item.get("attaches_to") == "next")
    else:
        speaker = None if chosen.get("speaker") == _NO_SPEAKER else label(chosen, "speaker")
        start, end = number(item, "start_time"), number(item, "end_time")
        marked.add(text_words(string(chosen, "content"), start, end, number(chosen, "confidence"), speaker))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    channels: dict[Channel, MarkedWords] = defaultdict(MarkedWords)
    mix = Channel(source.stem)
    for result in results:
        if result.get("message") == "Error":
            raise failed(result.get("reason"))
        if result.get("message", "AddTranscript") != "AddTranscript":
            continue
        config = section(section(result, "metadata"), "transcription_config")
        names = items(config, "channel_diarization_labels", str, "text")
        for item in entries(result, "results"):
            if mix.language is None:
                mix = mix.in_language(label(best(item), "language") or label(config, "language"))
            _add(channels[_channel(label(item, "channel") or label(result, "channel"), names, mix)], item)
        for channel, marked in channels.items():
            # A word's mark can come with the next message.
            is_open = marked.words and marked.words[-1].word[-1].isalnum()
            ready = len(marked.words) - 1 if is_open else len(marked.words)
            yield Passage(channel, marked.words[:ready])
            del marked.words[:ready]
    yield from (Passage(channel, marked.words) for channel, marked in channels.items())
