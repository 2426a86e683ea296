"""Azure Speech: batch and fast transcription, and the SDK's results. Timed words are often spelled as spoken."""

import re
from collections.abc import Iterable, Iterator

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import (
    Entry,
    best,
    channel_index,
    entries,
    failed,
    folded,
    label,
    later,
    number,
    seconds,
    section,
    string,
    wrong,
)
from prosody.formats.respelling import as_in_text
from prosody.formats.rows import Channel, Passage, Source, Word

_TICKS = 10_000_000  # in a second
_KEYS = {"recognizedphrases", "combinedphrases", "recognitionstatus", "nbest", "displaytext"}
_ISO_DURATION = re.compile(r"PT(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6}(?:\.\d+)?)S)?")


def _is_hypothesis(result: Entry) -> bool:
    return {"Text", "Offset", "Duration"} <= result.keys() and "RecognitionStatus" not in result


def recognises(result: Entry) -> bool:
    return (
        not _KEYS.isdisjoint(folded(result))
        or {"phrases", "durationMilliseconds"} <= result.keys()
        or _is_hypothesis(result)
    )


def _time(entry: Entry, name: str) -> float | None:
    for unit, per_second in (("inticks", _TICKS), ("milliseconds", 1000)):
        if name + unit in entry:
            return seconds(entry, name + unit, per_second)
    if not isinstance(value := entry.get(name), str):
        return seconds(entry, name, _TICKS)
    if not (duration := _ISO_DURATION.fullmatch(value)):
        raise wrong(name, value, "a duration such as PT1.5S")
    hours, minutes, rest = map(float, duration.groups("0"))
    return round(3600 * hours + 60 * minutes + rest, 6)


def _times(entry: Entry) -> tuple[float | None, float | None]:
    start = _time(entry, "offset")
    return start, later(start, _time(entry, "duration"))


def _word(entry: Entry, speaker: str | None) -> Word:
    spelling = string(entry, "displaytext") or string(entry, "text") or string(entry, "word", required=True)
    return Word(spelling.strip(), *_times(entry), number(entry, "confidence"), speaker)


def _words(phrase: Entry) -> list[Word]:
    chosen = folded(best(phrase, "nbest")) or phrase
    speaker = label(phrase, "speaker") or label(chosen, "speaker") or label(phrase, "speakerid")
    speaker = None if speaker == "Unknown" else speaker
    text = (
        string(chosen, "display")
        or string(phrase, "displaytext")
        or string(chosen, "text")
        or string(chosen, "lexical")
    )
    if listed := entries(chosen, "displaywords") or entries(chosen, "words"):
        return as_in_text([_word(folded(entry), speaker) for entry in listed], text)
    return text_words(text, *_times(phrase), speaker=speaker)


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    for result in results:
        if _is_hypothesis(result):
            continue
        result = folded(result)
        if result.get("recognitionstatus") in ("Error", "Failure"):
            raise failed(result["recognitionstatus"])
        key = next((key for key in ("recognizedphrases", "phrases") if key in result), None)
        for phrase in map(folded, entries(result, key)) if key else [result]:
            language = label(phrase, "locale") or label(folded(section(phrase, "primarylanguage")), "language")
            index = channel_index("channel", phrase.get("channel")) if key else None  # the SDK hears one mix
            yield Passage(Channel(source.stem, language=language).numbered(index), _words(phrase))
