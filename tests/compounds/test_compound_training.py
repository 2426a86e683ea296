import itertools

import numpy as np
import pytest

from prosody.compounds.joiner import Joiner
from prosody.compounds.joint_features import PairInContext, pairs_in_context
from prosody.plumbing.errors import ProsodyError
from prosody.training.compounds.gold import Gold, read_gold
from prosody.training.compounds.joiner import fit_joiner, with_pause_weights
from prosody.training.compounds.splitter import fit_splitter
from prosody.training.compounds.text import noun_counts, word_counts

NOUNS = "haus garten wasser winter stadt wald boot baum feuer stein".split()
SPLITS = {first + second: [first, second] for first, second in itertools.permutations(NOUNS, 2)}
TEXT = [["Das", word.capitalize(), "ist", "neu"] for word in [*SPLITS, *NOUNS] * 8 if word != "steinboot"]


@pytest.fixture(scope="module")
def joiner():
    return fit_joiner(TEXT, SPLITS)


def test_a_pair_has_its_neighbours():
    assert pairs_in_context(["a", "b", "c"]) == [PairInContext("", "a", "b", "c"), PairInContext("a", "b", "c", "")]
    assert pairs_in_context(["a"]) == pairs_in_context([]) == []


def test_gold_rows_give_cuts_and_simple_words(tmp_path):
    rows = [
        "Arbeitszimmer Arbeit Zimmer",
        "Schulbus Schule Bus",
        "Arbeiter Arbeit er",
        "Aalbeere Beere Alant",
        "-in i n",
    ]
    (tmp_path / "gold.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    assert read_gold(tmp_path / "gold.tsv") == Gold(
        cuts={"arbeitszimmer": 7, "schulbus": 5},
        nouns={"arbeitszimmer"},
        simple={"arbeit", "arbeiter", "zimmer", "schule", "beere", "alant"},
    )


def test_a_saved_joiner_joins_a_compound_that_it_never_saw(joiner, tmp_path):
    joiner.save(tmp_path)
    odds = Joiner.load(tmp_path).log_odds(pairs_in_context(["das", "stein", "boot", "ist", "neu"]))
    assert (odds > 0).tolist() == [False, True, False, False]


def test_pauses_count_as_the_speech_shows(joiner):
    pairs = [PairInContext("das", "stein", "boot", "ist")] * 100
    pauses = np.tile([0.0, 0.1], 50)
    tuned = with_pause_weights(joiner, pairs, pauses, is_joined=pauses == 0)
    assert np.array_equal(tuned.log_odds(pairs, pauses) > 0, pauses == 0)


def test_too_little_to_learn_from_is_an_error():
    with pytest.raises(ProsodyError, match="no compounds to learn from"):
        fit_joiner(TEXT, {})
    with pytest.raises(ProsodyError, match="right and wrong cuts"):
        fit_splitter(word_counts(TEXT), noun_counts(TEXT), Gold({}, set(), set()))
