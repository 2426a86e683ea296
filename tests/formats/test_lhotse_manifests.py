import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import lhotse
import numpy as np
import pytest
import soundfile
from conftest import ROOT, needs
from hypothesis import given
from hypothesis import strategies as st
from lhotse import CutSet, RecordingSet, SupervisionSegment, SupervisionSet
from lhotse.supervision import AlignmentItem

import prosody
from prosody.acoustics.audio import read_samples
from prosody.acoustics.sources import with_audio
from prosody.recipe.cuts import read_cuts, write_cuts
from prosody.transcripts.transcript import ALL_CHANNELS, AudioSource, Transcript

pytestmark = pytest.mark.usefixtures("cli")
CASES = ROOT / "tests/cases/transcripts"
RATE, SECONDS = 8000, 30


def stereo(name="r.wav"):
    """The left channel is loud, and the right one quiet."""
    tone = np.sin(np.arange(SECONDS * RATE) / 4)
    soundfile.write(name, np.column_stack([0.5 * tone, 0.1 * tone]), RATE)
    return lhotse.Recording.from_file(name, "r")


def spoken(start, text, channel=0, origin=0.0, **fields):
    """A supervision with a word every half second, whose alignment counts from `origin`."""
    items = [AlignmentItem(word, start - origin + at / 2, 0.25) for at, word in enumerate(text.split())]
    return SupervisionSegment(
        f"s{start}", "r", start, len(items) / 2, channel, text, alignment={"word": items}, **fields
    )


def read(manifest, name="in.jsonl", **options):
    manifest.to_file(name)
    return prosody.read(name, "lhotse", **options)


def read_records(*records):
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return prosody.read("in.jsonl", "lhotse")


def cuts_of(recording, *supervisions):
    return CutSet.from_manifests(RecordingSet([recording]), SupervisionSet(list(supervisions)))


def timed_words(transcripts):
    return [list(zip(transcript.words, transcript.start.tolist())) for transcript in transcripts]


def window(start, duration, pieces):
    items = [[symbol, time, None, 0] for symbol, time in pieces]
    part = {"id": "c", "recording_id": "r", "start": 0, "duration": duration, "alignment": {"symbol": items}}
    return {"id": f"c{start}", "start": start, "duration": duration, "type": "MonoCut", "supervisions": [part]}


def test_the_cases(cli):
    (icefall,) = prosody.read(CASES / "icefall_long.jsonl")
    assert timed_words([icefall]) == [[("WE", 0.5), ("LEFT", 0.9)]]
    assert np.isnan(icefall.end).all() and icefall.confidence is None
    lists = prosody.read(CASES / "lhotse_lists.jsonl")
    assert [(t.channel, t.audio_channel, len(t)) for t in lists] == [("1", 0, 3), ("2", 1, 4)]
    cues = cli("segment", CASES / "sup_relative.jsonl", "--no-audio", "--format", "srt").out
    assert "00:00:10,000 -->" in cues and "00:00:20,000 -->" in cues


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ("▁WE ▁LE F T", [("WE", 0), ("LEFT", 1)]),
        ("▁ O K ▁IT ' S", [("OK", 1), ("IT'S", 3)]),
        ("▁CAF <0xC3> <0x89> ▁X", [("CAFÉ", 0), ("X", 3)]),
        ("▁MON DAY 我 们 ▁GO", [("MONDAY", 0), ("我", 2), ("们", 3), ("GO", 4)]),
        ("we left", [("we", 0), ("left", 1)]),
    ],
)
def test_pieces_are_joined(pieces, words):
    assert timed_words(read_records(window(0, 9, [(s, at) for at, s in enumerate(pieces.split())]))) == [words]


def test_icefalls_windows_count_from_their_starts_and_repeat_no_word():
    first = window(0, 12, [("▁A", 1), ("▁B", 9), ("▁C", 11)])
    second = window(8, 12, [("▁B", 1), ("▁C", 3), ("▁D", 9)])
    assert timed_words(read_records(second, first)) == [[("A", 1), ("B", 9), ("C", 11), ("D", 17)]]


@given(st.lists(st.integers(0, 40), min_size=1, max_size=4, unique=True), st.integers(0, 20), st.integers(0, 2))
def test_alignments_may_count_from_the_recording_the_cut_or_the_supervision(places, cut_start, counted_from):
    parts, expected = [], []
    for place in sorted(places):
        start = 3 * (cut_start + place)
        origin = (0, 3 * cut_start, start)[counted_from]
        parts.append(spoken(start, "we left early", origin=origin).with_offset(-3 * cut_start))
        expected += [start, start + 0.5, start + 1]
    with tempfile.TemporaryDirectory() as folder:
        cuts = CutSet([lhotse.MonoCut("c", 3 * cut_start, 200, 0, parts)])
        assert read(cuts, Path(folder, "cuts.jsonl"))[0].start.tolist() == expected


def test_a_supervision_that_fits_either_way_follows_the_others():
    early = spoken(0.2, "we left early", origin=0.2)
    assert read(SupervisionSet([early, spoken(9, "go", origin=9)]))[0].start.tolist() == [0.2, 0.7, 1.2, 9]


def test_milliseconds_are_not_read_as_seconds():
    items = [AlignmentItem("we", 2000, 300), AlignmentItem("left", 2400, 300)]
    with pytest.raises(prosody.ProsodyError, match="line 1: the words lie outside their supervision"):
        read(SupervisionSet([SupervisionSegment("s", "r", 2, 1, alignment={"word": items})]))


@pytest.mark.parametrize(
    "change",
    [
        lambda cuts: cuts,
        lambda cuts: cuts.trim_to_supervisions(),
        lambda cuts: cuts.trim_to_supervisions(keep_all_channels=True),
        lambda cuts: cuts.trim_to_supervisions().pad(duration=5, direction="both"),
        lambda cuts: cuts.cut_into_windows(2.5),
        lambda cuts: cuts.perturb_volume(2, affix_id=False),
    ],
)
def test_each_side_hears_its_own_channel_however_it_is_cut(change):
    cuts = cuts_of(stereo(), spoken(2, "we left", 0, language="English"), spoken(12, "go on", [1], speaker="7"))
    left, right = read(change(cuts).to_eager())
    assert timed_words([left, right]) == [[("we", 2), ("left", 2.5)], [("go", 12), ("on", 12.5)]]
    assert (left.audio, right.audio) == (AudioSource("r.wav", 0), AudioSource("r.wav", 1))
    assert (left.language, right.speakers) == ("English", ["7", "7"])


def test_a_supervision_on_both_channels_hears_their_mean():
    (both,) = read(cuts_of(stereo(), spoken(2, "we left", [0, 1])))
    assert (both.channel, both.audio_channel, both.audio) == ("mix", ALL_CHANNELS, AudioSource("r.wav", None))


@pytest.mark.parametrize("perturb", [CutSet.perturb_speed, CutSet.perturb_tempo])
def test_audio_at_another_speed_is_not_used(perturb, caplog):
    (faster,) = read(perturb(cuts_of(stereo(), spoken(2, "we left")), 2.0).to_eager())
    assert faster.start.tolist() == [1, 1.25] and faster.audio is None and "speed or tempo" in caplog.text


def test_recordings_beside_the_supervisions_give_the_audio(caplog):
    RecordingSet([stereo()]).to_file("x_recordings_dev.jsonl.gz")
    supervisions = SupervisionSet([spoken(2, "we left", 1)])
    assert read(supervisions, "x_supervisions_dev.jsonl")[0].audio == AudioSource("r.wav", 1)
    Path("r.wav").unlink()
    assert read(supervisions, "x_supervisions_dev.jsonl")[0].audio is None and "is not there" in caplog.text


@pytest.mark.parametrize(
    ("aligned", "text", "shown"),
    [
        ("mister hale left", "Mr. Hale left.", "Mr. Hale left."),
        ("well known <unk> right", "Well-known, right ?", "Well-known, <unk> right ?"),
        ("we left", "something else entirely", "we left"),
    ],
)
def test_the_text_gives_aligned_words_their_marks(aligned, text, shown):
    (transcript,) = read(SupervisionSet([replace(spoken(2, aligned), text=text)]))
    assert (transcript.words, transcript.joined()) == (aligned.split(), shown)


def test_other_alignments_are_not_passed_over_in_silence(caplog):
    (words,) = read(SupervisionSet([replace(spoken(2, "we left"), alignment={"phone": [AlignmentItem("W", 2, 1)]})]))
    assert words.words == ["we", "left"] and "`phone` alignments" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": "soon"}, "the start is not a number"),
        ({"duration": None}, "the duration is not a number"),
        ({"channel": "A"}, "a channel must be a number"),
        ({"alignment": {"word": [["we"]]}}, "an alignment item is not"),
        ({"alignment": {"word": [["we", "x", 1]]}}, "is not a number"),
        ({"alignment": ["we"]}, "wrong type"),
        ({"supervisions": [{"recording_id": "r"}]}, "lacks the field `start`"),
        ({"storage_type": "lilcom_chunky"}, "features manifest"),
    ],
)
def test_a_bad_record_names_its_line_and_its_fault(change, message):
    good = spoken(2, "we").to_dict()
    with pytest.raises(prosody.ProsodyError, match=f"line 2: .*{message}") as raised:
        read_records(good, good | change)
    assert "Error" not in str(raised.value)


def test_a_recordings_manifest_has_no_words():
    with pytest.raises(prosody.ProsodyError, match="recordings manifest"):
        read(RecordingSet([stereo()]))


def sentences(recording="r", channel=None, **columns):
    """Two sentences, of which the second lies past the audio's end."""
    return Transcript.from_words("we left", [1, 31], [2, 31], recording, channel, su=np.ones(2, np.int8), **columns)


def loudness_of_cuts(supervisions, recordings):
    supervisions, recordings = lhotse.load_manifest(supervisions), lhotse.load_manifest(recordings)
    lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    cuts = CutSet.from_manifests(recordings, supervisions).trim_to_supervisions(keep_overlapping=False)
    loaded = {cut.supervisions[0].id: cut.load_audio() for cut in cuts}
    first_sentences = {name: audio for name, audio in loaded.items() if name.endswith("1")}
    return {
        name: [round(float(np.quantile(side, 0.95)), 1) for side in audio] for name, audio in first_sentences.items()
    }


@pytest.mark.filterwarnings("ignore:You requested a subset")
@pytest.mark.parametrize("name", ["r.wav", "r.flac", "r.mp3", pytest.param("it's.m4a", marks=needs("ffmpeg"))])
def test_lhotse_loads_each_sentence_from_its_own_channel(name):
    stereo("source.wav" if name.endswith(".m4a") else name)
    if name.endswith(".m4a"):
        subprocess.run(["ffmpeg", "-v", "error", "-i", "source.wav", name], check=True)
    prosody.write(with_audio([sentences("r", "1"), sentences("r", "0"), sentences("r", "mix")], name), "out/a.jsonl.gz")
    found = loudness_of_cuts("out/a.jsonl.gz", "out/a.recordings.jsonl.gz")
    assert found == {"r-0-00001": [0.5], "r-1-00001": [0.1], "r-mix-00001": [0.5, 0.1]}
    path = str(Path(name).absolute())
    assert [t.audio for t in prosody.read("out/a.jsonl.gz")] == [AudioSource(path, side) for side in (1, 0, None)]


def test_a_supervision_hears_only_its_own_channels():
    soundfile.write("r.wav", np.tile([0.1, 0.3, 0.5, 0.9], (SECONDS * RATE, 1)), RATE)
    recording = lhotse.Recording.from_file("r.wav")
    parts = [lhotse.SupervisionSegment(str(own), "r", 1, 1, own, "we left") for own in ([0, 1], [1, 3], [0, 1, 2, 3])]
    for part, level in zip(parts, (0.2, 0.6, 0.45)):
        (transcript,) = read(CutSet([lhotse.MultiCut("c", 0, 5, [0, 1, 2, 3], [part], recording=recording)]))
        assert read_samples(transcript.audio, RATE).mean() == pytest.approx(level, abs=1e-3)
        timed = sentences(audio=transcript.audio)
        prosody.write([timed], "out.jsonl")
        assert lhotse.load_manifest("out.jsonl")[0].channel == part.channel
        prosody.write([timed], "data", "kaldi")
        assert read_samples(prosody.read("data")[0].audio, RATE).mean() == pytest.approx(level, abs=1e-3)


def test_channels_in_files_of_their_own_are_one_recording():
    for name, level in (("a.wav", 0.5), ("b.wav", 0.1)):
        soundfile.write(name, np.full(SECONDS * RATE, level), RATE)
    sides = [sentences("r", "B", audio=AudioSource("b.wav", 1)), sentences("r", "A", audio=AudioSource("a.wav", 0))]
    prosody.write(sides, "supervisions.jsonl")
    assert loudness_of_cuts("supervisions.jsonl", "recordings.jsonl") == {"r-A-00001": [0.5], "r-B-00001": [0.1]}


def test_a_users_recordings_manifest_is_never_replaced():
    stereo()
    for recording in ("first", "second"):
        prosody.write(with_audio([sentences(recording)], "r.wav"), "ours/supervisions.jsonl")
    assert [recording.id for recording in lhotse.load_manifest("ours/recordings.jsonl")] == ["second"]
    Path("recordings.jsonl").write_text("precious")
    prosody.write(with_audio([sentences()], "r.wav"), "supervisions.jsonl")
    assert Path("recordings.jsonl").read_text() == "precious"
    assert prosody.read("supervisions.jsonl")[0].audio.path == str(Path("r.wav").absolute())


def test_a_diarisers_speaker_in_two_recordings_is_two_speakers():
    prosody.write([sentences(name, speakers=["0", "0"]) for name in "ab"], "once.jsonl")
    prosody.write(again := prosody.read("once.jsonl"), "twice.jsonl")
    assert [transcript.speakers for transcript in again] == [["0", "0"]] * 2
    assert [part.speaker for part in lhotse.load_manifest("twice.jsonl")] == ["a-0", "a-0", "b-0", "b-0"]


def test_spacing_language_and_audio_channel_come_back():
    stereo()
    columns = {"attached": np.array([False, True]), "language": "ja", "su": np.array([0, 1], np.int8)}
    (written,) = with_audio([Transcript.from_words(["OK", "です"], [1, 2], [2, 3], "r", **columns)], "r.wav")
    prosody.write([written], "out.jsonl")
    write_cuts(Path("cuts.jsonl"), [written])
    lhotse.validate(lhotse.load_manifest("cuts.jsonl"), read_data=True)
    assert [(part.text, part.language) for part in lhotse.load_manifest("out.jsonl")] == [("OKです", "ja")]
    for (again,) in (prosody.read("out.jsonl"), read_cuts(Path("cuts.jsonl"))):
        assert (again.joined(), again.language, again.audio_channel) == ("OKです", "ja", ALL_CHANNELS)
        assert again.audio.channel is None
