#!/usr/bin/env python3
"""Run a job array on Slurm, through sbatch, and wait for it."""

import shlex
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

from prosody.recipe import runner


def script(jobs: dict[int, runner.Job], threads: int) -> str:
    cases = (
        f"{number}) log={shlex.quote(str(job.log.resolve()))}; set -- {shlex.join(job.command)} ;;\n"
        for number, job in jobs.items()
    )
    return (
        f"#!/bin/sh\nexport OMP_NUM_THREADS={threads}\ncase $SLURM_ARRAY_TASK_ID in\n{''.join(cases)}esac\n"
        'exec >>"$log" 2>&1\necho "# Running on $(uname -n) as Slurm job $SLURM_JOB_ID"\n'
        '"$@"\nstatus=$?\necho "# Ended (code $status) at $(date)"\nexit $status\n'
    )


def cancel(name: str) -> None:
    """Return only when the jobs have left the queue."""
    while subprocess.run(["squeue", "--noheader", f"--name={name}"], capture_output=True, process_group=0).stdout:
        subprocess.run(["scancel", "--quiet", f"--name={name}"], process_group=0)
        time.sleep(0.5)


def add_to_log(messages: Path, job: runner.Job) -> None:
    if messages.exists():
        with job.log.open("ab") as log:
            log.write(messages.read_bytes())
        messages.unlink()


def main() -> int:
    options, jobs = runner.parse(__doc__)
    if not shutil.which("sbatch"):
        print("error: sbatch is not on PATH; without Slurm, use --cmd run.py", file=sys.stderr)
        return 1
    name, threads = f"prosody-{uuid.uuid4().hex[:12]}", options.num_threads or 1
    array = f"{min(jobs)}-{max(jobs)}" + (f"%{options.max_jobs_run}" if options.max_jobs_run else "")
    # Slurm writes of a job that it has killed to the job's output, which is added to the log afterwards.
    own_messages = jobs[min(jobs)].log.resolve().with_name(f".{name}")
    messages = str(own_messages).replace("%", "%%")
    wanted = {
        "mem": options.mem,
        "time": options.time,
        "partition": options.partition,
        "gres": options.gpu and f"gpu:{options.gpu}",
    }
    wanted |= {"array": array, "job-name": name, "cpus-per-task": threads, "output": f"{messages}.%a"}
    for job in jobs.values():
        job.start_log()
    command = ["sbatch", "--wait", "--quiet", *(f"--{option}={value}" for option, value in wanted.items() if value)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, process_group=0) as sbatch:
        try:
            assert sbatch.stdin is not None
            sbatch.stdin.write(script(jobs, threads))
            sbatch.stdin.close()
            runner.watch(list(jobs.values()), lambda: sbatch.poll() is None)
        finally:
            if sbatch.poll() is None:
                sbatch.kill()
                sbatch.wait()
                cancel(name)
            for number, job in jobs.items():
                add_to_log(own_messages.with_name(f"{own_messages.name}.{number}"), job)
    failed = [job for job in jobs.values() if sbatch.returncode and b"# Ended (code 0)" not in job.log.read_bytes()]
    return runner.report(failed, len(jobs)) or int(bool(sbatch.returncode))


if __name__ == "__main__":
    sys.exit(main())
