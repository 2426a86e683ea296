"""Composing a lattice with an n-gram model, with or without hidden boundary events, under pruning."""

from dataclasses import dataclass

import numpy as np

from prosody.lattice.graph import Lattice
from prosody.lm.table import EMPTY_CONTEXT, Compiled, advance
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

BEAM = 12.0  # at each state, histories this much less likely than the best are dropped
MAX_HISTORIES = 32  # at each state, so the expansion has at most 64 times the lattice's arcs
NO_EVENTS = -1
# The columns of the two tables of edges. While a state is worked on, _TARGET holds an edge's history and then that
# history's slot, and _SHARE its log forward mass and then that mass.
_SOURCE, _TARGET, _ARC, _EVENT = range(_LINK_COLUMNS := 4)
_LOG_PROB, _SHARE = range(_VALUE_COLUMNS := 2)
_GROWTH = 4  # the expansion's size against the lattice's, as a first guess
_SCATTER = 40503  # the multiplier of Fibonacci hashing, for 16 bits


@kernel
def _grown(table: Array, needed: int) -> Array:
    larger = np.empty((max(needed, 2 * len(table)), table.shape[1]), table.dtype)
    larger[: len(table)] = table
    return larger


@kernel
def _tail_score(model: Compiled, state: int, tail: Array) -> float:
    total = 0.0
    for word in tail:
        score, state = advance(model, state, word)
        total += score
    return total


@kernel
def _expand(
    src: Array,
    dst: Array,
    incoming: Array,
    word: Array,
    cost: Array,
    evidence: Array,
    model: Compiled,
    marks: tuple[int, int],
    start_state: int,
    tail: Array,
    lm_scale: float,
    beam: float,
    limit: int,
) -> tuple[Array, Array, Array]:
    """A node is a lattice state with an LM history. Returns each state's first node, and two tables of edges:
    (from, to, arc, event) and (log-probability under the LM, share of the forward mass at `to`)."""
    states = dst[incoming[-1]] + 1
    boundary, opener = marks
    first = np.zeros(states + 1, np.int64)
    history, alpha = np.empty((_GROWTH * states, 1), np.int64), np.empty((_GROWTH * states, 1))
    links = np.empty((_GROWTH * len(incoming), _LINK_COLUMNS), np.int32)
    values = np.empty((_GROWTH * len(incoming), _VALUE_COLUMNS))
    history[0], alpha[0] = start_state, 0.0
    first[1] = 1
    edges = at = 0
    for state in range(1, states):
        low, best = edges, -np.inf
        while at < len(incoming) and dst[incoming[at]] == state:
            arc = incoming[at]
            at += 1
            if edges + 2 * (first[src[arc] + 1] - first[src[arc]]) > len(links):
                links, values = _grown(links, edges + 2 * limit), _grown(values, edges + 2 * limit)
            for node in range(first[src[arc]], first[src[arc] + 1]):
                score, after = 0.0, history[node, 0]
                if word[arc] >= 0:
                    score, after = advance(model, after, word[arc])
                if state == states - 1:
                    score, after = score + _tail_score(model, after, tail), EMPTY_CONTEXT
                for event in range(2 if word[arc] >= 0 and boundary >= 0 else 1):
                    if event:
                        extra, after = advance(model, after, boundary)
                        score += extra
                        if opener != boundary:
                            _, after = advance(model, EMPTY_CONTEXT, opener)
                    total = alpha[node, 0] - cost[arc] + lm_scale * (score + evidence[arc] if event else score)
                    if total > best - beam:
                        links[edges, _SOURCE], links[edges, _TARGET] = node, after
                        links[edges, _ARC], links[edges, _EVENT] = arc, event
                        values[edges, _LOG_PROB], values[edges, _SHARE] = score, total
                        best = max(best, total)
                        edges += 1

        # Merge the edges that lead to one history, and keep the likeliest histories.
        size = 1 << int(np.log2(2 * (edges - low) + 1) + 1)
        seen, mass = np.full(size, -1, np.int64), np.zeros(size)
        for edge in range(low, edges):
            slot = (links[edge, _TARGET] * _SCATTER) & (size - 1)
            while seen[slot] >= 0 and seen[slot] != links[edge, _TARGET]:
                slot = (slot + 1) & (size - 1)
            seen[slot] = links[edge, _TARGET]
            links[edge, _TARGET] = slot
            values[edge, _SHARE] = np.exp(values[edge, _SHARE] - best)
            mass[slot] += values[edge, _SHARE]
        floor = max(np.exp(-beam), 1e-300)
        if edges - low > limit and np.count_nonzero(mass > floor) > limit:
            floor = np.partition(mass, size - limit)[size - limit]
        nodes = first[state]
        if nodes + limit > len(history):
            history, alpha = _grown(history, nodes + limit), _grown(alpha, nodes + limit)
        for slot in range(size):
            if mass[slot] >= floor and nodes - first[state] < limit:
                history[nodes, 0], alpha[nodes, 0] = seen[slot], best + np.log(mass[slot])
                seen[slot] = nodes
                nodes += 1
            else:
                seen[slot] = -1
        first[state + 1] = nodes
        # Close up the edges whose histories were kept.
        high, edges = edges, low
        for edge in range(low, high):
            slot = links[edge, _TARGET]
            if seen[slot] >= 0:
                links[edges, _SOURCE], links[edges, _TARGET] = links[edge, _SOURCE], seen[slot]
                links[edges, _ARC], links[edges, _EVENT] = links[edge, _ARC], links[edge, _EVENT]
                values[edges, _LOG_PROB] = values[edge, _LOG_PROB]
                values[edges, _SHARE] = values[edge, _SHARE] / mass[slot]
                edges += 1
    return first, links[:edges], values[:edges]


@kernel
def _edge_posteriors(links: Array, values: Array, nodes: int) -> Array:
    """The backward pass: a node's posterior is shared among its edges as its forward mass was."""
    mass, posteriors = np.zeros(nodes), np.empty(len(links))
    mass[-1] = 1.0
    for edge in range(len(links) - 1, -1, -1):
        posteriors[edge] = mass[links[edge, _TARGET]] * values[edge, _SHARE]
        mass[links[edge, _SOURCE]] += posteriors[edge]
    return posteriors


@dataclass(frozen=True)
class Expansion:
    """Edges between nodes. Each is one `arc` of the lattice with one history, and an `event` after its word."""

    state: Array  # of each node
    source: Array
    target: Array
    arc: Array
    event: Array
    log_prob: Array
    posterior: Array


def expand(
    lattice: Lattice,
    words: Array,
    model: Compiled,
    cost: Array,
    start_state: int,
    evidence: Array | None = None,
    marks: tuple[int, int] = (NO_EVENTS, NO_EVENTS),
    tail: Array | None = None,
    lm_scale: float = 1.0,
    chosen: Array | None = None,
    beam: float = BEAM,
    max_histories: int = MAX_HISTORIES,
) -> Expansion:
    """A path weighs exp(-cost) times the LM's probability, and the evidence of its boundaries, to `lm_scale`.

    `words` holds the arcs' ids in the LM, -1 for non-words. `marks` are the ids of the boundary and of the
    history after it. `tail` is scored after each path. Only the arcs in `chosen` are used.
    """
    arcs = np.arange(len(lattice)) if chosen is None else chosen
    first, links, values = _expand(
        lattice.src,
        lattice.dst,
        arcs[np.argsort(lattice.dst[arcs], kind="stable")],
        words,
        cost,
        np.zeros(len(lattice)) if evidence is None else evidence,
        model,
        (int(marks[0]), int(marks[1])),
        int(start_state),
        np.zeros(0, np.int64) if tail is None else tail,
        float(lm_scale),
        float(beam),
        max_histories,
    )
    state = np.repeat(np.arange(lattice.states), np.diff(first))
    source, target, arc, event = links.T
    return Expansion(
        state, source, target, arc, event, values[:, _LOG_PROB], _edge_posteriors(links, values, len(state))
    )


def unfolded(lattice: Lattice, expansion: Expansion, graph: Array, boundary: int = 0) -> Lattice:
    """The expansion as a lattice whose edges have these graph costs. An event becomes a `boundary` arc."""
    kept = np.flatnonzero(expansion.posterior > 0)
    used, ends = np.unique([expansion.source[kept], expansion.target[kept]], return_inverse=True)
    src, dst = ends.reshape(2, -1)
    marked = np.unique(dst[expansion.event[kept] > 0])  # these nodes get a state just before them
    number = np.arange(len(used)) + np.searchsorted(marked, np.arange(len(used)), "right")
    rows = np.append(expansion.arc[kept], np.full(len(marked), -1))
    return lattice.arcs(
        rows,
        src=np.append(number[src], number[marked] - 1),
        dst=np.append(np.where(expansion.event[kept], number[dst] - 1, number[dst]), number[marked]),
        word=np.append(lattice.word[expansion.arc[kept]], np.full(len(marked), boundary)),
        graph=np.append(graph[kept], np.zeros(len(marked))),
        time=np.repeat(lattice.time[expansion.state[used]], 1 + np.bincount(marked, minlength=len(used))),
    ).sorted()


def state_after(model: Compiled, words: Array) -> int:
    state = EMPTY_CONTEXT
    for word in words.tolist():
        _, state = advance(model, state, word)
    return state
