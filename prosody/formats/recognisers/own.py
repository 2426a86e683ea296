"""Our own JSON: a whole file, or a stream's line for each sentence."""

from collections.abc import Iterable, Iterator
from functools import partial

from prosody.formats.recognisers.fields import Entry, channel_index, entries, label, number, string, wrong
from prosody.formats.rows import Channel, Passage, Source, Word, stated_channel
from prosody.transcripts.labels import COLUMNS
from prosody.transcripts.transcript import UNIT_NAMES, Unit


def recognises(result: Entry) -> bool:
    return "transcripts" in result or ("recording" in result and not {"sentences", "type"}.isdisjoint(result))


def channel_of(result: Entry, source: Source) -> Channel:
    """By our keys, which users also add to their recognisers' results."""
    return stated_channel(source, partial(label, result), partial(channel_index, "audio_channel"))


def _word(entry: Entry) -> Word:
    unit, attached = entry.get("su"), entry.get("attached")
    if unit is not None and unit not in UNIT_NAMES:
        raise wrong("su", unit, f"one of {' '.join(UNIT_NAMES[: Unit.UNTYPED])}")
    return Word(
        string(entry, "word", required=True).strip(),
        number(entry, "start"),
        number(entry, "end"),
        number(entry, "confidence"),
        label(entry, "speaker"),
        None if attached is None else bool(attached),
        None if unit is None else UNIT_NAMES.index(unit),
        number(entry, "su_prob"),
        string(entry, "text") if "text" in entry else None,
        {name: bool(entry[name]) for name in COLUMNS if name in entry} or None,
    )


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    for result in results:
        for part in entries(result, "transcripts") if "transcripts" in result else [result]:
            for sentence in entries(part, "sentences") if "sentences" in part else [part]:
                if "words" not in sentence:
                    raise wrong("words", None, "a list")
                yield Passage(channel_of(part, source), [_word(entry) for entry in entries(sentence, "words")])
