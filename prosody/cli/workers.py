"""Running a job on recordings in other processes."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from prosody.cli.messages import notes_on_standard_error
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Transcript

Job = Callable[[list[Transcript]], list[Any]]
Outcome = Callable[[], list[Any]]  # gives the job's results, or raises its error
Start = Callable[[list[Transcript]], Outcome]

_job: Job
_for_life = ExitStack()


def _begin(make_job: Callable[[], Job]) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    os.environ["OMP_NUM_THREADS"] = "1"
    _for_life.enter_context(notes_on_standard_error())
    _job = make_job()


def _work(channels: list[Transcript]) -> list[Any]:
    return _job(channels)


@contextmanager
def in_this_process(job: Job) -> Iterator[Start]:
    yield lambda channels: partial(job, channels)


@contextmanager
def in_processes(make_job: Callable[[], Job], count: int) -> Iterator[Start]:
    """Each process makes its own job. None is forked, since the parent's networks have threads."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _begin, (make_job,)) as pool:
        try:
            yield lambda channels: pool.submit(_work, channels).result
        except BrokenProcessPool:
            raise ProsodyError("a worker was killed, perhaps for lack of memory; try fewer --jobs") from None
        except BaseException:  # nothing will be written, so nothing is waited for
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
