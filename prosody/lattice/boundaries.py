"""Sentence units in lattices.

The hidden-event LM is decoded over all the paths of a channel's lattices. What the whole model knows beyond
that LM (prosody, and the other segmenters) is worked out on the best path, as log-odds at each junction in
time, and counts for every word that ends there. So a lattice with one path gets the model's own posteriors.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prosody.applying.model import Model
from prosody.features.observation import observe
from prosody.lattice.expand import BEAM, MAX_HISTORIES, Expansion, expand, state_after, unfolded
from prosody.lattice.graph import Lattice, concatenated
from prosody.lattice.rescoring import UNKNOWN_COST, without_lm, words_in
from prosody.lattice.streams import LatticeStream
from prosody.lm import BOUNDARY_TOKEN, END, START, UNKNOWN
from prosody.lm.hidden_event import event_scores, forward_backward
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import logit, sigmoid
from prosody.transcripts.transcript import Transcript

LATTICE_BEAM = 10.0  # arcs on no path this close to the best are judged from their own word alone
_JUNCTION = 0.08  # seconds within which words count as ending together
_CERTAIN, _LIKELY = 30.0, 3.0  # log-odds at the end of a recording, and of a lattice whose sequel is unknown
_GROUP = 100_000  # arcs expanded at a time, with a lattice of context on each side
_CUT_SHIFTS, _USUAL_CUT_SHIFT = np.linspace(0, 6, 61), 2.0
_GAP_CLASSES = (0.1, 0.3, 1.0)  # seconds between segments; each class of cuts gets a shift of its own
_NO_PAUSE = 0.05
_NO_MASS = 1e-250  # the posterior of an arc that pruning has left out
_PRIOR = -2.0  # the log-odds of a boundary after a word of speech, roughly


def word_lm(model: Model) -> tuple[NgramTable, str]:
    """The model's first hidden-event LM over words, and its boundary token. A model without one gets a flat one."""
    for part in model.parts.values():
        if isinstance(getattr(part, "lm", None), NgramTable) and not part.settings.stream:
            return part.lm, part.settings.boundary
    return NgramTable.uniform([UNKNOWN, START, END, BOUNDARY_TOKEN]), BOUNDARY_TOKEN


def _cut_log_odds(at_cuts: Array, overall: float) -> float:
    """What a cut adds to the log-odds of a boundary: much if the audio was cut at pauses, and nothing if by the clock.

    It is the likeliest shift of the prior, given the words' posteriors at the cuts and their mean everywhere.
    """
    gain = np.expm1(_CUT_SHIFTS)
    likelihood = np.log1p(np.outer(gain, at_cuts)).sum(axis=1) - len(at_cuts) * np.log1p(gain * overall)
    return float(_CUT_SHIFTS[np.argmax(likelihood - (_CUT_SHIFTS - _USUAL_CUT_SHIFT) ** 2 / 2)])


@dataclass(frozen=True)
class Pruning:
    lattice_beam: float = LATTICE_BEAM
    beam: float = BEAM
    max_histories: int = MAX_HISTORIES


class LatticeSegmenter:
    def __init__(self, model: Model, pruning: Pruning | None = None) -> None:
        self._model, self._pruning = model, pruning or Pruning()
        self._lm, self._boundary = word_lm(model)
        # The boundary's id, and that of the history after it.
        self._mark, self._opener = self._lm.encode([self._boundary, START if self._boundary == END else self._boundary])

    def _expand(
        self, lattice: Lattice, ids: Array, cost: Array, history: Array, chosen: Array, **options: Any
    ) -> Expansion:
        """With hidden events and our pruning, after the words of `history`."""
        compiled = self._lm.compiled
        return expand(
            lattice,
            ids,
            compiled,
            cost,
            state_after(compiled, history),
            marks=(self._mark, self._opener),
            chosen=chosen,
            beam=self._pruning.beam,
            max_histories=self._pruning.max_histories,
            **options,
        )

    def _within_beam(self, lattice: Lattice) -> Array:
        return np.flatnonzero(lattice.excess_costs() <= self._pruning.lattice_beam)

    def _lm_words(self, stream: LatticeStream) -> list[Array]:
        return [np.append(self._lm.encode(tokens), -1)[index] for tokens, index in stream.tokens]

    def _with_unknown_pauses(self, stream: LatticeStream, best: Transcript, posteriors: Array) -> Array:
        """Between lattices only the words count, and how often the recogniser seems to have cut at sentence ends."""
        counts = np.array([len(arcs) for arcs in stream.best_words])
        is_cut = (counts > 0) & (np.cumsum(counts) < len(best))
        last_words, gap_classes = np.cumsum(counts)[is_cut] - 1, np.digitize(stream.gaps[is_cut], _GAP_CLASSES)
        if not len(last_words):
            return posteriors
        by_words = posteriors
        if stream.is_timed:
            (words,) = observe([Transcript.from_words(best.words)], self._model.norms)
            by_words = self._model.segmenter.posteriors(words)
        posteriors = posteriors.copy()
        for gap_class in np.unique(gap_classes):
            cuts = last_words[gap_classes == gap_class]
            log_odds = logit(by_words[cuts]) + _cut_log_odds(by_words[cuts], float(by_words.mean()))
            posteriors[cuts] = sigmoid(log_odds)
        return posteriors

    def evidence(self, stream: LatticeStream, best: Transcript) -> tuple[list[Array], Array]:
        """The log-odds to add after each arc, and the whole model's posteriors on the best path."""
        if best.su is not None:
            raise ProsodyError(f"the lattice {stream.lattices[0].key} has {BOUNDARY_TOKEN} arcs already")
        if not len(best):
            return [np.zeros(len(lattice)) for lattice in stream.lattices], np.zeros(0)
        observation = observe([best], self._model.norms)[0].certain
        posteriors = self._model.segmenter.posteriors(observation)
        own = forward_backward(event_scores(self._lm, observation.tokens, self._boundary), np.zeros(len(best)))
        if not (stream.placed and stream.is_timed):
            posteriors = self._with_unknown_pauses(stream, best, posteriors)
        beyond = logit(posteriors) - logit(own)
        fluent = beyond[:-1][observation.features["pause.after"][:-1] < _NO_PAUSE]
        elsewhere = float(np.median(fluent)) if len(fluent) else 0.0
        beyond[-1] = _CERTAIN if stream.placed else _LIKELY
        evidence, first = [], 0
        for lattice, arcs, ends in zip(stream.lattices, stream.best_words, stream.word_ends):
            values = beyond[first : first + len(arcs)]
            first += len(arcs)
            here = np.full(len(lattice), elsewhere)
            if len(arcs) and stream.is_timed:
                nearest = np.searchsorted((ends[arcs][1:] + ends[arcs][:-1]) / 2, ends)
                # A word that ends in the pause after a best-path word is at that junction too.
                resumed = np.append(lattice.time[lattice.src[arcs[1:]]], np.inf)
                before = np.maximum(np.searchsorted(ends[arcs], ends, "right") - 1, 0)
                here = np.where((ends >= ends[arcs][before]) & (ends <= resumed[before]), values[before], here)
                here = np.where(np.abs(ends - ends[arcs][nearest]) <= _JUNCTION, values[nearest], here)
            elif len(arcs):
                at_state = np.full(lattice.states, elsewhere)
                at_state[lattice.dst[arcs]] = values
                here = at_state[lattice.dst]
            here[arcs] = values
            evidence.append(here)
        return evidence, posteriors

    def _groups(self, lattices: list[Lattice]) -> Iterator[tuple[int, int]]:
        first = arcs = 0
        for stop, lattice in enumerate(lattices, 1):
            if (arcs := arcs + len(lattice)) >= _GROUP or stop == len(lattices):
                yield first, stop
                first, arcs = stop, 0

    def log_odds(self, stream: LatticeStream, evidence: list[Array]) -> Iterator[Array]:
        """For each lattice, the log-odds of a boundary after each arc's word, given that the arc is taken."""
        words = self._lm_words(stream)
        for first, stop in self._groups(stream.lattices):
            around = slice(max(first - 1, 0), stop + 1)
            whole = concatenated(stream.lattices[around])
            ids, beyond = np.concatenate(words[around]), np.concatenate(evidence[around])
            with_boundary: Array = np.zeros(len(whole))
            without: Array = np.zeros(len(whole))
            if len(whole):
                # The lattice's own LM has judged the words, so ours counts only against its unigram probabilities.
                cost = whole.graph + np.where(ids >= 0, self._lm.log_prob[1 + ids], 0)
                edges = self._expand(whole, ids, cost, np.array([self._opener]), self._within_beam(whole))
                with_boundary = np.bincount(edges.arc, np.where(edges.event, edges.posterior, 0), len(whole))
                without = np.bincount(edges.arc, np.where(edges.event, 0, edges.posterior), len(whole))
            mass = without + with_boundary
            odds = logit(with_boundary / np.maximum(mass, 1e-300))
            pruned = np.flatnonzero((mass < _NO_MASS) & (ids >= 0))
            distinct, index = np.unique(ids[pruned], return_inverse=True)
            alone = self._lm.score(np.column_stack([distinct, np.full(len(distinct), self._mark)]))
            odds[pruned] = logit(np.exp(alone))[index]
            edges_of = np.cumsum([0, *map(len, stream.lattices[around])])[first - around.start :]
            yield from ((odds + beyond)[low:high] for low, high in zip(edges_of[: stop - first], edges_of[1:]))

    def segment(self, stream: LatticeStream, best: Transcript, keep_sums: bool = False) -> list[Lattice]:
        """`best` is the stream's transcript, with its audio if there is any."""
        evidence, _ = self.evidence(stream, best)
        odds = self.log_odds(stream, evidence)
        mark = stream.symbols.id_of(BOUNDARY_TOKEN)
        return [
            with_boundary_arcs(lattice, np.flatnonzero(index >= 0), values, mark, keep_sums)
            for lattice, (_, index), values in zip(stream.lattices, stream.tokens, odds)
        ]

    def rescore(self, stream: LatticeStream, best: Transcript, old_lm: NgramTable | None = None) -> list[Lattice]:
        """Swap the first-pass LM for the hidden-event LM. Without `old_lm`, the whole graph cost is replaced."""
        if self._lm.order < 2:
            name = self._model.folder.name
            raise ProsodyError(f"rescoring needs an n-gram model, which {name} lacks; pass --model with a recipe's")
        evidence, posteriors = self.evidence(stream, best)
        words = self._lm_words(stream)
        spoken = np.concatenate([ids[arcs] for ids, arcs in zip(words, stream.best_words)])
        text = np.column_stack([spoken, np.where(posteriors > 0.5, self._opener, -1)])
        old_words = [words_in(old_lm, each, stream.symbols) for each in stream.lattices] if old_lm else words
        results, first = [], 0
        for lattice, ids, old_ids, beyond, arcs in zip(stream.lattices, words, old_words, evidence, stream.best_words):
            before = text[max(first - self._lm.order, 0) : first].ravel()
            first += len(arcs)
            if not len(lattice):
                results.append(lattice)
                continue
            chosen = self._within_beam(lattice)
            if old_lm:
                lattice, source = without_lm(lattice, old_ids, old_lm, chosen)
                ids, beyond, chosen = ids[source], beyond[source], np.arange(len(lattice))
            else:
                lattice = replace(lattice, graph=np.zeros(len(lattice)))
            history = np.append(self._opener, before[before >= 0])
            # Evidence is a ratio. Split between the two events, it favours neither more words nor fewer.
            level = np.where(ids >= 0, np.logaddexp(0, beyond + _PRIOR) - np.logaddexp(0, _PRIOR), 0)
            level[ids == self._lm.ids[UNKNOWN]] += UNKNOWN_COST
            next_word = spoken[first : first + 1]
            edges = self._expand(lattice, ids, lattice.cost + level, history, chosen, evidence=beyond, tail=next_word)
            graph = (lattice.graph + level)[edges.arc] - edges.log_prob - np.where(edges.event, beyond[edges.arc], 0)
            results.append(unfolded(lattice, edges, graph, stream.symbols.id_of(BOUNDARY_TOKEN)))
        return results


def with_boundary_arcs(lattice: Lattice, arcs: Array, log_odds: Array, mark: int, keep_sums: bool) -> Lattice:
    """Follow each of `arcs` by a `mark` arc and a bypass. The likelier is free, unless sums are to be kept."""
    arcs = arcs[np.argsort(lattice.dst[arcs], kind="stable")]
    target, odds = lattice.dst[arcs], log_odds[arcs]
    number = np.arange(lattice.states) + np.searchsorted(target, np.arange(lattice.states), "right")
    middle = target + np.arange(len(arcs))  # each new state lies just before its target
    dst = number[lattice.dst]
    dst[arcs] = middle
    costs = (np.logaddexp if keep_sums else np.maximum)(0, [odds, -odds]).ravel()
    return lattice.arcs(
        np.append(np.arange(len(lattice)), np.full(2 * len(arcs), -1)),
        src=np.concatenate([number[lattice.src], middle, middle]),
        dst=np.concatenate([dst, number[target], number[target]]),
        word=np.concatenate([lattice.word, np.repeat([0, mark], len(arcs))]),
        graph=np.append(lattice.graph, costs),
        time=np.repeat(lattice.time, 1 + np.bincount(target, minlength=lattice.states)),
    ).sorted()
