"""Writing Lhotse manifests: a supervision for each sentence, and beside them their recordings."""

import gzip
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from prosody.acoustics.pipes import absolute_path
from prosody.formats.lhotse.manifests import SHORTEST, json_line, own_columns, supervision
from prosody.formats.lhotse.recordings import ChannelIds, LhotseDict, recording_record, recordings_names
from prosody.formats.utterances import ClipLimits, on_audio_clock, utterances
from prosody.plumbing.files import PathLike, write_bytes, write_text
from prosody.transcripts.transcript import Transcript, by_recording


def _recordings_written_with(supervisions: Path) -> object:
    """The name of the recordings manifest that we wrote with this file. It is no input, so it is read past `files`."""
    try:
        with (gzip.open if supervisions.suffix == ".gz" else open)(supervisions, "rb") as stream:
            return own_columns(json.loads(stream.readline())).get("recordings")
    except (OSError, EOFError, zlib.error, ValueError, AttributeError):
        return None


def _recordings_path(path: PathLike) -> Path | None:
    """Lhotse's usual name, unless it is that of a manifest of the user's. Nothing goes beside a pipe or a device."""
    supervisions = Path(path)
    if str(path) == "-" or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return None
    if supervisions.exists() and not supervisions.is_file():
        return None
    own, *usual = recordings_names(supervisions)
    if not usual or own.exists():
        return own
    is_free = not any(name.exists() for name in usual) or _recordings_written_with(supervisions) == usual[0].name
    return usual[0] if is_free else own


def _with_absolute_path(transcript: Transcript) -> Transcript:
    if (audio := transcript.audio) is None or audio.is_command:
        return transcript
    return replace(transcript, audio=audio._replace(path=absolute_path(audio)))


def _supervisions(
    transcript: Transcript, channel: ChannelIds, recording: LhotseDict | None, notes: LhotseDict, limits: ClipLimits
) -> Iterator[str]:
    prefix = "-".join([transcript.recording, transcript.channel.replace("%", "%25").replace("-", "%2D")])
    duration = recording["duration"] if recording else None
    for sentence, number, start, end in utterances(transcript, "a Lhotse manifest", SHORTEST, duration, limits):
        yield json_line(supervision(sentence, f"{prefix}-{number:05}", channel, start, end, sentence=number, **notes))


def _recordings(
    parts: Iterable[Sequence[Transcript]], limits: ClipLimits, beside: Path | None
) -> Iterator[tuple[LhotseDict | None, str]]:
    """Each recording, if it has audio, and the lines of its supervisions."""
    for channels in (channels for part in parts for channels in by_recording(part).values()):
        recording, numbers = recording_record([_with_absolute_path(transcript) for transcript in channels])
        notes = {"recordings": beside.name} if recording and beside else {}
        lines = (
            _supervisions(on_audio_clock(t), number, recording, notes, limits) for t, number in zip(channels, numbers)
        )
        yield recording, "".join(chain.from_iterable(lines))


def supervisions_text(transcripts: Sequence[Transcript], limits: ClipLimits) -> str:
    return "".join(lines for _, lines in _recordings([transcripts], limits, None))


def write_manifests(parts: Iterable[Sequence[Transcript]], path: PathLike, limits: ClipLimits) -> None:
    beside, recordings = _recordings_path(path), []
    with write_bytes(path) as stream:
        for recording, lines in _recordings(parts, limits, beside):
            stream.write(lines.encode())
            recordings += [json_line(recording)] if recording else []
    if recordings and beside:
        write_text(beside, "".join(recordings))
