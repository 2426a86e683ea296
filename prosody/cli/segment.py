"""`prosody segment`."""

from argparse import Namespace

from prosody import formats
from prosody.applying.model import load_model
from prosody.cli.inputs import EachRecording
from prosody.text.glossary import Glossary

_OPTIONS = ("threshold", "language", "input_marks")
_LIMITS = ("max_seconds", "max_chars")


def run(options: Namespace) -> int:
    format, model = formats.output_format(options.output, options.format), load_model(options.model)
    settings, limits = ({name: getattr(options, name) for name in names} for names in (_OPTIONS, _LIMITS))
    settings["glossary"] = Glossary.of(options.glossary)
    settings["listen"] = options.listen_model or options.listen
    model.finder(**settings, **limits)  # checks them before anything is read
    if options.stream:
        from prosody.cli.live import run_live

        return run_live(options, format, model, settings | limits)
    compounds = None
    if options.compounds:
        from prosody.compounds.model import load_compounds

        compounds = load_compounds(options.compounds)
    if format not in ("srt", "vtt"):  # a subtitle can be cut without ending the sentence
        settings |= limits
    results = EachRecording(
        options, lambda channels: model.segment(map(compounds.join, channels) if compounds else channels, **settings)
    )
    formats.write_parts(results, options.output, format, **limits)
    return results.status
