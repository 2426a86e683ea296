"""Lattices that are small enough to list all their paths."""

import numpy as np
from conftest import TALK, timed
from hypothesis import strategies as st

from prosody.formats.segments import Segment
from prosody.lattice.graph import build, packed_frames

TALK_WORDS = timed(TALK)
VOCABULARY = dict(enumerate(dict.fromkeys([*TALK_WORDS.words, "uh", "[noise]"]), 1))


@st.composite
def lattices(draw, key="utt"):
    size = draw(st.integers(1, 4))
    arc = st.tuples(st.integers(0, size - 1), st.integers(1, 2))
    ends = [(n, n + 1) for n in range(size)] + [(a, min(a + step, size)) for a, step in draw(st.lists(arc, max_size=4))]
    words = [draw(st.sampled_from([0, 1, 2, 4, 5, len(VOCABULARY)])) for _ in ends]
    costs = np.random.default_rng(draw(st.integers(0, 99))).uniform(0.1, 4, (2, len(ends) + 1)).astype(np.float32)
    counts = [20 * (b - a) for a, b in ends] + [draw(st.integers(0, 2))]
    frames = packed_frames(1 + np.arange(sum(counts)) % 7, counts)
    return build(key, [*zip(*ends, (size, -1)), [*words, 0], *costs], 0, frames)


def paths(lattice, state=0):
    if state == lattice.states - 1:
        return [[]]
    return [[arc, *rest] for arc in np.flatnonzero(lattice.src == state) for rest in paths(lattice, lattice.dst[arc])]


def weights(lattice, symbols, combine=min):
    """Each word sequence's cost, without boundaries."""
    found = {}
    for path in paths(lattice):
        words = tuple(word for word in symbols.spell(lattice.word[path]) if word not in ("<eps>", "<SU>"))
        found.setdefault(words, []).append(lattice.cost[path].sum())
    return {words: combine(costs) for words, costs in found.items()}


def total(costs):
    return -np.logaddexp.reduce(-np.array(costs))


def talk_lattices(cut=11, rival=True):
    """The talk as two lattices, cut inside a sentence, with a costlier rival for each word."""
    ids, found, segments = {word: n for n, word in VOCABULARY.items()}, [], {}
    for key, part in (("talk-1", TALK_WORDS.take(slice(cut))), ("talk-2", TALK_WORDS.take(slice(cut, None)))):
        edges = np.rint(100 * (np.column_stack([part.start, part.end]).ravel() - part.start[0])).astype(int)
        arcs = [
            (n, n + 1, 0 if n % 2 else ids[part.words[n // 2]], 1.0, 5.0, edges[n + 1] - edges[n])
            for n in range(len(edges) - 1)
        ]
        if rival:
            arcs += [(src, dst, ids["uh"], 5.0, 9.0, frames) for src, dst, *_, frames in arcs[::2]]
        arcs.append((len(edges) - 1, -1, 0, 0.0, 0.0, 0))
        *columns, counts = zip(*arcs)
        found.append(build(key, columns, 0, packed_frames(np.ones(sum(counts)), counts)))
        segments[key] = Segment("talk", part.start[0], None)
    return found, segments
