import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import lhotse
import numpy as np
import pytest
import soundfile
from conftest import ROOT, needs, voice
from hypothesis import given
from hypothesis import strategies as st
from kaldi_rules import check_data_dir, keys, table

import prosody
from prosody.acoustics.sources import with_audio
from prosody.transcripts.transcript import ALL_CHANNELS, AudioSource, Transcript

pytestmark = pytest.mark.usefixtures("cli")
CASES = ROOT / "tests/cases/transcripts"
RATE, PITCHES = 16000, (120, 220, 310)


def sentences(recording="r", channel="A", words=("we", "left"), start=(0.5, 1.5), **columns):
    """Each word is a sentence."""
    su = np.ones(len(words), np.int8)
    return Transcript.from_words(words, start, np.add(start, 0.25), recording, channel, su=su, **columns)


def write_audio(name, channels, subtype=None):
    samples = np.column_stack([voice(np.full(3 * RATE, float(f0))) for f0 in PITCHES[:channels]])
    if name.endswith(".m4a"):
        soundfile.write("source.wav", samples, RATE)
        subprocess.run(["ffmpeg", "-v", "error", "-i", "source.wav", name], check=True)
    else:
        soundfile.write(name, samples, RATE, subtype, format=None if Path(name).suffix else "WAV")


def pitches_in(samples):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), RATE * 4))[::4]
    return [f0 for f0 in PITCHES if spectrum[f0] > 0.7 * spectrum.max()]


def extracted(folder):
    """The pitches in each utterance that Kaldi cuts out."""
    Path("cut.scp").write_text("".join(f"{key} cut{n}.wav\n" for n, key in enumerate(keys(folder, "segments"))))
    command = ["extract-segments", f"scp:{folder}/wav.scp", f"{folder}/segments", "scp:cut.scp"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "skipping" not in log.lower(), log
    return [pitches_in(soundfile.read(path)[0]) for _, path in table(".", "cut.scp")]


@pytest.mark.parametrize(("case", "names"), [("zero_one.ctm", "01"), ("ab.ctm", "AB")])
@pytest.mark.parametrize("has_audio", [False, True])
def test_two_channels_come_back_with_their_times(cli, case, names, has_audio):
    soundfile.write("stereo.wav", np.zeros((3 * RATE, 2)), RATE)
    audio = ["--audio", "stereo.wav"] if has_audio else []
    assert cli("segment", CASES / case, *audio, "--format", "kaldi", "-o", "data").status == 0
    check_data_dir("data")
    assert table("data", "reco2file_and_channel") == [[f"stereo-{n}", "stereo", s] for n, s in zip(names, "AB")]
    again = cli("segment", "data", "--format", "tsv")
    assert again.column("channel") == [name for name in names for _ in range(2)]
    assert again.column("start") == ["0.50", "0.80", "2.00", "2.30"]
    heard = [AudioSource(str(Path("stereo.wav").absolute()), side) if has_audio else None for side in (0, 1)]
    assert [transcript.audio for transcript in prosody.read("data")] == heard


@needs("extract-segments")
@needs("ffmpeg")
@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        ("a.wav", "PCM_16"),
        ("a.wav", "PCM_24"),
        ("a.wav", "FLOAT"),
        ("a.flac", None),
        ("a.mp3", None),
        ("a.m4a", None),
        ("it's $(touch ran) ; a |", None),
        ("take:12", None),
    ],
)
def test_kaldi_cuts_each_sentence_from_its_own_channel(name, subtype, channels):
    write_audio(name, channels, subtype)
    words, start = ["first", "short", "last", "invented"], [0.0, 1.0, 2.9, 4.5]
    sides = [sentences("r", side, words, start) for side in "AB"[:channels]]
    for side in sides:
        side.end[1] = side.start[1]
    prosody.write(sides := with_audio(sides, name), "data", "kaldi")
    check_data_dir("data")
    assert extracted("data") == [[f0] for f0 in PITCHES[:channels] for _ in words] and not Path("ran").exists()
    for side, again in zip(sides, prosody.read("data"), strict=True):
        assert again.start.tolist() == start and again.audio == side.audio._replace(path=str(Path(name).absolute()))


@needs("extract-segments")
@needs("ffmpeg")
def test_the_mean_a_third_channel_and_a_users_command():
    write_audio("a.wav", 3)
    piped = AudioSource("cat a.wav", 1, is_command=True, trusted=True)
    transcripts = with_audio([sentences("a", None), sentences("a", "C")], "a.wav") + [sentences("b", "B", audio=piped)]
    prosody.write(transcripts, "data", "kaldi")
    check_data_dir("data")
    assert extracted("data") == [pitches for pitches in (list(PITCHES), [310], [220]) for _ in range(2)]
    mean, third, second = prosody.read("data")
    assert (mean.audio_channel, mean.audio.channel, third.audio.channel) == (ALL_CHANNELS, (0, 1, 2), 2)
    assert second.audio.is_command and not second.audio.trusted


@needs("ffmpeg")
def test_lhotse_imports_a_stereo_dir():
    write_audio("a.flac", 2)
    prosody.write(with_audio([sentences("r", "A"), sentences("r", "B")], "a.flac"), "data", "kaldi")
    recordings, _, _ = lhotse.load_kaldi_data_dir("data", RATE)
    assert [pitches_in(recording.load_audio()[0]) for recording in recordings] == [[120], [220]]


def test_only_our_own_decoding_runs_without_leave():
    write_audio("r.flac", 1)
    prosody.write(with_audio([sentences()], "r.flac"), "data", "kaldi")
    entry = Path("data/wav.scp").read_text()
    for edited in (
        entry.replace("r.flac", "r.flac;ls"),
        entry.replace(" |", " | cat |"),
        entry.replace("-c:a", "-t 1 -c:a"),
    ):
        Path("data/wav.scp").write_text(edited)
        (again,) = prosody.read("data")
        assert again.audio.is_command and not again.audio.trusted


ID = st.text("aA-+!'_ 0#é", min_size=1, max_size=3)
WORD = st.sampled_from(
    ["we", "Straße", "J. R.", "<s>", "</s>", "#0", "#0.5", "a\x07b", "雨", "です。", "a\xa0b", "%", "<unk>"]
)


@given(st.lists(st.tuples(ID, ID), min_size=1, max_size=5, unique_by=lambda key: str(key).replace(" ", "_")), st.data())
def test_any_ids_and_words_make_a_valid_dir_that_reads_back(ids, data):
    transcripts = []
    for recording, channel in ids:
        rows = data.draw(
            st.lists(st.tuples(WORD, ID, st.sampled_from([1.0, 1.25, 1.5]), st.booleans()), min_size=1, max_size=4)
        )
        words, speakers, start, ends = map(list, zip(*rows))
        transcript = sentences(recording.replace(" ", "_"), channel.replace(" ", "_"), words, start, speakers=speakers)
        transcripts.append(replace(transcript, su=np.array([*ends[:-1], 1], np.int8)))
    with tempfile.TemporaryDirectory() as folder:
        prosody.write(transcripts, Path(folder, "data"), "kaldi")
        check_data_dir(Path(folder, "data"))
        again = {transcript.key: transcript.start.tolist() for transcript in prosody.read(Path(folder, "data"))}
    assert again == {transcript.key: transcript.start.tolist() for transcript in transcripts}


def test_ids_that_would_be_equal_stay_apart():
    transcripts = [sentences("a", "A"), sentences("a", "B"), sentences("a-A", "1", start=(7, 8))]
    prosody.write(transcripts, "data", "kaldi")
    check_data_dir("data")
    assert {t.key: t.start[0] for t in prosody.read("data")} == {("a", "A"): 0.5, ("a", "B"): 0.5, ("a-A", "1"): 7}


def test_text_without_spaces_reads_back_as_it_was():
    words = ["今日", "は", "雨", "です", "OK"]
    text = ["「今日", "は、", "雨", "です。」", "OK."]
    written = replace(sentences(words=words, start=range(5), text=text, language="ja"), su=np.array([0, 0, 0, 1, 1]))
    prosody.write([written], "data", "kaldi")
    assert table("data", "text")[0][1:] == ["「今日は、雨です。」"]
    (again,) = prosody.read("data")
    assert (again.words, again.text, again.start.tolist(), again.language) == (words, text, [0, 1, 2, 3, 4], "ja")


def test_a_diarisers_speakers_are_local_and_a_data_dirs_are_global(cli):
    prosody.write([sentences(name, speakers=["0", "1"]) for name in "ab"], "local", "kaldi")
    assert keys("local", "spk2utt") == ["a-0", "a-1", "b-0", "b-1"]
    Path("theirs").mkdir()
    Path("theirs/text").write_text("a we left\nb go on\n")
    Path("theirs/utt2spk").write_text("a 0\nb 0\n")
    Path("theirs/ctm").write_text("a 1 0 1 we\na 1 1 1 left\nb 1 0 1 go\nb 1 1 1 on\n")
    for source, speakers in (("local", ["a-0", "a-1", "b-0", "b-1"]), ("theirs", ["0"])):
        cli("segment", source, "--format", "kaldi", "-o", f"{source}2")
        check_data_dir(f"{source}2")
        assert set(keys(f"{source}2", "spk2utt")) <= set(speakers) and len(keys(f"{source}2", "wav.scp")) == 2
    cli("segment", "theirs", "-o", "out.jsonl")
    assert {supervision.speaker for supervision in lhotse.load_manifest("out.jsonl")} == {"0"}


@pytest.mark.parametrize("name", ["text", "wav.scp", "segments", "feats.scp", ".backup/text", ".prosody"])
def test_writing_again_keeps_what_the_user_added_or_edited(name):
    prosody.write([sentences()], "data", "kaldi")
    prosody.write([sentences(words=["go", "on"])], "data", "kaldi")
    assert [words for _, *words in table("data", "text")] == [["go"], ["on"]]
    Path("data", name).parent.mkdir(exist_ok=True)
    Path("data", name).write_text("precious")
    with pytest.raises(prosody.ProsodyError, match="name a new folder"):
        prosody.write([sentences()], "data", "kaldi")
    assert Path("data", name).read_text() == "precious"


@pytest.fixture
def telephone():
    """A data dir as Kaldi's telephone recipes make it."""
    Path("data").mkdir()
    Path("data/segments").write_text("a1 call-A 1 2\nb1 call-B 3 4\n")
    Path("data/text").write_text("a1 yes\nb1 yes\n")
    Path("data/wav.scp").write_text("call-A left.wav\ncall-B right.wav\n")
    Path("data/reco2file_and_channel").write_text("call-A call A\ncall-B call B\n")


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize(
    "ctm",
    [
        "b1 1 0.5 0.2 yes\na1 1 0.5 0.2 yes\n",
        "call-B 1 3.5 0.2 yes\ncall-A 1 1.5 0.2 yes\n",
        "call B 3.5 0.2 yes\ncall A 1.5 0.2 yes\n",
        "call 2 3.5 0.2 yes\ncall 1 1.5 0.2 yes\n",
    ],
)
def test_the_sides_of_a_call_are_channels_of_one_recording(telephone, ctm, has_text):
    Path("data/ctm").write_text(ctm)
    if not has_text:
        Path("data/text").unlink()
    found = {(t.recording, t.start[0], t.audio.path) for t in prosody.read("data")}
    assert found == {("call", 1.5, "left.wav"), ("call", 3.5, "right.wav")}


def test_kaldis_channel_1_names_no_channel(telephone):
    Path("data/reco2file_and_channel").unlink()
    Path("data/ctm").write_text("a1 1 0.5 0.2 yes\nb1 1 0.5 0.2 yes\n")
    assert [t.audio.channel for t in prosody.read("data")] == [None, None]


def test_a_ctm_with_other_words_is_not_passed_over_in_silence(cli, telephone):
    Path("data/ctm").write_text("a1 1 0.5 0.2 yes\nb1 1 0.5 0.2 no\n")
    result = cli("segment", "data", "--no-audio", "--format", "tsv")
    assert result.column("start") == ["1.50", ""] and "have no word times" in result.err


def test_a_dir_that_kaldi_copied_keeps_its_channels():
    write_audio("r.wav", 2)
    prosody.write(with_audio([sentences("r", "0"), sentences("r", "1", start=(1, 2))], "r.wav"), "data", "kaldi")
    shutil.copytree("data", "copy", ignore=shutil.ignore_patterns(".prosody", "reco2transcript"))
    assert [(t.key, t.start[0], t.audio.channel) for t in prosody.read("copy")] == [
        (("r", "A"), 0.5, 0),
        (("r", "B"), 1, 1),
    ]
