"""The ways of recomposing a system's compounds. Thresholds and weights are chosen on development data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from local.german.folders import System
from local.german.measures import Judge, LanguageModelFigures, language_model_figures
from local.german.text import DECODED_PARTS, cased_sentences, sure_splits
from prosody.compounds.joiner import Joiner, Method
from prosody.compounds.joint_features import pairs_in_context
from prosody.compounds.lattices import recompose
from prosody.compounds.model import join
from prosody.compounds.splitter import Splitter
from prosody.features.timing import gaps
from prosody.lattice.jobs import best_paths
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe.clips import spoken_clips
from prosody.scoring.alignment import matching_ends
from prosody.training.compounds.joiner import fit_joiner, with_pause_weights
from prosody.training.compounds.text import lowered, word_counts
from prosody.training.estimate import estimate
from prosody.transcripts.transcript import Transcript

_THRESHOLDS = np.arange(-3, 5.1, 0.5).tolist()
_NEVER = np.inf  # a threshold


@dataclass(frozen=True)
class Outputs:
    """A system's best paths. `known_only` has only the compounds of the word LM joined, as Berton did first."""

    as_decoded: list[Transcript]
    known_only: list[Transcript]
    by_classifier: list[Transcript]
    joiner: Joiner  # with pause weights for this system


def _references(prepared: Path, part: str) -> dict[str, list[str]]:
    if not (clips := spoken_clips(prepared, [part])):
        raise ProsodyError(f"{prepared} has no audio in the part {part}")
    return {clip.recording: clip.words for clip in clips}


def without_pauses(hypotheses: Sequence[Transcript]) -> list[Transcript]:
    return [replace(hypothesis, end=np.full(len(hypothesis), np.nan)) for hypothesis in hypotheses]


class Experiment:
    def __init__(self, prepared: Path, splitter: Splitter) -> None:
        train = cased_sentences(prepared, "train")
        dev, test = (_references(prepared, part) for part in DECODED_PARTS)
        spoken = {word for words in (*dev.values(), *test.values()) for word in words}
        self._vocabulary = set(word_counts(train))
        self._splits = sure_splits(splitter, sorted(self._vocabulary | spoken))
        seen = {word: parts for word, parts in self._splits.items() if word in self._vocabulary}
        self._unseen = {word: parts for word, parts in self._splits.items() if word not in self._vocabulary}
        self._test_text = lowered(cased_sentences(prepared, "test"))
        self.dev, self.test = Judge(dev, self._unseen), Judge(test, self._unseen)
        # The compound model's joiner has read more text. This one knows only what the LMs do, so that it is fair.
        self._joiner = fit_joiner(train, seen)
        self._word_lm = estimate(lowered(train), 3)

    def language_model_figures(self, system: System) -> LanguageModelFigures:
        splits = system.splits | self._unseen if system.splits else {}
        return language_model_figures(system.lm, self._test_text, splits, self._vocabulary)

    def _true_joints(self, hypothesis: Transcript) -> Array:
        """For each two neighbours, whether they lie within one compound of the reference."""
        reference = self.dev.references[hypothesis.recording]
        is_joined, first = np.zeros(len(hypothesis), bool), 0
        for word, last in zip(reference, matching_ends(reference, hypothesis.words)):
            is_joined[first:last] = word in self._splits
            first = last + 1
        return is_joined[:-1]

    def _joiner_for(self, hypotheses: Sequence[Transcript]) -> Joiner:
        dev = [own for own in hypotheses if own.recording in self.dev.references and len(own) > 1]
        pairs = [pair for own in dev for pair in pairs_in_context(own.words)]
        pauses = np.concatenate([gaps(own.start, own.end)[:-1] for own in dev])
        return with_pause_weights(self._joiner, pairs, pauses, np.concatenate(list(map(self._true_joints, dev))))

    def by_classifier(self, hypotheses: Sequence[Transcript], joiner: Joiner) -> list[Transcript]:
        tried = ([join(own, joiner, "classifier", threshold) for own in hypotheses] for threshold in _THRESHOLDS)
        return max(tried, key=self.dev.accuracy)

    def by_berton(self, known_only: Sequence[Transcript], method: Method) -> list[Transcript]:
        """As he did: as many unseen compounds as can be had without losing accuracy."""
        wanted = self.dev.accuracy(known_only)
        tried = ([join(own, self._joiner, method, at) for own in known_only] for at in [*_THRESHOLDS, _NEVER])
        return next(found for found in tried if self.dev.accuracy(found) >= wanted)

    def outputs(self, system: System) -> Outputs:
        as_decoded = best_paths(system.lattices, system.symbols)
        with_known = [
            recompose(lattice, system.symbols, self._joiner, self._word_lm, system.lm, threshold=_NEVER)
            for lattice in system.lattices
        ]
        joiner = self._joiner_for(as_decoded)
        return Outputs(
            as_decoded, best_paths(with_known, system.symbols), self.by_classifier(as_decoded, joiner), joiner
        )
