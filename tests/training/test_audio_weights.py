"""The weights that audio gets on top of another model."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import prosody
from prosody.features.norms import Norms
from prosody.features.observation import Observation
from prosody.features.table import FeatureTable
from prosody.listener.evidence import Heard
from prosody.segmenters.base import Segmenter
from prosody.segmenters.settings import ListeningSettings, Settings
from prosody.training import listening
from prosody.training.data import Example, TrainingData
from prosody.transcripts.transcript import AudioSource

SIZE = 4000


class Unsure(Segmenter):
    def predict(self, observation):
        return np.full(len(observation), 0.3)


@pytest.mark.parametrize("teacher", [None, "whisper"])
def test_a_cue_that_only_the_teacher_hears_gets_a_weight(teacher, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    marked, heard = random.normal(size=(2, SIZE)).astype(np.float32)
    features = FeatureTable(SIZE, {"f0.level": heard * 0, "RMS.reset": marked, "f0.reset": heard})
    words = prosody.Transcript.from_words(["word"] * SIZE)
    talk = replace(words, su=(marked + random.normal(size=SIZE) > 1).astype(np.int8), audio=AudioSource("talk.wav"))
    listener = SimpleNamespace(hear=lambda *_: Heard(3 * heard, *np.zeros((3, SIZE))))
    monkeypatch.setattr(listening, "load_listener", lambda name: name and listener)
    data = TrainingData([Example("ref", talk, Observation(talk.words, features))], [], Norms(), tmp_path)
    settings = ListeningSettings(teacher=teacher, scales={"RMS.reset": 1.0, "f0.reset": 1.0})
    part = listening.train(settings, {"neural": Unsure(Settings(), {})}, data, tmp_path)
    of_marked, of_heard = part.learned.boundary.weights
    assert of_marked > 0.5 and (of_heard > 0.5 if teacher else abs(of_heard) < 0.2)
