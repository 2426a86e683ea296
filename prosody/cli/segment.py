"""`prosody segment`."""

from argparse import Namespace
from functools import partial
from typing import Any

from prosody import formats
from prosody.applying.model import Model, load_model
from prosody.cli.inputs import EachRecording
from prosody.cli.workers import Job, in_processes
from prosody.formats.writing import SUBTITLES, check_options
from prosody.plumbing.errors import ProsodyError
from prosody.text.glossary import Glossary

_OPTIONS = ("threshold", "language", "input_marks", "numbers", "clean")
_LIMITS = ("max_seconds", "max_chars")
_LAYOUT = (*_LIMITS, "min_seconds", "line_width", "lines", "reading_speed", "language")


def _job(model: Model, compounds: str | None, settings: dict[str, Any]) -> Job:
    if not compounds:
        return lambda channels: model.segment(channels, **settings)
    from prosody.compounds.model import load_compounds

    join = load_compounds(compounds).join
    return lambda channels: model.segment(map(join, channels), **settings)


def _workers_job(model: str, compounds: str | None, settings: dict[str, Any]) -> Job:
    return _job(load_model(model), compounds, settings)


def run(options: Namespace) -> int:
    if options.jobs < 1:
        raise ProsodyError("--jobs must be 1 or more")
    if options.stream and (options.others or options.jobs > 1):
        raise ProsodyError("--stream takes one input, and one job")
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

        if settings.pop("listen"):
            raise ProsodyError("a stream has no audio to listen to")
        return run_live(options, format, model, settings, layout)
    workers = None
    if options.jobs > 1:
        workers = in_processes(partial(_workers_job, options.model, options.compounds, settings), options.jobs)
    results = EachRecording(options, _job(model, options.compounds, settings), options.others, workers)
    formats.write_parts(results, options.output, format, **layout)
    return results.status
