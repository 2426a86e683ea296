import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT, timed

from prosody.recipe.separation import write_apart

# Each speaker ends sentences on a word that the other uses inside them. Only one of them pauses there.
HABITS = {"ann": ("right", 0.5), "bob": ("okay", 0.0)}
WORDS = "right okay we can see that now".split()


def channel(speaker, meeting):
    last_word, pause = HABITS[speaker]
    words = np.random.default_rng([meeting, ord(speaker[0])]).choice(WORDS, 400).tolist()
    ends = np.array(words) == last_word
    text = " ".join(f"{word}." if word == last_word else word for word in words)
    spoken = timed(text, f"meeting{meeting}", speaker, pause)
    return replace(spoken, su=ends.astype(np.int8), speakers=[speaker] * len(words))


def study(folder, meetings, *options):
    (folder / "data").mkdir()
    write_apart(folder / "data", [channel(speaker, meeting) for meeting in range(meetings) for speaker in HABITS])
    command = [ROOT / "local/icsi/study.sh", *options, "data", "study"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_adapting_learns_what_each_speaker_does(tmp_path):
    done = study(tmp_path, 4, "--speakers", "2")
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "study/speakers.json").read_text())
    assert list(results) == ["language model", "prosody"]
    words = results["language model"]
    assert words["speaker-independent"]["words"] == 2 * 399  # a meeting of each, without the last word
    assert words["speaker-independent"]["nist"] > 50
    for system in ("speaker-dependent", "adapted, individual weights", "adapted, global weights"):
        assert words[system]["nist"] < 10 and words[system]["p"] < 0.001
    assert "### Speaker adaptation: prosody" in (tmp_path / "study/results.md").read_text()


@pytest.mark.parametrize(
    ("options", "message"), [([], "pass --speakers"), (["--speakers", "2"], "two or more channels")]
)
def test_a_study_that_cannot_be_made_says_why(tmp_path, options, message):
    done = study(tmp_path, 1, *options)
    assert done.returncode == 1 and message in done.stderr and not (tmp_path / "study").exists()
