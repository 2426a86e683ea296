"""Kills, a full disk, two runs at once and Slurm all end in the same models."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import ROOT, needs
from recipe_runs import Run, documented, only, write_calls

TO_THE_MODELS = ("--stop-stage", 5)


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = write_calls(tmp_path_factory.mktemp("failures")) / "calls.yaml"
    path.write_text(documented("new-corpus.md", "yaml")[0] + only(hmm_words="{}", trees="{bags: 2}"))
    return path


@pytest.fixture(scope="module")
def expected(config):
    with Run(config) as run:
        run.must(*TO_THE_MODELS)
        assert set(run.models()) == {"hmm_words", "trees"}
        return run.models()


@pytest.fixture
def run(config):
    with Run(config) as new:
        yield new


def started(run, *options):
    return subprocess.Popen(run.command(*options), stderr=subprocess.DEVNULL, start_new_session=True)


def test_kills_and_a_full_disk_change_nothing(run, expected):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    assert run(*TO_THE_MODELS, preexec_fn=full_disk).returncode
    for delay in np.random.default_rng(0).uniform(3, 8, 3):
        with started(run, *TO_THE_MODELS) as process:
            time.sleep(delay)
            subprocess.run(["pkill", "-KILL", "--session", str(process.pid)])
    run.must(*TO_THE_MODELS)
    assert run.models() == expected and not list(run.folder.rglob("*.partial"))


def test_two_runs_in_one_folder_do_not_disturb_each_other(run, expected):
    with started(run, *TO_THE_MODELS, "--nj", 2) as other:
        run.must(*TO_THE_MODELS, "--nj", 1)
    assert other.returncode == 0 and run.models() == expected


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_a_signal_leaves_no_jobs_behind(run, send, number):
    with started(run) as process:
        while process.poll() is None and not (run.folder / "exp/log/prepare.prepared.1.log").exists():
            time.sleep(0.02)
        time.sleep(0.3)
        assert run.jobs()
        send(process.pid, number)
    assert process.returncode == 128 + number and not run.jobs()


@needs("slurmctld")
@pytest.mark.skipif(os.geteuid() != 0, reason="starting Slurm needs root")
def test_slurm_gives_the_same_models(run, expected):
    command = run.command(*TO_THE_MODELS, "--nj", 2, "--cmd", "slurm.py --mem 1G --num-threads 1")
    done = subprocess.run([ROOT / "tests/with_slurm.sh", *command], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("no network namespace could be made for Slurm")
    assert done.returncode == 0, done.stderr
    assert run.models() == expected and "as Slurm job" in (run.folder / "exp/log/align.aligned.2.log").read_text()
