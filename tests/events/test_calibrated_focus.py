"""How a calibrated detector's probabilities become marks."""

import numpy as np
import pytest
from conftest import TALK, speech, timed

import prosody
from prosody.acoustics.spectrum import describe_block
from prosody.events.function_words import are_function_words
from prosody.events.settings import Calibration, Learned


def marks(words, learned):
    events = prosody.load_events()
    events.detectors["focus"].learned = learned
    return events.mark(words, {None: describe_block(speech(words), 16000)}).annotations


def test_focus_is_weighed_by_accent_and_by_the_kind_of_word():
    words = timed(TALK)
    raw, weighed = marks(words, Learned()), marks(words, Learned(calibration=Calibration(0.25)))
    expected = raw["focus_prob"] * raw["accent_prob"] * np.where(are_function_words(words), 0.25, 1)
    assert expected.any() and weighed["focus_prob"] == pytest.approx(expected)


@pytest.mark.parametrize(("size", "allowed"), [(10, 3), (79, 3), (119, 5)])
def test_only_the_likeliest_word_in_twenty_has_focus(size, allowed):
    words = timed(" ".join((TALK.split() * 10)[:size]))
    said = marks(words, Learned(threshold=0.0, calibration=Calibration(1.0)))
    assert said["focus"].sum() == allowed
    assert said["focus_prob"][said["focus"]].min() >= said["focus_prob"][~said["focus"]].max()


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Did you see the DIE fall?", None, ["Did", "you", "the"]),
        ("die Katze the", "de", ["die"]),
        ("die Katze the", "ja", []),
    ],
)
def test_function_words_are_those_of_the_transcripts_language(text, language, expected):
    words = prosody.Transcript.from_words(text, language=language)
    assert np.array(words.words)[are_function_words(words)].tolist() == expected
