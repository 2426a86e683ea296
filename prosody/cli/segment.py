"""`prosody segment`."""

from argparse import Namespace
from functools import partial
from itertools import chain

from prosody import formats
from prosody.cli.inputs import EachRecording, read_input
from prosody.limits import check_limits
from prosody.model import load_model


def run(options: Namespace) -> int:
    format = formats.output_format(options.output, options.format)
    check_limits(options.max_seconds, options.max_chars)
    limits = {"max_seconds": options.max_seconds, "max_chars": options.max_chars}
    if options.stream:
        from prosody.cli.live import run_live

        return run_live(options, format, limits)
    transcripts, model = read_input(options), load_model(options.model)
    if options.compounds:
        from prosody.compounds.model import load_compounds

        transcripts = list(map(load_compounds(options.compounds).join, transcripts))
    # A subtitle can be cut without ending the sentence.
    job = partial(model.segment, threshold=model.threshold(options.threshold), **({} if format in ("srt", "vtt") else limits))
    results = EachRecording(transcripts, options, job)
    formats.write(list(chain.from_iterable(results)), options.output, format, **limits)
    return results.status
