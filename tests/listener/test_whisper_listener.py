"""--listen, on the demo's speech, and the windows that it hears."""

import shutil

import numpy as np
import pytest
import soundfile
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.acoustics.audio import read_samples
from prosody.listener.evidence import Heard
from prosody.listener.loading import DEFAULT
from prosody.listener.windows import RATE, SECONDS, Window, samples_of, windows
from prosody.transcripts.labels import Marks
from prosody.transcripts.transcript import AudioSource

CORPUS = ROOT / "egs/demo/corpus"


@pytest.fixture(scope="module")
def whisper_folder():
    from huggingface_hub import snapshot_download

    try:
        return snapshot_download(DEFAULT, allow_patterns=["*.json", "*.safetensors", "*.txt"])
    except Exception as error:
        pytest.skip(f"{DEFAULT} cannot be downloaded: {error}")


@pytest.fixture(scope="module")
def aligned():
    """The demo's first talk as bare words with times, and where its sentences end."""
    from prosody.recognisers import sphinx

    text, audio = (CORPUS / "script.txt").read_text().split("\n\n")[0].split(), AudioSource(str(CORPUS / "talk01.opus"))
    words = [word.strip(".,?!").lower() for word in text]
    _, start, end, _ = zip(*sphinx.align(read_samples(audio, RATE), words, 0))
    ends = np.array([word[-1] in ".?!" for word in text])
    return prosody.Transcript.from_words(words, start, end, audio=audio), ends


def test_listening_mends_a_weak_model_in_audio_of_any_offset_and_rate(en_fast, whisper_folder, aligned, tmp_path):
    words, ends = aligned
    plain, heard = en_fast.segment(words), en_fast.segment(words, listen=whisper_folder)
    assert (heard.boundaries != ends).sum() < (plain.boundaries != ends).sum()
    assert heard.words == words.words and "," in heard.joined() and "," not in plain.joined()
    samples, rate = soundfile.read(words.audio.path)
    soundfile.write(tmp_path / "late.wav", np.append(np.zeros(40 * rate), samples).repeat(2), 2 * rate)
    late = en_fast.segment(words, audio=tmp_path / "late.wav", listen=whisper_folder)
    assert np.abs(late.su_prob - heard.su_prob).mean() < np.abs(late.su_prob - plain.su_prob).mean() / 2


def test_what_cannot_be_listened_to_says_why(cli, talk, whisper_folder, tmp_path):
    listen = "segment", "talk.ctm", "--listen-model"
    assert "needs word times and --audio" in cli(*listen, whisper_folder).err
    assert "no audio to listen to" in cli(*listen, whisper_folder, "--stream").err
    assert "marks that are kept" in cli(*listen, whisper_folder, "--input-marks", "keep").err
    assert "pass a --model" in cli(*listen, whisper_folder, "--audio", "talk.wav", "--language", "de").err
    shutil.copytree(whisper_folder, "partial", ignore=shutil.ignore_patterns("*.safetensors"))
    assert "cannot load partial" in cli(*listen, "partial").err
    (tmp_path / "partial/model.safetensors").write_bytes(b"cut short")
    assert "cannot load partial" in cli(*listen, "partial").err


def test_words_that_spell_whispers_own_symbols_stay_text(en, whisper_folder, talk, tmp_path):
    talk.words[3:5] = ["a<|endoftext|>", "x" * 5000]
    heard = en.segment(talk, audio=tmp_path / "talk.wav", listen=whisper_folder)
    assert heard.words == talk.words and np.isfinite(heard.su_prob).all()


def test_words_that_were_not_heard_or_do_not_fit_keep_the_models_opinion():
    fit = np.repeat([np.nan, -5, -0.1], 30)
    heard, expected = Heard(*np.full((3, 90), 5.0), fit), np.full(90, 0.1)
    assert heard.probability(expected)[:50] == pytest.approx(0.1) and heard.probability(expected)[70:].min() > 0.9
    marks = heard.marks(Marks(np.ones(90, int)))
    assert not marks.commas[:50].any() and (marks.types[:50] == 1).all() and (marks.types[70:] == 2).all()


@given(st.lists(st.tuples(st.sampled_from([0, 0.3, 4, 50]), st.booleans(), st.integers(1, 9)), min_size=1, max_size=60))
def test_each_word_is_judged_once_in_a_window_that_holds_it(words):
    gaps, ends, pieces = map(np.array, zip(*words))
    start = np.cumsum(gaps + 0.2)
    found = list(windows(start, start + 0.2, ends, pieces, 40))
    assert [row for window in found for row in range(window.judged, window.stop)] == list(range(len(words)))
    assert [window.start for window in found] == sorted(window.start for window in found)
    for window in found:
        assert window.start <= start[window.first] and start[window.stop - 1] + 0.2 <= window.start + SECONDS
        assert window.first <= window.judged and pieces[window.first : window.stop].sum() <= 40


def test_a_windows_samples_are_those_of_the_file(tmp_path):
    samples = np.random.default_rng(0).uniform(-1, 1, 130 * RATE).astype(np.float32)
    soundfile.write(tmp_path / "a.wav", samples, RATE, "FLOAT")
    starts = [0.5, 0.5, 20, 95, 120, 200]
    found = samples_of(AudioSource(str(tmp_path / "a.wav")), [Window(start, 0, 0, 1) for start in starts])
    for start, window in zip(starts, found, strict=True):
        assert np.array_equal(window, samples[int(start * RATE) :][: SECONDS * RATE])
