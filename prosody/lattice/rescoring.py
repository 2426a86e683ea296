"""Taking an n-gram model's costs out of a lattice, and putting another's in."""

from dataclasses import replace

import numpy as np

from prosody.lattice.expand import expand, state_after, unfolded
from prosody.lattice.graph import Lattice
from prosody.lattice.symbols import Symbols
from prosody.lm import END, START, UNKNOWN
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array

UNKNOWN_COST = 10.0  # the probability of <unk> is shared among some twenty thousand words


def words_in(lm: NgramTable, lattice: Lattice, symbols: Symbols) -> Array:
    """Each arc's word as an id of the LM, -1 for a non-word. A user's LM may spell words as the lattice does."""
    tokens, index = symbols.tokens(lattice.word)
    spellings = symbols.spell(np.unique(lattice.word))
    ids = lm.encode([word if word in lm.ids else token for word, token in zip(spellings, tokens)])
    return np.append(ids, -1)[index]


def without_lm(lattice: Lattice, words: Array, lm: NgramTable, chosen: Array | None = None) -> tuple[Lattice, Array]:
    """Take a first-pass LM's costs out of the graph costs. Also returns each new arc's old one."""
    start, tail = state_after(lm.compiled, lm.encode([START])), lm.encode([END])
    edges = expand(lattice, words, lm.compiled, lattice.cost, start, tail=tail, lm_scale=0.0, chosen=chosen)
    kept = np.flatnonzero(edges.posterior > 0)
    source = edges.arc[kept][np.argsort(edges.source[kept], kind="stable")]
    return unfolded(lattice, edges, lattice.graph[edges.arc] + edges.log_prob), source


def rescored(lattice: Lattice, words: Array, lm: NgramTable) -> Lattice:
    """Add an LM's costs to the graph costs."""
    lattice = replace(lattice, graph=lattice.graph + np.where(words == lm.ids[UNKNOWN], UNKNOWN_COST, 0))
    start, tail = state_after(lm.compiled, lm.encode([START])), lm.encode([END])
    edges = expand(lattice, words, lm.compiled, lattice.cost, start, tail=tail)
    return unfolded(lattice, edges, lattice.graph[edges.arc] - edges.log_prob)
