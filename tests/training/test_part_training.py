"""Training each kind of part, on data whose truth is known."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, timed
from hypothesis import given
from hypothesis import strategies as st

from prosody.features.norms import Norms
from prosody.features.observation import Observation, observe
from prosody.features.table import FeatureTable
from prosody.plumbing.logistic import fit_calibration, sigmoid
from prosody.scoring.metrics import calibration_error, count
from prosody.segmenters.kinds import KINDS
from prosody.segmenters.neural.segmenter import lay_windows
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.folds import NO_FOLD, assign_folds
from prosody.training.guises.disguise import all_disguised
from prosody.training.held_out import held_out_posteriors
from prosody.training.kinds import train_part
from prosody.training.tuning import em_weights
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import units_from_marks


def example(seed, size=2500, closer="stop", speaker=None, sign=1):
    """Boundaries follow `closer` four times in five, and have longer pauses. `word.dur` is noise."""
    random = np.random.default_rng(seed)
    ends = random.random(size) < 0.1
    words = np.where(
        random.random(size) < np.where(ends, 0.8, 0.01),
        closer,
        random.choice([*"abcdefghijklmnopqrstuvwxyz", "stop", "halt", "halt"], size),
    ).tolist()
    columns = {"pause.after": random.normal(sign * 1.5 * ends, 1), "word.dur": random.random(size)}
    reference = Transcript.from_words(words, np.arange(size), np.arange(size) + 0.5, str(seed), su=ends.astype(np.int8))
    return Example("ref", reference, Observation(words, FeatureTable(size, columns), speaker and [speaker] * size))


@pytest.fixture
def train(tmp_path):
    def trained(kind, parts=None, examples=None, dev=None, **settings):
        """The part as it is loaded from its files."""
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        data = TrainingData(examples or [example(n) for n in range(5)], dev or [example(5)], Norms(), folder)
        part = train_part(kind, KINDS[kind].settings(**settings), parts or {}, data, folder)
        return type(part)(part.settings, part.parts, part.learned).load(folder)

    return trained


def score(part, *examples):
    examples = examples or (example(9, 20000),)
    return count(labels(examples), observed(examples, part.posteriors) > 0.5)


def test_balanced_ensembles_get_their_priors_back(train):
    trees, test = train("trees", bags=5), example(9, 20000)
    assert len(trees.forests) in (8, 9)
    assert calibration_error(trees.posteriors(test.observation), test.reference.boundaries) < 1.5
    exact = 1.5 * test.observation.features["pause.after"] - 1.5**2 / 2
    assert np.abs(trees.evidence(test.observation) - exact)[np.abs(exact) < 2].mean() < 0.4


def test_each_combination_of_text_and_prosody_beats_both(train):
    parts = {"hmm_words": train("ngram"), "trees": train("trees", bags=5)}
    alone = min(score(part).nist for part in parts.values())
    combined = {
        "hmm": train("hmm", parts),
        "maxent": train("maxent", parts, posteriors=("trees",)),
        "boosting": train("boosting"),
    }
    mixtures = [train(kind, combined, members=tuple(combined)) for kind in ("voting", "interpolation", "product")]
    assert all(score(part).nist < alone - 10 for part in (*combined.values(), *mixtures))


@pytest.mark.parametrize("name", ["trees", "lm", "hmm", "both"])
def test_training_posteriors_come_from_models_that_never_saw_them(train, tmp_path, name):
    noise = [
        replace(example(n), reference=replace(example(n).reference, su=example(n + 50).reference.su)) for n in range(5)
    ]
    parts = {"trees": train("trees", examples=noise, bags=5), "lm": train("ngram", examples=noise, order=4)}
    parts["hmm"] = train("hmm", parts, noise, text="lm")
    parts["both"] = train("interpolation", parts, noise, members=("hmm", "trees"))
    held_out = held_out_posteriors([name], parts, TrainingData(noise, [example(5)], Norms(), tmp_path))[:, 0]
    assert np.corrcoef(observed(noise, parts[name].posteriors), labels(noise))[0, 1] > 0.2
    assert abs(np.corrcoef(held_out, labels(noise))[0, 1]) < 0.04


@given(st.lists(st.one_of(st.none(), st.sampled_from("abcdefg"))), st.integers(1, 5))
def test_folds_keep_groups_whole_and_are_even(groups, count):
    fold_of = dict(zip(groups, folds := assign_folds(groups, count)))
    assert folds == [fold_of[group] for group in groups] and fold_of.pop(None, NO_FOLD) == NO_FOLD
    sizes = np.bincount(np.array(list(fold_of.values()), int), minlength=count)
    assert sizes.max() - sizes.min() <= 1


def test_selection_keeps_the_pause_and_drops_noise(train):
    trees = train("trees", bags=2, select=True)
    assert "pause.after" in trees.learned.features and len(trees.learned.features) < 6
    assert trees.settings.features is None


@pytest.mark.parametrize("weights", ["individual", "global"])
@pytest.mark.parametrize("kind", ["ngram", "trees"])
def test_adaptation_learns_each_speakers_habits(train, kind, weights):
    def speakers(seed):
        return [example(seed, 6000, "stop", "A", 2), example(seed + 1, 6000, "halt", "B", -2)]

    general = train(kind, {}, speakers(0), speakers(2))
    adapted = train(f"adapted_{kind}", {"base": general}, speakers(0), speakers(2), base="base", weights=weights)
    assert score(adapted, *speakers(4)).nist < score(general, *speakers(4)).nist - 2
    assert score(adapted, example(7, speaker="stranger")) == score(general, example(7))


def test_auxiliary_text_and_its_arpa_file_give_one_model(train, tmp_path):
    from_text = train("ngram", files=(str(ROOT / "egs/demo/corpus/script.txt"),))
    from_arpa = train("ngram", files=(str(next(tmp_path.glob("*/lm.arpa.gz"))),))
    words = ["that", "is", "all", "from", "me", "have", "a", "very", "good", "evening"]
    assert from_text.posteriors(Observation.of_text(words))[:-1].argmax() == 4
    assert from_arpa.posteriors(Observation.of_text(words)) == pytest.approx(
        from_text.posteriors(Observation.of_text(words)), abs=1e-4
    )


def test_em_and_calibration_recover_what_made_the_data():
    random = np.random.default_rng(0)
    members, odds = random.random((40000, 2)), random.normal(0, 3, 40000)
    assert em_weights(members, random.random(40000) < members @ [0.7, 0.3]) == pytest.approx([0.7, 0.3], abs=0.02)
    assert fit_calibration(odds, random.random(40000) < sigmoid(0.5 * odds - 1)) == pytest.approx([0.5, -1], abs=0.05)


@given(st.integers(1, 2000), st.sampled_from([(128, 12), (32, 4)]))
def test_windows_decide_each_piece_once_and_away_from_their_edges(size, shape):
    (length, margin), (starts, decided) = shape, lay_windows(size, *shape)
    window = np.searchsorted(decided, np.arange(size), "right") - 1
    place = np.arange(size) - starts[window]
    assert (place >= np.minimum(margin, np.arange(size))).all()
    assert (min(length, size) - 1 - place >= np.minimum(margin, np.arange(size)[::-1])).all()


@given(st.integers(0, 10000))
def test_disguised_recordings_keep_their_labels_on_the_right_words(seed):
    """Each word is told by its number. A boundary is on its own word or, if that was dropped, on the last before it."""
    text = "Sales rose 12% in 2019. Um, that is good news. " * 3
    units = units_from_marks(text.split())
    channels = [
        replace(timed(text, channel=name), text=text.split(), su=units, confidence=100.0 * side + np.arange(len(units)))
        for side, name in enumerate("AB")
    ]
    examples = [Example("ref", *pair) for pair in zip(channels, observe(channels, Norms()))]
    for guise in all_disguised(examples, Norms(), seed, "en"):
        number = guise.reference.confidence.astype(int)
        sentence = number // 100 * 100 + (np.cumsum(units) - units)[number % 100]
        assert guise.reference.boundaries.tolist() == [*(sentence[1:] != sentence[:-1]), True]
        assert not (guise.observation.features["pause.after"] < 0).any()


def test_a_clips_unscored_last_word_teaches_the_lm_nothing():
    clip = Transcript.from_words(["a", "b", "c"], su=np.array([1, 0, 1], np.int8), scored=np.array([True, True, False]))
    assert Example("ref", clip, Observation.of_text(clip.words)).line(clip.words) == ["a", "<SU>", "b"]
