"""Writing our own JSON. `recognisers.own` reads it back."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from prosody.formats.output import audio_channel_name
from prosody.transcripts.transcript import UNIT_NAMES, Transcript

_Entry = dict[str, Any]


def channel_entry(transcript: Transcript) -> _Entry:
    """What is said once about a transcript, or on each line of a stream."""
    entry = {"recording": transcript.recording, "channel": transcript.channel}
    optional = {"audio_channel": audio_channel_name(transcript), "language": transcript.language}
    return entry | {name: value for name, value in optional.items() if value}


def sentence_entries(transcript: Transcript) -> list[_Entry]:
    def known(values: Any, digits: int | None = None) -> list[Any]:
        values = values if digits is None or values.dtype.kind != "f" else values.astype(float).round(digits)
        return [None if value != value else value for value in values.tolist()]

    columns = {"word": transcript.words, "start": known(transcript.start), "end": known(transcript.end)}
    if transcript.confidence is not None:
        columns["confidence"] = known(transcript.confidence)
    if transcript.speakers:
        columns["speaker"] = [name or None for name in transcript.speakers]
    if transcript.attached is not None:
        columns["attached"] = transcript.attached.tolist()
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
    entries = [channel_entry(t) | {"sentences": sentence_entries(t)} for t in transcripts]
    yield json.dumps({"transcripts": entries}, ensure_ascii=False) + "\n"
