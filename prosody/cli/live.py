"""`prosody segment --stream`: lines in, sentences out, as they come."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any

from prosody.errors import ProsodyError, at_line
from prosody.files import read_lines
from prosody.formats import ctm, json_words, text, tsv
from prosody.formats.rows import Source
from prosody.model import load_model
from prosody.stream import Stream
from prosody.transcript import Transcript

_MAX_RESULT = 1 << 24  # characters of one JSON result
_MAX_CHANNELS = 1000  # past this, the channel that has been quiet longest is finished
Word = tuple[tuple[str, str], tuple[Any, ...]]


def _json_words(source: Source, lines: Iterator[tuple[int, str]]) -> Iterator[Word]:
    """Vosk prints a result over several lines; it is whole when the text so far parses."""
    held: list[str] = []
    first = size = 0
    for number, line in lines:
        if not held and not line.strip():
            continue
        first, size = (first, size + len(line)) if held else (number, len(line))
        held.append(line)
        if size > _MAX_RESULT:
            raise at_line(source.name, first, "this JSON result never ends")
        if line.rstrip().endswith("}"):
            try:
                values = list(json_words.documents(source, held, first))
            except ProsodyError:
                if sum(part.count("{") - part.count("}") for part in held) <= 0:
                    raise
                continue
            held = []
            for line_number, value in values:
                try:
                    words = [json_words.word_fields(entry) for entry in json_words.word_entries(value)]
                except (ValueError, TypeError, KeyError, AttributeError) as error:
                    raise json_words.unrecognised(source, line_number, error) from None
                yield from (((source.stem, "1"), word) for word in words)
    list(json_words.documents(source, held, first))  # raises for whatever is left over


def _words(source: Source) -> Iterator[Word]:
    lines = enumerate(source.lines, 1)
    if (first := next((entry for entry in lines if entry[1].strip()), None)) is None:
        return
    if first[1].lstrip().startswith("{"):
        yield from _json_words(source, chain([first], lines))
        return
    for number, line in chain([first], lines):
        if (fields := line.split()) and not fields[0].startswith(";;"):
            word = ctm.parse_word(source, number, fields)
            yield word[:2], word[2:]


def _rendered(sentence: Transcript, format: str) -> str:
    if format == "json":
        ids = {"recording": sentence.recording, "channel": sentence.channel}
        return json.dumps(ids | json_words.sentence_entries(sentence)[0], ensure_ascii=False) + "\n"
    if format == "tsv":
        return "".join(
            "\t".join(line.rstrip("\n").split("\t")[: len(tsv.COLUMNS)]) + "\n"
            for line in list(tsv.write([sentence]))[1:]
        )
    return "".join((ctm if format == "ctm" else text).write([sentence]))


def run_live(options: Namespace, format: str, limits: dict[str, Any]) -> int:
    if format not in ("text", "tsv", "json", "ctm"):
        raise ProsodyError("--stream writes text, tsv, json or ctm")
    if given := [name for name in ("audio", "speakers", "segments", "compounds") if getattr(options, name)]:
        raise ProsodyError(f"--stream cannot be used with --{given[0]}")
    model = load_model(options.model)
    Stream(model, options.lookahead, options.threshold)  # checks the options before anything is written
    streams: dict[tuple[str, str], Stream] = {}
    words = _words(Source(options.input, read_lines(options.input)))
    first = next(words, None)
    with nullcontext(sys.stdout.buffer) if options.output == "-" else open(options.output, "wb") as output:

        def emit(sentences: list[Transcript]) -> None:
            output.write("".join(_rendered(sentence, format) for sentence in sentences).encode())
            output.flush()

        output.write("".join(tsv.write([])).encode() if format == "tsv" else b"")
        try:
            for key, word in chain([first] if first else [], words):
                stream = streams.pop(key, None) or Stream(
                    model, options.lookahead, options.threshold, *limits.values(), *key
                )  # type: ignore[call-arg, misc]
                streams[key] = stream
                emit(stream.push(*word))
                if len(streams) > _MAX_CHANNELS:
                    emit(streams.pop(next(iter(streams))).flush())
        finally:  # after Ctrl-C or a bad line too, the words so far come out
            for stream in streams.values():
                emit(stream.flush())
    return 0
