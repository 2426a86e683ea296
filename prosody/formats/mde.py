"""MDE markup as in Kolář's thesis (5.3), in plain text. docs/formats.md shows the notation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from prosody.formats.output import field
from prosody.formats.rows import Source
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.transcripts.transcript import Transcript, Unit

SYMBOLS = {
    "": Unit.NONE,
    "/.": Unit.STATEMENT,
    "//.": Unit.STATEMENT,
    "/?": Unit.QUESTION,
    "//?": Unit.QUESTION,
    "/-": Unit.INCOMPLETE,
    "/~": Unit.INCOMPLETE,
    "/@": Unit.BACKCHANNEL,
    "/&": Unit.UNTYPED,
    "/,": Unit.UNTYPED,
    "⊘": Unit.UNTYPED,
}
BOUNDARIES = tuple(symbol for symbol, unit in SYMBOLS.items() if unit not in (Unit.NONE, Unit.UNTYPED))
REGIONS = {"aside": ("{", "}"), "edit": ("[", "]*"), "correction": ("<u>", "</u>"), "filler": ("<i>", "</i>")}
_WRITTEN = ("", "/.", "/?", "/-", "/@", "/.")  # by Unit
_MARKUP = r"</?[ui]>|[{}\[*⊘]|\]\s*\*|\]|//?[.?]|/[-~@&,]"
_TOKEN = re.compile(rf"({_MARKUP})|((?:\\.|(?!{_MARKUP})\S)+)")
_SPEAKER = re.compile(r"\s*([\w-]+):(?!\S)")


class _Channel:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.speakers: list[str] = []
        self.speaker = ""
        self.open: list[str] = []
        self.columns: dict[str, list[int]] = {name: [] for name in (*REGIONS, "interruption", "mde_symbol")}

    def add(self, markup: str, word: str) -> None:
        markup = "]*" if markup.startswith("]") else markup
        if word:
            self.words.append(re.sub(r"\\(.)", r"\1", word))
            self.speakers.append(self.speaker)
            for name, column in self.columns.items():
                column.append(name in self.open)
        elif markup in SYMBOLS and self.words:
            self.columns["mde_symbol"][-1] = list(SYMBOLS).index(markup)
        if markup in ("*", "]*") and self.words:
            self.columns["interruption"][-1] = True
        for name, (opener, closer) in REGIONS.items():
            if markup == opener:
                self.open.append(name)
            elif markup == closer:
                if name not in self.open:
                    raise ValueError(f"{closer} closes nothing; is a {opener} missing?")
                self.open.remove(name)

    def transcript(self, key: tuple[str, str | None], boundaries: Sequence[str]) -> Transcript:
        columns = {
            name: np.array(values, int if name == "mde_symbol" else bool) for name, values in self.columns.items()
        }
        units = np.array([unit if symbol in boundaries else Unit.NONE for symbol, unit in SYMBOLS.items()], np.int8)
        transcript = Transcript.from_words(self.words, None, None, *key, su=units[columns["mde_symbol"]])
        return replace(transcript, annotations=columns, speakers=self.speakers if any(self.speakers) else None)


def read(source: Source) -> list[Transcript]:
    boundaries = source.boundaries or BOUNDARIES
    if unknown := set(boundaries) - set(SYMBOLS):
        raise ProsodyError(f"{unknown.pop()} is no MDE symbol; they are{' '.join(SYMBOLS)}")
    channels: dict[tuple[str, str | None], _Channel] = {}
    key: tuple[str, str | None] = source.stem, None
    number = 0
    for number, line in enumerate(source.lines, 1):
        if line.lstrip().startswith(";;"):
            match line.split():
                case [_, "recording", recording]:
                    key = recording, None
                case [_, "recording", recording, name, *_]:
                    key = recording, name
        elif line.strip():
            channel = channels.setdefault(key, _Channel())
            if turn := _SPEAKER.match(line):
                channel.speaker = turn[1]
            try:
                for markup, word in _TOKEN.findall(line[turn.end() if turn else 0 :]):
                    channel.add(markup, word)
            except ValueError as error:
                raise at_line(source.name, number, str(error)) from None
    for channel in channels.values():
        if channel.open:
            raise at_line(source.name, number, "{} is never closed by {}".format(*REGIONS[channel.open[0]]))
    return [channel.transcript(key, boundaries) for key, channel in channels.items()]


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    for transcript in transcripts:
        yield f";; recording {field(transcript.recording)} {field(transcript.channel)}"
        absent = np.zeros(len(transcript), bool)
        columns = {
            name: np.append((transcript.annotations or {}).get(name, absent), 0)
            for name in (*REGIONS, "interruption", "mde_symbol")
        }
        speakers, new_line = transcript.speakers or [""] * len(transcript), True
        for at, word in enumerate(transcript.words):
            is_new_speaker = speakers[at] and (not at or speakers[at] != speakers[at - 1])
            turn = [re.sub(r"[^\w-]", "_", speakers[at]) + ":"] if is_new_speaker else []
            opening = [opener for name, (opener, _) in REGIONS.items() if columns[name][at] > columns[name][at - 1]]
            closing = [
                closer for name, (_, closer) in reversed(REGIONS.items()) if columns[name][at] > columns[name][at + 1]
            ]
            closing += ["*"] if columns["interruption"][at] and "]*" not in closing else []
            unit, marked = transcript.units[at], list(SYMBOLS)[columns["mde_symbol"][at]]
            agrees = SYMBOLS[marked] == unit or (marked and not unit and transcript.su_prob is None)
            escaped = re.sub(r"([\\{}\[\]*⊘]|/(?=[-/.?~@&,])|<(?=/?[ui]>)|:$|^;)", r"\\\1", field(word))
            tokens = [*turn, *opening, escaped, *closing, marked if agrees else _WRITTEN[unit]]
            yield ("\n" if new_line or turn else " ") + " ".join(filter(None, tokens))
            new_line = bool(unit)
        yield "\n"
