"""`segment` on several inputs and cores, and its progress."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ctm_text

from prosody.plumbing import progress


@pytest.fixture
def names(cli, talk):
    for number, name in enumerate("cab"):
        Path(f"{name}.ctm").write_text(ctm_text(replace(talk.take(slice(len(talk) - number)), recording=name)))
    return ["c.ctm", "a.ctm", "b.ctm"]


def test_several_inputs_give_what_each_gives_alone(cli, names):
    Path("empty.ctm").touch()
    alone = [cli("segment", name).out for name in names]
    assert cli("segment", "empty.ctm", *names).out == "\n".join(alone)
    assert cli("segment", *names, "-o", "out/").status == 0
    assert [Path("out", name).with_suffix(".txt").read_text() for name in names] == alone


def test_jobs_change_nothing_and_a_bad_input_is_left_out(cli, names):
    Path("wav").mkdir()
    for name in "ac":
        shutil.copy("talk.wav", f"wav/{name}.wav")
    Path("wav/b.wav").write_text("no audio")
    shutil.copy("a.ctm", "again.ctm")
    arguments = "segment", "missing.ctm", *names, "again.ctm", "--audio", "wav", "--format", "tsv"
    one, two = cli(*arguments), cli(*arguments, "--jobs", 2)
    assert one.out == two.out == cli("segment", "c.ctm", "a.ctm", *arguments[-4:]).out and one.status == two.status == 1
    for left_out in ("missing.ctm", "b", "a of again.ctm"):
        assert f"({left_out} is left out)" in one.err and f"({left_out} is left out)" in two.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--audio", "talk.wav"], "one file for 3 recordings"),
        (["--speakers", "one.rttm"], "one recording, for 3 inputs"),
        (["--stream"], "one input"),
        (["--jobs", 0], "1 or more"),
        (["-o", "b.ctm"], "also an input"),
    ],
)
def test_what_cannot_hold_for_several_inputs_is_refused(cli, names, options, message):
    Path("one.rttm").write_text("SPEAKER a 1 0 9 <NA> <NA> ann <NA> <NA>\n")
    result = cli("segment", *names, *options)
    assert (result.status, result.out) == (1, "") and message in result.err


def test_progress_is_shown_on_a_terminal_only(cli, names, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    piped = cli("segment", *names)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = cli("segment", *names)
    assert piped.err == "" and "0/3" in shown.err and shown.out == piped.out
    assert "s of audio" in cli("pitch", "talk.wav").err
