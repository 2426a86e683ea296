"""Scores by hand, and against jiwer, SciPy and md-eval."""

import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import jiwer
import numpy as np
import pytest
from conftest import TALK, needs, timed
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import prosody
from prosody.scoring.alignment import with_reference_labels
from prosody.scoring.metrics import count, sign_test
from prosody.transcripts.words import labelled_by_marks

WORDS = st.lists(st.sampled_from("abcd"), min_size=1, max_size=15)


def text(words):
    return labelled_by_marks(prosody.Transcript.from_words(words.split()))


def md_eval(reference, hypothesis):
    """Reference boundaries, misses, false alarms and wrong types."""
    out = subprocess.run(
        ["sctk", "md-eval", "-W", "-w", "-l", "1", "-r", reference, "-s", hypothesis], capture_output=True, text=True
    ).stdout
    return tuple(
        map(int, re.search(r"SU \(exact\) end detection.*?ALL +(\d+) +(\d+) +(\d+) +(\d+)", out, re.DOTALL).groups())
    )


def ours(reference, hypothesis):
    score = prosody.score(prosody.read(reference), prosody.read(hypothesis))
    return score.boundaries, score.misses, score.false_alarms, score.wrong_types


def test_the_figures_by_hand(cli):
    Path("ref.txt").write_text("A b. C d e. F g h? I j.")
    Path("hyp.txt").write_text("A b. C. D e f g h. I j.")
    figures = json.loads(cli("score", "ref.txt", "hyp.txt", "--format", "json").out)
    expected = {
        "ber": 20,
        "nist": 50,
        "nist_with_types": 75,
        "precision": 75,
        "recall": 75,
        "f": 75,
        "dser": 50,
        "wer": 0,
        "chance": 40,
    }
    assert {name: figures[name] for name in expected} == expected
    assert "NIST error" in cli("score", "ref.txt", "hyp.txt", "--by-speaker").out
    assert (
        json.loads(cli("score", "ref.txt", "hyp.txt", "--compare", "ref.txt", "--format", "json").out)["sign_test"]["p"]
        == 0.5
    )


@pytest.mark.parametrize(
    ("reference", "recognised", "moved"),
    [
        ("It was 2020. We left.", "it was twenty twenty we left", "twenty. left."),
        ("We are done. Then go.", "we are done uh then go", "done. go."),
        ("Take the train. Right. Go now.", "take the go now", "the. now."),
        ("I like ice cream. Sandwiches too.", "i like icecream sand witches too", "icecream. too."),
    ],
)
def test_boundaries_move_onto_recognised_words(reference, recognised, moved):
    truth = with_reference_labels(text(recognised), text(reference))
    assert " ".join(truth.words[at] + "." for at in np.flatnonzero(truth.su)) == moved


@given(WORDS, WORDS)
def test_word_errors_are_those_of_jiwer(reference, hypothesis):
    reference, hypothesis = " ".join(reference), " ".join(hypothesis)
    score = prosody.score([text(reference)], [text(hypothesis)])
    assert score.wer == pytest.approx(100 * jiwer.wer(reference, hypothesis))


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_the_sign_test_and_dser_against_brute_force(pairs):
    first, second = np.array(pairs).T
    wins, losses, p = sign_test(first, second)
    assert p == pytest.approx(binomtest(wins, wins + losses).pvalue if wins + losses else 1)
    units = [set(zip([-1, *np.flatnonzero(side)], np.flatnonzero(side))) for side in (first, second)]
    assert count(first, second).wrong_units == len(units[0] - units[1])


def test_a_missing_recording_counts_as_missed_and_an_unknown_one_is_an_error():
    one, two = (replace(text("A b. C d."), recording=name) for name in ("one", "two"))
    assert (prosody.score([one, two], [one]).misses, prosody.score([], []).f) == (2, 100)
    with pytest.raises(prosody.ProsodyError, match="no recording two"):
        prosody.score([one], [one, two])


@needs("sctk")
@pytest.mark.parametrize("seed", range(3))
def test_counts_agree_with_md_eval(tmp_path, seed):
    random, words = np.random.default_rng(seed), timed(" ".join([TALK] * 3))
    for name in ("ref", "hyp"):
        su = random.choice(5, len(words), p=[0.7, 0.15, 0.05, 0.05, 0.05]).astype(np.int8)
        prosody.write([replace(words, su=np.append(su[:-1], np.int8(1)))], tmp_path / f"{name}.rttm")
    assert (
        ours(tmp_path / "ref.rttm", tmp_path / "hyp.rttm")[:3]
        == md_eval(tmp_path / "ref.rttm", tmp_path / "hyp.rttm")[:3]
    )


@needs("sctk")
def test_counts_agree_with_md_eval_on_nists_cases(samples):
    """docs/scoring.md says why the others differ."""
    pairs = {
        path.name[7:-9]: (path, Path(str(path).replace(".ref.", ".sys.")))
        for path in samples.glob("md-eval/md_test*.ref.rttm")
    }
    del pairs["13"]  # md-eval refuses it
    assert {name for name, pair in pairs.items() if ours(*pair) != md_eval(*pair)} == {
        "4",
        "7",
        "19",
        "22a",
        "24",
        "26",
        "28",
        "_greg",
    }
