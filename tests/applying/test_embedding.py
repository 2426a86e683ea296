"""The API as a service uses it: without files."""

import gzip
import inspect
import io
import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from conftest import ROOT, segmented, speech

import prosody
from prosody.applying.model import SegmentOptions
from prosody.formats.writing import WRITABLE, Layout

SAMPLES = ROOT / "tests/formats/samples"
FOR_MYPY = """import prosody
model, words = prosody.load_model(), prosody.read({"text": "so"})
text: str = prosody.write(model.segment(words, threshold=0.4, audio=([0.0], 16000)), format="srt", lines=1)
model.segment(words, treshold=0.4)
model.stream(input_marks="drop")
prosody.write(words, "a.srt", line_width="wide")
prosody.punctuate("so", treshold=0.4)
prosody.punctuation("so")
"""


def content(transcripts):
    return prosody.write(transcripts, format="json")


def test_punctuate_gives_the_commands_text_on_one_line(cli, talk, en):
    words = " ".join(talk.words)
    expected = " ".join(cli("segment", "-", stdin=words.encode()).out.split())
    assert prosody.punctuate(words) == prosody.punctuate(talk.words, en) == expected != words
    assert prosody.punctuate("") == prosody.punctuate([" "]) == ""
    assert "McDermott" in prosody.punctuate("ask mcdermott about it", glossary=["McDermott"])
    assert prosody.punctuate("talk.ctm").lower().startswith("talk.ctm"), "words are never taken for a file"


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_an_open_file_is_read_as_its_path_is(path):
    with open(path, "rb") as binary, open(path, encoding="utf-8", errors="surrogateescape") as text:
        assert content(prosody.read(binary)) == content(prosody.read(text)) == content(prosody.read(path))
        assert not binary.closed


def test_a_file_without_a_name_is_told_by_its_content_and_nothing_on_disk_counts(cli, talk):
    Path("recording").mkdir()
    Path("segments").write_text("talk other 10 99\n")
    packed = gzip.compress(Path("talk.ctm").read_bytes())
    grid = prosody.write(talk, format="textgrid")
    for given in (packed, io.BytesIO(packed), io.StringIO(grid)):
        (found,) = prosody.read(given)
        assert found.words == talk.words and found.start == pytest.approx(talk.start)


@pytest.mark.parametrize("name", ["openai_whisper", "whisperx", "transformers", "deepgram", "word_list"])
def test_a_result_is_read_as_its_saved_json_is(name):
    saved = (SAMPLES / f"{name}.json").read_text()
    assert content(prosody.read(json.loads(saved, parse_float=np.float64))) == content(prosody.read(saved.encode()))


def test_vosks_strings_are_read_singly_or_in_a_row():
    lines = (SAMPLES / "vosk.jsonl").read_text().splitlines()
    results = [json.dumps(json.loads(line), indent=2) for line in lines]
    assert content(prosody.read(iter(results))) == content(prosody.read("\n".join(lines).encode()))
    first = next(result for result in results if '"result"' in result)
    assert prosody.read(first)[0].words == json.loads(first)["text"].split()


def test_faster_whispers_segments_are_read_with_their_language():
    from faster_whisper.transcribe import Segment, Word

    def segments():
        for start, word in enumerate((" Guten", " Tag.")):
            words = [Word(np.float64(start), np.float64(start + 0.5), word, np.float32(0.5))]
            given = {"start": start, "end": start + 0.5, "text": word, "words": words, "tokens": [1]}
            yield Segment(**{field.name: given.get(field.name, 0) for field in fields(Segment)})

    info = SimpleNamespace(language="de", language_probability=1.0)
    (whole,), (alone,) = prosody.read((segments(), info)), prosody.read(segments())
    assert whole.words == alone.words == ["Guten", "Tag."] and whole.end.tolist() == [0.5, 1.5]
    assert (whole.language, whole.confidence.tolist()) == ("de", [0.5, 0.5])
    assert prosody.read((iter([]), info)) == prosody.read([]) == []


def test_lhotses_objects_are_read_as_their_manifests_are(cli, talk):
    import lhotse

    cli("segment", "talk.ctm", "--audio", "talk.wav", "-o", "supervisions.jsonl")
    supervisions = lhotse.load_manifest("supervisions.jsonl")
    cuts = lhotse.CutSet.from_manifests(lhotse.load_manifest("recordings.jsonl"), supervisions)
    for given in (
        supervisions,
        cuts,
        cuts[0],
        cuts[0].move_to_memory(),
        lhotse.load_manifest_lazy("supervisions.jsonl"),
    ):
        assert content(prosody.read(given)) == content(prosody.read("supervisions.jsonl"))
    assert prosody.read(cuts)[0].audio.path.endswith("talk.wav")


def test_samples_are_heard_as_their_file_is(cli, talk, en):
    expected = en.segment(talk, audio="talk.wav").su_prob
    assert not np.array_equal(expected, en.segment(talk).su_prob)
    mono, rate = soundfile.read("talk.wav")
    stereo = np.column_stack([mono, np.zeros(len(mono))])  # the words are those of channel A
    for samples in (mono, soundfile.read("talk.wav", dtype="int16")[0], stereo, stereo.T, mono[None], mono.tolist()):
        assert np.array_equal(en.segment(talk, audio=(samples, rate)).su_prob, expected)
    with pytest.raises(prosody.ProsodyError, match="in memory"):
        prosody.write(en.segment(talk, audio=(mono, rate)), "data", "kaldi")
    assert not Path("data").exists()


@pytest.mark.parametrize("format", sorted(set(WRITABLE) - {"kaldi"}))
def test_text_and_open_files_get_what_a_path_gets(tmp_path, format):
    words, text, binary = segmented("Grüß dich. Is it on?"), io.StringIO(), io.BytesIO()
    for target in (tmp_path / "out", text, binary):
        assert prosody.write(words, target, format) is None
    expected = (tmp_path / "out").read_text()
    assert prosody.write(words, format=format) == text.getvalue() == binary.getvalue().decode() == expected


def test_an_open_files_name_tells_the_format(tmp_path):
    with open(tmp_path / "a.vtt", "w") as file:
        prosody.write(segmented("Is it on?"), file)
    assert (tmp_path / "a.vtt").read_text().startswith("WEBVTT")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda en, talk: en.segment(talk, treshold=0.5), "segment.*treshold"),
        (lambda en, talk: en.segment(talk, threshold="0.5"), "threshold must be a number, not str"),
        (lambda en, talk: en.segment(talk, max_chars=True), "max_chars must be a whole number"),
        (lambda en, talk: en.segment(talk, clean="no"), "clean must be True or False"),
        (lambda en, talk: en.segment(talk.words), "prosody.read"),
        (lambda en, talk: en.segment(talk, audio=speech(talk)), "with their rate"),
        (lambda en, talk: en.segment(talk, audio=(16000, speech(talk))), "with their rate"),
        (lambda en, talk: en.segment(talk, audio=(speech(talk) * 32768, 16000)), "between -1 and 1"),
        (lambda en, talk: en.segment(talk, audio=(speech(talk) * np.nan, 16000)), "not finite"),
        (lambda en, talk: en.segment(talk, audio=(speech(talk), 16)), "16 samples a second"),
        (lambda en, talk: en.segment(talk, audio=(np.zeros((2, 2, 2)), 16000)), "shape"),
        (lambda en, talk: en.segment(talk, audio=(b"RIFF", 16000)), "floats, int16 or int32"),
        (lambda en, talk: en.stream(lookahead=2.5), "lookahead must be a whole number"),
        (lambda en, talk: prosody.punctuate(None), "words must be a string"),
        (lambda en, talk: prosody.read(7), "a path, an open file"),
        (lambda en, talk: prosody.read(talk.words), "from_words"),
        (lambda en, talk: prosody.read({"outcome": 1}), "its keys: outcome"),
        (lambda en, talk: prosody.write(talk, width=3), "width"),
        (lambda en, talk: prosody.write("a.srt", talk), "prosody.read"),
        (lambda en, talk: prosody.write(talk, 1), "a path or an open file"),
        (lambda en, talk: prosody.write(talk, format="kaldi"), "folder"),
        (lambda en, talk: prosody.score("a.txt", talk), "references must be"),
    ],
)
def test_a_wrong_argument_is_named(en, talk, call, message):
    with pytest.raises((TypeError, prosody.ProsodyError), match=message):
        call(en, talk)


@pytest.mark.parametrize(("function", "options"), [(prosody.Model.segment, SegmentOptions), (prosody.write, Layout)])
def test_the_overloads_have_the_functions_options(function, options):
    parameters = inspect.signature(function).parameters.values()
    assert {
        each.name: each.annotation for each in parameters if each.kind == each.KEYWORD_ONLY
    } == options.__annotations__


def test_mypy_catches_wrong_options():
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent", "--no-site-packages"]
    printed = subprocess.run(
        [*command, "--cache-dir=/dev/null", "-c", FOR_MYPY], cwd=ROOT, capture_output=True, text=True
    )
    assert {int(line.split(":")[1]) for line in printed.stdout.splitlines() if ": error:" in line} == {4, 5, 6, 7, 8}
