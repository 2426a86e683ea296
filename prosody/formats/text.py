"""Plain text. Line breaks mean nothing on input; on output a line is a sentence, and a blank one parts channels."""

from collections.abc import Iterator, Sequence

from prosody.formats.pieces import text_words
from prosody.formats.rows import Channel, Passage, Source, transcripts_of
from prosody.transcripts.spacing import has_unspaced
from prosody.transcripts.transcript import Transcript


def read(source: Source) -> list[Transcript]:
    text = "\n".join(line.lstrip("\ufeff") for line in source.lines)
    if has_unspaced(text):
        return transcripts_of(passages(source._replace(lines=text.split("\n"))))
    return [Transcript.from_words(words, recording=source.stem)] if (words := text.split()) else []


def passages(source: Source) -> Iterator[Passage]:
    yield Passage(Channel(source.stem), (word for line in source.lines for word in text_words(line.lstrip("\ufeff"))))


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    for number, transcript in enumerate(filter(len, transcripts)):
        if number:
            yield "\n"
        for first, stop in transcript.spans():
            if sentence := transcript.joined(first, stop):
                yield sentence + "\n"
