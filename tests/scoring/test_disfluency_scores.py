"""Fillers and edits in each format, and their scores against md-eval."""

import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import TALK, needs, segmented

import prosody

LABELS = ("filler", "edit")


def labelled(seed):
    random, said = (
        np.random.default_rng(seed),
        segmented(f"Uh, {TALK} Um, uh-huh, well-known one-to-one {TALK}", pause=0.3 * (seed % 2)),
    )
    return replace(said, annotations={label: random.random(len(said)) < 0.3 for label in LABELS})


def md_eval(reference, hypothesis):
    """For each label that the reference has: its words, misses and false alarms."""
    out = subprocess.run(
        ["sctk", "md-eval", "-W", "-w", "-r", reference, "-s", hypothesis], capture_output=True, text=True
    )
    found = re.findall(r"(FILLER|EDIT) word coverage.*?ALL +(\d+) +(\d+) +(\d+)", out.stdout, re.DOTALL)
    return {label.lower(): tuple(map(int, counts)) for label, *counts in found}


def ours(reference, hypothesis):
    references, hypotheses = prosody.read(reference), prosody.read(hypothesis)
    scores = {label: prosody.score(references, hypotheses, label) for label in references[0].annotations or {}}
    return {label: (score.boundaries, score.misses, score.false_alarms) for label, score in scores.items()}


@pytest.mark.parametrize("format", ["tsv", "json", "rttm", "mde", "lhotse"])
def test_the_labels_come_back(tmp_path, format):
    prosody.write([said := labelled(0)], tmp_path / "out", format)
    (again,) = prosody.read(tmp_path / "out", format)
    assert all(np.array_equal(again.annotations[label], said.annotations[label]) for label in LABELS)


@needs("sctk")
@pytest.mark.parametrize("seed", range(4))
def test_the_validator_accepts_them_and_md_eval_counts_the_same(cli, seed):
    prosody.write([labelled(seed)], "ref.rttm")
    prosody.write([labelled(seed + 10)], "hyp.rttm")
    checked = subprocess.run(["sctk", "rttmValidator", "-i", "ref.rttm"], capture_output=True, text=True)
    assert checked.returncode == 0 and "ERROR" not in checked.stdout, checked.stdout
    assert ours("ref.rttm", "hyp.rttm") == md_eval("ref.rttm", "hyp.rttm") != {}


@needs("sctk")
def test_counts_agree_with_md_eval_on_nists_cases(samples):
    """docs/scoring.md says why the others differ."""
    labelled = [
        path for path in samples.glob("md-eval/md_test*.ref.rttm") if re.search(r"(?m)^(FILLER|EDIT)", path.read_text())
    ]
    pairs = {path.name[7:-9]: (path, str(path).replace(".ref.", ".sys.")) for path in labelled}
    assert len(pairs) == 15 and {name for name, pair in pairs.items() if ours(*pair) != md_eval(*pair)} == {"11", "25"}


def test_the_command_scores_them_on_the_references_words(cli):
    Path("ref.mde").write_text("<i> uh </i> [ in the big ]* in the house <i> you know </i> /.")
    Path("hyp.mde").write_text("<i> um </i> [ in big ]* in [ the ]* house you <i> know </i> /.")
    figures = json.loads(cli("score", "ref.mde", "hyp.mde", "--format", "json").out)["labels"]
    counts = {label: [own[name] for name in ("hits", "misses", "false_alarms")] for label, own in figures.items()}
    assert counts == {"filler": [2, 1, 0], "edit": [3, 0, 1]} and "| edit" in cli("score", "ref.mde", "hyp.mde").out
    with pytest.raises(prosody.ProsodyError, match="no label edit"):
        prosody.score([segmented(TALK)], [segmented(TALK)], "edit")
