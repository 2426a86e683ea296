"""`prosody segment`."""

from argparse import Namespace

from prosody import formats
from prosody.cli.inputs import EachRecording
from prosody.limits import check_limits
from prosody.model import load_model


def run(options: Namespace) -> int:
    format = formats.output_format(options.output, options.format)
    check_limits(options.max_seconds, options.max_chars)
    limits = {"max_seconds": options.max_seconds, "max_chars": options.max_chars}
    if options.stream:
        from prosody.cli.live import run_live

        return run_live(options, format, limits)
    model, compounds = load_model(options.model), None
    if options.compounds:
        from prosody.compounds.model import load_compounds

        compounds = load_compounds(options.compounds)
    # A subtitle can be cut without ending the sentence.
    settings = {"threshold": model.threshold(options.threshold), **({} if format in ("srt", "vtt") else limits)}
    results = EachRecording(
        options, lambda channels: model.segment(map(compounds.join, channels) if compounds else channels, **settings)
    )
    formats.write_parts(results, options.output, format, **limits)
    return results.status
