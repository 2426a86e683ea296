"""`prosody adapt` on texts that match the recognised words well, in part, or not at all."""

from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, ctm_text, timed

import prosody

PARAGRAPHS = (ROOT / "egs/demo/corpus/script.txt").read_text().split("\n\n")


def misheard(text, rate):
    random = np.random.default_rng(0)
    return timed(" ".join(word if random.random() > rate else "uh" for word in text.split()), pause=0.2)


def test_the_text_of_another_recording_is_refused(cli):
    Path("corrected.txt").write_text(" ".join(PARAGRAPHS[:6]))
    Path("other.ctm").write_text(ctm_text(misheard(" ".join(PARAGRAPHS[6:]), 0)))
    result = cli("adapt", "corrected.txt", "--recognised", "other.ctm", "--model", "en-fast", "-o", "mine")
    assert result.status == 1 and "does not match" in result.err and not Path("mine").exists()


@pytest.mark.parametrize("error_rate", [0, 0.35])
def test_only_the_corrected_part_of_a_recording_is_learned_from(en_fast, tmp_path, error_rate):
    corrected = prosody.Transcript.from_words(" ".join(PARAGRAPHS[2:6]))
    before, after = prosody.adapt(en_fast, [corrected], tmp_path / "mine", [misheard(" ".join(PARAGRAPHS), error_rate)])
    assert 0.7 * len(corrected) < before.words <= 1.05 * len(corrected) and after.f >= before.f


@pytest.mark.parametrize("first", range(0, 12, 2))
def test_no_model_is_worse_in_cross_validation(en, tmp_path, first):
    corrected = prosody.Transcript.from_words(" ".join(PARAGRAPHS[first : first + 2]))
    before, after = prosody.adapt(en, [corrected], tmp_path / "mine")
    assert after.f >= before.f and after.nist <= before.nist


def test_adapting_to_a_house_style(cli):
    paragraphs = [paragraph.replace(", and ", ". And ") for paragraph in PARAGRAPHS]
    Path("corrected.txt").write_text(" ".join(paragraphs[:9]))
    Path("later.txt").write_text(" ".join(paragraphs[9:]))
    assert "cross-validated" in cli("adapt", "corrected.txt", "--model", "en-fast", "-o", "mine").out
    later = prosody.read("later.txt")
    before, after = (
        prosody.score(later, prosody.load_model(name).segment(later, input_marks="ignore"))
        for name in ("en-fast", "mine")
    )
    assert after.f > before.f + 3
    assert "exists already" in cli("adapt", "corrected.txt", "-o", "mine").err
