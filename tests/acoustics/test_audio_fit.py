import itertools
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import ctm_text, speech, timed, voice
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.acoustics.check import check_audio
from prosody.acoustics.fit import _CHANGE_COST, _best_runs
from prosody.acoustics.pitch import Tracks
from prosody.features.acoustic import acoustic_features, fitted_features
from prosody.transcripts.transcript import AudioSource

RATE = 4000


def talk_of(count, seed=0):
    """Words of uneven lengths, a fifth of them before a pause."""
    random = np.random.default_rng(seed)
    words = random.choice(["so", "we", "think", "that", "people", "remember", "it"], count).tolist()
    duration = (np.array([0.1 + 0.04 * len(word) for word in words]) * random.lognormal(0, 0.3, count)).round(2)
    pause = np.where(random.random(count) < 0.2, random.uniform(0.2, 1.2, count), 0).round(2)
    start = (0.5 + np.cumsum(duration + pause) - duration - pause).round(2)
    return prosody.Transcript.from_words(words, start, (start + duration).round(2), "talk", "A", audio=AudioSource("a"))


def moved(words, offset=0.0, factor=1.0):
    return replace(words, start=words.start * factor + offset, end=words.end * factor + offset)


def sound_of(words):
    return speech(words, RATE)


def heard(samples):
    return prosody.pitch(samples, RATE)


def assert_same(columns, expected):
    assert columns.keys() == expected.keys()
    for name in columns:
        np.testing.assert_array_equal(columns[name], expected[name], name)


WORDS = talk_of(400)
SOUND, OTHER = sound_of(WORDS), sound_of(talk_of(500, seed=1))
TRACKS = heard(SOUND)
KINDS_OF_TIMES = {
    "exact": WORDS,
    "starts only": replace(WORDS, end=WORDS.end * np.nan),
    "no lengths": replace(WORDS, end=WORDS.start),
    "pauses after the sound": replace(WORDS, end=np.append(WORDS.start[1:], WORDS.end[-1])),
    "pauses before the sound": replace(WORDS, start=np.append(WORDS.start[0], WORDS.end[:-1])),
    "early as Whisper's": moved(WORDS, -0.15),
    "a part": WORDS.take(slice(150, 250)),
    "one of two speakers": WORDS.take(np.flatnonzero(np.arange(400) // 20 % 2)),
    "segments": replace(
        WORDS,
        start=np.where(np.arange(400) % 10 == 0, WORDS.start, np.nan),
        end=np.where(np.arange(400) % 10 == 9, WORDS.end, np.nan),
    ),
}


@pytest.mark.parametrize("kind", KINDS_OF_TIMES)
def test_the_right_audio_is_used_as_it_is(kind, caplog):
    words = KINDS_OF_TIMES[kind]
    assert_same(fitted_features(words, TRACKS), acoustic_features(words, TRACKS))
    assert not caplog.messages


@pytest.mark.parametrize("offset", [0.4, -0.4, 1, -1, 30, -3600])
def test_an_offset_is_corrected_for_the_features_alone(offset, caplog):
    words = moved(WORDS, -offset)
    columns, expected = fitted_features(words, TRACKS), acoustic_features(WORDS, TRACKS)
    assert columns["pause.silence"] == pytest.approx(expected["pause.silence"], abs=0.021, nan_ok=True)
    assert columns["start"] == pytest.approx(words.start)
    (warning,) = caplog.messages
    said = re.search(r"is (\S+) s (later|earlier)", warning)
    assert (float(said[1]), said[2] == "later") == (pytest.approx(abs(offset), abs=0.011), offset > 0)


@pytest.mark.parametrize("kind", ["starts only", "pauses after the sound", "one of two speakers"])
def test_an_offset_is_found_from_poorer_times(kind):
    assert check_audio(moved(KINDS_OF_TIMES[kind], 5), TRACKS).offset == pytest.approx(-5, abs=0.15)


def test_words_before_the_audios_start_get_no_features():
    columns = fitted_features(WORDS, heard(SOUND[20 * RATE :]))
    assert np.array_equal(np.isnan(columns["RMS.mean"]), WORDS.start < 20)


def test_the_wrong_recording_is_refused():
    with pytest.raises(prosody.ProsodyError, match="does not follow the words of talk"):
        check_audio(WORDS, heard(OTHER))


@pytest.mark.parametrize("kind", ["starts only", "a part", "segments"])
def test_the_wrong_recording_is_not_used_where_it_cannot_be_proved_wrong(kind, caplog):
    assert fitted_features(KINDS_OF_TIMES[kind], heard(OTHER)) == {}
    assert "cannot be shown to fit" in caplog.text


@pytest.mark.parametrize(
    ("factor", "cause"), [(1000, "other units"), (1 / 3, "frame shift"), (0.9, "another speed"), (1.02, "drifts")]
)
def test_times_on_another_scale_are_refused_with_the_factor(factor, cause):
    with pytest.raises(prosody.ProsodyError, match=cause) as refusal:
        check_audio(moved(WORDS, factor=factor), TRACKS)
    assert float(re.search(r"multiplied by (\S+):", str(refusal.value))[1]) == pytest.approx(1 / factor, rel=0.002)


@pytest.mark.parametrize("rest", [OTHER, np.zeros_like(OTHER), np.roll(SOUND, 3 * RATE)], ids=["other", "mute", "edit"])
def test_audio_that_fits_in_part_is_used_for_that_part(rest, caplog):
    cut = int(WORDS.start[260] * RATE)
    columns = fitted_features(WORDS, heard(np.append(SOUND[:cut], rest[cut : len(SOUND)])))
    assert not np.isnan(columns["RMS.mean"][:240]).any()
    assert all(np.isnan(values[280:]).all() for name, values in columns.items() if name not in ("start", "end"))
    assert np.array_equal(columns["end"][280:], WORDS.end[280:]) and "does not fit" in caplog.text


@pytest.mark.parametrize(("real", "invented"), [(10, 6), (30, 50), (320, 80)])
def test_words_invented_after_the_end_just_get_no_features(real, invented):
    words = WORDS.take(slice(real + invented))
    columns = fitted_features(words, heard(sound_of(words.take(slice(real)))))
    assert not np.isnan(columns["RMS.mean"][:real]).any() and np.isnan(columns["RMS.mean"][real + 1 :]).all()


def test_audio_that_lacks_much_of_the_talk_is_refused():
    with pytest.raises(prosody.ProsodyError, match="cut short"):
        check_audio(WORDS, heard(SOUND[: len(SOUND) // 2]))


@pytest.mark.parametrize("seed", range(20))
def test_the_right_audio_is_never_refused_or_shifted(seed):
    random = np.random.default_rng(seed)
    words = talk_of(random.choice([1, 3, 10, 40, 250]), seed)
    samples = sound_of(words)
    samples += (
        random.normal(0, random.choice([0, 0.1, 1]), len(samples)) + random.choice([0, 1]) * OTHER[: len(samples)]
    )
    assert check_audio(words, heard(samples)).offset == 0


def clips_of(size):
    """Each clip's words, with its own sound and with as much of another talk's."""
    for first in range(0, len(WORDS), 2 * size):
        clip = WORDS.take(slice(first, first + size))
        clip = moved(clip, 0.2 - clip.start[0])
        right, begin = sound_of(clip), int(WORDS.start[first] * RATE)
        yield clip, right, OTHER[begin : begin + len(right)]


@pytest.mark.parametrize("size", [5, 10])
def test_the_wrong_audio_hardly_ever_decides_in_a_short_clip(size):
    fits = [check_audio(clip, heard(wrong)) for clip, _, wrong in clips_of(size)]
    assert np.mean([fit.usable.any() and not fit.is_doubtful for fit in fits]) <= 0.1
    assert all(check_audio(clip, heard(right)).usable.all() for clip, right, _ in clips_of(size))


def syllables(words, loud):
    """A buzz during the letters that are in `loud`."""
    contour = np.zeros(int((words.end[-1] + 0.2) * RATE))
    for word, start, end in zip(words.words, words.start, words.end):
        for letter, samples in zip(word, np.array_split(contour[int(start * RATE) : int(end * RATE)], len(word))):
            samples[:] = 140 * (letter in loud)
    return voice(contour, RATE) + 0.3 * sound_of(words)[: len(contour)]


def test_vowels_tell_a_clip_without_pauses_from_another():
    words = replace(timed("our strength is a quiet idea in thrift"), audio=AudioSource("a"))
    shuffled = [timed(" ".join(np.random.default_rng(seed).permutation(words.words))) for seed in range(20)]
    fits = [check_audio(words, heard(syllables(spoken, "aeiou"))) for spoken in (words, *shuffled)]
    right, *wrong = (fit.usable.all() and not fit.is_doubtful for fit in fits)
    assert right and np.mean(wrong) <= 0.25


def test_doubtful_audio_gives_features_and_moves_no_boundary(cli):
    words = timed("yes we left")
    Path("talk.ctm").write_text(ctm_text(words))
    soundfile.write("talk.wav", syllables(words, "slft"), RATE)
    with_audio, without = (
        cli("segment", "talk.ctm", *more, "--format", "tsv") for more in (["--audio", "talk.wav"], [])
    )
    assert with_audio.column("su_prob") == without.column("su_prob")
    assert all(cli("features", "talk.ctm", "--audio", "talk.wav").column("RMS.mean"))


def test_times_spread_over_subtitles_prove_no_audio_wrong():
    cues = zip(WORDS.start[::10], WORDS.end[9::10] - 0.3)
    edges = np.array([np.linspace(start, end, 11) for start, end in cues])
    spread = replace(WORDS, start=edges[:, :-1].ravel(), end=edges[:, 1:].ravel())
    assert fitted_features(spread, heard(OTHER)) == {}


TIMES = st.one_of(st.none(), st.floats(-5, 20), st.sampled_from([0.0, 1e9]))


@given(st.lists(st.tuples(TIMES, TIMES), max_size=40), st.floats(0, 20), st.sampled_from([1, 2, 150, 1500]))
def test_any_times_give_features_for_each_word_or_our_error(times, first, frames):
    start, end = zip((first, None), *times)
    words = prosody.Transcript.from_words(["so"] * len(start), start, end, audio=AudioSource("a"))
    try:
        columns = fitted_features(words, Tracks(*(track[:frames] for track in vars(TRACKS).values())))
    except prosody.ProsodyError as error:
        assert "a word at" in str(error)
    else:
        assert {len(values) for values in columns.values()} <= {len(words)}


@given(st.lists(st.floats(-8, 8), min_size=1, max_size=8))
def test_the_best_runs_are_the_best_of_all_choices(gains):
    def total(taken):
        return np.dot(gains, taken) - _CHANGE_COST * np.count_nonzero(np.diff(taken))

    best = max(map(total, itertools.product([0, 1], repeat=len(gains))))
    assert total(_best_runs(np.array(gains)).astype(int)) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("left", [OTHER[: len(SOUND)], np.zeros_like(SOUND)], ids=["other speaker", "silent"])
def test_the_wrong_channel_is_named(cli, left):
    Path("talk.ctm").write_text(ctm_text(WORDS))
    soundfile.write("talk.wav", np.column_stack([left, SOUND]), RATE)
    status, printed, message = cli("segment", "talk.ctm", "--audio", "talk.wav", "--model", "en-fast")
    assert (status, printed) == (1, "") and "spoken in channel 2 of talk.wav" in message


@pytest.mark.parametrize("command", ["segment", "features", "annotate", "report"])
def test_each_command_refuses_the_wrong_recording(cli, command):
    Path("talk.ctm").write_text(ctm_text(WORDS))
    soundfile.write("talk.wav", OTHER, RATE)
    status, printed, message = cli(command, "talk.ctm", "--audio", "talk.wav")
    assert (status, printed) == (1, "") and "right audio" in message


@pytest.fixture
def late_audio(tmp_path):
    """talk.ctm with late.wav, which is two seconds late."""
    words = WORDS.take(slice(80))
    (tmp_path / "talk.ctm").write_text(ctm_text(words))
    soundfile.write(tmp_path / "late.wav", np.append(np.zeros(2 * RATE), sound_of(words)), RATE)
    return words


@pytest.mark.parametrize(("command", "column"), [("segment", "su_prob"), ("annotate", "accent_prob")])
def test_late_audio_gives_the_same_result_with_the_inputs_times(cli, late_audio, command, column):
    late = cli(command, "talk.ctm", "--audio", "late.wav", "--format", "tsv")
    (found,) = re.findall(r"is (1.99|2.00|2.01) s later", late.err)  # to a frame
    # Accents depend on where words' edges lie, so the audio to compare with is off by the same frame.
    soundfile.write("cut.wav", soundfile.read("late.wav")[0][round(float(found) * RATE) :], RATE)
    right = cli(command, "talk.ctm", "--audio", "cut.wav", "--format", "tsv")
    assert right.err == ""
    assert list(map(float, late.column("start"))) == late_audio.start.tolist()
    assert np.array(late.column(column), float) == pytest.approx(np.array(right.column(column), float), abs=0.05)


@pytest.mark.parametrize("output", [["--format", "kaldi", "-o", "out"], ["-o", "out.jsonl"]])
def test_a_corpus_of_late_audio_has_the_audios_times(cli, late_audio, output):
    assert cli("segment", "talk.ctm", "--audio", "late.wav", "--model", "en-fast", *output).status == 0
    if "kaldi" in output:
        first = float(Path("out/segments").read_text().split()[2])
    else:
        first = json.loads(Path("out.jsonl").read_text().splitlines()[0])["start"]
    assert first == pytest.approx(late_audio.start[0] + 2 - 0.1, abs=0.02)  # with its padding
    assert prosody.read(output[-1])[0].start == pytest.approx(late_audio.start + 2, abs=0.011)


def test_the_report_plays_late_audio_from_where_the_words_are(cli, late_audio):
    page = cli("report", "talk.ctm", "--audio", "late.wav").out
    (channel,) = json.loads(re.search(r'<script type="application/json"[^>]*>(.*?)</script>', page)[1])["channels"]
    assert channel["start"] == late_audio.start.tolist()
    assert channel["heard"]["start"] == pytest.approx(late_audio.start + 2, abs=0.011)
