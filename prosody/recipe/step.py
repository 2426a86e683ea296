"""What every step shares: its options, deciding whether there is work, starting jobs, and an output that is whole.

The work is done in a hidden folder beside the output. What is finished there outlasts a crash.
"""

import argparse
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from prosody.plumbing.errors import ProsodyError, system_problem
from prosody.plumbing.files import write_folder
from prosody.recipe import stamps
from prosody.recipe.config import Config, load_config
from prosody.recipe.stamps import State

Shards = dict[str, Callable[[Path], None]]
_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_LATER = ".later.json"


@dataclass(frozen=True)
class Output:
    """`folder` is to be filled. `scratch` outlasts a crash, and `shards` are the folders that the shards filled."""

    folder: Path
    scratch: Path
    shards: list[Path]

    def depends_on(self, paths: Iterable[Path]) -> None:
        """Name large inputs that were not known before the work."""
        (self.folder / _LATER).write_text(json.dumps(sorted({str(path.resolve()) for path in paths})))


@dataclass(frozen=True)
class Work:
    """The output is stale when `settings` or the content of what it `reads` changes, or the size or time of what it
    `watches`. `shards` finds pieces of the work that jobs can do side by side, before `make` joins them."""

    make: Callable[[Output], None]
    reads: Sequence[Path]
    settings: Any = None
    watches: Sequence[Path] = field(default_factory=list)
    shards: Callable[[], Shards] | None = None


Plan = Callable[[argparse.Namespace, Config], Work]


def require(path: Path, maker: str) -> Path:
    """`maker` is as in `3 (features)`."""
    if not path.exists():
        raise ProsodyError(f"{path} is missing; stage {maker} makes it")
    return path


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """A step adds its inputs to this. `run` adds the output and the options that all have."""
    script = os.environ.get("PROSODY_STEP")
    formatter = argparse.RawDescriptionHelpFormatter
    return argparse.ArgumentParser(script and Path(script).name, description=description, formatter_class=formatter)


def _parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument("output", type=Path, help="the folder to make")
    common = parser.add_argument_group("options of every step")
    common.add_argument("--config", type=Path, action="append", default=[], metavar="FILE", help="may be repeated")
    common.add_argument("--cmd", help="a job runner, such as run.py; by default the work is done in this process")
    common.add_argument("--nj", type=int, default=1, metavar="N", help="parallel jobs, where the work can be shared")
    common.add_argument("--log", type=Path, metavar="DIR", help="for the jobs' logs (default: log/ beside the output)")
    common.add_argument(
        "--run",
        choices=("resume", "redo"),
        help="as run.sh calls it: make the output only if it is stale, or again; without this, the output is your own",
    )
    common.add_argument("--job", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.nj < 1:
        parser.error("--nj takes a number above 0")
    return options


def _fill_once(folder: Path, fill: Callable[[Path], None], wait: bool = True) -> None:
    with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=-1 if wait else 0):
        if not folder.exists():
            with write_folder(folder) as partial:
                fill(partial)


def _do(work: Work, scratch: Path) -> None:
    """Take the shards that no other job has taken, wait for the others', and join them unless another job has."""
    shards = {scratch / "shards" / name: fill for name, fill in (work.shards() if work.shards else {}).items()}
    (scratch / "shards").mkdir(parents=True, exist_ok=True)
    for wait in (False, True):
        for folder, fill in shards.items():
            with suppress(Timeout):
                _fill_once(folder, fill, wait)
    _fill_once(scratch / "result", lambda partial: work.make(Output(partial, scratch, list(shards))))


def _in_jobs(options: argparse.Namespace, jobs: int, scratch: Path) -> int:
    """Run this step again through the job runner. A signal is passed on, and obeyed once the runner has ended."""
    script = os.environ.get("PROSODY_STEP")
    command = [*([script, *sys.argv[1:]] if script else sys.orig_argv), "--job", str(scratch)]
    name = ".".join(filter(None, (script and Path(script).stem, options.output.name)))
    log = (options.log or options.output.parent / "log") / name
    if any("JOB" in word for word in (*command, str(log))):
        raise ProsodyError("job runners replace JOB in their arguments, so no path may contain it")
    received: list[int] = []
    for number in _STOPPING:
        signal.signal(number, lambda number, _: received.append(number))
    runner = subprocess.Popen(
        [*shlex.split(options.cmd or "run.py"), f"JOB=1:{jobs}", f"{log}.JOB.log", *command], process_group=0
    )
    while runner.poll() is None:
        if received:
            with suppress(ProcessLookupError):
                os.killpg(runner.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            runner.wait(0.1)
    return 128 + received[0] if received else runner.returncode


def _say(message: str) -> None:
    print(f"  {message}", file=sys.stderr, flush=True)


def _check(work: Work, options: argparse.Namespace, output: Path) -> None:
    for path in (*work.reads, *work.watches):
        if not path.exists():
            raise ProsodyError(f"cannot read {path}: No such file or directory")
        if path.resolve().is_relative_to(output):
            raise ProsodyError(f"the output {options.output} would replace the input {path}; name another folder")
    if output.exists() and not output.is_dir():
        raise ProsodyError(f"the output {options.output} is not a folder")
    if output.exists() and not options.run and not stamps.is_untouched(output):
        raise ProsodyError(f"{options.output} holds files that no step wrote; move it, or name another folder")


def _put_aside(output: Path, scratch: Path) -> None:
    """A folder that a user made or changed is kept; any other goes with the scratch folder."""
    if stamps.is_untouched(output) and (stamps.is_from_a_run(output) or not any(output.iterdir())):
        output.rename(scratch / f"previous{os.getpid()}")
        return
    names = (output.parent / ".backup" / f"{output.name}.{number}" for number in count(1))
    (backup := next(name for name in names if not name.exists())).parent.mkdir(exist_ok=True)
    output.rename(backup)
    _say(f"the earlier {output.name} is kept as {backup}")


def _publish(scratch: Path, output: Path, made_from: str, by_hand: bool) -> None:
    result = scratch / "result"
    later = json.loads((result / _LATER).read_bytes()) if (result / _LATER).exists() else []
    stamps.write_stamp(result, made_from, by_hand, map(Path, later))
    if output.exists() and by_hand:  # `_check` found nothing in it but what a step wrote
        output.rename(scratch / f"previous{os.getpid()}")
    elif output.exists():
        _put_aside(output, scratch)
    result.rename(output)


def _make(options: argparse.Namespace, work: Work) -> int:
    output = options.output.resolve()
    _check(work, options, output)
    output.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(output.with_name(f".{output.name}.lock")):
        made_from = stamps.fingerprint(work.settings, work.reads, work.watches)
        if options.run == "resume" and (state := stamps.state_of(output, made_from)) in (State.CURRENT, State.USERS):
            _say(f"{os.path.relpath(options.output)} is {state.value}")
            return 0
        _say(f"making {os.path.relpath(options.output)}")
        scratch = output.with_name(f".{output.name}.work") / made_from[:16]
        jobs = options.nj if work.shards else 1
        if not options.cmd and jobs == 1:
            _do(work, scratch)
        elif status := _in_jobs(options, jobs, scratch):
            return status
        _publish(scratch, output, made_from, by_hand=not options.run)
        shutil.rmtree(scratch.parent, ignore_errors=True)
    return 0


def exit_status(job: Callable[[], int | None]) -> int:
    """Do a script's job. What the user can mend is said in a line, without a traceback."""
    try:
        return job() or 0
    except ProsodyError as error:
        problem = str(error)
    except OSError as error:
        problem = system_problem(error)
    except KeyboardInterrupt:
        return 130
    print(f"error: {problem}", file=sys.stderr)
    return 1


def run(parser: argparse.ArgumentParser, plan: Plan) -> int:
    """Run a step, and return its exit status."""
    options = _parse(parser)

    def job() -> int:
        work = plan(options, load_config(options.config))
        if not options.job:
            return _make(options, work)
        _do(work, Path(options.job))
        return 0

    return exit_status(job)
