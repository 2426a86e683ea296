"""Models in the places where services put them: forked workers, fresh homes and Windows checkouts."""

import os
import shutil
import subprocess
import sys

import pytest

import prosody
from prosody.plumbing.model_folder import PACKAGED

FORKING = """
import multiprocessing, sys
import prosody
words = prosody.Transcript.from_words("thank you for coming today we have a lot to do " * 300)
model = prosody.load_model(sys.argv[1])
def ends(loads):
    return (prosody.load_model(sys.argv[1]) if loads else model).segment(words).su.tolist()
first = ends(False)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(ends, [False, True]).get(120) == [first, first]
"""


@pytest.mark.parametrize("name", ["en", "en-fast"])
def test_a_model_works_in_forked_workers(name):
    subprocess.run([sys.executable, "-c", FORKING, name], env=os.environ | {"OMP_NUM_THREADS": "2"}, check=True)


def test_nothing_is_written_into_the_users_home(tmp_path):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    command = [sys.executable, "-m", "prosody", "segment", "-"]
    subprocess.run(command, input=b"thank you", env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["en", "en-fast"])
def test_a_model_whose_text_files_got_crlf_is_the_same(tmp_path, talk, name):
    folder = shutil.copytree(PACKAGED / name, tmp_path / "model")
    for path in (path for path in folder.rglob("*") if path.suffix in (".txt", ".json", ".yaml")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    ours, theirs = (prosody.load_model(place).segment(talk).su_prob.tolist() for place in (name, folder))
    assert ours == theirs
