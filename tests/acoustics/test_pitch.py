"""The pitch tracker, on signals whose pitch is known."""

import numpy as np
import pytest
import soundfile
from conftest import ROOT, voice
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.acoustics.pitch import track_audio
from prosody.transcripts.transcript import AudioSource


@given(st.floats(62, 490), st.sampled_from([8000, 11025, 16000, 22050, 44100, 48000]))
def test_pitch_of_a_steady_voice(f0, rate):
    tracks = prosody.pitch(voice(np.full(rate // 2, f0), rate), rate)
    assert len(tracks.f0) == rate // 2 * 100 // rate + 1
    assert tracks.f0[5:-5] == pytest.approx(f0, rel=0.01)


def test_pitch_follows_a_glide_in_noise_and_across_blocks():
    time = np.arange(70 * 16000) / 16000
    contour = 170 + 70 * np.sin(2 * time)
    samples = voice(contour) + np.random.default_rng(0).normal(0, 0.05, len(time)).astype(np.float32)
    assert prosody.pitch(samples, 16000).f0[5:-6] == pytest.approx(contour[::160][5:-5], rel=0.02)


def test_a_missing_fundamental_is_found():
    time = np.arange(16000) / 16000
    samples = sum(0.1 * np.sin(2 * np.pi * 110 * n * time) for n in (3, 4, 5, 6))
    assert prosody.pitch(samples, 16000).f0[5:-5] == pytest.approx(110, rel=0.01)


@pytest.mark.parametrize(
    "samples",
    [np.zeros(16000), np.full(16000, 0.3), np.random.default_rng(0).normal(0, 0.1, 16000), np.zeros(0), np.zeros(3)],
)
def test_silence_and_noise_are_unvoiced(samples):
    assert not prosody.pitch(samples, 16000).f0.any()


def test_the_pitch_command(cli):
    soundfile.write(
        "tone.flac", np.append(np.zeros(8000), 0.5 * np.sin(2 * np.pi * 200 * np.arange(8000) / 16000)), 16000
    )
    rows = cli("pitch", "tone.flac").rows
    assert list(rows[0].items()) == [("time", "0.00"), ("f0", "0.00"), ("voicing", "0.000"), ("rms", "0.000000")]
    assert (rows[75]["time"], float(rows[75]["f0"]), float(rows[75]["rms"])) == (
        "0.75",
        pytest.approx(200, abs=1),
        pytest.approx(0.5**1.5, abs=0.005),
    )
    assert next(n for n, row in enumerate(rows) if float(row["f0"])) in (49, 50, 51)
    assert "between 20" in cli("pitch", "tone.flac", "--min-f0", 600).err
    assert "cannot decode" in cli("pitch", ROOT / "README.md").err


def test_mp3_read_in_blocks_equals_mp3_read_whole(tmp_path):
    samples, rate = soundfile.read(ROOT / "egs/demo/corpus/talk01.opus", dtype="float32")
    soundfile.write(tmp_path / "a.mp3", samples, rate)
    whole = prosody.pitch(soundfile.read(tmp_path / "a.mp3", dtype="float32")[0], rate)
    assert track_audio(AudioSource(str(tmp_path / "a.mp3"))).rms == pytest.approx(whole.rms, abs=1e-5)
