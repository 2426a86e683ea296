"""`prosody segment`."""

from argparse import Namespace

from prosody import formats
from prosody.applying.model import load_model
from prosody.cli.inputs import EachRecording
from prosody.formats.writing import SUBTITLES, check_options
from prosody.text.glossary import Glossary

_OPTIONS = ("threshold", "language", "input_marks", "numbers", "clean")
_LIMITS = ("max_seconds", "max_chars")
_LAYOUT = (*_LIMITS, "min_seconds", "line_width", "lines", "reading_speed", "language")


def run(options: Namespace) -> int:
    format, model = formats.output_format(options.output, options.format), load_model(options.model)
    settings, limits, layout = (
        {name: getattr(options, name) for name in names} for names in (_OPTIONS, _LIMITS, _LAYOUT)
    )
    settings["glossary"] = Glossary.of(options.glossary)
    settings["listen"] = options.listen_model or options.listen
    if format not in SUBTITLES:  # a subtitle can be cut without ending the sentence
        settings |= limits
    check_options(format, layout)  # both check before anything is read
    model.finder(**settings)
    if options.stream:
        from prosody.cli.live import run_live

        return run_live(options, format, model, settings, layout)
    compounds = None
    if options.compounds:
        from prosody.compounds.model import load_compounds

        compounds = load_compounds(options.compounds)
    results = EachRecording(
        options, lambda channels: model.segment(map(compounds.join, channels) if compounds else channels, **settings)
    )
    formats.write_parts(results, options.output, format, **layout)
    return results.status
