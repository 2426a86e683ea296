"""Rev AI: a transcript's monologues, or the messages of a stream. Marks and spaces are elements of their own."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import MarkedWords, text_words, within
from prosody.formats.recognisers.fields import Entry, entries, label, number, section, string
from prosody.formats.rows import Channel, Passage, Source, Word


def recognises(result: Entry) -> bool:
    listed = result.get("monologues")
    if isinstance(listed, list):
        return any(isinstance(monologue, dict) and "elements" in monologue for monologue in listed)
    return "elements" in result or result.get("type") == "connected"


def _words(monologue: Entry) -> list[Word]:
    speaker = label(section(monologue, "speaker_info"), "display_name") or label(monologue, "speaker")
    marked, after_space = MarkedWords(), False
    for element in entries(monologue, "elements"):
        value = string(element, "value", required=True)
        if element.get("type") == "punct":
            marked.add_mark(value, opens=after_space and value in ('"', "'"))
        else:
            start, end = number(element, "ts"), number(element, "end_ts" if "end_ts" in element else "ts_end")
            who = label(element, "speaker_id") or speaker
            marked.add(text_words(value, start, end, number(element, "confidence"), who))
        after_space = value[-1:].isspace()
    return within(marked.words, number(monologue, "ts"), number(monologue, "end_ts"))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    for result in results:
        if result.get("type") != "partial":
            for monologue in entries(result, "monologues") or [result]:
                yield Passage(Channel(source.stem), _words(monologue))
