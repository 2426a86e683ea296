"""Model folders. format_1/ has a part of every kind, and was written by release 0.1.0, as were its probabilities."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import prosody
from prosody.segmenters.kinds import KINDS
from prosody.segmenters.stored import copy_model

OLD = Path(__file__).with_name("format_1")
PROBABILITIES = json.loads(Path(__file__).with_name("format_1_probabilities.json").read_text())


@pytest.mark.parametrize("rewritten", [False, True])
def test_a_folder_of_format_1_gives_the_same_probabilities(cli, talk, tmp_path, rewritten):
    (tmp_path / "new").mkdir()
    copy_model(OLD, tmp_path / "new", {})
    model, words = (
        prosody.load_model(tmp_path / "new" if rewritten else OLD),
        replace(talk, speakers=["ann"] * len(talk)),
    )
    assert model.card["format"] == (2 if rewritten else 1)
    assert {entry["kind"] for entry in model.card["parts"].values()} == set(KINDS)
    for name, expected in PROBABILITIES.items():
        model.segmenter = model.parts[name]
        # The network's 8-bit products differ a little between processors.
        tolerance = 0.02 if name in ("neural", "product", "heard", model.card["segmenter"]) else 1e-4
        assert model.segment(words, audio="talk.wav").su_prob == pytest.approx(expected, abs=tolerance), name


def test_what_was_learned_is_kept_apart_from_what_was_set(tmp_path):
    copy_model(OLD, tmp_path, {})
    hmm = yaml.safe_load((tmp_path / "model.yaml").read_text())["parts"]["hmm"]
    assert hmm["settings"] == {"text": "hmm_words", "prosody": "trees"} and set(hmm["learned"]) == {"weight", "bias"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"settings": {"ordre": 3}}, "did you mean order"),
        ({"kind": "os.system"}, "unknown kind"),
        ({"sets": 1}, "damaged"),
    ],
)
def test_a_card_is_checked_as_it_is_read(tmp_path, change, message):
    copy_model(OLD, tmp_path, {})
    card = yaml.safe_load((tmp_path / "model.yaml").read_text())
    card["parts"]["hmm_words"] |= change
    (tmp_path / "model.yaml").write_text(yaml.safe_dump(card, sort_keys=False))
    with pytest.raises(prosody.ProsodyError, match=message):
        prosody.load_model(tmp_path)
