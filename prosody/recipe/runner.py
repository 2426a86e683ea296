"""What the job runners in steps/ share: Kaldi's calling convention, logs, progress and failure messages."""

import argparse
import re
import shlex
import signal
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

_PROGRESS_EVERY = 15  # seconds
_ERROR = re.compile(r"(\[[^]]*\] |slurmstepd[^:]*: )?error:")  # ours, and Slurm's
_signals: list[int] = []


@dataclass(frozen=True)
class Job:
    log: Path
    command: list[str]

    def start_log(self) -> None:
        """The log opens with the command, so that it can be run again by hand."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        self.log.write_text(f"# {shlex.join(self.command)}\n# Started at {time.ctime()}\n")

    def last_lines(self) -> list[str]:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - 4000))
            return [line for line in log.read().decode(errors="replace").splitlines() if line and line[0] != "#"]


def parse(description: str | None) -> tuple[argparse.Namespace, dict[int, Job]]:
    parser = argparse.ArgumentParser(description=description, usage="%(prog)s [options] [JOB=1:N] LOG COMMAND...")
    parser.add_argument("--mem", help="memory for each job, such as 4G")
    parser.add_argument("--num-threads", type=int, help="cores for each job")
    parser.add_argument("--gpu", type=int, default=0, help="GPUs for each job")
    parser.add_argument("--max-jobs-run", type=int, help="jobs at a time")
    parser.add_argument("--time", help="Slurm's time limit")
    parser.add_argument("--partition", help="Slurm's partition")
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args()
    array = re.fullmatch(r"(\w+)=(\d+)(?::(\d+))?", options.rest[0]) if options.rest else None
    words, numbers = (
        options.rest[bool(array) :],
        range(int(array[2]), int(array[3] or array[2]) + 1) if array else [1],
    )
    if len(words) < 2 or not numbers or (array and len(numbers) > 1 and array[1] not in words[0]):
        parser.error("give a log file with JOB in its name, and a command")
    filled = {n: [word.replace(array[1], str(n)) if array else word for word in words] for n in numbers}
    for stopping in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        # Only noted here: an exception could come while a job is being started, or while jobs are being ended.
        signal.signal(stopping, lambda number, _: _signals.append(number))
    return options, {number: Job(Path(log), command) for number, (log, *command) in filled.items()}


def watch(jobs: Sequence[Job], is_running: Callable[[], bool]) -> None:
    """Wait, and now and then show what each job last wrote. Raises SystemExit when told to stop."""
    shown, due = set(), time.monotonic() + _PROGRESS_EVERY
    while not _signals and is_running():
        time.sleep(0.03)
        if time.monotonic() > due:
            due += _PROGRESS_EVERY
            for line in (
                f"  {job.log.stem}: {line[:150]}" for job in jobs if job.log.exists() for line in job.last_lines()[-1:]
            ):
                if line not in shown:
                    shown.add(line)
                    print(line, file=sys.stderr, flush=True)
    if _signals:
        sys.exit(128 + _signals[0])


def report(failed: Sequence[Job], total: int) -> int:
    """Say what went wrong, and return the exit status."""
    lines = [job.last_lines() for job in failed if job.log.exists()]
    causes = [line for last in lines for line in [line for line in last if _ERROR.match(line)] or last[-1:]]
    for cause in list(dict.fromkeys(causes))[:20]:
        print(cause, file=sys.stderr)
    if failed:
        print(f"{len(failed)} of {total} jobs failed; see {failed[0].log}", file=sys.stderr)
    return int(bool(failed))
