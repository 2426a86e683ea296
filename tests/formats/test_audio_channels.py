import time
from dataclasses import replace
from pathlib import Path

import pytest

import prosody
from prosody.acoustics.sources import with_audio
from prosody.applying.speakers import with_speakers
from prosody.formats.segments import read_segments
from prosody.scoring.pairing import pair_channels
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import ALL_CHANNELS, AudioSource, Transcript

pytestmark = pytest.mark.usefixtures("cli")


def named(*names, recording="r"):
    return [Transcript.from_words(["word"], [1.0], [2.0], recording, name) for name in names]


@pytest.mark.parametrize(
    ("names", "heard"),
    [
        (["A", "b"], [0, 1]),
        (["2", "1"], [1, 0]),
        (["1", "0"], [1, 0]),
        (["0"], [0]),
        (["1"], [0]),
        (["00", "01"], [0, 1]),
        (["0", "B"], [0, 1]),
        (["mix", "agent"], [None, None]),
    ],
)
def test_a_name_picks_the_audio_channel(names, heard):
    assert audio_channels(named(*names)) == heard


def test_the_files_own_word_beats_the_name_and_recordings_count_apart():
    one, two = named("1", "2")
    assert audio_channels([replace(one, audio_channel=ALL_CHANNELS), replace(two, audio_channel=5)]) == [None, 5]
    assert audio_channels(named("0", "1") + named("1", recording="other")) == [0, 1, 0]


def test_words_without_a_channel_hear_all():
    Path("a.wav").touch()
    assert with_audio([Transcript.from_words("we left")], "a.wav")[0].audio == AudioSource("a.wav", None)


@pytest.mark.parametrize(
    ("ours", "theirs", "paired"),
    [
        ("AB", "10", ["0", "1"]),
        ("12", "01", ["0", "1"]),
        ("01", "21", ["1", "2"]),
        ("01", "1", [None, "1"]),
        ("01", "B", [None, "B"]),
        ("1", "01", ["1"]),
        ("12", "0", ["0", None]),
        ("AB", "2", [None, "2"]),
        ("B", ["mix"], ["mix"]),
        (["agent", "caller"], ["caller", "other"], [None, "caller"]),
    ],
)
def test_channels_pair_by_the_audio_that_they_hear(ours, theirs, paired):
    assert [found and found.channel for _, found in pair_channels(named(*ours), named(*theirs))] == paired


def test_a_channel_that_hears_all_pairs_by_its_name():
    everything = Transcript.from_words("word", recording="r")
    assert [found is everything for _, found in pair_channels(named("1", "2"), [everything])] == [True, False]


def test_equal_keys_pair_in_their_order():
    references = [Transcript.from_words(word) for word in ("a", "b", "c")]
    hypotheses = [Transcript.from_words(word, channel="A") for word in ("a", "b")]
    assert [found and found.words for _, found in pair_channels(references, hypotheses)] == [["a"], ["b"], None]


def test_many_channels_pair_quickly():
    channels = named(*(f"speaker{number}" for number in range(20_000)))
    began = time.process_time()
    pairs = pair_channels(channels, channels[::-1])
    assert time.process_time() - began < 3 and all(ours is theirs for ours, theirs in pairs)


@pytest.mark.parametrize(("lines", "heard"), [(["l r 0 2 0", "r r 2 4 1"], [0, 1]), (["r r 2 4 1"], [1])])
def test_in_segments_0_is_left_and_1_is_right(lines, heard):
    Path("data").mkdir()
    Path("r.wav").touch()
    Path("data/segments").write_text("\n".join(lines))
    Path("data/wav.scp").write_text("r r.wav\n")
    Path("data/text").write_text("".join(f"{line[0]} word\n" for line in lines))
    Path("data/ctm").write_text("".join(f"{line[0]} 1 0.5 0.5 word\n" for line in lines))
    for transcripts in (prosody.read("data"), with_audio(prosody.read("data/ctm"), "r.wav")):
        assert [t.audio.channel for t in transcripts] == heard
        assert [t.start[0] for t in transcripts] == [0.5 + 2 * side for side in heard]


def test_segments_keep_their_ends_and_refuse_odd_channels():
    Path("segments").write_text("a r 1 2.5\nb r 3 -1 1\n")
    first, second = read_segments("segments").values()
    assert first == ("r", 1, None, 2.5) and second.channel == "B" and str(second.end) == "nan"
    Path("segments").write_text("a r 1 2.5 0.5\n")
    with pytest.raises(prosody.ProsodyError, match="line 1: the channel"):
        read_segments("segments")


def test_a_wav_scp_is_found_by_file_and_side_too():
    Path("wav.scp").write_text("call-A a.wav\ncall-B b.wav\n")
    Path("reco2file_and_channel").write_text("call-A call A\ncall-B call B\n")
    for names in ("AB", "12", "01"):
        assert [t.audio.path for t in with_audio(named(*names, recording="call"), "wav.scp")] == ["a.wav", "b.wav"]
    assert with_audio(named("1", recording="call-B"), "wav.scp")[0].audio == AudioSource("b.wav", 1)


def test_rttm_channels_count_from_1():
    prosody.write(named("1", "0"), "out.rttm")
    lines = [line.split() for line in Path("out.rttm").read_text().splitlines() if line.startswith("LEXEME")]
    assert [(fields[2], fields[7]) for fields in lines] == [("2", "r_1"), ("1", "r_0")]


@pytest.mark.parametrize("first", [0, 1])
def test_a_channel_gets_the_turns_that_were_found_in_it(first):
    turn = "SPEAKER r {} 0 {} <NA> <NA> {} <NA>\n".format
    Path("a.rttm").write_text(turn(first, 9, "agent") + turn(first + 1, 2, "caller"))
    assert [t.speakers for t in with_speakers(named("A", "B", "mix"), "a.rttm")] == [["agent"], ["caller"], ["agent"]]


@pytest.mark.parametrize("audio", ["audio", "wav.scp", "piped.scp"])
def test_audio_that_is_only_listed_is_not_written_over(cli, talk, audio):
    Path("audio").mkdir()
    Path("talk.wav").rename("audio/talk.wav")
    Path("audio/other.wav").write_text("precious")
    Path("wav.scp").write_text("talk audio/talk.wav\nother audio/other.wav\n")
    Path("piped.scp").write_text("talk audio/talk.wav\nother cat audio/other.wav |\n")
    result = cli("segment", "talk.ctm", "--audio", audio, "--format", "text", "-o", "audio/other.wav")
    assert "also an input" in result.err and Path("audio/other.wav").read_text() == "precious"
