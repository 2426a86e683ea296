"""`prosody annotate` and `prosody intonation`."""

from argparse import Namespace
from collections.abc import Iterator

from prosody import formats
from prosody.acoustics.pitch import track_audio
from prosody.cli.inputs import EachRecording
from prosody.cli.messages import complain
from prosody.events.intonation import movements, question_probability
from prosody.formats.rows import Source
from prosody.formats.tables.tsv import cells
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import read_lines, write_text
from prosody.transcripts.transcript import AudioSource, Transcript


def _span_lines(path: str, transcripts: list[Transcript]) -> Iterator[str]:
    from prosody.events.annotate import span_flags

    channels = {transcript.key: transcript for transcript in transcripts}
    yield "recording\tchannel\tfirst\tlast\taccent\tnuclear\tfocus\n"
    for number, fields in Source(path, read_lines(path)).fields():
        transcript = (
            channels.get((fields[0], fields[1])) if len(fields) == 4 and (fields[2] + fields[3]).isdecimal() else None
        )
        if transcript is None or not 1 <= int(fields[2]) <= int(fields[3]) <= len(transcript):
            raise at_line(
                path, number, "expected `recording channel first last`, with words of the input counted from 1"
            )
        flags = span_flags(transcript, int(fields[2]) - 1, int(fields[3]))
        yield "\t".join([*fields, *(str(int(flags[name])) for name in ("accent", "nuclear", "focus"))]) + "\n"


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
    weights, lines, failed = model_folder.read_card(model_folder.find("events"))["intonation"], [], 0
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
            lines.append(f"{name}\t{'question' if probability > 0.5 else 'statement'}\t{probability:.3f}\n")
    if failed < len(options.audio):
        write_text(options.output, "".join(lines))
    return int(bool(failed))
