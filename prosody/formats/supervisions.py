"""Users' Lhotse manifests: supervisions or cuts in, and a supervision for each sentence out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from prosody.channels import channel_number
from prosody.errors import at_line
from prosody.formats.manifests import pieces, supervision
from prosody.formats.output import sentence_times
from prosody.formats.rows import Source, join_segments
from prosody.transcript import Transcript, by_recording


def from_records(source: Source, records: Iterable[tuple[int, Any]]) -> list[Transcript]:
    segments, seen = [], set()
    for line, record in records:
        try:
            if record.get("type", "MonoCut") not in ("MonoCut", "MultiCut", "Cut"):
                raise ValueError(f"a {record['type']} has no single recording")
            for (start, segment), part in zip(pieces(record, source.allow_pipes), record.get("supervisions", [record])):
                identity = segment.key, part.get("id"), round(start, 3)
                if identity not in seen:  # a supervision is in each cut that overlaps it
                    seen.add(identity)
                    segments.append((start, segment))
        except (ValueError, TypeError, KeyError, AttributeError, IndexError, OverflowError) as error:
            raise at_line(source.name, line, f"not a Lhotse supervision or cut ({error!r})") from None
    return join_segments(segments)


def read(source: Source) -> list[Transcript]:
    from prosody.formats.json_words import documents

    return from_records(source, documents(source, source.lines))


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    for channels in by_recording(transcripts).values():
        for transcript in channels:
            number = max(channel_number(transcript.channel) or 0, 0)
            for count, (sentence, start, end) in enumerate(sentence_times(transcript, "a Lhotse manifest"), 1):
                name = f"{transcript.recording}-{transcript.channel}-{count:05}"
                yield json.dumps(supervision(sentence, name, number, start, end), ensure_ascii=False) + "\n"
