"""Folders of event models, of both formats."""

import shutil

import pytest
import yaml

import prosody
from prosody.events.annotate import Events
from prosody.events.settings import Learned
from prosody.events.stored import StoredEvents
from prosody.plumbing import model_folder

FORMAT_1_FOCUS = {"threshold": 0.3, "classes": 2, "unit": "pseudo-syllable", "network": "bilstm", "size": 12}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder.find("events"), tmp_path / "mine")


def change_card(folder, **changes):
    card = yaml.safe_load((folder / "model.yaml").read_text())
    (folder / "model.yaml").write_text(yaml.safe_dump(card | changes))


def test_a_card_of_format_1_is_parted_into_settings_and_what_was_learned(folder):
    change_card(folder, format=1, detectors={"focus": FORMAT_1_FOCUS})
    focus = StoredEvents.read(folder).detectors["focus"]
    assert focus.learned == Learned(threshold=0.3, classes=2)
    assert (focus.settings.unit, focus.settings.network, focus.settings.size) == ("pseudo-syllable", "bilstm", 12)


def test_a_model_written_anew_has_format_2_and_the_same_probabilities(cli, talk, tmp_path):
    (tmp_path / "new").mkdir()
    StoredEvents.read(model_folder.find("events")).write(tmp_path / "new")
    card = model_folder.read_card(tmp_path / "new")
    assert card["format"] == 2 and set(card["detectors"]) == {"accent", "phrase", "focus"}
    assert set(card["detectors"]["focus"]["learned"]) == {"threshold", "classes", "calibration"}
    assert "threshold" not in card["detectors"]["focus"]["settings"]
    packaged = cli("annotate", "talk.ctm", "--audio", "talk.wav")
    assert len(set(packaged.column("accent_prob"))) > 5
    assert cli("annotate", "talk.ctm", "--audio", "talk.wav", "--events", "new") == packaged


def test_a_users_focus_detector_gets_neither_the_packaged_calibration_nor_anothers_cascade(folder, tmp_path):
    packaged, gated = StoredEvents.read(folder).detectors, tmp_path / "gated"
    gated.mkdir()
    StoredEvents([], packaged | {"focus_utterance": packaged["focus"]}).write(gated)
    change_card(folder, format=1, detectors={"focus": FORMAT_1_FOCUS})
    detectors = Events(gated, folder).detectors
    assert set(detectors) == {"accent", "phrase", "focus"}
    assert packaged["focus"].learned.calibration and not detectors["focus"].learned.calibration


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 1, "detectors": {"focus": {"set": "G"}}}, "focus: set is wrong"),
        ({"format": 2, "detectors": {"focus": {"settings": {}}}}, "does not list its detectors"),
        ({"job": "compounds"}, "not a model of prosodic events"),
    ],
)
def test_a_wrong_card_is_refused(folder, changes, message):
    change_card(folder, **changes)
    with pytest.raises(prosody.ProsodyError, match=message):
        prosody.load_events(folder)
