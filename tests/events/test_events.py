import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import voice
from praatio import textgrid

import prosody
from prosody.acoustics.spectrum import describe_block
from prosody.events.annotate import load_events, nuclear_accents
from prosody.events.inputs import FEATURE_SETS, Samples, Utterance
from prosody.events.settings import DetectorSettings
from prosody.events.stored import StoredDetector, StoredEvents
from prosody.formats.tobi import accent_type, read_tobi
from prosody.training.detectors import epoch_rows, train_detector
from prosody.transcripts.transcript import AudioSource

WORDS = ["she", "bought", "a", "new", "red", "car", "last", "week"]


def utterance(strong=None, ending=-4.0, words=WORDS):
    """A syllable for each word. The strong one is longer, louder and higher; the last moves by `ending` semitones."""
    parts, start, end = [np.zeros(3200, np.float32)], [], []
    for at in range(len(words)):
        shape = np.hanning(int(16000 * (0.42 if at == strong else 0.3 if at == len(words) - 1 else 0.19)))
        glide = np.linspace(0, ending, len(shape)) if at == len(words) - 1 else 7 * shape * (at == strong)
        start.append(sum(map(len, parts)) / 16000)
        parts.append(voice(130 * 2 ** ((glide - 0.2 * at) / 12)) * shape**0.5 * (2.5 if at == strong else 0.8))
        end.append(start[-1] + len(shape) / 16000)
    samples = np.concatenate([*parts, parts[0]]).astype(np.float32)
    return samples + np.random.default_rng(0).normal(0, 2e-4, len(samples)).astype(
        np.float32
    ), prosody.Transcript.from_words(words, start, end, "a")


@pytest.mark.parametrize("method", ["tail", "slope", "average"])
def test_a_rise_is_a_question_and_a_fall_is_not(cli, method):
    for name, ending in (("rise", 10), ("fall", -6)):
        soundfile.write(f"{name}.wav", utterance(ending=ending, words=WORDS[:3])[0], 16000)
    rows = [line.split("\t") for line in cli("intonation", "rise.wav", "fall.wav", "--method", method).out.splitlines()]
    assert [row[:2] for row in rows] == [["rise.wav", "question"], ["fall.wav", "statement"]]
    assert float(rows[0][2]) > 0.5 > float(rows[1][2])


def test_the_running_tracker(cli):
    soundfile.write("a.wav", voice(np.interp(np.arange(24000), [0, 8000, 16000, 24000], [120, 180, 180, 110])), 16000)
    assert [line.split("\t")[2] for line in cli("intonation", "a.wav", "--track").out.splitlines()] == [
        "up",
        "flat",
        "down",
    ]


@pytest.mark.parametrize(
    "samples",
    [np.zeros(16000), np.random.default_rng(0).normal(0, 0.1, 16000), voice(np.full(300, 150.0)), np.zeros(0)],
)
def test_silence_noise_and_very_short_clips_have_a_defined_answer(cli, samples):
    soundfile.write("a.wav", samples, 16000)
    Path("a.ctm").write_text("a 1 0 0.01 oh\na 1 0.01 0.5 well\n")
    assert cli("intonation", "a.wav").out == "a.wav\tstatement\t0.000\n"
    assert cli("annotate", "a.ctm", "--audio", "a.wav").column("accent") == ["0", "0"]
    assert cli("intonation", "absent.wav", "a.wav")[:2] == (1, "a.wav\tstatement\t0.000\n")


def test_a_rise_makes_a_question_of_a_statements_words(en, tmp_path):
    shown = []
    for ending in (10, -6):
        samples, words = utterance(ending=ending, words=["you", "drink", "tea"])
        soundfile.write(tmp_path / "a.wav", samples, 16000)
        shown.append(en.segment(words, audio=tmp_path / "a.wav").sentences()[0].text)
    assert shown == ["You drink tea?", "You drink tea."]


@pytest.mark.parametrize("strong", [1, 4])
def test_the_emphasised_word_is_marked(cli, strong):
    samples, words = utterance(strong)
    soundfile.write("a.wav", samples, 16000)
    prosody.write([words], "a.ctm")
    result = cli("annotate", "a.ctm", "--audio", "a.wav")
    assert np.array(result.column("focus_prob"), float).argmax() == strong and result.column("focus").count("1") <= 2
    assert result.rows[strong]["accent"] == result.rows[-1]["phrase"] == "1"
    cli("annotate", "a.ctm", "--audio", "a.wav", "-o", "a.TextGrid")
    assert textgrid.openTextgrid("a.TextGrid", False).getTier("focus").entries[0].start == pytest.approx(
        words.start[strong]
    )
    marked = json.loads(cli("annotate", "a.ctm", "--audio", "a.wav", "--format", "json").out)
    assert marked["transcripts"][0]["sentences"][0]["words"][strong]["focus"] is True
    Path("spans").write_text("a 1 1 2\na 1 4 6\n")
    assert cli("annotate", "a.ctm", "--audio", "a.wav", "--spans", "spans").column("focus") == [
        str(int(strong == n)) for n in (1, 4)
    ]
    assert "needs word times and --audio" in cli("annotate", "a.ctm").err


def test_words_without_times_are_kept_unmarked(tmp_path):
    samples, words = utterance(4)
    soundfile.write(tmp_path / "a.wav", samples, 16000)
    words.start[2] = words.end[2] = np.nan
    (marked,) = load_events().annotate([replace(words, audio=AudioSource(str(tmp_path / "a.wav")))])
    assert marked.words == WORDS and marked.annotations["accent_prob"][2] == 0 and marked.annotations["accent"][4]


def test_pseudo_syllables_and_feature_sets():
    samples, words = utterance(2)
    for name, feature_set in FEATURE_SETS.items():
        found = Utterance(describe_block(samples, 16000, feature_set.extra))
        assert found.smoothed(name).shape[0] == {"A": 2, "B": 3, "C": 5, "D": 18, "E": 21, "F": 34}[name]
        assert np.isfinite(found.smoothed(name)).all()
    assert found.syllables.nucleus == pytest.approx(50 * (words.start + words.end), abs=4)


def test_the_nuclear_accent_is_the_last_of_its_phrase():
    assert nuclear_accents(np.array([1, 1, 0, 0, 1, 0, 1], bool), np.array([0, 0, 1, 1, 0, 0, 1], bool)).tolist() == [
        0,
        1,
        0,
        0,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("network", ["cnn", "lstm", "feedforward", "bilstm"])
def test_each_network_learns_which_unit_is_strong(tmp_path, network):
    settings = DetectorSettings(network=network, size=16, epochs=25, frames=80, dropout=0.1, learning_rate=0.01)
    parts = []
    for strong in range(7):
        samples, words = utterance(strong)
        first, stop = (100 * words.start).astype(int), (100 * words.end).astype(int)
        parts.append(Utterance(describe_block(samples, 16000)).samples(first, stop, WORDS, settings))
    samples, truth = Samples.stacked(parts * 4), np.tile(np.eye(7, 8, dtype=int).ravel(), 4)
    detector = train_detector(samples, truth, 2, settings, 0, tmp_path / "network.onnx")
    assert np.array_equal(detector(samples).probability > 0.5, truth)


def test_detectors_with_different_extra_rows_work_together(tmp_path):
    samples, words = utterance(4)
    soundfile.write(tmp_path / "a.wav", samples, 16000)
    detectors, truth = {}, np.tile(np.eye(8, dtype=int)[4], 4)
    for event, feature_set in (("accent", "D"), ("phrase", "F")):
        settings = DetectorSettings(network="bilstm", set=feature_set, size=4, epochs=1)
        heard = Utterance(describe_block(samples, 16000, FEATURE_SETS[feature_set].extra))
        units = heard.samples((100 * words.start).astype(int), (100 * words.end).astype(int), WORDS, settings)
        trained = train_detector(Samples.stacked([units] * 4), truth, 2, settings, 0, tmp_path / f"{event}.onnx")
        detectors[event] = StoredDetector(tmp_path / f"{event}.onnx", settings, trained.learned)

    def probabilities(*events):
        (folder := tmp_path / "_".join(events)).mkdir()
        StoredEvents([], {event: detectors[event] for event in events}).write(folder)
        (marked,) = load_events(folder).annotate([replace(words, audio=AudioSource(str(tmp_path / "a.wav")))])
        return [marked.annotations[f"{event}_prob"].tolist() for event in events]

    assert probabilities("accent", "phrase") == probabilities("accent") + probabilities("phrase")


def test_the_imbalance_grows_to_the_real_one():
    truth = np.arange(2100) % 21 == 0
    sizes = [len(epoch_rows(truth, progress, True, np.random.default_rng(0))) for progress in (0, 0.5, 1)]
    assert sizes[0] == 300 and sizes[0] < sizes[1] < sizes[2] == 2100


def test_tobi_labels(samples):
    assert list(map(accent_type, ["H*", "!H*", "L*", "L+!H*", "L*+H", "H+!H*", "L-H%"])) == [1, 2, 3, 4, 5, 2, 0]
    transcript = read_tobi(samples / "tobi/msajc003.TextGrid")
    marked = {
        name: [transcript.words[at] for at in np.flatnonzero(transcript.annotations[name])]
        for name in ("accent", "phrase")
    }
    assert marked == {"accent": ["amongst", "friends", "considered", "beautiful"], "phrase": ["friends", "beautiful"]}
