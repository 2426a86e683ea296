"""Google Speech-to-Text, v1 and v2, with keys in either style. With diarisation, a result repeats all words so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from prosody.formats.pieces import text_words
from prosody.formats.recognisers.fields import (
    Entry,
    FileNames,
    Unreadable,
    as_number,
    best,
    channel_index,
    entries,
    failed,
    folded,
    has_any,
    label,
    number,
    section,
    string,
)
from prosody.formats.respelling import with_marks_of
from prosody.formats.rows import Channel, Passage, Source, Word
from prosody.transcripts.spacing import has_unspaced

_RESPONSE_KEYS = {"totalbilledtime", "totalbilledduration", "speecheventtype"}
_RESULT_KEYS = {"alternatives", "resultendtime", "resultendoffset"}
_FILE_RESULT_KEYS = {"inlineresult", "cloudstorageresult"}
_FILE_KEYS = {"transcript", "uri", "error", *_FILE_RESULT_KEYS}
_OPERATION = "type.googleapis.com/google.cloud.speech."


def _is_operation(result: Entry) -> bool:
    about = result.get("metadata")
    return isinstance(about, dict) and str(about.get("@type")).startswith(_OPERATION)


def _is_file_result(result: Entry) -> bool:
    return has_any(result, _FILE_RESULT_KEYS) or has_any(result.get("transcript"), {"results"})


def recognises(result: Entry) -> bool:
    listed, response = result.get("results"), result.get("response")
    if isinstance(listed, list):
        return all(has_any(part, _RESULT_KEYS) for part in listed[:1])
    if isinstance(listed, dict):
        return any(has_any(part, _FILE_KEYS) for part in listed.values())
    if isinstance(result.get("alternatives"), list):
        return any(has_any(part, {"transcript", "words"}) for part in result["alternatives"])
    return (
        has_any(response, {"results", *_RESPONSE_KEYS})
        or has_any(result, _RESPONSE_KEYS)
        or _is_file_result(result)
        or has_any(result.get("metadata"), _RESPONSE_KEYS)
        or _is_operation(result)
    )


def _time(entry: Entry, edge: str) -> float | None:
    key = f"{edge}time" if f"{edge}time" in entry else f"{edge}offset"
    value = entry.get(key)
    if isinstance(value, dict):
        return round((number(value, "seconds") or 0) + (number(value, "nanos") or 0) / 1e9, 6)
    return as_number(key, value.removesuffix("s") if isinstance(value, str) else value)


def _word(entry: Entry) -> Word:
    start, end = _time(entry, "start"), _time(entry, "end")
    if start is None and end is not None:  # a zero is left out
        start = 0.0
    spelling = string(entry, "word", required=True).strip()
    if has_unspaced(spelling):  # Japanese words come with their readings
        spelling = spelling.partition("|")[0]
    speaker = label(entry, "speakerlabel") or (label(entry, "speakertag") if entry.get("speakertag") else None)
    return Word(spelling, start, end, number(entry, "confidence") or None, speaker)


def _words(result: Entry) -> list[Word]:
    chosen = best(result)
    words, text = [_word(folded(entry)) for entry in entries(chosen, "words")], string(chosen, "transcript")
    return with_marks_of(words, text) if words else text_words(text, end=_time(result, "resultend"))


@dataclass
class _Heard:
    """A channel's words. Those of earlier responses have been passed on, and are only counted."""

    channel: Channel
    first: Word | None = None
    passed_on: int = 0
    waiting: list[Word] = field(default_factory=list)

    def _is_repeated_by(self, word: Word) -> bool:
        if self.first is None or word.speaker is None:
            return False
        if word.start is None or self.first.start is None:
            return self.first.speaker is None
        return word.start <= self.first.start

    def add(self, words: list[Word]) -> None:
        if words and self._is_repeated_by(words[0]):
            self.waiting = words[self.passed_on :]
        else:
            self.waiting += words
        self.first = self.first or next(iter(words), None)

    def pass_on(self) -> Passage:
        words, self.waiting = self.waiting, []
        self.passed_on += len(words)
        return Passage(self.channel, words)


def _file_results(file: Entry) -> list[Entry]:
    """Those of one audio file in a batch."""
    if reason := section(file, "error").get("message"):
        raise failed(reason)
    transcript = section(section(file, "inlineresult") or file, "transcript")
    stored_at = string(section(file, "cloudstorageresult"), "uri") or string(file, "uri")
    if stored_at and not transcript:
        raise Unreadable(f"the transcript is in Cloud Storage; download {stored_at}, and read that file")
    return entries(transcript, "results")


def _recordings(response: Entry, source: Source, names: FileNames) -> Iterator[tuple[str, list[Entry]]]:
    if _is_operation(response) and "response" not in response:
        raise failed(section(response, "error").get("message", "not done"))
    response = section(response, "response") or response
    if isinstance(files := response.get("results"), dict):
        yield from ((names.recording(uri), _file_results(folded(section(files, uri)))) for uri in files)
    elif _is_file_result(response):
        yield source.stem, _file_results(folded(response))
    else:
        yield source.stem, [response] if "alternatives" in response else entries(response, "results")


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    heard: dict[tuple[str, str], _Heard] = {}
    names = FileNames()
    for response in results:
        for recording, parts in _recordings(response, source, names):
            for part in map(folded, parts):
                if not part.get("isfinal", "stability" not in part):
                    continue
                tag = channel_index("channelTag", part.get("channeltag") or None, first=1)
                channel = Channel(recording, language=label(part, "languagecode")).numbered(tag)
                heard.setdefault((recording, channel.name), _Heard(channel)).add(_words(part))
        yield from (words.pass_on() for words in heard.values() if words.waiting)
