"""Timing a command or a call in the folder of inputs."""

import shlex
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from inputs import FOLDER

_RUN_TWICE_UNDER = 15  # seconds; a first run may have compiled kernels


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    wall: float = 0.0

    def __str__(self):
        return f"{self.seconds:.{2 if self.seconds > 0.1 else 4}f} s, {self.megabytes:.0f} MB"


def measure(command, folder=FOLDER):
    """CPU time with that of child processes, and the largest process' peak memory, from GNU time."""
    print(command, file=sys.stderr, flush=True)
    began, timer = time.monotonic(), [shutil.which("time"), "-o", FOLDER / "cost", "-f", "%U %S %M"]
    done = subprocess.run([*timer, "sh", "-c", command], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    user, system, kilobytes = map(float, (FOLDER / "cost").read_text().split())
    return Cost(user + system, kilobytes / 1024, time.monotonic() - began), done.stdout


@cache
def command(text, size="long"):
    first = measure(line := text.replace("SIZE", size) + " > /dev/null")[0]
    return min(first, measure(line)[0]) if first.seconds < _RUN_TWICE_UNDER else first


@cache
def call(name, size="long"):
    cost, printed = measure(f"python {shlex.quote(str(Path(__file__).with_name('calls.py')))} {name} {size}")
    return Cost(float(printed.split()[-1]), cost.megabytes)
