"""LibriSpeech's prominence labels, the parts of a split, and the calibration of focus."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from conftest import TALK, speech, timed, voice

import prosody
from local.events.clips import Clip
from local.events.cross_validation import cross_validate
from local.events.facts import UNKNOWN, Facts
from local.events.jitter import jittered
from local.events.label_prominence import labelled, read_chapters
from local.events.made_emphasis import emphasised
from local.events.rules import by_rules
from local.events.running_speech import CONTENT_SHARE, FUNCTION_SHARE, Marks, calibrated
from local.events.specs import DetectorSpec
from local.events.trainer import Trainer
from prosody.acoustics.spectrum import F0, RMS, describe_block
from prosody.events.inputs import Utterance
from prosody.events.settings import DetectorSettings
from prosody.plumbing.records import changed
from prosody.transcripts.transcript import AudioSource

LABELS = """<file>\t61_7_000002_000000.txt
Then\t1\t0\t0.9\t0.0
he\t0\t0\t0.0\t0.0
went\t0\t1\t0.1\t0.8
home\t2\t2\t2.0\t2.0
.\tNA\tNA\tNA\tNA
<file>\t61_7_000001_000000.txt
He\t0\t0\t0.3\t0.0
hoped\t2\t2\t4.2\t1.7
,\tNA\tNA\tNA\tNA
for\t0\t1\t0.0\t0.8
stew\t1\t2\t1.0\t1.5
"""


def test_labels_go_to_the_matching_words_of_a_chapter(tmp_path):
    (tmp_path / "labels.txt").write_text(LABELS)
    texts = ["he hoped for stew", "and he slept", "so then he went home"]
    passages = [prosody.Transcript.from_words(text, recording=text) for text in texts]
    passages[0] = replace(passages[0], scored=np.array([True, True, True, False]))
    first, last = labelled(passages, read_chapters(tmp_path / "labels.txt")["61-7"])
    assert first.annotations["accent"].tolist() == [0, 1, 0, 1]
    assert first.annotations["phrase"].tolist() == [0, 1, 0, UNKNOWN]
    assert last.annotations["accent"].tolist() == [UNKNOWN, 1, 0, 0, 1]


def test_a_file_of_other_labels_is_refused(tmp_path):
    (tmp_path / "labels.txt").write_text("<file>\ta.txt\nword\t1\n")
    with pytest.raises(prosody.ProsodyError, match="2.*two levels"):
        read_chapters(tmp_path / "labels.txt")


def test_the_rules():
    words = prosody.Transcript.from_words("the red car is here", [0, 1, 2.5, 3, 4], [1, 2, 3, 4, 5], language="en")
    assert by_rules(words, "accent")["function words"].tolist() == [0, 1, 1, 0, 1]
    phrases = {name: said.tolist() for name, said in by_rules(words, "phrase").items()}
    assert phrases == {"function words": [0, 0, 1, 0, 1], "pause": [0, 1, 0, 0, 1]}


def test_jitter_keeps_words_near_their_places_and_untimed_words_untimed():
    words = timed(TALK)
    words.start[3] = words.end[3] = np.nan
    for copy in jittered(words, np.random.default_rng(0)):
        assert np.flatnonzero(np.isnan(copy.start)).tolist() == [3]
        assert 0.01 < np.nanmax(np.abs(copy.start - words.start)) < 0.3
        assert np.nanmin(copy.end - copy.start) > 0 <= np.nanmin(copy.start)


@pytest.mark.parametrize("seed", range(5))
def test_made_emphasis_is_labelled_where_it_is_heard(seed):
    syllable = voice(np.full(3200, 130.0)) * np.hanning(3200)
    neutral = Utterance(describe_block(np.tile(syllable, 8).astype(np.float32), 16000))
    before = neutral.frames.copy()
    copy, is_strong = emphasised(neutral, np.random.default_rng(seed))
    assert np.array_equal(neutral.frames, before) and copy.size > neutral.size
    assert len(is_strong) == 8 and is_strong.sum() in (1, 2)
    for row in (F0, RMS):
        at_nuclei = copy.frames[row, copy.syllables.nucleus]
        assert at_nuclei[is_strong].min() > at_nuclei[~is_strong].max()


def test_a_test_part_is_scored_once_and_never_trained_on(tmp_path):
    """Its labels are the opposite of the training part's, and it has more clips."""
    words = timed(TALK)
    soundfile.write(tmp_path / "a.wav", speech(words), 16000)
    words = replace(words, audio=AudioSource(str(tmp_path / "a.wav")), language="en")
    is_content = by_rules(words, "accent")["function words"]
    clips = [
        Clip(replace(words, recording=str(number), annotations={"accent": labels}), Facts("corpus", part=part))
        for number, (part, labels) in enumerate([("train", is_content), *[("test", ~is_content)] * 3])
    ]
    folder = SimpleNamespace(clips=lambda dataset: clips)
    settings = DetectorSettings(network="none", function_words=True, epochs=20, learning_rate=0.03, dropout=0.0)
    spec = DetectorSpec(settings, hold_out="test", jitter=True, rules=True)
    trainer = Trainer(folder, spec, None, 0)
    held_out = cross_validate(trainer, spec, tmp_path / "network.onnx")
    assert [decision.said for decision in held_out.decisions] == held_out.rules["function words"]
    assert held_out.rules["function words"] == is_content.tolist() * 3

    final, units = trainer.train(np.ones(len(clips), bool), tmp_path / "network.onnx")
    assert np.array_equal(final(units.samples.take(slice(len(words)))).probability > 0.5, is_content)
    assert len(Trainer(folder, changed(spec, hold_out="speaker"), None, 0).clips) == 1


@pytest.mark.parametrize("seed", range(5))
def test_calibration_makes_focus_as_rare_as_asked_in_the_liveliest_set(seed):
    random, size = np.random.default_rng(seed), 5000
    sets = [Marks(None, None, scale * random.random(size), random.random(size) < 0.4) for scale in (0.5, 0.9)]
    learned = calibrated(sets)
    lively = sets[1]
    weight = np.where(lively.is_function_word, learned.calibration.function_word_weight, 1)
    is_marked = lively.focus_prob * weight > learned.threshold
    assert (is_marked & ~lively.is_function_word).mean() == pytest.approx(CONTENT_SHARE, abs=2 / size)
    assert (is_marked & lively.is_function_word).mean() == pytest.approx(FUNCTION_SHARE, abs=2 / size)
