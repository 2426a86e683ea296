"""An epoch's batches: windows of pieces with their features and targets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from prosody.features.observation import Observation
from prosody.segmenters.augment import Random, disguised, misheard
from prosody.segmenters.base import Settings
from prosody.segmenters.neural import LOWER, SPECIAL, TITLE
from prosody.segmenters.neural.inputs import FEATURES, Splitter, scaled_features
from prosody.segmenters.training import Example, TrainingData
from prosody.transcript import Array, Transcript, Unit
from prosody.words import split_marks, token_of

IGNORED = -100
Batch = tuple[Array, Array, Array]  # piece ids, features, and targets for boundary, type, comma and case
_SHORTER = {1: 0.7, 2: 0.12, 4: 0.1, 8: 0.08}  # the window divided by this, and how often


def _case(bare: str) -> int:
    return LOWER if bare == bare.lower() else TITLE if bare[1:] == bare[1:].lower() else SPECIAL


def special_spellings(examples: Sequence[Example]) -> dict[str, str]:
    """Words such as iPhone and CEOs, which no rule of case would spell."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for bare in (split_marks(shown)[0] for shown in example.reference.text or []):
            if _case(bare) != LOWER:
                forms[token_of(bare)][bare] += 1
    best = {token: counts.most_common(1)[0] for token, counts in sorted(forms.items())}
    return {
        token: form
        for token, (form, count) in best.items()
        if count > 1 and _case(form) == SPECIAL and form != form.upper() and form.casefold() == token
    }


def targets(reference: Transcript) -> Array:
    table = np.full((len(reference), 4), IGNORED, np.int8)
    units, ends = reference.units, reference.boundaries
    table[:-1, 0] = ends[:-1]
    table[:, 1] = np.where(ends & (units != Unit.UNTYPED), units - 1, IGNORED)
    if reference.text is not None:
        bare, marks = zip(*map(split_marks, reference.text))
        table[:, 2] = np.where(ends, IGNORED, [bool(set(mark) & set(",;:")) for mark in marks])
        case = np.array([_case(word) for word in bare])
        table[:, 3] = np.where(np.append(True, ends[:-1]) & (case != SPECIAL), IGNORED, case)
    table[~reference.is_scored] = IGNORED
    return table


def encode(reference: Transcript, observation: Observation, split: Splitter, style: int) -> Batch:
    pieces = split(observation.tokens)
    features = np.full((len(pieces.ids), len(FEATURES) + 1), np.nan, np.float16)
    features[pieces.last, :-1] = scaled_features(observation, FEATURES, 0, len(observation))
    features[pieces.last, -1] = style
    table = np.full((len(pieces.ids), 4), IGNORED, np.int8)
    table[pieces.last] = targets(reference)
    return pieces.ids, features, table


def _channels(data: TrainingData, settings: Settings, split: Splitter, random: Random) -> Iterator[Batch]:
    for (dataset, _), group in groupby(data.train, lambda e: (e.dataset, e.reference.recording)):
        examples, style = list(group), int(dataset in settings["other_style"])
        for _ in range(int(settings["weights"].get(dataset, 1) + random.random())):
            guises, error_rate = disguised(examples, data.norms, random) if settings["augment"] else (examples, 0.0)
            for example in guises:
                noisy = misheard(example.observation, max(0.75 * error_rate, settings["word_noise"]), random)
                ids, features, table = encode(example.reference, noisy, split, style)
                replaced = np.not_equal(noisy.tokens, example.observation.tokens)
                table[np.flatnonzero(~np.isnan(features[:, -1]))[replaced], 3] = IGNORED  # their case is unknown
                yield ids, features, table


def epoch(data: TrainingData, settings: Settings, split: Splitter, random: Random) -> list[Batch]:
    """Some windows are short, as are the inputs of users who send a sentence or two."""
    lengths = [settings["window"] // divisor for divisor in _SHORTER]
    windows: dict[int, list[Batch]] = {length: [] for length in lengths}
    for ids, features, table in _channels(data, settings, split, random):
        at = 0
        while fitting := [length for length in lengths if at + length <= len(ids)]:
            length = min(fitting[0], int(random.choice(lengths, p=list(_SHORTER.values()))))
            windows[length].append((ids[at : at + length], features[at : at + length], table[at : at + length]))
            at += length
    batches = []
    for length, cut in windows.items():
        order, size = random.permutation(len(cut)), max(1, settings["batch_pieces"] // length)
        for first in range(0, len(cut), size):
            ids, features, table = map(np.stack, zip(*(cut[row] for row in order[first : first + size])))
            batches.append((ids, features, table))
    return [batches[row] for row in random.permutation(len(batches))]
