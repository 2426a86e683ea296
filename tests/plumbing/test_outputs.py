"""No command changes an input, and none leaves half an output."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import CASES, ROOT, TALK, ctm_text, timed
from hypothesis import given, settings
from hypothesis import strategies as st

from prosody.plumbing.model_folder import PACKAGED

PROSODY = [sys.executable, "-m", "prosody"]
WORDS = "--words words.txt"
# Each command, with the files that it reads without their being named.
COMMANDS = {
    "segment talk.ctm --audio talk.wav --speakers turns.rttm -o OUT --format ctm": [],
    "segment utterances.ctm -o OUT --format ctm": ["segments"],
    "segment talk.ctm --audio wav.scp -o OUT --format json": ["talk.wav"],
    "segment talk.ctm --audio . -o OUT --format tsv": ["talk.wav"],
    "segment talk.json -o OUT --format json": [],
    "segment talk.ctm --stream -o OUT --format text": [],
    "segment talk.ctm --model model -o OUT --format text": ["model/model.yaml", "model/norms.json"],
    "segment data -o OUT --format kaldi": ["data/text"],
    "segment data -o OUT --format text": ["data/text"],
    "score talk.txt talk.json --compare other.txt -o OUT": [],
    "report talk.ctm other.txt --reference talk.txt -o OUT": [],
    "adapt script.txt --model model -o OUT": ["model/model.yaml"],
    "pitch talk.wav -o OUT": [],
    "features talk.ctm --audio talk.wav -o OUT": [],
    "annotate talk.ctm --audio talk.wav --spans spans.txt -o OUT --format tsv": [],
    "intonation talk.wav -o OUT": [],
    "compound split german.txt -o OUT": [],
    "compound join german.txt -o OUT --format text": [],
    "compound rewrite german.txt OUT --lexicon lexicon.txt": [],
    f"lattice convert scp:one.scp OUT {WORDS}": ["one.scp", "one.lat"],
    f"lattice convert u1.slf ark:OUT {WORDS} --words-out new.txt": [],
    f"lattice convert u1.slf new.ark {WORDS} --words-out OUT": [],
    "lattice segment u1.slf OUT": [],
    "lattice recompose u1.slf OUT": [],
    "lattice best-path u1.slf -o OUT --format text": [],
}


@pytest.fixture
def folder(cli, talk, tmp_path):
    entries = [{"word": word, "start": start, "end": end} for word, start, end in zip(talk.words, talk.start, talk.end)]
    files = {
        "talk.json": json.dumps({"result": entries}),
        "other.txt": TALK,
        "turns.rttm": "SPEAKER talk 1 0 20 <NA> <NA> ann <NA> <NA>\n",
        "utterances.ctm": ctm_text(timed(TALK, "part")),
        "segments": "part talk 0 20\n",
        "wav.scp": "talk talk.wav\n",
        "spans.txt": "talk A 1 2\n",
        "german.txt": "die haus tür ist offen\n",
        "lexicon.txt": "haus h au s\n",
        "data/text": f"talk {TALK}\n",
        "data/ctm": ctm_text(talk),
        "script.txt": (ROOT / "egs/demo/corpus/script.txt").read_text()[:1500],
        "u1.slf": (CASES / "lattices/htk_ok.slf").read_text().replace("data/u1.mfc", "u1"),
    }
    Path("data").mkdir()
    for name, text in files.items():
        Path(name).write_text(text)
    for name in ("one.scp", "one.lat", "words.txt"):
        shutil.copy(CASES / "lattices" / name, name)
    shutil.copytree(PACKAGED / "en-fast", "model")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_changes_an_input(cli, folder, command):
    inputs = [word for word in command.split() if Path(word).is_file()] + COMMANDS[command]
    assert cli(*command.replace("OUT", "fresh").split()).status == 0
    for number, name in enumerate(inputs):
        os.symlink(name, f"soft{number}")
        os.link(name, f"hard{number}")
    files = [*inputs, *(f"{kind}{number}" for number in range(len(inputs)) for kind in ("soft", "hard"))]
    before = {name: Path(name).read_bytes() for name in files}

    @settings(max_examples=8)
    @given(st.sampled_from(files), st.sampled_from(["{}", "./{}", "data/../{}", f"{folder}/{{}}"]))
    def refused(name, spelling):
        assert cli(*command.replace("OUT", spelling.format(name)).split()).status == 1

    refused()
    for name in inputs:
        assert cli(*command.replace("OUT", name).split()).status == 1
        cli(*command.replace("OUT", f"{Path(name).parent}/").split())
    assert {name: Path(name).read_bytes() for name in files} == before
    assert not list(folder.rglob("*.partial"))


def test_a_folders_files_are_all_written_or_none(cli, folder):
    Path("talk.ctm").write_text(ctm_text(timed(TALK, "first")) + ctm_text(timed(TALK, "talk")))
    before = contents(folder)
    assert "is also an input" in cli("segment", "talk.ctm", "--format", "ctm", "-o", "./").err
    assert contents(folder) == before


def test_two_outputs_cannot_have_one_name(cli, folder):
    result = cli("lattice", "convert", "u1.slf", "out.ark", "--words-out", "./out.ark")
    assert "two outputs" in result.err and not Path("out.ark").exists()


@pytest.mark.parametrize("options", [[], ["--stream"]])
def test_a_read_only_target_is_refused(cli, talk, options):
    Path("kept.txt").write_text("mine")
    Path("kept.txt").chmod(0o444)
    assert "read-only" in cli("segment", "talk.ctm", "-o", "kept.txt", *options).err
    assert Path("kept.txt").read_text() == "mine"


@pytest.mark.parametrize("target", [["/dev/stdout"], ["/dev/fd/1", "--stream"]])
def test_standard_output_by_name_appends(cli, talk, target):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([*PROSODY, "segment", "talk.ctm", "-o", *target], stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\nGood morning")


def test_redirections_do_not_get_round_the_check(cli, talk):
    before = Path("talk.ctm").read_bytes()
    with open("talk.ctm") as read, open("talk.ctm", "a") as appended:
        assert subprocess.run([*PROSODY, "segment", "-", "-o", "talk.ctm"], stdin=read).returncode == 1
        assert subprocess.run([*PROSODY, "segment", "talk.ctm"], stdout=appended).returncode == 1
    assert Path("talk.ctm").read_bytes() == before


def test_sigterm_leaves_no_partial_file(cli, tmp_path):
    with subprocess.Popen([*PROSODY, "compound", "split", "-o", "new/out.txt"], stdin=subprocess.PIPE) as process:
        while process.poll() is None and not list(tmp_path.glob("new/.*.partial")):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == []
