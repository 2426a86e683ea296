"""The detectors' recipe, on a ToBI-style corpus of synthetic speech, and its settings."""

import importlib
import re
import shutil
import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import soundfile
from conftest import ROOT, voice
from praatio import textgrid

import prosody
from prosody.plumbing import model_folder
from prosody.recipe.config import load_config

RATE, WORDS, ACCENTS = 16000, 8, 3
VOCABULARY = ["she", "bought", "a", "new", "red", "car", "last", "week", "in", "town"]
SPEAKERS = {"ann": 190, "bob": 110, "cy": 140, "di": 220}  # their pitch
CLIPS_EACH = 5
QUICK = """
detectors:
  accent_duration_only: null
  accent_types: null
  phrase_duration_only: null
  phrase: null
  accent: {folds: [2, 1], size: 16, frames: 80}
"""


def synthesise(path, pitch, random):
    """Write a clip and its TextGrid, and return its accents. They are on random words, and higher and louder but no
    longer, so that only the audio tells them."""
    accents = sorted(random.choice(WORDS, ACCENTS, replace=False).tolist())
    silence = np.zeros(RATE // 5)
    parts, words, tones = [silence], [], []
    for number, word in enumerate(random.choice(VOCABULARY, WORDS)):
        shape = np.hanning(int(RATE * random.uniform(0.18, 0.3)))
        semitones, gain = (5, 2.0) if number in accents else (0, 0.8)
        start = sum(map(len, parts)) / RATE
        parts.append(gain * np.sqrt(shape) * voice(pitch * 2 ** (semitones * shape / 12)))
        end = sum(map(len, parts)) / RATE
        words.append((start, end, str(word)))
        if number in accents:
            tones.append(((start + end) / 2, "H*"))
    samples = np.concatenate([*parts, silence])
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path.with_suffix(".wav"), samples + random.normal(0, 2e-4, len(samples)), RATE)
    grid, length = textgrid.Textgrid(), len(samples) / RATE
    grid.addTier(textgrid.IntervalTier("words", words, 0, length))
    grid.addTier(textgrid.PointTier("tones", [*tones, (end, "L-L%")], 0, length))
    grid.save(str(path.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)
    return accents


class Recipe(NamedTuple):
    folder: Path
    config: Path

    def run(self, *options):
        command = [ROOT / "run.sh", "--corpus", self.folder.name, "--config", self.config, "--nj", "1", *options]
        return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def recipe(tmp_path):
    """With the ToBI config as its default."""
    folder = ROOT / "egs" / f"test_{uuid.uuid4().hex[:8]}"
    (folder / "conf").mkdir(parents=True)
    shutil.copy(ROOT / "egs/accents/conf/tobi.yaml", folder / "conf/default.yaml")
    yield Recipe(folder, tmp_path / "mine.yaml")
    shutil.rmtree(folder)


@pytest.fixture
def events_module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: importlib.import_module(f"local.events.{name}")


def test_a_tobi_corpus_trains_a_detector_that_marks_a_new_speakers_accents(recipe, tmp_path, cli):
    random = np.random.default_rng(0)
    for speaker, pitch in SPEAKERS.items():
        for number in range(CLIPS_EACH):
            synthesise(tmp_path / "corpus" / speaker / f"{speaker}{number}", pitch, random)
    recipe.config.write_text(QUICK)
    done = recipe.run("--corpus-dir", tmp_path / "corpus")
    assert done.returncode == 0, done.stderr
    assert "stage 7, train and cross-validate the detectors" in done.stderr

    rows = re.findall(r"^\| (\w+) +\| +(\d+) \| +([\d.]+) ", done.stdout, re.MULTILINE)
    assert {int(units) for _, units, _ in rows} == {len(SPEAKERS) * CLIPS_EACH * WORDS}
    accuracy = {name: float(figure) for name, _, figure in rows}
    assert accuracy["majority"] == 100 * (1 - ACCENTS / WORDS) and accuracy["accent"] > 90

    final = recipe.folder / "exp/final"
    entry = model_folder.read_card(final)["detectors"]["accent"]
    assert entry["settings"]["size"] == 16 and entry["learned"] == {"threshold": 0.5, "classes": 2, "calibration": None}

    accents = synthesise(tmp_path / "new", 165, random)
    arguments = "annotate", "new.TextGrid", "--audio", "new.wav", "--model", "en-fast"
    marked = cli(*arguments, "--events", final)
    # `accent` also has the focused words, so the probability is what shows this detector's own work.
    assert np.flatnonzero(np.array(marked.column("accent_prob"), float) > 0.5).tolist() == accents
    assert marked.column("accent_prob") != cli(*arguments).column("accent_prob")


def test_a_wrong_setting_stops_the_recipe_before_any_work(recipe):
    recipe.config.write_text("detectors: {accent: {epoch: 3}}")
    done = recipe.run()
    assert done.returncode != 0
    assert done.stderr == "error: detectors.accent: unknown setting epoch; did you mean epochs?\n"
    assert not (recipe.folder / "data").exists()


@pytest.mark.parametrize(
    ("detectors", "message"),
    [
        ({"a": {"network": "rnn"}}, "detectors.a: network is wrong"),
        ({"a": {"epochs": 0}}, "epochs is wrong"),
        ({"a": {"folds": [5]}}, "folds is wrong"),
        ({"a": {"threshold": 0.3}}, "unknown setting threshold"),
        ({"a": {"train_on": "ref"}}, "train_on must be a list"),
        ({"a": {"train_on": ["ref+no_audio"]}}, "needs times and audio"),
        ({"a": {"frames": 17}}, "at least 18 frames"),
        ({"a": {"unit": "utterance"}}, "only the target `focus`"),
        ({"a": {"unit": "utterance", "target": "focus", "cascade": "b"}}, "cascade names b"),
        ({"a": {"use_as": "focus_utterance"}}, "needs a cascade"),
        ({"a": {"use_as": "accent"}, "b": {"use_as": "accent"}}, "b has use_as: accent too"),
        ({"a": {"unit": "pseudo-syllable", "jitter": True}}, "need the unit `word`"),
        ({"final": {}}, "final cannot name a detector"),
    ],
)
def test_wrong_settings_are_named(events_module, detectors, message):
    with pytest.raises(prosody.ProsodyError, match=message):
        events_module("specs").detector_specs(load_config(last={"detectors": detectors}))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("accents/conf/default.yaml", {"accent", "phrase", "focus"}),
        ("accents/conf/tobi.yaml", {"accent", "phrase"}),
        ("focus/conf/default.yaml", {"focus", "focus_utterance"}),
    ],
)
def test_the_recipes_configs_are_sound(events_module, name, expected):
    specs = events_module("specs").detector_specs(load_config([ROOT / "egs" / name]))
    used = {spec.use_as for spec in specs.values()} - {None}
    assert used == expected


def test_cells_hold_out_speakers_and_sentences_together(events_module):
    facts = [events_module("facts").Facts("corpus", who, what) for who in "abcdef" for what in "uvwxyz"]
    spec = events_module("specs").DetectorSpec(folds=(3, 3), cells=(0, 1, 2))
    cells = list(events_module("cells").cells(facts, np.ones(len(facts), bool), spec))
    assert np.sum([cell.test for cell in cells], axis=0).tolist() == [1] * len(facts)

    def met(is_chosen):
        return {value for own, chosen in zip(facts, is_chosen) if chosen for value in (own.speaker, own.sentence)}

    for cell in cells:
        assert met(cell.train) and not met(cell.train) & met(cell.test)
