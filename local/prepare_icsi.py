"""The ICSI Meeting Recorder Dialog Act corpus: a boundary ends each dialog act."""

import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosody.plumbing.files import read_lines, read_text
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript, Unit


class TimedWord(NamedTuple):
    spelling: str
    start: float | None
    end: float | None


def act_type(tag: str) -> Unit:
    general = re.split(r"[\^.:]", tag)[0]
    if general in ("z", "x", ""):
        return Unit.UNTYPED
    if "%" in tag or general in ("fh", "fg", "h"):
        return Unit.INCOMPLETE
    if general in ("b", "bh"):
        return Unit.BACKCHANNEL
    return Unit.QUESTION if general.startswith("q") else Unit.STATEMENT


def timed_words(field: str) -> list[TimedWord]:
    words = []
    for item in filter(None, field.split("|")):
        start, end, word = item.split("+", 2)
        timed = "XXXX" not in (start, end)
        words.append(TimedWord(word.strip("{}<>"), float(start) if timed else None, float(end) if timed else None))
    return words


def act_ends(words: list[str], transcription: str) -> list[int]:
    """The last word of each act but the final one. Only the .trans file shows them, as `|`."""
    written: list[str] = []
    splits = []
    for token in transcription.split():
        if token == "|":
            splits.append(len(written))
        elif re.search(r"[\w@]", token):
            written.append(token.strip('{}<>"'))
    if len(written) != len(words) and splits:
        blocks = SequenceMatcher(None, written, words, autojunk=False).get_opcodes()
        splits = [next((min(j1 + at - i1, j2) for _, i1, i2, j1, j2 in blocks if i1 < at <= i2), 0) for at in splits]
    return [at - 1 for at in splits]


def read_meeting(database: Path, transcripts: Path) -> list[Transcript]:
    transcription = {line.split(",")[0]: line.rsplit(",", 1)[1] for line in read_lines(transcripts) if "," in line}
    channels: dict[str, list[tuple[str, float | None, float | None, str, Unit]]] = {}
    rows = [line.split(",") for line in read_lines(database) if line.strip()]
    for _, _, name, _, field, tag, channel, speaker, *_ in sorted(rows, key=lambda row: float(row[0])):
        if not (words := timed_words(field)):
            continue
        units, tags = [Unit.NONE] * len(words), tag.split("|")
        if len(tags) > 1:
            for at, inner in zip(act_ends([word.spelling for word in words], transcription[name]), tags[:-1]):
                units[at] = act_type(inner)
        units[-1] = act_type(tags[-1])
        channel_name = channel.split("-")[1]  # as in Bdb001-c1
        channels.setdefault(channel_name, []).extend((*w, speaker, u) for w, u in zip(words, units))
    meeting = []
    for channel, entries in sorted(channels.items()):
        text, start, end, speakers, su = map(list, zip(*entries))
        labels = {"speakers": speakers, "su": np.array(su, np.int8)}
        meeting.append(Transcript.from_words(text, start, end, database.stem, channel, **labels))
    return meeting


def prepare(folder: Path) -> Corpus:
    reference = [
        channel
        for path in sorted(folder.glob("database/*.dadb"))
        for channel in read_meeting(path, folder / "transcripts" / f"{path.stem}.trans")
    ]
    dev, test = (read_text(folder / f"meta/std_{part}.lst").split() for part in ("dev", "test"))
    return Corpus(reference, dev=dev, test=test)
