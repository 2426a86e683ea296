"""Berton's rules for which compounds stay whole (section 4), and rewriting text and lexicons into components."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from prosody.plumbing.errors import ProsodyError

Splits = dict[str, list[str]]
Lexicon = dict[str, list[list[str]]]
_PROPORTION_WEIGHT = 0.1  # in phone errors, for each phone that a cut lies off the letters' proportion
LIMITS = {"none": 0.0, "all": 0.0, "phones": 3, "frequency": 15, "interdependence": 0.1, "limited": 0.0}


def select(
    splits: Splits, counts: Mapping[str, int], rule: str, limit: float | None = None, phones: Callable[[str], int] = len
) -> Splits:
    """The compounds that are to be split. The others stay whole, by rule:

    phones: a part has fewer phones than the limit. frequency: seen more often than the limit.
    interdependence: two neighbouring parts are more tied than the limit. limited: a part has no other use.
    """
    if rule not in LIMITS:
        raise ProsodyError(f"unknown rule {rule}; the rules are {', '.join(LIMITS)}")
    bound = LIMITS[rule] if limit is None else limit
    alone, together = Counter[str](), Counter[tuple[str, str]]()
    for word, count in counts.items():
        parts = splits.get(word, [word])
        alone.update(dict.fromkeys(parts, count))
        together.update(dict.fromkeys(pairwise(parts), count))

    def stays_whole(word: str, parts: list[str]) -> bool:
        pairs = [(together[first, second], alone[first], alone[second]) for first, second in pairwise(parts)]
        if rule == "phones":
            return min(map(phones, parts)) < bound
        if rule == "frequency":
            return counts.get(word, 0) > bound
        if rule == "interdependence":
            return any(both > bound * math.sqrt(first * second) for both, first, second in pairs)
        if rule == "limited":
            return any(both in (first, second) for both, first, second in pairs)
        return rule == "none"

    return {word: parts for word, parts in splits.items() if len(parts) > 1 and not stays_whole(word, parts)}


def rewritten(words: Iterable[str], splits: Splits) -> list[str]:
    return [part for word in words for part in splits.get(word, (word,))]


def _phone_cut(phones: Sequence[str], part: str, rest: str, lexicon: Lexicon) -> int:
    """Where a compound's phones pass from its first part to the rest: as the lexicon has them, else by letters."""
    expected = len(phones) * len(part) / (len(part) + len(rest))

    def errors(word: str, own: Sequence[str]) -> int:
        return min((Levenshtein.distance(known, own) for known in lexicon.get(word, [])), default=0)

    def mismatch(cut: int) -> float:
        return errors(part, phones[:cut]) + errors(rest, phones[cut:]) + _PROPORTION_WEIGHT * abs(cut - expected)

    return min(range(1, len(phones)), key=mismatch, default=len(phones))


def rewritten_lexicon(lexicon: Lexicon, splits: Splits) -> Lexicon:
    """Without the split compounds. A part that is no word itself gets its share of the compound's phones."""
    result = {word: entries for word, entries in lexicon.items() if word not in splits}
    for word, parts in splits.items():
        if not lexicon.get(word):
            continue
        phones, *_ = lexicon[word]
        for number, part in enumerate(parts, 1):
            rest = "".join(parts[number:])
            cut = _phone_cut(phones, part, rest, lexicon) if rest else len(phones)
            last_phone = phones[-1:]  # for a part that is left with none
            result.setdefault(part, lexicon.get(part) or [list(phones[:cut] or last_phone)])
            phones = phones[cut:] or last_phone
    return dict(sorted(result.items()))
