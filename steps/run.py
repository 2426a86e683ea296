#!/usr/bin/env python3
"""Run a job array on this machine. The command is run as given, not through a shell."""

import contextlib
import os
import signal
import subprocess
import sys
import time

from prosody.recipe import runner

_PATIENCE = 10  # seconds; a killed process that nobody reaps stays listed for ever


def end(process: subprocess.Popen[bytes]) -> None:
    """Kill a job with all that it started, and wait until they are gone. Results are written whole or not at all."""
    deadline = time.monotonic() + _PATIENCE
    with contextlib.suppress(ProcessLookupError):
        while time.monotonic() < deadline:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            time.sleep(0.02)


def main() -> int:
    options, jobs = runner.parse(__doc__)
    environment = os.environ | ({"OMP_NUM_THREADS": str(options.num_threads)} if options.num_threads else {})
    waiting, failed = list(jobs.values()), []
    running: dict[subprocess.Popen[bytes], runner.Job] = {}

    def advance() -> bool:
        for process in [process for process in running if process.poll() is not None]:
            job = running.pop(process)
            if process.returncode:
                failed.append(job)
            with contextlib.suppress(OSError), job.log.open("a") as log:  # the disk may be full
                print(f"# Ended (code {process.returncode}) at {time.ctime()}", file=log)
        while waiting and len(running) < (options.max_jobs_run or len(jobs)):
            job = waiting.pop(0)
            job.start_log()
            with job.log.open("a") as log:
                streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
                running[subprocess.Popen(job.command, env=environment, process_group=0, **streams)] = job  # type: ignore[call-overload]
        return bool(running)

    try:
        runner.watch(list(jobs.values()), advance)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    finally:
        for process in running:
            end(process)
    return runner.report(failed, len(jobs))


if __name__ == "__main__":
    sys.exit(main())
