"""Lhotse manifests. They are plain JSON, so Lhotse (which imports torch) is needed only to validate them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from prosody.acoustics.audio import open_audio
from prosody.errors import at_line
from prosody.files import PathLike, read_lines, write_bytes
from prosody.formats.rows import MAX_SECONDS
from prosody.transcript import Array, AudioSource, Phones, Transcript

Record = dict[str, Any]
_SHORTEST = 0.001  # Lhotse refuses a supervision without duration


def _items(symbols: Sequence[str], start: Array, end: Array, scores: Array | None = None) -> list[list[Any]]:
    start = np.maximum.accumulate(np.nan_to_num(start)) * np.isnan(start) + np.nan_to_num(start)
    duration = np.nan_to_num(end - start)
    confidence = [None] * len(symbols) if scores is None else [None if x != x else x for x in scores.tolist()]
    return list(map(list, zip(symbols, start.round(6).tolist(), duration.round(6).tolist(), confidence)))


def supervision(transcript: Transcript, name: str, channel: int, start: float, end: float) -> Record:
    """A supervision with the transcript's words. `custom` holds the columns that Lhotse has no place for."""
    alignment = {"word": _items(transcript.words, transcript.start, transcript.end, transcript.confidence)}
    columns: Record = {
        "channel": transcript.channel,
        "no_start": np.flatnonzero(np.isnan(transcript.start)).tolist(),
        "no_end": np.flatnonzero(np.isnan(transcript.end)).tolist(),
    }
    if (phones := transcript.phones) is not None:
        alignment["phone"] = _items(phones.symbols, phones.start, phones.end)
        columns["phone_word"] = phones.word.tolist()
    for column in ("su", "su_prob", "scored", "text", "speakers"):
        if (values := getattr(transcript, column)) is not None:
            columns[column] = values if isinstance(values, list) else values.tolist()
    if transcript.annotations:
        columns["annotations"] = {key: values.tolist() for key, values in transcript.annotations.items()}
    record = {
        "id": name,
        "recording_id": transcript.recording,
        "start": round(start, 6),
        "duration": round(max(end - start, _SHORTEST), 6),
        "channel": channel,
        "text": " ".join(filter(None, transcript.display)),
        "custom": {"prosody": columns},
        "alignment": alignment,
    }
    if transcript.speakers and len(set(transcript.speakers)) == 1 and transcript.speakers[0]:
        record["speaker"] = transcript.speakers[0]
    return record


def cut(transcript: Transcript) -> Record:
    """A whole channel as one cut with one supervision."""
    name = f"{transcript.recording}-{transcript.channel}"
    duration = max((transcript.time_span(0, len(transcript)) or (0, 0))[1], _SHORTEST)
    record: Record = {"id": name, "start": 0, "channel": 0, "type": "MonoCut"}
    if (audio := transcript.audio) is not None:
        with open_audio(audio) as sound:
            duration, channels = sound.frames / sound.samplerate, list(range(sound.channels))
            kind = "command" if audio.is_command else "file"
            record["channel"] = (audio.channel or 0) if sound.channels > 1 else 0
            record["recording"] = {
                "id": transcript.recording,
                "sources": [{"type": kind, "channels": channels, "source": audio.path}],
                "sampling_rate": sound.samplerate,
                "num_samples": sound.frames,
                "duration": duration,
                "channel_ids": channels,
            }
    supervisions = [supervision(transcript, name, record["channel"], 0, duration)]
    return {**record, "duration": duration, "supervisions": supervisions}


def write_cuts(path: PathLike, transcripts: Iterable[Transcript]) -> None:
    with write_bytes(path) as stream:
        for transcript in transcripts:
            stream.write(json.dumps(cut(transcript), ensure_ascii=False).encode() + b"\n")


def _columns(items: list[Any]) -> tuple[list[str], Array, Array, Array]:
    fields = ("symbol", "start", "duration", "score")
    rows = [[item.get(field) for field in fields] if isinstance(item, dict) else item for item in items]
    start, duration, scores = np.array([(*row, None)[1:4] for row in rows], float).reshape(len(rows), 3).T
    if (np.abs([start, duration]) >= MAX_SECONDS).any():
        raise ValueError("a time is absurdly large")
    return [str(row[0]) for row in rows], start.copy(), (start + duration).round(6), scores


def phones_in_words(items: list[Any], start: Array, end: Array) -> Phones:
    symbols, phone_start, phone_end, _ = _columns(items)
    middle = (phone_start + phone_end) / 2
    word = np.searchsorted(start, middle) - 1
    kept = np.flatnonzero((word >= 0) & (middle <= end[word]))
    return Phones([symbols[row] for row in kept], word[kept], phone_start[kept], phone_end[kept])


def _from_supervision(record: Record) -> Transcript:
    alignment = record.get("alignment") or {}
    ours = (record.get("custom") or {}).get("prosody") or {}
    number = record.get("channel", 0)
    channel = ours.get("channel") or (str(number + 1) if isinstance(number, int) else "mix")
    name = str(record["recording_id"])
    if (items := alignment.get("word", alignment.get("words"))) is None:
        # The supervision's own edges are a segmentation, so they are not taken for word times.
        transcript = Transcript.from_words((record.get("text") or "").split(), None, None, name, channel)
    else:
        words, start, end, scores = _columns(items)
        start[ours.get("no_start", [])] = end[ours.get("no_end", [])] = np.nan
        confidence = None if np.isnan(scores).all() else scores
        transcript = Transcript(name, channel, words, start, end, confidence)
        if "phone_word" in ours:
            symbols, phone_start, phone_end, _ = _columns(alignment["phone"])
            phones = Phones(symbols, np.array(ours["phone_word"], int), phone_start, phone_end)
            transcript = replace(transcript, phones=phones)
        elif words and (items := alignment.get("phone", alignment.get("phones"))):
            transcript = replace(transcript, phones=phones_in_words(items, start, end))
        if not ours:  # aligners write silence as a word without a symbol
            transcript = transcript.take(np.flatnonzero([bool(word.strip()) for word in words]))
            shown = (record.get("text") or "").split()
            transcript = replace(transcript, text=shown if len(shown) == len(transcript) else None)
    speaker = record.get("speaker")
    changes: Record = {"speakers": ours.get("speakers", [str(speaker)] * len(transcript) if speaker else None)}
    for column, dtype in (("su", np.int8), ("su_prob", float), ("scored", bool)):
        if column in ours:
            changes[column] = np.array(ours[column], dtype)
    if "text" in ours:
        changes["text"] = [str(word) for word in ours["text"]]
    if any(values is not None and len(values) != len(transcript) for values in changes.values()):
        raise ValueError("custom.prosody does not have a value for each word")
    annotations = {
        key: np.array(values).reshape(len(transcript)) for key, values in ours.get("annotations", {}).items()
    }
    return replace(transcript, **changes, annotations=annotations or None)


def _audio_of(recording: Record | None, channel: Any, allow_pipes: bool) -> AudioSource | None:
    for source in (recording or {}).get("sources", []):
        is_command = source["type"] == "command"
        if (source["type"] == "file" or is_command) and (not isinstance(channel, int) or channel in source["channels"]):
            number = source["channels"].index(channel) if isinstance(channel, int) else None
            return AudioSource(source["source"], number, is_command, is_command and allow_pipes)
    return None


def pieces(record: Record, allow_pipes: bool = False) -> Iterator[tuple[float, Transcript]]:
    """The supervisions of a cut, or a supervision itself, each with its start in the recording."""
    is_cut = "supervisions" in record
    offset = float(record["start"]) if is_cut else 0.0
    for part in record["supervisions"] if is_cut else [record]:
        audio = _audio_of(record.get("recording"), part.get("channel", 0), allow_pipes)
        yield offset + float(part["start"]), replace(_from_supervision(part), audio=audio)


def read_cuts(path: PathLike) -> list[Transcript]:
    """Read what `write_cuts` wrote."""
    transcripts = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            transcripts += [transcript for _, transcript in pieces(json.loads(line), allow_pipes=True)]
        except (ValueError, KeyError, TypeError) as error:
            raise at_line(path, number, f"not a Lhotse cut ({error}); run its stage again") from None
    return transcripts
