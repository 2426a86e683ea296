"""Training the splitter on a text's counts and on known splits, and scoring it."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from prosody.compounds import GERMAN
from prosody.compounds.cut_features import (
    CLOSES,
    COLUMNS,
    EDGE,
    ENDS,
    LOG_SCALE,
    NOUN,
    OPENS,
    SHORTEST_PART,
    STARTS,
    STEM,
    WORD,
    StringCounts,
    places_in,
)
from prosody.compounds.numbers import number_parts
from prosody.compounds.splitter import Splitter
from prosody.plumbing.errors import ProsodyError
from prosody.training.compounds.gold import Gold
from prosody.training.compounds.network import fit_network

_RULES = GERMAN.compounds
_SHORTEST_TO_CLIP = 5  # letters of a word that can lose its ending
_SHORTEST_WITNESS = 4  # letters of a word that shows the rest of a longer word to be a part
_WITNESS_STEM_COUNT, _STORED_STEM_COUNT = 10, 30  # a stem must be more frequent than these
_LONG_WORD = 12  # letters; such a word is stored only if it was seen twice
_PLAIN_COUNT, _PLAIN_NOUN_SHARE = 20, 0.25
_INFLECTED_COUNT = 3
_OTHER_CUT_DISTANCE, _OTHER_CUT_ODDS = 3, -3
_HIDDEN, _PENALTY = 24, 0.02
_THRESHOLDS = np.arange(0, -3.6, -0.5).tolist()
_WANTED_RECALL = 99.0


class SplitterScores(NamedTuple):
    """In percent."""

    gold_cuts_found: float  # in noun + noun compounds
    simple_words_split: float


def _stems(word: str) -> list[str]:
    """The forms that a word can take as the first part of a compound."""
    forms = [word + linker for linker in _RULES.linkers]
    if len(word) >= _SHORTEST_TO_CLIP:
        forms += [word.removesuffix(ending) for ending in _RULES.dropped_endings if word.endswith(ending)]
    return forms


def _stem_counts(words: Counter[str]) -> Counter[str]:
    """Each stem has the count of its most frequent word."""
    stems: Counter[str] = Counter()
    for word, count in words.items():
        if len(word) > SHORTEST_PART:
            for stem in _stems(word):
                stems[stem] = max(stems[stem], count)
    return stems


def _count_strings(words: Counter[str], nouns: Counter[str], known_parts: set[str]) -> StringCounts:
    stems = _stem_counts(words)
    opens, closes, starts, ends = (Counter[str]() for _ in range(4))
    for word in words:
        for size in range(SHORTEST_PART, min(EDGE, len(word)) + 1):
            starts[word[:size]] += 1
            ends[word[-size:]] += 1
        for place in places_in(word):
            left, right = word[:place], word[place:]
            if len(right) >= _SHORTEST_WITNESS and nouns[right] > 1:
                opens[left] += 1
            if len(left) >= _SHORTEST_WITNESS and (nouns[left] > 1 or stems[left] > _WITNESS_STEM_COUNT):
                closes[right] += 1
    common_words = {word for word, count in words.items() if count > 1 or len(word) < _LONG_WORD}
    common_stems = {stem for stem, count in stems.items() if count > _STORED_STEM_COUNT}
    strings = sorted(known_parts.union(common_words, common_stems, opens, closes, starts, ends))
    columns = {WORD: words, NOUN: nouns, STEM: stems, OPENS: opens, CLOSES: closes, STARTS: starts, ENDS: ends}
    table = np.array([[columns[column][string] for string in strings] for column in COLUMNS]).T
    return StringCounts(strings, np.rint(LOG_SCALE * np.log1p(table)).astype(np.uint8))


def _simple_words(words: Counter[str], nouns: Counter[str], gold: Gold) -> list[str]:
    """Frequent words that are no nouns are taken as simple too: verbs with particles are to stay whole."""
    known = sorted(gold.simple)
    inflected = [word + ending for word in known for ending in _RULES.linkers]
    plain = [
        word
        for word, count in words.items()
        if count >= _PLAIN_COUNT and nouns[word] < _PLAIN_NOUN_SHARE * count and not number_parts(word)
    ]
    return [*known, *(word for word in inflected if words[word] >= _INFLECTED_COUNT), *plain]


def fit_splitter(words: Counter[str], nouns: Counter[str], gold: Gold) -> Splitter:
    """`words` and `nouns` are a text's `word_counts` and `noun_counts`."""
    known_parts = {part for word, cut in gold.cuts.items() for part in (word[:cut], word[cut:])}
    counts = _count_strings(words, nouns, known_parts)
    inflected = {word + ending: cut for word, cut in gold.cuts.items() for ending in _RULES.linkers}
    gold_cuts = gold.cuts | {word: cut for word, cut in inflected.items() if word in words}
    examples = list(dict.fromkeys([*gold_cuts, *_simple_words(words, nouns, gold)]))
    cuts = counts.cuts(examples)
    gold_place = np.array([gold_cuts.get(word, 0) for word in examples], int)[cuts.word]
    truth = gold_place == cuts.place
    if truth.all() or not truth.any():
        raise ProsodyError("the splitter needs right and wrong cuts to learn from; give it more text and known splits")
    # A gold row gives one cut. In a word of three parts the other is right too, so a first network picks
    # out such cuts, and the second does not learn from them.
    first = fit_network(cuts.features, truth, size=_HIDDEN, penalty=_PENALTY, epochs=15)
    is_elsewhere = (gold_place > 0) & (np.abs(cuts.place - gold_place) >= _OTHER_CUT_DISTANCE)
    kept = ~(is_elsewhere & (first.log_odds(cuts.features) > _OTHER_CUT_ODDS))
    network = fit_network(cuts.features[kept], truth[kept], size=_HIDDEN, penalty=_PENALTY, epochs=30, members=3)
    return Splitter(counts, network)


def _percent(outcomes: list[bool]) -> float:
    return 100 * float(np.mean(outcomes)) if outcomes else np.nan


def score_splitter(splitter: Splitter, gold: Gold, threshold: float) -> SplitterScores:
    nouns, simple = sorted(gold.nouns), sorted(gold.simple)
    noun_parts = zip(nouns, splitter.split(nouns, threshold))
    return SplitterScores(
        _percent([gold.cuts[word] in accumulate(map(len, parts)) for word, parts in noun_parts]),
        _percent([len(parts) > 1 for parts in splitter.split(simple, threshold)]),
    )


def with_tuned_threshold(splitter: Splitter, dev: Gold) -> Splitter:
    """The highest threshold that finds nearly all the development compounds, or else the lowest of those tried."""
    for threshold in _THRESHOLDS:
        if score_splitter(splitter, dev, threshold).gold_cuts_found >= _WANTED_RECALL:
            break
    return replace(splitter, threshold=threshold)
