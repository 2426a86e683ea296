"""Recomposing compounds in lattices (Berton 3.2): a new arc with the parts' summed scores, then the word LM."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.compounds.joiner import UNIT, Joiner
from prosody.compounds.model import Compounds, key_of, spelled
from prosody.lattice.graph import Frames, Lattice
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.symbols import Symbols
from prosody.lm import BOUNDARY
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError

MAX_PARTS = 6
BEAM = 10.0  # parts are looked for on paths this close to the best
_PREFERENCE = 0.01  # without a word LM, just enough that a compound beats its own parts
_MAX_NEW = 20  # arcs for each of the lattice's own
_HOPELESS = -4  # the log-odds of a joint below which the LM is not asked for longer words


class _Run(NamedTuple):
    arcs: list[int]
    word: str
    weakest: float  # the lowest log-odds of its joints


def _successors(lattice: Lattice, first: Array, usable: Array) -> tuple[Array, Array]:
    """Each of the arcs `first`, by index, with each of the sorted arcs `usable` that starts where it ends."""
    low, high = (np.searchsorted(lattice.src[usable], lattice.dst[first], side) for side in ("left", "right"))
    index = np.repeat(np.arange(len(first)), high - low)
    return index, usable[np.arange(len(index)) - np.repeat(np.cumsum(high - low) - high, high - low)]


def _lm_word(lm: NgramTable, key: str) -> int | None:
    """The compound's id in the LM, which may have it in lower case, as a token, capitalised or in capitals."""
    return next((lm.ids[form] for form in (key, key.casefold(), key.capitalize(), key.upper()) if form in lm.ids), None)


def candidates(
    lattice: Lattice, symbols: Symbols, joiner: Joiner, lm: NgramTable | None, method: str, threshold: float
) -> list[tuple[list[int], float | None]]:
    """Runs of arcs that spell a word of `lm` (with None), or that the joiner would join (with its log-odds)."""
    is_spoken = symbols.tokens(lattice.word)[1] >= 0
    keys = [key_of(word) if spoken else "" for spoken, word in zip(is_spoken.tolist(), symbols.spell(lattice.word))]
    excess = lattice.excess_costs()
    usable = np.flatnonzero(np.array([key.isalpha() for key in keys], bool) & (excess <= BEAM))
    # A pair's context is its likeliest neighbours.
    before, after = np.full((2, lattice.states), "", object)
    for arc in usable[np.argsort(-excess[usable], kind="stable")].tolist():
        before[lattice.dst[arc]] = after[lattice.src[arc]] = keys[arc]
    index, second = _successors(lattice, usable, usable)
    pairs = list(zip(usable[index].tolist(), second.tolist()))
    found = [(before[lattice.src[a]], keys[a], keys[b], after[lattice.dst[b]]) for a, b in pairs]
    distinct = list(dict.fromkeys(found))
    odds = dict(zip(distinct, joiner.log_odds(distinct, np.zeros(len(distinct)), method).tolist()))
    following: dict[int, list[tuple[int, float]]] = {}
    for (a, b), window in zip(pairs, found):
        following.setdefault(a, []).append((b, odds[window]))
    runs, results = [_Run([arc], keys[arc], np.inf) for arc in usable.tolist()], []
    for _ in range(MAX_PARTS - 1):
        runs = [
            _Run([*arcs, b], word + keys[b], min(weakest, o))
            for arcs, word, weakest in runs
            for b, o in following.get(arcs[-1], [])
        ]
        known = [lm is not None and _lm_word(lm, word) is not None for _, word, _ in runs]
        results += [
            (arcs, None if seen else weakest)
            for (arcs, _, weakest), seen in zip(runs, known)
            if seen or weakest > threshold
        ]
        floor = threshold if lm is None else min(threshold, _HOPELESS)
        runs = [run for run in runs if run.weakest > floor]
        runs = sorted(runs, key=lambda run: excess[run.arcs].max())[: _MAX_NEW * len(lattice)]
    return results


def with_compound_arcs(lattice: Lattice, symbols: Symbols, runs: list[list[int]], extra: list[float]) -> Lattice:
    """The new arcs come last, so the result is not sorted."""
    parts, starts = np.array([arc for run in runs for arc in run], int), np.cumsum([0, *map(len, runs)])[:-1]
    ids, first, count = lattice.frames
    frames = [ids[first[arc] : first[arc] + count[arc]] for arc in parts.tolist()]
    counts = np.add.reduceat(count[parts], starts)
    return replace(
        lattice,
        src=np.append(lattice.src, lattice.src[parts[starts]]),
        dst=np.append(lattice.dst, [lattice.dst[run[-1]] for run in runs]),
        word=np.append(lattice.word, [symbols.id_of(spelled(symbols.spell(lattice.word[run]))) for run in runs]),
        graph=np.append(lattice.graph, np.add.reduceat(lattice.graph[parts], starts) + extra),
        acoustic=np.append(lattice.acoustic, np.add.reduceat(lattice.acoustic[parts], starts)),
        frames=Frames(
            np.concatenate([ids, *frames]),
            np.append(first, len(ids) + np.cumsum(counts) - counts),
            np.append(count, counts),
        ),
    )


def recompose(
    lattice: Lattice,
    symbols: Symbols,
    joiner: Joiner,
    lm: NgramTable | None = None,
    old_lm: NgramTable | None = None,
    method: str = "classifier",
    threshold: float = 0.0,
) -> Lattice:
    """With `lm`, the lattice is rescored: its graph costs, or only `old_lm`'s share of them, make way for it."""
    if (lattice.word == symbols.boundary).any():
        raise ProsodyError(f"the lattice {lattice.key} has {BOUNDARY} arcs; recompose before adding sentence units")
    if lattice.blank is not None:
        raise ProsodyError(f"the lattice {lattice.key} has an arc for each frame; convert it to Kaldi's format or SLF")
    if not len(lattice):
        return lattice
    if lm is not None:
        chosen = np.flatnonzero(lattice.excess_costs() <= BEAM)
        ranking = lattice
        lattice = replace(lattice, graph=np.zeros(len(lattice)))
        if old_lm is not None:
            lattice, source = without_lm(ranking, words_in(old_lm, ranking, symbols), old_lm, chosen)
            ranking = replace(lattice, graph=ranking.graph[source])
    else:
        ranking = lattice
    found = candidates(ranking, symbols, joiner, lm, method, threshold)
    runs = [run for run, _ in found]
    if lm is None:
        return (
            with_compound_arcs(lattice, symbols, runs, [-_PREFERENCE * len(run) ** 2 for run in runs]).sorted()
            if runs
            else lattice
        )
    words, extra, heads = words_in(lm, lattice, symbols), [], []
    total = float(joiner.table[:, UNIT].sum())
    for run, odds in found:
        keys = [key_of(word) for word in symbols.spell(lattice.word[run])]
        # The LM takes an unseen compound for its last part. The other parts pay what they would on their own.
        heads.append(_lm_word(lm, "".join(keys)) if odds is None else words[run[-1]])
        extra.append(
            0.0
            if odds is None
            else float(np.log(total / (1 + joiner.look_up(keys[:-1])[:, UNIT])).sum()) - min(odds - threshold, 3)
        )
    if runs:
        lattice, words = with_compound_arcs(lattice, symbols, runs, extra), np.append(words, np.array(heads))
    order = np.argsort(lattice.src, kind="stable")
    return rescored(lattice.arcs(order), words[order], lm)


def recompose_lattices(
    lattices: Iterable[Lattice],
    symbols: Symbols,
    model: Compounds,
    lm: NgramTable | None = None,
    old_lm: NgramTable | None = None,
) -> Iterator[Lattice]:
    return (recompose(lattice, symbols, model.joiner, lm, old_lm) for lattice in lattices)
