"""The job runners."""

import os
import subprocess

import pytest
from conftest import ROOT, needs


def test_the_runner_passes_arguments_as_they_are(tmp_path):
    command = [
        "run.py",
        "JOB=1:2",
        tmp_path / "a.JOB.log",
        "sh",
        "-c",
        'echo "$1"; test JOB = 1',
        "sh",
        "a b; $(touch ran)",
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1 and f"1 of 2 jobs failed; see {tmp_path}/a.2.log" in done.stderr
    assert "\na b; $(touch ran)\n" in (tmp_path / "a.1.log").read_text() and not (tmp_path / "ran").exists()


@needs("slurmctld")
@pytest.mark.skipif(os.geteuid() != 0, reason="starting Slurm needs root")
def test_slurms_own_messages_reach_the_log(tmp_path):
    command = ["slurm.py", "--mem", "100M", tmp_path / "50%.log", "sh", "-c", "scancel $SLURM_JOB_ID; sleep 60"]
    done = subprocess.run([ROOT / "tests/with_slurm.sh", *command], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("no network namespace could be made for Slurm")
    assert done.returncode and "CANCELLED" in done.stderr and "CANCELLED" in (tmp_path / "50%.log").read_text()
