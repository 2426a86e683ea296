"""Plain text. Line breaks mean nothing on input; on output a line is a sentence, and a blank one parts channels."""

from collections.abc import Iterator, Sequence

from prosody.formats.rows import Source
from prosody.transcript import Transcript


def read(source: Source) -> list[Transcript]:
    words = [word for line in source.lines for word in line.lstrip("\ufeff").split()]
    return [Transcript.from_words(words, recording=source.stem)] if words else []


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    for number, transcript in enumerate(filter(len, transcripts)):
        yield "\n" * bool(number)
        for first, stop in transcript.spans():
            if words := " ".join(transcript.display[first:stop]).split():
                yield " ".join(words) + "\n"
