"""steps/package_models.py, on scratch recipes whose models are copies of small packaged ones."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from conftest import ROOT, TALK, timed

import prosody
from prosody.events.stored import StoredEvents
from prosody.plumbing import model_folder
from prosody.segmenters.stored import copy_model

FIGURES = {"ber": 4.26, "nist": 41.04, "f": 78.96, "p": 0.5}


@pytest.fixture
def package(tmp_path):
    def run(*names):
        places = ["--egs", tmp_path / "egs", "--into", tmp_path / "models"]
        command = [sys.executable, ROOT / "steps/package_models.py", *places, *names]
        return subprocess.run(command, capture_output=True, text=True)

    (tmp_path / "models").mkdir()
    return run


def new_folder(path):
    path.mkdir(parents=True)
    return path


def english_recipe(tmp_path, packaged, model):
    """The model as a recipe leaves it: with by-products, and without what only the package's card says."""
    folder = new_folder(tmp_path / "egs/english/exp" / model)
    copy_model(model_folder.find(packaged), folder, {"trained_on": [{"data": "ami/ref"}]})
    card = model_folder.read_card(folder)
    model_folder.write_card(
        folder, {key: card[key] for key in card if key not in ("guard_titles", "licence", "scores")}
    )
    (new_folder(folder / "training") / "curve.tsv").write_text("1\n")
    results = {"ami/ref": {"models": {model: FIGURES, "pause": dict.fromkeys(FIGURES, 0)}}}
    (new_folder(folder.parent / "results") / "results.json").write_text(json.dumps(results))


@pytest.mark.parametrize(
    ("name", "model", "pretrained"),
    [("en-fast", "final_fast", []), ("en", "final", ["sentence-transformers/all-MiniLM-L12-v2"])],
)
def test_an_english_model_gets_its_scores_and_credits(package, tmp_path, name, model, pretrained):
    english_recipe(tmp_path, name, model)
    assert package(name).stderr == ""
    folder = tmp_path / "models" / name
    made = prosody.load_model(folder)
    assert made.card["format"] == 2 and "CC BY-SA" in made.card["licence"]
    assert made.card["scores"] == {"ami/ref": {"ber": 4.3, "nist": 41.0, "f": 79.0}}
    assert [entry["data"] for entry in made.card["trained_on"]] == ["ami/ref", *pretrained]
    assert {path.name for path in folder.iterdir()} == {"model.yaml", "norms.json", "parts"}
    words = timed(TALK)
    assert made.segment(words).su_prob.tolist() == prosody.load_model(name).segment(words).su_prob.tolist()


def test_the_event_recipes_become_one_model(package, tmp_path):
    whole = StoredEvents.read(model_folder.find("events"))
    credits = [{"data": "accents/ref"}, {"data": "focus/ref"}]
    StoredEvents(credits, whole.detectors).write(new_folder(tmp_path / "egs/accents/exp/final"))
    replace(whole, trained_on=credits[1:], detectors={}).write(new_folder(tmp_path / "egs/questions/exp/final"))
    assert package("events").stderr == ""
    made = StoredEvents.read(tmp_path / "models/events")
    assert made.intonation == whole.intonation
    assert [entry["data"] for entry in made.trained_on] == ["accents/ref", "focus/ref"]
    for name, (network, settings, learned) in whole.detectors.items():
        own = made.detectors[name]
        assert (own.network.read_bytes(), own.settings, own.learned) == (network.read_bytes(), settings, learned)


def test_the_compound_model_is_copied_without_by_products(package, tmp_path):
    source = shutil.copytree(model_folder.find("de"), tmp_path / "egs/german/exp/compounds")
    (source / "results.md").write_text("a table\n")
    assert package("de").stderr == ""
    assert {path.name for path in (tmp_path / "models/de").iterdir()} == {"model.yaml", "parts"}
    assert model_folder.read_card(tmp_path / "models/de")["checksums"] == model_folder.read_card(source)["checksums"]


def test_a_missing_model_leaves_the_packaged_one(package, tmp_path):
    (new_folder(tmp_path / "models/en") / "model.yaml").write_text("as before")
    done = package("en")
    assert done.returncode == 1 and "english/exp/final" in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "models/en/model.yaml").read_text() == "as before"
    assert "fr is none of en, en-fast, multi, de, events" in package("fr").stderr
