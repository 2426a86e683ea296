"""JSON: Whisper, faster-whisper, WhisperX, Vosk, sherpa-onnx and our own, told apart by their keys."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from prosody.errors import ProsodyError, at_line
from prosody.formats import supervisions
from prosody.formats.rows import MAX_SECONDS, Rows, Source
from prosody.transcript import UNIT_NAMES, Transcript

Entry = dict[str, Any]
_SPACE = re.compile(r"[\s\ufeff]*")
_CONFIDENCE = ("probability", "conf", "score", "confidence")
_BYTE = re.compile(r"(?:<0x[0-9A-F]{2}>)+")


def documents(source: Source, lines: Iterable[str], first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line. Vosk users save many, one after another."""
    text, decoder, at, line = "".join(lines), json.JSONDecoder(), 0, first_line
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            problem = f"not valid JSON ({error.msg}); was the file cut short?"
            raise at_line(source.name, error.lineno + first_line - 1, problem) from None
        except (RecursionError, ValueError):
            raise at_line(source.name, line, "this JSON is nested too deeply, or has an absurd number") from None
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))
        line += text.count("\n", start, at)


def _number(value: Any) -> float | None:
    if value is None or value != value:  # WhisperX writes NaN
        return None
    if isinstance(value, bool) or not abs(float(value)) < MAX_SECONDS:
        raise ValueError(f"{value} is not a time or a score")
    return float(value)


def _subword_entries(result: Entry) -> Iterator[Entry]:
    """sherpa-onnx: a token that starts with a space or ▁ starts a word. Only start times are known."""
    tokens, times = result["tokens"], result.get("timestamps") or [None] * len(result["tokens"])
    if len(times) != len(tokens):
        raise ValueError(f"{len(tokens)} tokens have {len(times)} timestamps")
    spaced = any(token[:1] in ("▁", " ") for token in tokens)
    entries: list[Entry] = []
    for token, time in zip(tokens, times):
        if token[:1] in ("▁", " ") or not entries or not spaced:
            entries.append({"word": "", "start": None if time is None else time + result.get("start_time", 0)})
        entries[-1]["word"] += token.lstrip("▁ ")
    for entry in filter(lambda entry: entry["word"], entries):
        word = _BYTE.sub(lambda run: bytes.fromhex(re.sub("<0x|>", "", run[0])).decode(errors="replace"), entry["word"])
        yield {**entry, "word": word}


def word_entries(value: Entry, speaker: Any = None) -> Iterator[Entry]:
    """The words in one recogniser's result, or in any part of one."""
    speaker = value.get("speaker", speaker)
    if "partial" in value:
        return
    nested = next(
        (value[key] for key in ("segments", "sentences", "words", "result", "chunks") if value.get(key)), None
    )
    if "word" in value:
        yield {**value, "speaker": speaker}
    elif "alternatives" in value:
        yield from (entry for best in value["alternatives"][:1] for entry in word_entries(best))
    elif "timestamps" in value and value.get("tokens"):
        yield from _subword_entries(value)
    elif nested:
        yield from (entry for part in nested for entry in word_entries(part, speaker))
    elif "text" in value:
        words = value["text"].split()
        start, end = value.get("timestamp") or (value.get("start"), value.get("end"))
        # A segment's times are its first word's start and its last word's end.
        for at, word in enumerate(words, 1):
            yield {
                "word": word,
                "start": start if at == 1 else None,
                "end": end if at == len(words) else None,
                "speaker": speaker,
            }
    elif not {"segments", "sentences", "words", "result"} & set(value):
        raise ValueError("it has none of the keys segments, words, result, tokens and text")


def word_fields(entry: Entry) -> tuple[str, float | None, float | None, float | None, str | None]:
    """The word, its start, end, confidence and speaker."""
    confidence = next((entry[key] for key in _CONFIDENCE if key in entry), None)
    speaker = None if entry.get("speaker") is None else str(entry["speaker"])
    entry["word"].encode()  # a live stream's words pass no other check
    return (entry["word"].strip(), _number(entry.get("start")), _number(entry.get("end")), _number(confidence), speaker)


def unrecognised(source: Source, line: int, error: Exception) -> ProsodyError:
    return at_line(source.name, line, f"not the JSON of Whisper, WhisperX, Vosk or sherpa-onnx ({error})")


def read(source: Source) -> list[Transcript]:
    values, rows = documents(source, source.lines), Rows()
    first = next(values, None)
    if first and isinstance(first[1], dict) and {"recording_id", "supervisions"} & set(first[1]):
        return supervisions.from_records(source, chain([first], values))
    for line, value in chain([first] if first else [], values):
        try:
            for part in value.get("transcripts", [value]):
                key = str(part.get("recording", source.stem)), str(part.get("channel", "1"))
                for entry in word_entries(part):
                    ours = "su" in entry
                    unit, text = (UNIT_NAMES.index(entry["su"]), str(entry["text"])) if ours else (None, None)
                    rows.add(key, *word_fields(entry), su=unit, su_prob=_number(entry.get("su_prob")), text=text)
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise unrecognised(source, line, error) from None
    return rows.transcripts()


def sentence_entries(transcript: Transcript) -> list[Entry]:
    def known(values: Any, digits: int | None = None) -> list[Any]:
        values = values if digits is None or values.dtype.kind != "f" else values.astype(float).round(digits)
        return [None if value != value else value for value in values.tolist()]

    columns = {"word": transcript.words, "start": known(transcript.start), "end": known(transcript.end)}
    if transcript.confidence is not None:
        columns["confidence"] = known(transcript.confidence)
    if transcript.speakers:
        columns["speaker"] = [name or None for name in transcript.speakers]
    if transcript.su_prob is not None:
        columns["su_prob"] = known(transcript.su_prob, 4)
    columns |= {"su": [UNIT_NAMES[unit] for unit in transcript.units.tolist()], "text": transcript.display}
    columns |= {name: known(values, 4) for name, values in (transcript.annotations or {}).items()}
    words = [dict(zip(columns, row)) for row in zip(*columns.values())]
    return [
        {"text": s.text, "start": s.start, "end": s.end, "type": s.type, "words": words[first:stop]}
        for s, (first, stop) in zip(transcript.sentences(), transcript.spans())
    ]


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    entries = [{"recording": t.recording, "channel": t.channel, "sentences": sentence_entries(t)} for t in transcripts]
    yield json.dumps({"transcripts": entries}, ensure_ascii=False) + "\n"
