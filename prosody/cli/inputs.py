"""The input options that several commands share, and going on when one recording fails."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Generic, TypeVar

from prosody.acoustics.sources import AudioIndex
from prosody.cli.messages import complain
from prosody.formats import read_parts
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Transcript, by_recording

Result = TypeVar("Result")


class EachRecording(Generic[Result]):
    """Apply a job to the channels of each recording of the input, with their audio and speakers.

    Iterating gives the results for a part of the input at a time. A recording that fails is named and left out,
    and `status` becomes 1. If they all fail, that is an error.
    """

    def __init__(self, options: Namespace, job: Callable[[list[Transcript]], list[Result]]) -> None:
        self._options, self._job = options, job
        self.status = 0
        self._audio: AudioIndex | None = None

    def _recordings(self, part: list[Transcript]) -> dict[str, list[Transcript]]:
        options = self._options
        if options.speakers and part:
            from prosody.applying.speakers import with_speakers

            part = with_speakers(part, options.speakers)
        recordings = by_recording(
            replace(transcript, audio=None) if options.no_audio else transcript for transcript in part
        )
        if options.audio and not self._audio:
            self._audio = AudioIndex(options.audio, recordings, options.allow_pipes)
        return recordings

    def __iter__(self) -> Iterator[list[Result]]:
        options, succeeded = self._options, False
        failures: list[tuple[str, ProsodyError]] = []
        for part in read_parts(options.input, options.input_format, options.segments, options.allow_pipes):
            results = []
            for name, channels in self._recordings(part).items():
                try:
                    results += self._job(self._audio.attach(channels) if self._audio else channels)
                    succeeded = True
                except ProsodyError as error:
                    failures.append((name, error))
            if succeeded or not failures:
                yield results
        for name, failure in failures if succeeded else failures[:-1]:
            complain(f"{failure} ({name} is left out)")
        if failures and not succeeded:
            _, last_failure = failures[-1]
            raise last_failure
        self.status = 1 if failures else 0

    def everything(self) -> list[Result]:
        return list(chain.from_iterable(self))
