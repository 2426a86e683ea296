"""The choice of a packaged model by the input's language. A copy of `en-fast` stands in for `multi`."""

from pathlib import Path

import pytest
from conftest import ROOT

import prosody
from prosody.applying import model
from prosody.plumbing import model_folder
from prosody.segmenters.stored import copy_model

GERMAN = "guten morgen meine damen und herren wir beginnen heute mit der ersten frage der tagesordnung"
POLISH = "dzień dobry państwu dzisiaj zaczynamy od pierwszego pytania które jest bardzo ważne dla nas wszystkich"


@pytest.fixture
def packaged(tmp_path, monkeypatch):
    facts = {"en": {}, "multi": {"language": "de", "languages": ["de", "fr"], "threshold": 1e-9}}
    for name, own in facts.items():
        (tmp_path / name).mkdir()
        copy_model(ROOT / "prosody/models/en-fast", tmp_path / name, own)
    monkeypatch.setattr(model_folder, "PACKAGED", tmp_path)
    model._packaged.cache_clear()
    yield prosody.load_model()
    model._packaged.cache_clear()


def test_english_does_not_load_the_other_model(packaged):
    result = packaged.segment(prosody.Transcript.from_words("good morning and thank you for coming"))
    assert not result.boundaries.all() and model._packaged.cache_info().currsize == 0


def test_another_language_gets_its_model_and_that_models_threshold(packaged):
    assert packaged.segment(prosody.Transcript.from_words(GERMAN)).boundaries.all()
    assert not packaged.segment(prosody.Transcript.from_words(GERMAN), language="en").boundaries.all()
    stream = packaged.stream()
    sentences = [sentence for word in GERMAN.split() for sentence in stream.push(word)] + stream.flush()
    assert len(sentences) == len(GERMAN.split())


def test_a_language_without_a_model_never_gets_the_english_one(packaged):
    assert packaged.for_speech(prosody.Transcript.from_words(GERMAN))[0].folder.name == "multi"
    with pytest.raises(prosody.ProsodyError, match="Polish.*train one"):
        packaged.for_speech(prosody.Transcript.from_words(POLISH))


def test_a_lattice_in_such_a_language_is_refused(cli):
    arcs = "".join(f"{n} {n + 1} {word} 1,1,{'_'.join('1' * 30)}\n" for n, word in enumerate(POLISH.split()))
    Path("in.txt").write_text(f"utt\n{arcs}{len(POLISH.split())}\n", "utf-8")
    refused = cli("lattice", "segment", "in.txt", "out.txt")
    assert refused.status == 1 and "Polish" in refused.err and not Path("out.txt").exists()
