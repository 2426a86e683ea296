#!/usr/bin/env python3
"""Run a job array on Slurm, through sbatch, and wait for it."""

import shlex
import shutil
import subprocess
import sys
import uuid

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


def main() -> int:
    options, jobs = runner.parse(__doc__)
    if not shutil.which("sbatch"):
        print("error: sbatch is not on PATH; without Slurm, use --cmd run.py", file=sys.stderr)
        return 1
    name, threads = f"prosody-{uuid.uuid4().hex[:12]}", options.num_threads or 1
    array = f"{min(jobs)}-{max(jobs)}" + (f"%{options.max_jobs_run}" if options.max_jobs_run else "")
    wanted = {
        "mem": options.mem,
        "time": options.time,
        "partition": options.partition,
        "gres": options.gpu and f"gpu:{options.gpu}",
    }
    wanted |= {"array": array, "job-name": name, "cpus-per-task": threads, "output": "/dev/null"}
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
                subprocess.run(["scancel", f"--name={name}"])
    failed = [job for job in jobs.values() if sbatch.returncode and b"# Ended (code 0)" not in job.log.read_bytes()]
    return runner.report(failed, len(jobs)) or int(bool(sbatch.returncode))


if __name__ == "__main__":
    sys.exit(main())
