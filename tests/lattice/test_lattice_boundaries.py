"""Sentence units in lattices, and rescoring."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from ngram_texts import with_boundaries
from small_lattices import TALK_WORDS, VOCABULARY, lattices, paths, talk_lattices, total, weights

from prosody.formats.segments import Segment
from prosody.lattice.boundaries import LatticeSegmenter, Pruning
from prosody.lattice.graph import build
from prosody.lattice.jobs import best_paths, segment_lattices
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.streams import streams
from prosody.lattice.symbols import Symbols
from prosody.training.estimate import estimate


@given(lattices("a"), lattices("b"))
def test_posteriors_equal_brute_force_across_the_cut(en_fast, first, second):
    symbols, segmenter = Symbols(VOCABULARY), LatticeSegmenter(en_fast, Pruning(1e3, 200, 500))
    ((stream, _),) = streams([first, second], symbols, {"a": Segment("r", 0, None), "b": Segment("r", 9, None)})
    found = np.concatenate(list(segmenter.log_odds(stream, [np.zeros(len(first)), np.zeros(len(second))])))
    lm, mass = en_fast.parts["hmm_words"].lm, np.zeros((2, len(found)))
    words, cost = symbols.spell(np.append(first.word, second.word)), np.append(first.cost, second.cost)
    cost += [0 if word in ("<eps>", "[noise]") else lm.score(lm.encode([word])[None])[0] for word in words]
    for one, other in itertools.product(paths(first), paths(second)):
        path = [*one, *np.add(other, len(first))]
        spoken = [arc for arc in path if words[arc] not in ("<eps>", "[noise]")]
        for events in itertools.product([0, 1], repeat=len(spoken)):
            ids = np.append(
                [-1] * lm.order,
                lm.encode(["<SU>", *with_boundaries([words[arc] for arc in spoken], events)]),
            )
            mass[events, spoken] += math.exp(
                lm.score(np.lib.stride_tricks.sliding_window_view(ids, lm.order))[2:].sum() - cost[path].sum()
            )
    spoken = mass.sum(axis=0) > 0
    assert 1 / (1 + np.exp(-found[spoken])) == pytest.approx(mass[1, spoken] / mass[:, spoken].sum(axis=0), abs=1e-4)


@given(lattices())
def test_word_paths_keep_their_best_weight_or_their_sum(en_fast, lattice):
    for keep_sums, combine in ((False, min), (True, total)):
        (result,) = segment_lattices([lattice], symbols := Symbols(VOCABULARY), en_fast, keep_sums=keep_sums)
        assert weights(result, symbols, combine) == pytest.approx(weights(lattice, symbols, combine))
        assert (result.word == symbols.id_of("<SU>")).sum() == np.isin(lattice.word, [1, 2, 4, 5]).sum()


@pytest.mark.parametrize("name", ["en", "en_fast"])
def test_a_single_path_gets_the_models_own_posteriors(request, name):
    model, symbols = request.getfixturevalue(name), Symbols(VOCABULARY)
    found, segments = talk_lattices(rival=False)
    (best,) = best_paths(list(segment_lattices(found, symbols, model, segments)), symbols, segments)
    assert (best.words, best.start.tolist(), best.end.tolist()) == (
        TALK_WORDS.words,
        TALK_WORDS.start.tolist(),
        TALK_WORDS.end.tolist(),
    )
    assert best.su_prob == pytest.approx(model.segment(TALK_WORDS).su_prob, abs=1e-3)
    assert not best.su[10], "a sentence does not end because its lattice does"


@given(lattices())
def test_an_lm_is_put_in_and_taken_out_exactly(lattice):
    symbols, lm = Symbols(VOCABULARY), estimate([TALK_WORDS.words[:6], TALK_WORDS.words[3:]], 3)
    with_lm = rescored(lattice, words_in(lm, lattice, symbols), lm)
    for words, cost in weights(with_lm, symbols).items():
        ids = np.append([-1], lm.encode(["<s>", *(word for word in words if word != "[noise]"), "</s>"]))
        assert cost == pytest.approx(
            weights(lattice, symbols)[words] - lm.score(np.lib.stride_tricks.sliding_window_view(ids, 3)).sum(),
            abs=1e-4,
        )
    kept = weights(without_lm(with_lm, words_in(lm, with_lm, symbols), lm)[0], symbols)
    assert kept == pytest.approx({words: weights(lattice, symbols)[words] for words in kept}, abs=1e-4)


def test_rescoring_can_change_the_words(en_fast):
    found, segments = talk_lattices()
    wrong = replace(
        found[0],
        graph=np.where(found[0].src == 8, np.where(found[0].word == len(VOCABULARY) - 1, 0.0, 9.0), found[0].graph),
    )
    for rescore, word in ((False, "uh"), (True, "you")):
        results = list(
            segment_lattices([wrong, found[1]], symbols := Symbols(VOCABULARY), en_fast, segments, rescore=rescore)
        )
        best = best_paths(results, symbols, segments)[0]
        assert best.words[3:5] == ["thank", word] and best.su[2]


def test_a_dense_lattice_expands_within_bounds(en_fast):
    src, word = np.repeat(np.arange(200), 20), np.tile(np.arange(1, 21), 200)
    dense = build("dense", [[*src, 200], [*(src + 1), -1], [*word, 0], np.zeros(4001), np.zeros(4001)], 0)
    (result,) = segment_lattices([dense], Symbols(VOCABULARY), en_fast, rescore=True)
    assert len(result) <= 65 * len(dense)
