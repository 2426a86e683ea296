"""Plain text. Line breaks mean nothing on input; on output a line is a sentence, and a blank one parts channels."""

from collections.abc import Iterator, Sequence

from prosody.formats.pieces import text_words
from prosody.formats.rows import Channel, Passage, Source
from prosody.transcript import Transcript


def passages(source: Source) -> Iterator[Passage]:
    yield Passage(Channel(source.stem), (word for line in source.lines for word in text_words(line.lstrip("\ufeff"))))


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    for number, transcript in enumerate(filter(len, transcripts)):
        if number:
            yield "\n"
        for first, stop in transcript.spans():
            if sentence := transcript.joined(first, stop):
                yield sentence + "\n"
