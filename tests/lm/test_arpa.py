"""ARPA files, with KenLM as the oracle."""

import math

import pytest
from ngram_texts import SCRIPT, log_prob

from prosody.lm.arpa import read_arpa, write_arpa
from prosody.lm.hidden_event import event_scores
from prosody.lm.kenlm_model import KenlmModel
from prosody.plumbing.errors import ProsodyError
from prosody.training.estimate import estimate


@pytest.mark.parametrize("order", [2, 3, 4])
def test_kenlm_reads_our_arpa_and_scores_alike(tmp_path, order):
    kenlm = pytest.importorskip("kenlm")
    table = estimate(SCRIPT[:150], order)
    write_arpa(table, path := tmp_path / "lm.arpa")
    theirs, again = kenlm.Model(str(path)), read_arpa(path)
    for line in SCRIPT[140:170]:
        ours = log_prob(table, ["<s>", *line, "</s>"]).sum()
        assert ours / math.log(10) == pytest.approx(theirs.score(" ".join(line)), abs=1e-3)
        assert log_prob(again, ["<s>", *line, "</s>"]).sum() == pytest.approx(ours, abs=1e-3)
    assert event_scores(KenlmModel(path), SCRIPT[160], "</s>") == pytest.approx(
        event_scores(table, SCRIPT[160], "</s>"), abs=1e-4
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\\data\\\n\\1-grams:\n-1 a\n", "no .end"),
        ("\\data\\\n\\1-grams:\nx a\n", "line 3"),
        ("\\1-grams:\n-1 a\n\\2-grams:\n-1 b a\n", "history"),
    ],
)
def test_bad_arpa_files_are_refused(tmp_path, content, message):
    (tmp_path / "lm.arpa").write_text(content)
    with pytest.raises(ProsodyError, match=message):
        read_arpa(tmp_path / "lm.arpa")
