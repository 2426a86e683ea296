"""Vosk's results, one after another, and the file that vosk-transcriber makes of them."""

from collections.abc import Iterable, Iterator

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import Entry, best, entries, label, string
from prosody.formats.recognisers.own import channel_of
from prosody.formats.recognisers.word_list import listed_pieces, stripped
from prosody.formats.rows import Passage, Source, Word


def recognises(result: Entry) -> bool:
    return isinstance(result.get("result"), list) or not {"partial", "alternatives", "monologues"}.isdisjoint(result)


def _monologue_words(monologue: Entry) -> list[Word]:
    speaker = monologue.get("speaker")
    name = label(speaker, "name") or label(speaker, "id") if isinstance(speaker, dict) else label(monologue, "speaker")
    return stripped(listed_pieces(monologue, "terms", None if name == "unknown" else name))


def _words(result: Entry) -> list[Word]:
    if "monologues" in result:
        return [word for monologue in entries(result, "monologues") for word in _monologue_words(monologue)]
    chosen, speaker = best(result) or result, label(result, "speaker")
    return stripped(listed_pieces(chosen, "result", speaker)) or text_words(string(chosen, "text"), speaker=speaker)


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    return (Passage(channel_of(result, source), _words(result)) for result in results if "partial" not in result)
