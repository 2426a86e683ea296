"""A table's header: its delimiter, and what its columns hold."""

import csv
import re
from typing import NamedTuple

from prosody.transcripts.labels import COLUMNS

# Names without case, spaces and underscores. Of several in one table, the earliest here counts.
_NAMES = {
    "word": "word token words",
    "text": "text label transcript transcription content sentence utterance caption value",
    "start": "start starttime begin begintime onset from ts tmin xmin tbeg tstart wordstart time timestamp offset",
    "end": "end endtime stop stoptime finish to endts tmax xmax tend wordend offset",
    "duration": "duration dur tdur",
    "confidence": "confidence conf probability prob score",
    "speaker": "speaker speakerid speakerlabel speakername speakertag spk",
    "recording": "recording recordingid file filename fileid utt uttid",
    "channel": "channel",
    "audio_channel": "audiochannel",
    "language": "language lang",
    "attached": "attached",
    "su": "su",
    "su_prob": "suprob",
    "tier": "type tier",
    "marks_after": "punctuation",
    "marks_before": "prepunctuation",
    **{name: name.replace("_", "") for name in COLUMNS},
}
TIMES = ("start", "end", "duration")
_UNIT = re.compile(r"(.+?)(?:in)?(?:(?P<milli>ms|msecs?|millis|milliseconds)|s|secs?|seconds)")
_TIME_NAMES = {name for role in TIMES for name in _NAMES[role].split()}
_DELIMITERS = "\t,;|"


class Header(NamedTuple):
    """`columns` gives the place of each role in `_NAMES` that the table has. `in_milliseconds` holds roles."""

    names: list[str]
    columns: dict[str, int]
    in_milliseconds: set[str]
    delimiter: str
    is_quoted: bool
    is_padded: bool

    @property
    def spoken(self) -> str:
        """The role of the column with the words."""
        return "word" if "word" in self.columns else "text"

    @property
    def is_whispers(self) -> bool:
        return {"start", "end", "text"} <= {name.lower() for name in self.names} and "word" not in self.columns


def _name_and_unit(cell: str) -> tuple[str, bool]:
    """A column's plain name, and whether it is said to hold milliseconds."""
    name = re.sub(r"[\W_]+", "", cell).lower()
    if name not in _TIME_NAMES and (unit := _UNIT.fullmatch(name)) and unit[1] in _TIME_NAMES:
        return unit[1], bool(unit["milli"])
    return name, False


def _header(line: str, delimiter: str) -> Header | None:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return None
    named = [_name_and_unit(cell) for cell in cells]
    names = [name for name, _ in named]
    columns: dict[str, int] = {}
    for role, known in _NAMES.items():
        places = (names.index(name) for name in known.split() if name in names)
        if (place := next((place for place in places if place not in columns.values()), None)) is not None:
            columns[role] = place
    if "word" not in columns and "text" not in columns:
        return None
    in_milliseconds = {role for role, place in columns.items() if named[place][1]}
    is_quoted = delimiter in ",;" or line.startswith('"')
    return Header(
        [cell.strip() for cell in cells], columns, in_milliseconds, delimiter, is_quoted, f"{delimiter} " in line
    )


def parse_header(line: str) -> Header | None:
    """The header that this line is, if it names a column of words."""
    headers = filter(None, (_header(line.rstrip("\r\n"), delimiter) for delimiter in _DELIMITERS))
    return max(headers, key=lambda header: len(header.columns), default=None)
