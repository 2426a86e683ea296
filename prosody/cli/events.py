"""`prosody annotate` and `prosody intonation`."""

from argparse import Namespace
from collections.abc import Iterator

from prosody import formats
from prosody.acoustics.pitch import track_audio
from prosody.cli.inputs import EachRecording
from prosody.cli.messages import complain
from prosody.events.intonation import THRESHOLD, movements, question_probability
from prosody.events.stored import StoredEvents
from prosody.formats.rows import Source
from prosody.formats.tables.tsv import cells
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import read_lines, write_text
from prosody.transcripts.transcript import AudioSource, Transcript


def _span(fields: list[str], channels: dict[tuple[str, str], Transcript]) -> tuple[Transcript, int, int] | None:
    """The channel, the span's first word from 0 and one past its last, if the fields name such words."""
    try:
        recording, channel, first, last = fields
        transcript = channels[recording, channel]
    except (ValueError, KeyError):
        return None
    if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(transcript)):
        return None
    return transcript, int(first) - 1, int(last)


def _span_lines(path: str, transcripts: list[Transcript]) -> Iterator[str]:
    from prosody.events.annotate import SPAN_FLAGS, span_flags

    channels = {transcript.key: transcript for transcript in transcripts}
    yield "\t".join(["recording", "channel", "first", "last", *SPAN_FLAGS]) + "\n"
    for number, fields in Source(path, read_lines(path)).fields():
        if not (span := _span(fields, channels)):
            problem = "expected `recording channel first last`, with words of the input counted from 1"
            raise at_line(path, number, problem)
        flags = span_flags(*span)
        yield "\t".join([*fields, *(str(int(flags[name])) for name in SPAN_FLAGS)]) + "\n"


def annotate(options: Namespace) -> int:
    from prosody.applying.model import load_model, with_units
    from prosody.events.annotate import load_events

    format = formats.output_format(options.output, options.format, "tsv")
    if format not in ("tsv", "json", "textgrid"):
        raise ProsodyError("the marks can be written as tsv, json or textgrid")
    events, model = load_events(options.events), load_model(options.model)
    results = EachRecording(
        options, lambda channels: events.annotate(with_units(channels, model, language=options.language))
    )
    marked = results.everything()
    if options.spans:
        write_text(options.output, "".join(_span_lines(options.spans, marked)))
    else:
        formats.write(marked, options.output, format)
    return results.status


def intonation(options: Namespace) -> int:
    weights = StoredEvents.read(model_folder.find("events")).intonation
    lines, failed = [], 0
    for path, name in zip(options.audio, cells(options.audio)):
        try:
            tracks = track_audio(AudioSource(path))
        except ProsodyError as error:
            complain(error)
            failed += 1
            continue
        if options.track:
            lines += [f"{name}\t{time:.2f}\t{direction}\n" for time, direction in movements(tracks)]
        else:
            probability = question_probability(tracks, options.method, weights)
            lines.append(f"{name}\t{'question' if probability > THRESHOLD else 'statement'}\t{probability:.3f}\n")
    if failed < len(options.audio):
        write_text(options.output, "".join(lines))
    return 1 if failed else 0
