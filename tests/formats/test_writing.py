"""What is written reads back, and other tools accept it."""

import html
import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import lhotse
import numpy as np
import pysubs2
import pytest
from conftest import TALK, ctm_text, needs, timed
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.recipe.cuts import read_cuts, write_cuts
from prosody.transcripts.transcript import AudioSource, Phones

WORD = st.one_of(
    st.text("abÄß'-é語", min_size=1, max_size=8).map("x".__add__),
    st.sampled_from(["<script>", 'a"b', "{y}", "a&b", "x\\N", "2.5", "a/.b", "w:"]),
)


@st.composite
def transcripts(draw, odd_times):
    rows = draw(
        st.lists(
            st.tuples(WORD, st.integers(0, 900), st.integers(1, 700), st.sampled_from([0, 0, 0, 1, 2, 3, 4])),
            min_size=1,
            max_size=12,
        )
    )
    words, pauses, durations, su = map(list, zip(*rows))
    end = np.cumsum(np.add(pauses, durations))
    start, end = (end - durations) / 1000, end / 1000
    for at in draw(st.lists(st.integers(0, len(words) - 1), max_size=2 if odd_times else 0)):
        start[at], end[at] = draw(
            st.sampled_from(
                [
                    (np.nan, np.nan),
                    (start[at], np.nan),
                    (start[at], start[at]),
                    (start[at], round(start[at] - 0.001, 3)),
                ]
            )
        )
    start[0], end[0] = np.nan_to_num([start[0], end[0]])
    return prosody.Transcript.from_words(words, start, end, "r", "1", su=np.array([*su[:-1], 1], np.int8))


def round_trip(transcript, format):
    with tempfile.TemporaryDirectory() as folder:
        prosody.write([transcript], Path(folder) / "out", format)
        (again,) = prosody.read(
            Path(folder) / "out" / "ctm" if format == "kaldi" else Path(folder) / "out",
            None if format == "kaldi" else format,
        )
    return again


@pytest.mark.parametrize(
    ("format", "odd_times"),
    [
        ("tsv", True),
        ("json", True),
        ("ctm", True),
        ("lhotse", True),
        ("kaldi", True),
        ("rttm", False),
        ("textgrid", False),
    ],
)
@given(data=st.data())
def test_words_times_and_units_come_back(format, odd_times, data):
    transcript = data.draw(transcripts(odd_times))
    again = round_trip(transcript, format)
    assert (again.words, again.su.tolist()) == (transcript.words, transcript.su.tolist())
    assert np.array_equal([again.start, again.end], [transcript.start, transcript.end], equal_nan=True)


@pytest.mark.parametrize("format", ["text", "mde", "rttm", "textgrid"])
@given(transcript=transcripts(odd_times=True))
def test_words_come_back_whatever_their_times(format, transcript):
    assert round_trip(transcript, format).words == transcript.words


@given(transcripts(odd_times=False))
def test_stm_and_recogniser_json_lose_nothing(transcript):
    entries = [
        dict(zip(("word", "start", "end"), row)) for row in zip(transcript.words, transcript.start, transcript.end)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for value in (
            {"segments": [{"words": entries}]},
            {"result": entries},
            {"tokens": ["▁" + w for w in transcript.words], "timestamps": list(transcript.start)},
        ):
            Path(folder, "a.json").write_text(json.dumps(value))
            (again,) = prosody.read(Path(folder, "a.json"))
            assert (again.words, again.start.tolist()) == (transcript.words, transcript.start.tolist())
        Path(folder, "a.stm").write_text("".join(f"r 1 s {e['start']} {e['end']} <o> {e['word']}\n" for e in entries))
        assert prosody.read(Path(folder, "a.stm"))[0].words == transcript.words


@pytest.mark.parametrize("format", ["srt", "vtt"])
@given(transcript=transcripts(odd_times=False))
def test_subtitles_keep_words_as_text_and_keep_their_times(format, transcript):
    with tempfile.TemporaryDirectory() as folder:
        prosody.write([transcript], path := Path(folder, f"a.{format}"))
        content, cues = path.read_text(), pysubs2.load(str(path))
    shown = (
        html.unescape(" ".join(cue.plaintext for cue in cues))
        .replace("\u2060", "")
        .replace("｛", "{")
        .replace("｝", "}")
    )
    assert shown.split() == transcript.words and "<script" not in content
    assert cues[0].start == round(1000 * transcript.start[0]) and cues[-1].end >= round(1000 * transcript.end[-1])


def test_subtitles_keep_to_two_short_lines_and_seven_seconds(cli):
    Path("a.ctm").write_text(ctm_text(timed("we went to the market and then to the harbour and " * 12)))
    cli("segment", "a.ctm", "--threshold", 0.999, "-o", "a.srt")
    lines = [cue.plaintext.splitlines() for cue in pysubs2.load("a.srt")]
    assert len(lines) > 6 and max(map(len, lines)) == 2 and max(len(line) for cue in lines for line in cue) <= 42
    assert max(cue.duration for cue in pysubs2.load("a.srt")) <= 7000


@needs("sctk")
def test_the_rttm_validator_accepts_our_output(cli, talk):
    odd = replace(timed(TALK, channel="B"), words=["<unk>", *talk.words[1:]])
    odd.end[3], odd.end[5] = odd.end[4], odd.start[5]
    Path("two.ctm").write_text(ctm_text(talk) + ctm_text(odd))
    cli("segment", "two.ctm", "-o", "out.rttm")
    checked = subprocess.run(["sctk", "rttmValidator", "-i", "out.rttm"], capture_output=True, text=True)
    assert checked.returncode == 0 and "ERROR" not in checked.stdout, checked.stdout


def test_lhotse_accepts_our_manifests(cli, talk):
    cli("segment", "talk.ctm", "-o", "out.jsonl.gz")
    supervisions = lhotse.load_manifest("out.jsonl.gz")
    lhotse.validate_recordings_and_supervisions(
        lhotse.RecordingSet([lhotse.Recording.from_file("talk.wav")]), supervisions
    )
    assert [supervision.text for supervision in supervisions] == cli("segment", "talk.ctm").out.splitlines()
    phones = Phones(["G"], np.array([0]), talk.start[:1], talk.end[:1])
    write_cuts(Path("cuts.jsonl.gz"), [replace(talk, audio=AudioSource("talk.wav"), phones=phones)])
    lhotse.validate(cuts := lhotse.load_manifest("cuts.jsonl.gz"), read_data=True)
    assert (
        cuts[0].supervisions[0].alignment["phone"][0].symbol
        == read_cuts(Path("cuts.jsonl.gz"))[0].phones.symbols[0]
        == "G"
    )


def test_a_kaldi_data_dir_has_an_utterance_for_each_sentence(cli, talk):
    assert cli("segment", "talk.ctm", "--audio", "talk.wav", "--format", "kaldi", "-o", "data").status == 0
    _, supervisions, _ = lhotse.load_kaldi_data_dir("data", 16000)
    assert [(s.text, s.start) for s in supervisions][1] == (
        cli("segment", "talk.ctm").out.splitlines()[1],
        pytest.approx(talk.start[3] - 0.1, abs=0.03),  # padded into the silence
    )
    Path("data/feats.scp").write_text("precious")
    assert "name a new folder" in cli("segment", "talk.ctm", "--format", "kaldi", "-o", "data").err


def test_a_file_for_each_recording_stays_inside_its_folder(cli):
    Path("a.ctm").write_text('../../evil 1 0 1 hello\nit\'s/"odd" 1 0 1 there\n')
    assert "give -o a folder" in cli("segment", "a.ctm", "-o", "a.srt").err
    cli("segment", "a.ctm", "--format", "srt", "-o", "my subtitles/")
    assert sorted(path.name for path in Path("my subtitles").iterdir()) == [
        "..%2F..%2Fevil.srt",
        "it%27s%2F%22odd%22.srt",
    ]


def test_output_never_replaces_an_input_or_a_device(cli, talk):
    assert "also an input" in cli("segment", "talk.ctm", "-o", "talk.ctm").err
    assert "needs word times" in cli("segment", "talk.txt", "-o", "a.vtt").err
    assert "No space left" in cli("segment", "talk.ctm", "-o", "/dev/full").err
    assert Path("/dev/full").is_char_device()


def test_any_recording_id_gets_a_file_of_its_own(cli):
    names = ["..", ".", "", "talk", "Talk", "TALK", "語" * 300, "語" * 301]
    prosody.write([timed(f"word{at}", name) for at, name in enumerate(names)], "v1.0/", "text")
    written = list(Path("v1.0").iterdir())
    assert sorted(path.read_text() for path in written) == [f"word{at}\n" for at in range(len(names))]
    assert len({path.name.lower() for path in written}) == len(names) and Path("v1.0/talk.txt") in written


def test_a_folder_is_written_whole_or_not_at_all(cli, talk):
    with pytest.raises(prosody.ProsodyError, match="needs word times"):
        prosody.write([talk, prosody.Transcript.from_words("no times")], "out/", "srt")
    assert not Path("out").exists()


def test_the_library_does_not_write_over_a_transcripts_audio(cli, talk):
    with pytest.raises(prosody.ProsodyError, match="also an input"):
        prosody.write([replace(talk, audio=AudioSource("talk.wav"))], "talk.wav", "text")


@pytest.mark.parametrize("format", ["ctm", "json", "kaldi", "lhotse", "rttm", "tsv"])
def test_transcripts_with_equal_keys_stay_apart(cli, caplog, format):
    batch = [timed(text, name) for text, name in (("we", "a"), ("left", "a"), ("early", "a-2"), ("today", "a"))]
    prosody.write(batch, "out", format)
    again = {transcript.recording: transcript.words for transcript in prosody.read("out", format)}
    assert again == {"a": ["we"], "a-3": ["left"], "a-2": ["early"], "a-4": ["today"]} and "numbered" in caplog.text
