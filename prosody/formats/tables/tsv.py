"""Writing our table: a header, and a row for each word, with no field quoted. `reading` reads it back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from prosody.formats.output import audio_channel_name, decimal, in_input_order
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import ALL_CHANNELS, UNIT_NAMES, Transcript

WORD_HEADER = ("recording", "channel", "start", "end", "word")
HEADER = (*WORD_HEADER, "su_prob", "su", "text")
_BREAKS = re.compile(r"[\t\n\r]")


def cells(texts: Sequence[str]) -> Sequence[str]:
    return [_BREAKS.sub(" ", text) for text in texts] if _BREAKS.search("".join(texts)) else texts


def numbers(values: Array) -> list[str]:
    if values.dtype.kind != "f":
        return list(map(str, values.astype(int).tolist()))
    return ["" if value != value else f"{value:.4f}" for value in values.tolist()]


def word_columns(transcript: Transcript) -> list[Sequence[str]]:
    """Those of WORD_HEADER."""
    ids = [[name] * len(transcript) for name in cells(transcript.key)]
    times = [list(map(decimal, column.tolist())) for column in (transcript.start, transcript.end)]
    return [*ids, *times, cells(transcript.words)]


def _further_columns(transcript: Transcript, is_alone: bool) -> dict[str, Sequence[str]]:
    """The columns that only some transcripts need."""
    columns: dict[str, Sequence[str]] = {}
    if transcript.speakers:
        columns["speaker"] = cells(transcript.speakers)
    columns |= {name: numbers(values) for name, values in (transcript.annotations or {}).items()}
    if transcript.attached is not None:
        columns["attached"] = numbers(transcript.attached)
    goes_without_saying = is_alone and (transcript.channel, transcript.audio_channel) == ("1", ALL_CHANNELS)
    if not goes_without_saying and (heard := audio_channel_name(transcript)):
        columns["audio_channel"] = [heard] * len(transcript)
    return columns


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    channels = Counter(transcript.recording for transcript in transcripts)
    further = [_further_columns(transcript, channels[transcript.recording] == 1) for transcript in transcripts]
    names = list(dict.fromkeys(name for columns in further for name in columns))
    lines = []
    for transcript, own in zip(transcripts, further):
        unknown = [""] * len(transcript)
        columns = [
            *word_columns(transcript),
            unknown if transcript.su_prob is None else numbers(transcript.su_prob),
            [UNIT_NAMES[unit] for unit in transcript.units.tolist()],
            cells(transcript.display),
            *(own.get(name, unknown) for name in names),
        ]
        lines.append(["\t".join(row) + "\n" for row in zip(*columns)])
    yield "\t".join([*HEADER, *names]) + "\n"
    yield from in_input_order(transcripts, lines)
