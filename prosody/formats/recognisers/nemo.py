"""NeMo manifests: a line for each audio file, or for a stretch of one."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import Entry, FileNames, Unreadable, entries, label, later, number, string
from prosody.formats.respelling import with_marks_of
from prosody.formats.rows import Channel, Passage, Source, Word

_TIMED_KEYS = {"word": "word", "timestamps_word": "word", "words": "word", "segment": "segment"}  # and their text's


def recognises(result: Entry) -> bool:
    return "audio_filepath" in result


def _text(result: Entry) -> str:
    """The recognised text if there is one, since `text` is then the reference."""
    predicted = [key for key in result if key.startswith("pred_text")]
    if len(predicted) > 1 and "pred_text" not in predicted:
        raise Unreadable(f"there are several results ({', '.join(predicted)}); name the one to read `pred_text`")
    return string(result, min(predicted, default="text"), required=True)


def _timed(entry: Entry, key: str, offset: float, speaker: str | None) -> list[Word]:
    start, end = (number(entry, edge if edge in entry else f"{edge}_time") for edge in ("start", "end"))
    if start is None and "start_offset" in entry:
        raise Unreadable(
            "the times count frames of an unknown length; use a newer NeMo, or add `start` and `end` in seconds"
        )
    spelling = string(entry, key, required=True)
    return text_words(spelling, later(start, offset), later(end, offset), number(entry, "confidence"), speaker)


def _words(result: Entry, offset: float) -> list[Word]:
    text, speaker = _text(result), label(result, "speaker")
    for key, text_key in _TIMED_KEYS.items():
        if isinstance(result.get(key), list) and result[key]:
            timed = [word for entry in entries(result, key) for word in _timed(entry, text_key, offset, speaker)]
            return with_marks_of(timed, text)
    end = later(offset, number(result, "duration"))
    return text_words(text, None if end is None and not offset else offset, end, speaker=speaker)


def _at_offsets(results: Iterable[Entry]) -> Iterator[tuple[float, Passage]]:
    names = FileNames()
    for result in results:
        recording = names.recording(string(result, "audio_filepath", required=True).replace("\\", "/"))
        language = label(result, "target_lang") or label(result, "lang") or label(result, "source_lang")
        offset = number(result, "offset") or 0.0
        yield offset, Passage(Channel(recording, language=language), _words(result, offset))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    if source.live:
        yield from (passage for _, passage in _at_offsets(results))
        return
    recordings: dict[str, list[tuple[float, Passage]]] = {}
    for offset, passage in _at_offsets(results):
        recordings.setdefault(passage.channel.recording, []).append((offset, passage))
    for placed in recordings.values():  # manifests are often shuffled, or sorted by length
        yield from (passage for _, passage in sorted(placed, key=lambda pair: pair[0]))
