"""Reading users' Lhotse manifests: supervisions, with the recordings beside them, or cuts."""

import logging
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from prosody.formats.json_documents import documents
from prosody.formats.lhotse.alignments import MalformedError
from prosody.formats.lhotse.manifests import channels_of, from_supervision, own_columns, reading_record
from prosody.formats.lhotse.origins import Supervised, placed
from prosody.formats.lhotse.recordings import LhotseDict, UnusableAudioError, audio_of, recordings_names
from prosody.formats.rows import LARGEST_NUMBER, Source, join_segments
from prosody.plumbing.files import read_lines
from prosody.transcripts.transcript import AudioSource, Transcript

_log = logging.getLogger(__name__)


def is_record(value: Any) -> bool:
    """Whether a JSON value is one of Lhotse's: a supervision, a cut or a recording."""
    return isinstance(value, dict) and (
        bool({"recording_id", "supervisions"} & value.keys())
        or value.get("type") in ("MixedCut", "PaddingCut")
        or {"sources", "sampling_rate"} <= value.keys()
    )


def _seconds(record: LhotseDict, name: str) -> float:
    value = record[name]
    if not isinstance(value, int | float) or not abs(value) < LARGEST_NUMBER:
        raise MalformedError(f"the {name} is not a number of seconds")
    return float(value)


def _supervisions(record: Any) -> Iterator[tuple[LhotseDict, LhotseDict | None]]:
    """Each supervision with its cut, if any. The tracks of a mix go back to the recordings that they came from."""
    if not is_record(record):
        raise MalformedError("it has neither `recording_id` nor `supervisions`")
    if "tracks" in record:
        for track in record["tracks"]:
            yield from _supervisions({"type": track.get("type"), **track["cut"]})
    elif "supervisions" in record:
        yield from ((part, record) for part in record["supervisions"])
    elif "recording_id" in record:
        if "storage_type" in record:
            raise MalformedError("this is a features manifest, which has no words; give the supervisions or the cuts")
        yield record, None
    elif "sources" in record:
        raise MalformedError("this is a recordings manifest, which has no words; give the supervisions or the cuts")


def _span(line: int, part: LhotseDict, cut: LhotseDict | None) -> Supervised:
    cut_start = _seconds(cut, "start") if cut else 0.0
    start, duration = _seconds(part, "start"), _seconds(part, "duration") if "duration" in part else math.inf
    # icefall gives each window of a long recording one supervision, with pieces and no text.
    fills_cut = cut is not None and (start, duration) == (0, cut.get("duration"))
    is_chunk = fills_cut and not part.get("text") and "symbol" in (part.get("alignment") or {})
    start += cut_start
    return Supervised(
        from_supervision(part), start, start + duration, cut_start, line, bool(own_columns(part)), is_chunk
    )


class _Audio:
    """Finds supervisions' audio, and remembers why some of it cannot be used."""

    def __init__(self, source: Source) -> None:
        self._source, self._folder = source, Path(source.path).parent
        self._found: dict[tuple[Any, ...], AudioSource | None] = {}
        self.unusable: dict[str, str] = {}

    @cached_property
    def _beside(self) -> dict[str, LhotseDict]:
        names = recordings_names(Path(self._source.path)) if self._source.has_neighbours else []
        path = next((name for name in names if name.is_file()), None)
        if path is None:
            return {}
        records = (record for _, record in documents(Source(path, []), read_lines(path)))
        return {str(record.get("id")): record for record in records if is_record(record) and "sources" in record}

    def _audio(self, part: LhotseDict, cut: LhotseDict | None) -> AudioSource | None:
        recording = cut.get("recording") if cut else self._beside.get(str(part["recording_id"]))
        if not recording:
            return None
        audio = audio_of(recording, channels_of(part), self._folder, self._source.allow_pipes)
        if cut is None:  # the user did not name this manifest, so what is wrong with it stops nothing
            if audio.is_command and not audio.trusted:
                raise UnusableAudioError("it comes from a command; if you trust that, pass --allow-pipes")
            if not audio.is_command and not os.path.isfile(audio.path):
                raise UnusableAudioError(f"{audio.path} is not there")
        return audio

    def of(self, part: LhotseDict, cut: LhotseDict | None) -> AudioSource | None:
        recording = str(part["recording_id"])
        key = (recording, *channels_of(part))
        if key not in self._found:
            try:
                self._found[key] = self._audio(part, cut)
            except UnusableAudioError as reason:
                self._found[key], self.unusable[recording] = None, str(reason)
        return self._found[key]


def from_records(source: Source, records: Iterable[tuple[int, Any]]) -> list[Transcript]:
    audio = _Audio(source)
    spans, places, seen = [], [], set()
    unread: set[str] = set()
    for line, record in records:
        with reading_record(source.name, line):
            for part, cut in _supervisions(record):
                span = _span(line, part, cut)
                identity = span.transcript.key, str(part.get("id")), round(span.start, 3), *span.transcript.words
                if identity in seen:  # a supervision is in each cut that overlaps it
                    continue
                seen.add(identity)
                spans.append(span._replace(transcript=replace(span.transcript, audio=audio.of(part, cut))))
                # Our sentences are numbered, since their starts need not be in order.
                places.append(float(own_columns(part).get("sentence", span.start)))
                if not span.transcript.has_times and not span.is_placed:
                    unread.update(kind for kind, items in (part.get("alignment") or {}).items() if items)
    if unread:
        _log.warning(
            f"{source.name} has `{min(unread)}` alignments, which give no word times; "
            "times are read from `word` alignments, or from word pieces in `symbol`"
        )
    if audio.unusable:
        recording, reason = next(iter(audio.unusable.items()))
        others = f" and of {len(audio.unusable) - 1} more" if len(audio.unusable) > 1 else ""
        _log.warning(f"the manifest's audio of {recording}{others} is not used: {reason}")
    return join_segments(zip(places, (span.transcript for span in placed(source.name, spans))))


def read(source: Source) -> list[Transcript]:
    return from_records(source, documents(source, source.lines))
