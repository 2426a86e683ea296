"""Stage 9: recompose compounds, and redo Berton's tables. Thresholds are chosen on development data."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from prosody.recipe.gmm import spoken_clips
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import Recipe

from prosody.compounds.joiner import METHODS, Joiner, pause_features, windows
from prosody.compounds.lattices import recompose
from prosody.compounds.model import Compounds, join
from prosody.compounds.selection import Splits
from prosody.features.timing import gaps
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.jobs import best_paths
from prosody.lattice.symbols import Symbols
from prosody.lm import END, START, UNKNOWN
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_offsets
from prosody.recipe import components
from prosody.scoring.alignment import matching_ends, stretches, word_errors
from prosody.scoring.metrics import sign_test
from prosody.scoring.tables import p_value, table
from prosody.training.estimate import estimate
from prosody.transcripts.transcript import Transcript

_THRESHOLDS = np.arange(-3, 5.1, 0.5).tolist()


def recomposed(recipe: Recipe) -> Path:
    return recipe.exp / "recomposed"


@dataclass(frozen=True)
class Judge:
    """One part's references, and the compounds that the training text lacks."""

    references: dict[str, list[str]]
    unseen: set[str]

    def _pairs(self, hypotheses: Sequence[Transcript]) -> list[tuple[list[str], list[str]]]:
        said = {hypothesis.recording: hypothesis.words for hypothesis in hypotheses}
        return [(words, said.get(name, [])) for name, words in self.references.items()]

    def errors(self, hypotheses: Sequence[Transcript]) -> Array:
        return np.array([word_errors(*pair) for pair in self._pairs(hypotheses)])

    def accuracy(self, hypotheses: Sequence[Transcript]) -> float:
        return 100 - 100 * float(self.errors(hypotheses).sum()) / sum(map(len, self.references.values()))

    def recovered(self, hypotheses: Sequence[Transcript]) -> float:
        right = [
            words[at]
            for words, said in self._pairs(hypotheses)
            for equal, ours, _ in stretches(words, said)
            if equal
            for at in ours
        ]
        return 100 * sum(word in self.unseen for word in right) / max(self.unseen_count, 1)

    @property
    def unseen_count(self) -> int:
        return sum(word in self.unseen for words in self.references.values() for word in words)


def _language_model_row(
    name: str, lm: NgramTable, text: list[list[str]], splits: Splits, known: set[str]
) -> list[object]:
    """Per whole word, only words in the whole-word vocabulary count, so that all systems predict the same events."""
    unit_scores, word_scores, unknown = [], [], 0
    for sentence in text:
        parts = [splits.get(word, [word]) for word in sentence] + [[END]]
        ids = lm.encode([START, *(part for word in parts for part in word)])
        scores = lm.score(np.lib.stride_tricks.sliding_window_view(np.append([-1] * (lm.order - 2), ids), lm.order))
        missing, starts = ids[1:] == lm.ids[UNKNOWN], np.cumsum([0, *map(len, parts[:-1])])
        unit_scores += scores[~missing].tolist()
        word_scores += np.add.reduceat(scores, starts)[[word in known for word in sentence] + [True]].tolist()
        unknown += int(np.count_nonzero(np.add.reduceat(missing, starts)))
    size = len(lm.vocabulary) - 3
    return [
        name,
        size,
        100 * (size / len(known) - 1),
        100 * unknown / sum(map(len, text)),
        math.exp(-np.mean(unit_scores)),
        math.exp(-np.mean(word_scores)),
    ]


def _with_pause_weights(joiner: Joiner, hypotheses: Sequence[Transcript], dev: Judge, splits: Splits) -> Joiner:
    """Learn from recognised development speech how much a pause speaks against a joint."""
    odds, pauses, truth = [], [], []
    for hypothesis in (h for h in hypotheses if h.recording in dev.references and len(h) > 1):
        ends = matching_ends(dev.references[hypothesis.recording], hypothesis.words)
        reference = dev.references[hypothesis.recording]
        inside = np.zeros(len(hypothesis), bool)
        for word, first, last in zip(reference, np.append(0, ends[:-1] + 1), ends):
            inside[first:last] = word in splits
        odds.append(joiner.log_odds(windows(hypothesis.words)))
        pauses.append(gaps(hypothesis.start, hypothesis.end)[:-1])
        truth.append(inside[:-1])
    design, base = pause_features(np.concatenate(pauses)), np.concatenate(odds)
    change = fit_offsets(design, base + design @ joiner.pause_weights, np.concatenate(truth), 1.0)
    return replace(joiner, pause_weights=joiner.pause_weights + change)


def _joined(hypotheses: Sequence[Transcript], joiner: Joiner, dev: Judge) -> list[Transcript]:
    """By our classifier, at the threshold that is best on development data."""
    tried = ([join(each, joiner, "classifier", threshold) for each in hypotheses] for threshold in _THRESHOLDS)
    return max(tried, key=dev.accuracy)


def _joined_by_berton(known_only: Sequence[Transcript], joiner: Joiner, method: str, dev: Judge) -> list[Transcript]:
    """As he did: as many unseen compounds as can be had without losing accuracy."""
    tried = ([join(each, joiner, method, threshold) for each in known_only] for threshold in [*_THRESHOLDS, np.inf])
    return next(found for found in tried if dev.accuracy(found) >= dev.accuracy(known_only))


def _gain(errors: Array, baseline: Array | None) -> list[object]:
    """Against the whole-word system, with the sign test over clips."""
    if baseline is None:
        return ["", ""]
    return [100 * float(1 - errors.sum() / baseline.sum()), p_value(sign_test(errors < baseline, errors > baseline)[2])]


def _write_lattices(lattices: list[Lattice], symbols: Symbols, folder: Path) -> None:
    Archive(symbols).write(lattices, folder / "lat.gz", "kaldi")
    symbols.write(folder / "words.txt")
    (folder / "segments").write_text("".join(f"{e.key} {e.key} 0 {e.time[-1]:.2f}\n" for e in lattices), "utf-8")


def _recompose(recipe: Recipe, folder: Path) -> None:
    settings, splitter = recipe.config["compounds"], Compounds(recipe.exp / "compounds").splitter
    train, test_text = (components.lowered(components.sentences(recipe, (part,))) for part in ("train", "test"))
    counts = Counter(word for sentence in train for word in sentence)
    references = {
        part: {clip.recording: clip.words for clip in spoken_clips(recipe, [part])} for part in ("dev", "test")
    }
    splits = components.sure_splits(
        splitter, sorted({*counts, *(w for part in references.values() for words in part.values() for w in words)})
    )
    unseen = {word: parts for word, parts in splits.items() if word not in counts}
    dev, test = (Judge(references[part], set(unseen)) for part in ("dev", "test"))
    # The packaged joiner has read more text. This one knows only what the language models do, so that it is fair.
    joiner, word_lm = (
        Joiner.fit(
            components.sentences(recipe, ("train",)), {word: parts for word, parts in splits.items() if word in counts}
        ),
        estimate(train, 3),
    )
    lm_rows, accuracy_rows, baseline = [], [], None
    for name, system in settings["systems"].items():
        print(f"recomposing {name}", flush=True)
        lattices, symbols, lm = components.read_system(recipe, name)
        own = json.loads((components.system_folder(recipe, name) / "splits.json").read_text())
        lm_rows.append(_language_model_row(name, lm, test_text, own and own | unseen, set(counts)))
        first = best_paths(lattices, symbols)
        if system["rule"] == "none":
            baseline = test.errors(first)
            accuracy_rows.append([name, test.accuracy(first), test.accuracy(first), "", "", ""])
            continue
        known_only = best_paths(
            [recompose(e, symbols, joiner, word_lm, lm, threshold=np.inf) for e in lattices], symbols
        )
        tuned = _with_pause_weights(joiner, first, dev, splits)
        ours = _joined(first, tuned, dev)
        accuracy_rows.append(
            [name, *map(test.accuracy, (first, known_only, ours)), *_gain(test.errors(ours), baseline)]
        )
        if name == settings["main"]:
            _write_lattices(results := [recompose(lattice, symbols, tuned) for lattice in lattices], symbols, folder)
            models = {
                "none: known compounds only": known_only,
                **{method: _joined_by_berton(known_only, tuned, method, dev) for method in METHODS[1:]},
                "ours, without pauses": _joined([replace(each, end=each.end * np.nan) for each in first], tuned, dev),
                "ours": ours,
                "ours, in the lattices": best_paths(results, symbols),
            }
            unseen_rows = [(label, test.accuracy(found), test.recovered(found)) for label, found in models.items()]
    words = sum(map(len, test.references.values()))
    tables = [
        f"### Vocabularies and trigram models, on {words:,} test words\n",
        table(("system", "vocabulary", "change, %", "OOV, %", "perplexity", "per whole word"), lm_rows),
        "### Word accuracy, in percent\n",
        table(
            (
                "system",
                "not recomposed",
                "Berton: arcs and word LM",
                "our classifier",
                "fewer errors than whole words, %",
                "p",
            ),
            accuracy_rows,
        ),
        f"### The {test.unseen_count} unseen compounds, in the system {settings['main']}\n",
        table(("model", "word accuracy", "recovered, %"), unseen_rows),
    ]
    (folder / "results.md").write_text("\n".join(tables), "utf-8")


def products(recipe: Recipe) -> list[Product]:
    settings = recipe.config["compounds"]
    if "kaldi" not in recipe.config["recognisers"].values():
        return []
    folders = [recipe.exp / "compounds", *(components.system_folder(recipe, name) for name in settings["systems"])]
    return [
        Product(
            recomposed(recipe), lambda: ([require(f, "decode") for f in folders], settings), partial(_recompose, recipe)
        )
    ]
