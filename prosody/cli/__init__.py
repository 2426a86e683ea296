"""The `prosody` command. Each subcommand's module is imported only when it runs."""

import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from prosody.cli.arguments import build_parser
from prosody.cli.messages import complain, notes_on_standard_error
from prosody.plumbing.errors import ProsodyError, system_problem
from prosody.plumbing.outputs import Outputs, all_or_nothing
from prosody.plumbing.progress import showing_progress

_INPUTS = (
    "input", "audio", "segments", "speakers", "spans", "reference", "hypothesis", "compare", "others",
    "corrected", "recognised", "words", "lm", "old_lm", "text", "lexicon",
)  # fmt: skip
_OUTPUTS = ("output", "words_out")
_BY_SIGNAL = 128  # as in the shell, the status after a signal is this plus its number
_SIGPIPE = 13  # not every system's `signal` has it


def _check_named_files(options: Namespace, outputs: Outputs) -> None:
    """Refuse before the work what the options alone show to be wrong. Files that are found later are checked then."""
    for given in filter(None, (getattr(options, name, None) for name in _INPUTS)):
        for path in given if isinstance(given, list) else [given]:
            outputs.note_input(path)
    for path in filter(None, (getattr(options, name, None) for name in _OUTPUTS)):
        if path != "-" and os.path.isfile(path):
            outputs.check(path)


@contextmanager
def _signals_as_exits() -> Iterator[None]:
    """So that a command that is told to stop clears away its partial files."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores SIGHUP
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(_BY_SIGNAL + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads cost more than we ever use them
    module, function = options.job.split(".")
    progress = showing_progress(sys.stderr is not None and sys.stderr.isatty())
    try:
        with _signals_as_exits(), notes_on_standard_error(), progress, all_or_nothing(gather=True) as outputs:
            _check_named_files(options, outputs)
            return getattr(import_module(f"prosody.cli.{module}"), function)(options) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
        return _BY_SIGNAL + _SIGPIPE
    except ProsodyError as error:
        complain(error)
        return 1
    except OSError as error:
        complain(system_problem(error))
        return 1
    except KeyboardInterrupt:
        return _BY_SIGNAL + signal.SIGINT
