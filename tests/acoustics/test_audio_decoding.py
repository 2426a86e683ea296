import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from conftest import needs, voice
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from prosody.acoustics.audio import audio_info, open_audio, read_samples
from prosody.acoustics.sound import Sound
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import AudioSource

RATE, SECONDS = 48000, 6
SWEEP = voice(np.linspace(100, 400, RATE * SECONDS), RATE)
CODECS = {"m4a": "aac", "mp4": "aac", "mov": "aac", "aac": "aac", "webm": "libopus", "mkv": "flac"}


def encode(path, codec, channels=(SWEEP,), late=0, video=0, bit_rate=None, **options):
    """`late` and `video` are seconds: when the sound starts, and how long the picture lasts."""
    with av.open(str(path), "w", options=options) as container:
        layout = "mono" if len(channels) == 1 else "stereo"
        picture = video and container.add_stream("mpeg4", rate=2, width=16, height=16)
        sound = codec and container.add_stream(codec, rate=RATE, layout=layout)
        if bit_rate:
            sound.bit_rate = bit_rate
        for number in range(2 * video):
            frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
            frame.pts = number
            container.mux(picture.encode(frame))
        if sound:
            frame = av.AudioFrame.from_ndarray(np.stack(channels), "fltp", layout)
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), late * RATE
            container.mux(sound.encode(frame))
        for stream in container.streams:
            container.mux(stream.encode(None))
    return AudioSource(str(path))


def delay(samples, original=SWEEP):
    return int(signal.correlate(samples, original).argmax()) - len(original) + 1


def seconds(source):
    info = audio_info(source)
    assert info.frames == len(read_samples(source, info.rate))
    return info.frames / info.rate


@pytest.mark.parametrize("kind", CODECS)
def test_containers_are_read_without_the_encoders_delay(tmp_path, kind):
    source = encode(tmp_path / f"a.{kind}", CODECS[kind])
    assert audio_info(source)[:2] == (RATE, 1) and seconds(source) == pytest.approx(SECONDS, abs=0.05)
    assert delay(read_samples(source, RATE)) == (1024 if kind == "aac" else 0)  # bare AAC cannot state its delay


@pytest.mark.parametrize("kind", ["mp4", "mkv"])
def test_a_videos_sound_starts_with_its_first_sample_as_for_whisper(tmp_path, kind):
    source = encode(tmp_path / f"a.{kind}", CODECS[kind], late=2, video=12)
    assert seconds(source) == pytest.approx(SECONDS, abs=0.05) and 0 <= delay(read_samples(source, RATE)) <= 1024


@needs("ffmpeg")
@pytest.mark.parametrize("kind", CODECS)
def test_samples_are_those_of_ffmpeg(tmp_path, kind):
    source = encode(tmp_path / f"a.{kind}", CODECS[kind], late=1)
    printed = subprocess.run(["ffmpeg", "-i", source.path, "-f", "f32le", "-"], capture_output=True, check=True).stdout
    compared = RATE * SECONDS - 2048  # FFmpeg's versions differ in the padding that they drop at the end
    assert np.allclose(read_samples(source, RATE)[:compared], np.frombuffer(printed, "f4")[:compared], atol=0.01)


def test_a_containers_channels_stay_apart(tmp_path):
    source = encode(tmp_path / "a.mkv", "flac", [SWEEP, 0 * SWEEP])
    left, right, both = (read_samples(source._replace(channel=number), RATE) for number in (0, 1, None))
    assert np.allclose(left, SWEEP, atol=1e-4) and not right.any() and np.allclose(both, SWEEP / 2, atol=1e-4)


@pytest.mark.parametrize("header", ["0", "1"])
@pytest.mark.parametrize("bit_rates", [(192000, 32000), (32000, 192000), (64000, 64000)])
def test_mp3_is_read_to_its_end_whatever_its_start_suggests(tmp_path, capfd, header, bit_rates):
    parts = [encode(tmp_path / f"{n}.mp3", "mp3", bit_rate=rate, write_xing=header) for n, rate in enumerate(bit_rates)]
    (tmp_path / "joined.mp3").write_bytes(b"".join(Path(part.path).read_bytes() for part in parts))
    assert seconds(AudioSource(str(tmp_path / "joined.mp3"))) == pytest.approx(2 * SECONDS, abs=0.15)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["mp3", "ogg"])
def test_joined_files_are_read_whole(tmp_path, kind):
    soundfile.write(tmp_path / f"a.{kind}", SWEEP, RATE)
    soundfile.write(
        tmp_path / f"b.{kind}", SWEEP[::2] if kind == "mp3" else SWEEP, RATE // 2 if kind == "mp3" else RATE
    )
    (tmp_path / "joined").write_bytes(b"".join((tmp_path / f"{name}.{kind}").read_bytes() for name in "ab"))
    assert seconds(AudioSource(str(tmp_path / "joined"))) == pytest.approx(2 * SECONDS, abs=0.2)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_wav_that_was_written_to_a_pipe(tmp_path, size):
    soundfile.write(tmp_path / "a.wav", SWEEP, RATE)
    content = bytearray((tmp_path / "a.wav").read_bytes())
    content[4:8] = content[40:44] = size.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(content)
    assert seconds(AudioSource(str(tmp_path / "a.wav"))) == SECONDS


def test_a_trusted_command_may_print_a_container(tmp_path):
    path = encode(tmp_path / "a:b.mkv", "flac").path
    assert seconds(AudioSource(f"cat {path}", is_command=True, trusted=True)) == seconds(AudioSource(path)) == SECONDS


@pytest.mark.parametrize("kind", ["wav", "flac", "aiff", "mp3", "m4a", "webm", "mkv"])
def test_a_truncated_file_is_an_error(cli, kind):
    path = Path(f"a.{kind}")
    if kind in CODECS:
        encode(path, CODECS[kind])
    else:
        soundfile.write(path, SWEEP, RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    status, printed, message = cli("pitch", path)
    assert (status, printed) == (1, "") and f"{path}" in message and "cut short" in message and "Err" not in message


def test_a_video_without_sound_is_an_error(cli):
    encode("a.mp4", None, video=2)
    assert "a.mp4 has no audio track" in cli("pitch", "a.mp4").err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile a.aac\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\na.aac\n#EXT-X-ENDLIST\n"),
        ("empty.mp3", ""),
        ("notes.raw", "no sound"),
    ],
)
def test_lists_of_other_files_and_other_text_are_no_audio(cli, name, content):
    encode("a.aac", "aac")
    Path(name).write_text(content)
    assert f"cannot decode {name}" in cli("pitch", name).err


@pytest.mark.parametrize("kind", ["m4a", "webm", "aac", "mp3"])
def test_damaged_bytes_give_samples_or_our_error(tmp_path, kind):
    source = encode(tmp_path / f"a.{kind}", CODECS.get(kind, kind), [SWEEP[:RATE]])
    whole, random, outcomes = np.fromfile(source.path, np.uint8), np.random.default_rng(0), set()
    for _ in range(40):
        damaged = whole[: random.choice([len(whole), random.integers(1, len(whole))])].copy()
        damaged[random.integers(len(damaged), size=5)] = random.integers(256, size=5)
        damaged.tofile(source.path)
        try:
            outcomes.add(read_samples(source, RATE).ndim)
        except ProsodyError as error:
            assert source.path in str(error)
    assert outcomes == {1}


def test_a_container_is_decoded_a_little_at_a_time(tmp_path):
    with open_audio(encode(tmp_path / "a.m4a", "aac")) as sound:
        assert max(map(len, sound.blocks)) < 2 * RATE


def test_wav_and_flac_do_not_load_pyav(tmp_path):
    for kind in ("wav", "flac"):
        soundfile.write(tmp_path / f"a.{kind}", SWEEP, RATE)
    script = (
        "import sys; from prosody.acoustics.audio import AudioSource, audio_info; "
        "print(*(audio_info(AudioSource(name)).frames for name in ('a.wav', 'a.flac')), 'av' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout
    assert printed.split() == [str(len(SWEEP)), str(len(SWEEP)), "False"]


@given(st.lists(st.integers(0, 100)), st.lists(st.integers(0, 40)))
def test_reads_of_any_size_give_each_sample_once(cuts, sizes):
    samples = np.arange(100, dtype=np.float32)
    sound = Sound(RATE, 1, iter(np.split(samples[:, None], sorted(cuts))))
    for size in sizes:
        assert sound.read(None, size).tolist() == samples[:size].tolist()
        samples = samples[size:]
    assert sound.read(None).tolist() == samples.tolist()
