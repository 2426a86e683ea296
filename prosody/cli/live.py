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
from prosody.formats import ctm, json_words, text
from prosody.formats.output import field
from prosody.formats.reading import LiveWord, read_live
from prosody.formats.tables import tsv
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import write_live
from prosody.transcripts.transcript import Transcript

_MAX_CHANNELS = 1000  # past this, the channel that has been quiet longest is finished
_Key = tuple[str, str]


class _Printer:
    """In text, each sentence is labelled with its recording once there are several, and likewise its channel."""

    def __init__(self, output: IO[bytes], format: str) -> None:
        self._output, self._format = output, format
        self._first: _Key | None = None
        self._names_recording = self._names_channel = self._has_printed = False
        if format == "tsv":
            output.write("".join(tsv.write([])).encode())

    def expect(self, key: _Key) -> None:
        self._first = self._first or key
        if key != self._first and not self._names_recording:
            self._names_recording = True
            if self._has_printed and self._format == "text":
                logging.getLogger("prosody").warning("the sentences without a label are of %s", " ".join(self._first))
        (_, channel), (_, first_channel) = key, self._first
        self._names_channel |= channel != first_channel

    def _rendered(self, sentence: Transcript) -> str:
        if self._format == "json":
            ids = json_words.channel_entry(sentence)
            return json.dumps(ids | json_words.sentence_entries(sentence)[0], ensure_ascii=False) + "\n"
        if self._format == "tsv":
            rows = (line.rstrip("\n").split("\t") for line in islice(tsv.write([sentence]), 1, None))
            return "".join("\t".join(row[: len(tsv.HEADER)]) + "\n" for row in rows)
        if self._format == "ctm":
            return "".join(ctm.write([sentence]))
        line = "".join(text.write([sentence]))
        if not line or not self._names_recording:
            return line
        label = sentence.key if self._names_channel else [sentence.recording]
        return " ".join(map(field, label)) + "\t" + line

    def print(self, sentences: list[Transcript]) -> None:
        if sentences:
            self._output.write("".join(map(self._rendered, sentences)).encode())
            self._output.flush()
            self._has_printed = True


def _keys_ahead(options: Namespace) -> Iterator[_Key]:
    """A file, unlike a pipe, can be looked through first. Its faults are reported when their turn comes."""
    if os.path.isfile(options.input):
        with suppress(ProsodyError):
            yield from ((word.recording, word.channel) for word in read_live(options.input, options.input_format))


def run_live(options: Namespace, format: str, model: Model, settings: dict[str, Any]) -> int:
    if format not in ("text", "tsv", "json", "ctm"):
        raise ProsodyError("--stream writes text, tsv, json or ctm")
    if given := [name for name in ("audio", "speakers", "segments", "compounds") if getattr(options, name)]:
        raise ProsodyError(f"--stream cannot be used with --{given[0]}")
    model.stream(options.lookahead, **settings)  # checks the options before anything is written
    streams: dict[_Key, Stream] = {}
    words: Iterator[LiveWord] = read_live(options.input, options.input_format)
    words = chain(list(islice(words, 1)), words)  # an input that cannot be read leaves the output as it was
    with write_live(options.output) as output:
        printer = _Printer(output, format)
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
    return 0
