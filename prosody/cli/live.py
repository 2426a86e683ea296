"""`prosody segment --stream`: words in, sentences out, as they come."""

import json
import logging
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Any

from prosody.applying.model import Model
from prosody.applying.stream import Stream
from prosody.formats import ctm, json_words, markdown, subtitles, text
from prosody.formats.output import field
from prosody.formats.reading import LiveWord, read_live
from prosody.formats.tables import tsv
from prosody.formats.writing import SUBTITLES
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import write_live
from prosody.transcripts.transcript import Transcript

_MAX_CHANNELS = 1000  # past this, the channel that has been quiet longest is finished
_LINES, _DOCUMENTS = ("text", "tsv", "json", "ctm"), ("md", *SUBTITLES)
_Key = tuple[str, str]


def _send(output: IO[bytes], text: str) -> None:
    output.write(text.encode())
    output.flush()


class _Printer:
    """In text, each sentence is labelled with its recording once there are several, and likewise its channel."""

    def __init__(self, output: IO[bytes], format: str) -> None:
        self._output, self._format = output, format
        self._first: _Key | None = None
        self._names_recording = self._names_channel = self._has_printed = False
        self._columns: list[str] = []  # of a table: those of its first sentence

    def expect(self, key: _Key) -> None:
        self._first = self._first or key
        if key != self._first and not self._names_recording:
            self._names_recording = True
            if self._has_printed and self._format == "text":
                logging.getLogger("prosody").warning("the sentences without a label are of %s", " ".join(self._first))
        (_, channel), (_, first_channel) = key, self._first
        self._names_channel |= channel != first_channel

    def _rows(self, sentence: Transcript) -> str:
        names, *rows = (line.rstrip("\n").split("\t") for line in tsv.write([sentence]))
        cells = [dict(zip(names, row)) for row in rows]
        if not self._columns:
            self._columns = [*tsv.HEADER, *(sentence.annotations or {})]
            cells.insert(0, dict(zip(names, names)))
        return "".join("\t".join(row.get(name, "") for name in self._columns) + "\n" for row in cells)

    def _rendered(self, sentence: Transcript) -> str:
        if self._format == "json":
            ids = json_words.channel_entry(sentence)
            return json.dumps(ids | json_words.sentence_entries(sentence)[0], ensure_ascii=False) + "\n"
        if self._format == "tsv":
            return self._rows(sentence)
        if self._format == "ctm":
            return "".join(ctm.write([sentence]))
        line = "".join(text.write([sentence]))
        if not line or not self._names_recording:
            return line
        label = sentence.key if self._names_channel else [sentence.recording]
        return " ".join(map(field, label)) + "\t" + line

    def print(self, sentences: list[Transcript]) -> None:
        if sentences:
            _send(self._output, "".join(map(self._rendered, sentences)))
            self._has_printed = True

    def finish(self) -> None:
        if self._format == "tsv" and not self._columns:
            _send(self._output, "".join(tsv.write([])))


class _DocumentPrinter:
    """For subtitles and Markdown, whose last cue or paragraph waits for the next sentence."""

    def __init__(self, output: IO[bytes], format: str, layout: dict[str, Any]) -> None:
        self._output, self._format = output, format
        self._writer = subtitles.Writer(format, **layout) if format in SUBTITLES else markdown.Writer()
        self._recording: str | None = None

    def expect(self, key: _Key) -> None:
        recording, _ = key
        self._recording = self._recording or recording
        if recording != self._recording:
            raise ProsodyError(
                f"a stream of {self._format} holds one recording, but {recording} follows {self._recording}"
            )

    def print(self, sentences: list[Transcript]) -> None:
        for sentence in sentences:
            _send(self._output, self._writer.add([sentence]))

    def finish(self) -> None:
        _send(self._output, self._writer.finish())


def _keys_ahead(options: Namespace) -> Iterator[_Key]:
    """A file, unlike a pipe, can be looked through first. Its faults are reported when their turn comes."""
    if os.path.isfile(options.input):
        with suppress(ProsodyError):
            yield from ((word.recording, word.channel) for word in read_live(options.input, options.input_format))


def run_live(options: Namespace, format: str, model: Model, settings: dict[str, Any], layout: dict[str, Any]) -> int:
    if format not in _LINES + _DOCUMENTS:
        raise ProsodyError(f"--stream writes only {', '.join(_LINES + _DOCUMENTS)}")
    if given := [name for name in ("audio", "speakers", "segments", "compounds") if getattr(options, name)]:
        raise ProsodyError(f"--stream cannot be used with --{given[0]}")
    model.stream(options.lookahead, **settings)  # checks the options before anything is written
    streams: dict[_Key, Stream] = {}
    words: Iterator[LiveWord] = read_live(options.input, options.input_format)
    words = chain(list(islice(words, 1)), words)  # an input that cannot be read leaves the output as it was
    with write_live(options.output) as output:
        printer = _Printer(output, format) if format in _LINES else _DocumentPrinter(output, format, layout)
        for key in _keys_ahead(options) if format == "text" else ():
            printer.expect(key)
        try:
            for recording, channel, *word in words:
                printer.expect(key := (recording, channel))
                streams[key] = streams.pop(key) if key in streams else model.stream(options.lookahead, *key, **settings)
                printer.print(streams[key].push(*word))  # type: ignore[arg-type]
                if len(streams) > _MAX_CHANNELS:
                    printer.print(streams.pop(next(iter(streams))).flush())
        finally:  # after Ctrl-C or a bad line too, the words so far come out
            for stream in streams.values():
                printer.print(stream.flush())
            printer.finish()
    return 0
