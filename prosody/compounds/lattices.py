"""Recomposing compounds in lattices (Berton 3.2): a new arc with the parts' summed scores, then the word LM."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.compounds.joiner import Joiner, Method
from prosody.compounds.joint_features import PairInContext
from prosody.compounds.model import Compounds, key_of, spelled
from prosody.lattice.graph import Frames, Lattice
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.symbols import Symbols
from prosody.lm import BOUNDARY_TOKEN
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError

MAX_PARTS = 6
BEAM = 10.0  # parts are looked for on paths this close to the best
_PREFERENCE = 0.01  # without a word LM, just enough that a compound beats its own parts
_MAX_NEW = 20  # arcs for each of the lattice's own
_HOPELESS = -4  # the log-odds of a joint below which the LM is not asked for longer words
_MOST_CREDIT = 3  # the log-odds above the threshold that count in favour of an unseen compound


class _Run(NamedTuple):
    arcs: list[int]
    word: str
    weakest: float  # the lowest log-odds of its joints


class _Candidate(NamedTuple):
    run: _Run
    lm_word: int | None  # its id, if the LM knows the compound


def _adjacent(lattice: Lattice, arcs: Array) -> list[tuple[int, int]]:
    """The pairs among these sorted arcs of which the second starts where the first ends."""
    low = np.searchsorted(lattice.src[arcs], lattice.dst[arcs], "left").tolist()
    high = np.searchsorted(lattice.src[arcs], lattice.dst[arcs], "right").tolist()
    listed = arcs.tolist()
    return [(first, second) for first, start, stop in zip(listed, low, high) for second in listed[start:stop]]


def _lm_word(lm: NgramTable, key: str) -> int | None:
    """The compound's id in the LM, which may have it in lower case, as a token, capitalised or in capitals."""
    return next((lm.ids[form] for form in (key, key.casefold(), key.capitalize(), key.upper()) if form in lm.ids), None)


def _joints(
    lattice: Lattice, keys: list[str], usable: Array, excess: Array, joiner: Joiner, method: Method
) -> dict[int, list[tuple[int, float]]]:
    """For each usable arc, those that follow it, each with the log-odds that the two are joined."""
    # A pair's context is its likeliest neighbours, which are assigned last.
    word_into, word_out_of = np.full((2, lattice.states), "", object)
    for arc in usable[np.argsort(-excess[usable], kind="stable")].tolist():
        word_into[lattice.dst[arc]] = word_out_of[lattice.src[arc]] = keys[arc]
    adjacent = _adjacent(lattice, usable)
    pairs = [
        PairInContext(word_into[lattice.src[first]], keys[first], keys[second], word_out_of[lattice.dst[second]])
        for first, second in adjacent
    ]
    distinct = list(dict.fromkeys(pairs))
    odds = dict(zip(distinct, joiner.log_odds(distinct, np.zeros(len(distinct)), method).tolist()))
    joints: dict[int, list[tuple[int, float]]] = {}
    for (first, second), pair in zip(adjacent, pairs):
        joints.setdefault(first, []).append((second, odds[pair]))
    return joints


def _candidates(
    lattice: Lattice, symbols: Symbols, joiner: Joiner, lm: NgramTable | None, method: Method, threshold: float
) -> list[_Candidate]:
    """Runs of arcs that spell a word of `lm`, or that the joiner would join."""
    _, token_numbers = symbols.tokens(lattice.word)
    spellings = zip(symbols.spell(lattice.word), (token_numbers >= 0).tolist())
    keys = [key_of(word) if is_spoken else "" for word, is_spoken in spellings]
    excess = lattice.excess_costs()
    usable = np.flatnonzero(np.array([key.isalpha() for key in keys], bool) & (excess <= BEAM))
    joints = _joints(lattice, keys, usable, excess, joiner, method)
    floor = threshold if lm is None else min(threshold, _HOPELESS)
    runs = [_Run([arc], keys[arc], np.inf) for arc in usable.tolist()]
    found = []
    for _ in range(MAX_PARTS - 1):
        runs = [
            _Run([*run.arcs, arc], run.word + keys[arc], min(run.weakest, odds))
            for run in runs
            for arc, odds in joints.get(run.arcs[-1], [])
        ]
        for run in runs:
            lm_word = None if lm is None else _lm_word(lm, run.word)
            if lm_word is not None or run.weakest > threshold:
                found.append(_Candidate(run, lm_word))
        runs = [run for run in runs if run.weakest > floor]
        runs = sorted(runs, key=lambda run: excess[run.arcs].max())[: _MAX_NEW * len(lattice)]
    return found


def _with_compound_arcs(lattice: Lattice, symbols: Symbols, runs: list[list[int]], extra: list[float]) -> Lattice:
    """The new arcs come last, so the result is not sorted. `extra` is added to their graph costs."""
    parts = np.array([arc for run in runs for arc in run], int)
    starts = np.cumsum([0, *map(len, runs)])[:-1]
    ids, first, length = lattice.frames
    new_ids = [ids[first[arc] : first[arc] + length[arc]] for arc in parts.tolist()]
    new_length = np.add.reduceat(length[parts], starts)
    new_first = len(ids) + np.cumsum(new_length) - new_length
    return replace(
        lattice,
        src=np.append(lattice.src, lattice.src[parts[starts]]),
        dst=np.append(lattice.dst, [lattice.dst[run[-1]] for run in runs]),
        word=np.append(lattice.word, [symbols.id_of(spelled(symbols.spell(lattice.word[run]))) for run in runs]),
        graph=np.append(lattice.graph, np.add.reduceat(lattice.graph[parts], starts) + extra),
        acoustic=np.append(lattice.acoustic, np.add.reduceat(lattice.acoustic[parts], starts)),
        frames=Frames(np.concatenate([ids, *new_ids]), np.append(first, new_first), np.append(length, new_length)),
    )


def _without_word_costs(lattice: Lattice, symbols: Symbols, old_lm: NgramTable | None) -> tuple[Lattice, Lattice]:
    """The lattice with room for another LM's costs, and the same arcs with the costs that they had."""
    if old_lm is None:
        return replace(lattice, graph=np.zeros(len(lattice))), lattice
    chosen = np.flatnonzero(lattice.excess_costs() <= BEAM)
    bare, old_arcs = without_lm(lattice, words_in(old_lm, lattice, symbols), old_lm, chosen)
    return bare, replace(bare, graph=lattice.graph[old_arcs])


def _rescored_with_compounds(
    lattice: Lattice, symbols: Symbols, found: list[_Candidate], joiner: Joiner, lm: NgramTable, threshold: float
) -> Lattice:
    words = words_in(lm, lattice, symbols)
    new_words, extra = [], []
    for run, lm_word in found:
        if lm_word is None:
            # The LM takes an unseen compound for its last part. The other parts pay what they would on their own.
            *others, last = run.arcs
            keys = list(map(key_of, symbols.spell(lattice.word[others])))
            new_words.append(words[last])
            extra.append(joiner.counts.unigram_cost(keys) - min(run.weakest - threshold, _MOST_CREDIT))
        else:
            new_words.append(lm_word)
            extra.append(0.0)
    if found:
        lattice = _with_compound_arcs(lattice, symbols, [candidate.run.arcs for candidate in found], extra)
        words = np.append(words, new_words)
    order = np.argsort(lattice.src, kind="stable")
    return rescored(lattice.arcs(order), words[order], lm)


def recompose(
    lattice: Lattice,
    symbols: Symbols,
    joiner: Joiner,
    lm: NgramTable | None = None,
    old_lm: NgramTable | None = None,
    method: Method = "classifier",
    threshold: float = 0.0,
) -> Lattice:
    """With `lm`, the lattice is rescored: its graph costs, or only `old_lm`'s share of them, make way for it."""
    if (lattice.word == symbols.boundary).any():
        raise ProsodyError(
            f"the lattice {lattice.key} has {BOUNDARY_TOKEN} arcs; recompose before adding sentence units"
        )
    if lattice.blank is not None:
        raise ProsodyError(f"the lattice {lattice.key} has an arc for each frame; convert it to Kaldi's format or SLF")
    if not len(lattice):
        return lattice
    if lm is not None:
        bare, with_old_costs = _without_word_costs(lattice, symbols, old_lm)
        found = _candidates(with_old_costs, symbols, joiner, lm, method, threshold)
        return _rescored_with_compounds(bare, symbols, found, joiner, lm, threshold)
    runs = [candidate.run.arcs for candidate in _candidates(lattice, symbols, joiner, None, method, threshold)]
    if not runs:
        return lattice
    return _with_compound_arcs(lattice, symbols, runs, [-_PREFERENCE * len(run) ** 2 for run in runs]).sorted()


def recompose_lattices(
    lattices: Iterable[Lattice],
    symbols: Symbols,
    model: Compounds,
    lm: NgramTable | None = None,
    old_lm: NgramTable | None = None,
) -> Iterator[Lattice]:
    return (recompose(lattice, symbols, model.joiner, lm, old_lm) for lattice in lattices)
