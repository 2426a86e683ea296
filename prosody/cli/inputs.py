"""The input options that several commands share, and going on when one recording fails."""

from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from prosody.acoustics.sources import AudioIndex
from prosody.cli.messages import complain
from prosody.cli.workers import Outcome, Start, in_this_process
from prosody.formats import read_parts
from prosody.formats.rttm import Turn, read_turns
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.progress import counting, make_room_for_results
from prosody.transcripts.transcript import Transcript, by_recording

Result = TypeVar("Result")
_PARTS_AHEAD = 4  # for each further process, so that one long recording does not leave the others idle


class _Begun(NamedTuple):
    recording: str
    words: int
    outcome: Outcome


@dataclass
class _Part:
    recordings: list[_Begun] = field(default_factory=list)
    opens_input: bool = False


class EachRecording(Generic[Result]):
    """Apply a job to the channels of each recording of the inputs, with their audio and speakers.

    Iterating gives the results for a part of an input at a time, in order. A recording that fails, or one input of
    several, is named and left out, and `status` becomes 1. If they all fail, that is an error. `others` are inputs
    after `options.input`. `workers` do the job in place of this process, `options.jobs` at a time.
    """

    def __init__(
        self,
        options: Namespace,
        job: Callable[[list[Transcript]], list[Result]],
        others: Sequence[str] = (),
        workers: AbstractContextManager[Start] | None = None,
    ) -> None:
        self._options, self._workers = options, workers or in_this_process(job)
        self._ahead = _PARTS_AHEAD * options.jobs if workers else 0
        self._paths = list(dict.fromkeys([options.input, *others]))
        self.status = 0
        self._failures: list[tuple[str, ProsodyError]] = []
        self._homes: dict[str, str] = {}  # the input that has each recording
        self._audio: AudioIndex | None = None

    @cached_property
    def _turns(self) -> dict[str, dict[str, list[Turn]]]:
        return read_turns(self._options.speakers)

    def _check_shared_options(self) -> None:
        """What is wrong with them is no fault of any one of several inputs."""
        options = self._options
        if options.audio:
            self._audio = AudioIndex(options.audio, self._paths, options.allow_pipes)
        if options.speakers and len(self._turns) == 1:
            raise ProsodyError(f"{options.speakers} has one recording, for {len(self._paths)} inputs")

    def _recordings(self, part: list[Transcript]) -> dict[str, list[Transcript]]:
        options = self._options
        if options.speakers and part:
            from prosody.applying.speakers import with_speakers

            part = with_speakers(part, options.speakers, self._turns)
        recordings = by_recording(
            replace(transcript, audio=None) if options.no_audio else transcript for transcript in part
        )
        if options.audio and not self._audio:
            self._audio = AudioIndex(options.audio, recordings, options.allow_pipes)
        return recordings

    def _parts_of(self, path: str, start: Start) -> Iterator[_Part]:
        options = self._options
        for number, words in enumerate(read_parts(path, options.input_format, options.segments, options.allow_pipes)):
            part = _Part(opens_input=number == 0)
            for name, channels in self._recordings(words).items():
                try:
                    if self._homes.setdefault(name, path) != path:
                        raise ProsodyError(
                            f"{self._homes[name]} and {path} have the same recording; rename or join them"
                        )
                    channels = self._audio.attach(channels) if self._audio else channels
                except ProsodyError as error:
                    self._failures.append((name if self._homes[name] == path else f"{name} of {path}", error))
                else:
                    part.recordings.append(_Begun(name, sum(map(len, channels)), start(channels)))
            yield part

    def _parts(self, start: Start) -> Iterator[_Part]:
        waiting = deque[_Part]()
        for path in self._paths:
            left_out = path
            try:
                for part in self._parts_of(path, start):
                    left_out = f"the rest of {path}"
                    waiting.append(part)
                    if len(waiting) > self._ahead:
                        yield waiting.popleft()
            except ProsodyError as error:
                if len(self._paths) == 1:
                    raise
                self._failures.append((left_out, error))
        yield from waiting

    def __iter__(self) -> Iterator[list[Result]]:
        failures, succeeded, by_files = self._failures, False, len(self._paths) > 1
        if by_files:
            self._check_shared_options()
        progress = counting("files", len(self._paths)) if by_files else counting("words")
        with self._workers as start, progress as advance:
            for part in self._parts(start):
                results = []
                for name, words, outcome in part.recordings:
                    try:
                        results += outcome()
                        succeeded = True
                    except ProsodyError as error:
                        failures.append((name, error))
                    advance(0 if by_files else words)
                if succeeded or not failures:
                    make_room_for_results()
                    yield results
                advance(1 if by_files and part.opens_input else 0)
        for name, failure in failures if succeeded else failures[:-1]:
            complain(f"{failure} ({name} is left out)")
        if failures and not succeeded:
            _, last_failure = failures[-1]
            raise last_failure
        self.status = 1 if failures else 0

    def everything(self) -> list[Result]:
        return list(chain.from_iterable(self))
