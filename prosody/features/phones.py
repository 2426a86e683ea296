"""Vowel, rhyme and word durations from phone alignments (Kolář 6.4)."""

import unicodedata

import numpy as np

from prosody.features.norms import Norms, base_phone
from prosody.features.table import Columns, group_mean, ratio
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Phones

_SCALES = ("", ".norm", ".snorm")
_PLACES = {"first_1st": 1, "first_2nd": 2, "last_1st": 1, "last_2nd": 2}  # and the vowels that a word needs for each
_FRACTILES = {"max_dur": 1.0, "med_dur": 0.5, "min_dur": 0.0, "75_dur": 0.75}
_PRIOR_PHONES = 5  # a speaker's own mean counts fully only after many more than these
NAMES = (
    *(f"vowel.avg_dur{scale}" for scale in (*_SCALES, ".var")),
    *(f"vowel.dur.{place}{scale}" for place in _PLACES for scale in (*_SCALES, ".word_norm")),
    *(f"vowel.{fractile}{scale}" for fractile in _FRACTILES for scale in _SCALES),
    "vowel.max_dur.z",
    "vowel.min_dur.z",
    *(f"word.dur.last_rhyme{scale}" for scale in _SCALES),
)


def is_vowel(phone: str) -> bool:
    """For ARPAbet (where Y is a consonant), IPA, SAMPA and letters."""
    return unicodedata.normalize("NFD", phone.lstrip("ˈˌ'"))[:1] in set("AEIOUaeiouyæɐɑɒɔəɘɚɛɜɝɤɨɪʉʊʌʏøœ@{269")


def _pick(values: Array, index: Array, exists: Array) -> Array:
    return np.append(values, np.nan)[np.where(exists, index, -1)]


def phone_features(phones: Phones, speaker: Array, norms: Norms) -> Columns:
    size, word = len(speaker), phones.word
    inventory = {phone: n for n, phone in enumerate(dict.fromkeys(map(base_phone, phones.symbols)))}
    phone = np.array([inventory[base_phone(symbol)] for symbol in phones.symbols], int)
    duration = np.maximum(phones.end - phones.start, 0)
    mean, deviation = np.array([norms.phones.get(symbol, (np.nan, np.nan)) for symbol in inventory])[phone].T
    mean = np.where(np.isnan(mean), group_mean(duration, phone)[phone], mean)
    own = speaker[word] * len(inventory) + phone
    own_mean = (np.bincount(own, duration)[own] + _PRIOR_PHONES * mean) / (np.bincount(own)[own] + _PRIOR_PHONES)
    expected = dict(zip(_SCALES, (np.ones(len(phone)), mean, own_mean)))

    vowels = np.flatnonzero(np.array([is_vowel(symbol) for symbol in inventory])[phone])
    vowel_word = word[vowels]
    count = np.bincount(vowel_word, minlength=size)
    first = np.cumsum(count) - count
    places = dict(zip(_PLACES, (first, first + 1, first + count - 1, first + count - 2)))
    in_rhyme = np.arange(len(phone)) >= _pick(vowels, places["last_1st"], count > 0)[word]

    def fractile(values: Array, share: float) -> Array:
        ordered, place = values[np.lexsort((values, vowel_word))], first + share * (count - 1)
        low, high = (_pick(ordered, edge(place).astype(int), count > 0) for edge in (np.floor, np.ceil))
        return low + (high - low) * (place % 1)

    def total(values: Array, chosen: Array | bool = True) -> Array:
        return np.bincount(word, np.where(chosen, values, 0), size)

    columns = {}
    for scale, usual in expected.items():
        values = ratio(duration, usual)[vowels]
        columns[f"vowel.avg_dur{scale}"] = group_mean(values, vowel_word, size)
        for place, index in places.items():
            columns[f"vowel.dur.{place}{scale}"] = _pick(values, index, count >= _PLACES[place])
        for name, share in _FRACTILES.items():
            columns[f"vowel.{name}{scale}"] = fractile(values, share)
        rhyme = np.where(count > 0, total(duration, in_rhyme), np.nan)
        columns[f"word.dur.last_rhyme{scale}"] = ratio(rhyme, total(usual, in_rhyme)) if scale else rhyme
        if scale:
            columns[f"word.dur{scale}"] = ratio(total(duration), total(usual))
    average = columns["vowel.avg_dur"]
    columns["vowel.avg_dur.var"] = group_mean((duration[vowels] - average[vowel_word]) ** 2, vowel_word, size)
    for place in _PLACES:
        columns[f"vowel.dur.{place}.word_norm"] = ratio(columns[f"vowel.dur.{place}"], average)
    z_scores = ratio(duration - mean, deviation)[vowels][np.lexsort((duration[vowels], vowel_word))]
    columns["vowel.max_dur.z"] = _pick(z_scores, places["last_1st"], count > 0)
    columns["vowel.min_dur.z"] = _pick(z_scores, first, count > 0)
    return columns
