"""Sentences from words that come one at a time."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, TALK, ctm_text

from prosody.applying.sentences import SentenceFinder
from prosody.transcripts.words import token_of, units_from_marks

ENDS = np.flatnonzero(units_from_marks(TALK.split())).tolist()


def ends(result):
    return [at for at, unit in enumerate(result.column("su")) if unit != "-"]


@pytest.mark.parametrize("lookahead", [1, 4])
def test_a_stream_gives_each_sentence_as_soon_as_it_is_final(en, talk, lookahead):
    stream, given_out = en.stream(lookahead), []
    for at, row in enumerate(zip(talk.words, talk.start, talk.end)):
        given_out += [(at, sentence) for sentence in stream.push(*row)]
    assert [at - lookahead for at, _ in given_out] == ENDS[:-1]
    sentences = [sentence for _, sentence in given_out] + stream.push("[noise]") + stream.flush()
    assert [word for sentence in sentences for word in sentence.words] == [*talk.words, "[noise]"]
    assert sentences[2].text[-1] == "back?" and stream.flush() == []


@pytest.mark.parametrize("lookahead", [2, 4, 20])
def test_the_model_rests_between_doubtful_words_and_no_sentence_comes_late(en, lookahead, monkeypatch):
    words = list(map(token_of, (ROOT / "egs/demo/corpus/script.txt").read_text().split()[:300]))
    runs, judge = [], SentenceFinder.judge
    monkeypatch.setattr(SentenceFinder, "judge", lambda *arguments: runs.append(1) or judge(*arguments))
    stream, given_out = en.stream(lookahead), 0
    for heard, word in enumerate(words, 1):
        for sentence in stream.push(word):
            given_out += len(sentence)
            assert given_out == heard - lookahead
    assert given_out > 250 and len(runs) < 0.7 * len(words)


def test_the_command_prints_before_its_input_ends(talk):
    command = [sys.executable, "-m", "prosody", "segment", "-", "--stream"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write("".join(ctm_text(talk).splitlines(keepends=True)[:8]))
        process.stdin.flush()
        assert process.stdout.readline().replace(",", "") == "Good morning everyone.\n"
        assert process.communicate()[0].startswith("Thank you for joining us")


def test_streaming_vosk_results(cli, talk):
    entries = [{"word": w, "start": s, "end": e, "conf": 1} for w, s, e in zip(talk.words, talk.start, talk.end)]
    results = [{"partial": "good"}, {"result": entries[:5]}, {"text": ""}, {"result": entries[5:]}]
    result = cli(
        "segment",
        "-",
        "--stream",
        "--format",
        "tsv",
        stdin="\n".join(json.dumps(r, indent=2) for r in results).encode(),
    )
    assert (result.column("word"), ends(result)) == (talk.words, ENDS)
    assert "line 2" in cli("segment", "-", "--stream", stdin=b'{"text": ""}\n{"result": [}\n').err


def test_streamed_text_names_its_recording_when_there_are_several(cli, talk):
    Path("two.ctm").write_text(ctm_text(talk) + ctm_text(replace(talk, recording="other")))
    labelled = [line.split("\t") for line in cli("segment", "two.ctm", "--stream").out.splitlines()]
    alone = cli("segment", "talk.ctm", "--stream").out.splitlines()
    assert sorted(labelled) == sorted([name, line] for name in ("talk", "other") for line in alone)
    piped = cli("segment", "-", "--stream", stdin=Path("two.ctm").read_bytes())
    assert piped.out.count("other\t") == len(alone) and "without a label are of talk" in piped.err
