"""`prosody report`. Every input is treated alike, wherever it stands on the command line."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from prosody import languages
from prosody.applying.input_marks import has_sentence_marks, shown_among_marks, with_loose_marks
from prosody.applying.model import Model, load_model
from prosody.cli.inputs import EachRecording
from prosody.formats import read
from prosody.plumbing.errors import ProsodyError
from prosody.report.channels import language_of
from prosody.report.contents import Condition, Contents, System, threshold_of
from prosody.report.page import write_report
from prosody.scoring.compare import compare
from prosody.transcripts.transcript import Transcript, by_recording
from prosody.transcripts.words import labelled_by_marks, spoken_rows

_AUDIO_HOURS = 12


class _Recordings(EachRecording[tuple[Transcript, Transcript | None]]):
    def _recordings(self, part: list[Transcript]) -> dict[str, list[Transcript]]:
        """Audio and speakers are given for all inputs, and mean nothing to one without times."""
        return super()._recordings(part) if any(channel.has_times for channel in part) else by_recording(part)


def _by_own_marks(channel: Transcript) -> Transcript:
    """With the units that `prosody score` reads from it. A mark that stands apart is shown on its word."""
    if channel.su is not None:
        return channel
    rows = spoken_rows(channel.words)
    marked = dict(zip(rows.tolist(), with_loose_marks(channel.display, rows)))
    text = [marked.get(row) or shown_among_marks(word) for row, word in enumerate(channel.display)]
    return replace(labelled_by_marks(channel), text=text)


class _Inputs:
    """Makes systems of input files. `status` becomes 1 if a recording is left out."""

    def __init__(self, options: Namespace, model: Model) -> None:
        self._options, self._model = options, model
        self.status = 0

    def _segmented(self, channels: list[Transcript]) -> list[tuple[Transcript, Transcript | None]]:
        """Each channel, and the model's version of it unless the recording has its units already."""
        if any(channel.boundaries.any() for channel in channels):
            return [(channel, None) for channel in channels]
        channels = [replace(channel, su=None, su_prob=None) for channel in channels]
        return list(zip(channels, self._model.segment(channels, language=self._options.language)))

    def _uses_model(self, channel: Transcript) -> bool:
        finder = self._model.finder(language=self._options.language)
        return bool(finder.by_model_for(finder.language_of(channel)))

    def systems(self, path: str, name: str) -> list[System]:
        """The file as it is, if it has sentences, and as the model segments it, if it has no units."""
        recordings = _Recordings(Namespace(**vars(self._options) | {"input": path}), self._segmented)
        pairs = recordings.everything()
        self.status |= recordings.status
        given, threshold = [channel for channel, _ in pairs], self._model.threshold(None)
        if not any(segmented for _, segmented in pairs):
            return [System(name, "the file's own sentence units", given, threshold=threshold_of(given, threshold))]
        systems = []
        if any(has_sentence_marks(own.words, languages.language(language_of(own))) for own in given):
            systems.append(System(name, "the file's own punctuation", list(map(_by_own_marks, given))))
        if not systems or any(map(self._uses_model, given)):
            model = Path(self._options.model).name
            channels = [segmented or channel for channel, segmented in pairs]
            systems.append(System(f"{name} + {model}", f"segmented by the model {model}", channels, None, threshold))
        return systems


def _names(paths: Sequence[str]) -> list[str]:
    names = [Path(path).name for path in paths]
    return [name if names.count(name) == 1 else path for name, path in zip(names, paths)]


def _annotated(systems: Sequence[System]) -> list[System]:
    from prosody.events.annotate import load_events

    def is_heard(system: System) -> bool:
        return any(channel.audio and channel.has_times for channel in system.channels)

    if not any(map(is_heard, systems)):
        raise ProsodyError("marking accents needs word times and --audio")
    events = load_events()
    return [replace(own, channels=events.annotate(own.channels)) if is_heard(own) else own for own in systems]


def run(options: Namespace) -> int:
    reference = read(options.reference) if options.reference else None
    inputs = _Inputs(options, load_model(options.model))
    paths = list(dict.fromkeys([options.input, *options.others]))
    names = _names(paths)
    by_input = list(map(inputs.systems, paths, names))
    systems = list(chain(*by_input))
    if options.annotate:
        systems = _annotated(systems)
    note = ""
    if reference is not None:
        systems = [replace(system, comparisons=compare(reference, system.channels)) for system in systems]
        note = f"Scored against {Path(options.reference).name}."
    condition = Condition("", systems, first_shown=by_input[0][-1].name)
    write_report(options.output, Contents(", ".join(names), [condition], _AUDIO_HOURS, note))
    return inputs.status
