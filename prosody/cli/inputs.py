"""The input options that several commands share, and going on when one recording fails."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from prosody.acoustics.audio import AudioIndex
from prosody.cli import complain
from prosody.errors import ProsodyError
from prosody.formats import read
from prosody.transcript import Transcript, by_recording

Result = TypeVar("Result")


def refuse_overwriting(output: str, *inputs: str | None) -> None:
    for path in inputs:
        if path and os.path.exists(path) and os.path.exists(output) and os.path.samefile(path, output) and os.path.isfile(path):
            raise ProsodyError(f"{output} is also an input; name another output")


def read_input(options: Namespace) -> list[Transcript]:
    refuse_overwriting(options.output, options.input, options.audio, options.speakers)
    transcripts = read(options.input, options.input_format, options.segments, options.allow_pipes)
    if options.speakers and transcripts:
        from prosody.speakers import with_speakers

        transcripts = with_speakers(transcripts, options.speakers)
    return [replace(transcript, audio=None) for transcript in transcripts] if options.no_audio else transcripts


class EachRecording(Generic[Result]):
    """Apply a job to each recording's channels, with their audio. One that fails is named, and `status` is 1."""

    def __init__(self, transcripts: list[Transcript], options: Namespace, job: Callable[[list[Transcript]], Result]) -> None:
        self._recordings, self._job, self.status = by_recording(transcripts), job, 0
        self._audio = AudioIndex(options.audio, self._recordings, options.allow_pipes) if options.audio else None

    def __iter__(self) -> Iterator[Result]:
        failed = 0
        for name, channels in self._recordings.items():
            try:
                result = self._job(self._audio.attach(channels) if self._audio else channels)
            except ProsodyError as error:
                if (failed := failed + 1) == len(self._recordings):
                    raise
                complain(f"{error} ({name} is left out)")
                self.status = 1
            else:
                yield result
