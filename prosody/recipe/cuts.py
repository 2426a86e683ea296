"""Transcripts as Lhotse cuts, which is how stages hand them on. A cut is one channel of a whole recording.

Lhotse builds and validates them. It takes seconds to import, so steps that only read do without it.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from prosody.formats.lhotse.manifests import (
    SHORTEST,
    channels_of,
    from_supervision,
    json_line,
    reading_record,
    supervision,
)
from prosody.formats.lhotse.recordings import LhotseDict, audio_of, recording_record
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines, write_bytes
from prosody.recipe.stamps import sizes_and_times
from prosody.transcripts.transcript import Transcript

CUTS = "cuts.jsonl.gz"
_RATE_WITHOUT_AUDIO = 16000
_PER_WORD = ("custom", "alignment")


def cut_id(transcript: Transcript) -> str:
    return f"{transcript.recording}-{transcript.channel}"


def _recording(transcript: Transcript) -> tuple[Any, Any]:
    """The recording and the cut's channel in it. A cut needs one, so without audio it has no sources."""
    from lhotse import Recording

    record, (channel,) = recording_record([transcript])
    if record:
        return Recording.from_dict(record), channel
    _, last_time = transcript.time_span(0, len(transcript)) or (0, 0)
    duration = max(last_time, SHORTEST)
    samples, channels = round(duration * _RATE_WITHOUT_AUDIO), channel if isinstance(channel, list) else [channel]
    return Recording(transcript.recording, [], _RATE_WITHOUT_AUDIO, samples, duration, channels), channel


def validated(item: Any) -> LhotseDict:
    """The record of a Lhotse cut or supervision. Add the words afterwards: Lhotse copies each of them slowly."""
    from lhotse import validate

    try:
        validate(item)
    except AssertionError as problem:
        raise ProsodyError(f"Lhotse refuses the data for {item.id}: {problem}") from None
    return item.to_dict()


def _cut(transcript: Transcript) -> LhotseDict:
    from lhotse import MonoCut, MultiCut, SupervisionSegment

    (recording, channel), name = _recording(transcript), cut_id(transcript)
    whole = supervision(transcript, name, channel, 0, recording.duration)
    if len(set(transcript.speakers or [])) > 1:
        whole.pop("speaker", None)
    outline = SupervisionSegment.from_dict({key: value for key, value in whole.items() if key not in _PER_WORD})
    # With its size and time in the cut, changed audio makes all that was made from it stale.
    audio = transcript.audio
    custom = {"audio_state": sizes_and_times([Path(audio.path)])} if audio and not audio.is_command else None
    kind = MultiCut if isinstance(channel, list) else MonoCut
    cut = kind(name, 0, recording.duration, channel, [outline], recording=recording, custom=custom)
    return validated(cut) | {"supervisions": [whole]}


def write_manifest(path: Path, records: Iterable[LhotseDict]) -> None:
    """Unlike Lhotse's own writer, this gives the same bytes every time."""
    seen = set()
    with write_bytes(path) as stream:
        for record in records:
            if record["id"] in seen:
                raise ProsodyError(f"the data for {path.name} has {record['id']} twice; Lhotse needs distinct ids")
            seen.add(record["id"])
            stream.write(json_line(record).encode())


def write_cuts(path: Path, transcripts: Iterable[Transcript]) -> None:
    write_manifest(path, map(_cut, transcripts))


def read_records(path: Path) -> Iterator[tuple[int, LhotseDict]]:
    """A manifest's records, each with its line."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            with reading_record(path, number):
                record = json.loads(line)
            yield number, record


def read_cuts(path: Path) -> list[Transcript]:
    transcripts = []
    for number, cut in read_records(path):
        with reading_record(path, number):
            (whole,), recording = cut["supervisions"], cut.get("recording") or {}
            has_audio = bool(recording.get("sources"))
            audio = audio_of(recording, channels_of(whole), path.parent, True) if has_audio else None
            transcripts.append(replace(from_supervision(whole), audio=audio))
    return transcripts


def join_manifests(parts: Sequence[Path], path: Path) -> None:
    with write_bytes(path) as stream:
        for part in parts:
            stream.writelines(line.encode() for line in read_lines(part))
