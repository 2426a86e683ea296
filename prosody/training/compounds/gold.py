"""Known splits: rows of `word<TAB>lemma<TAB>lemma ...`, as Wikidata's lexemes give them."""

import zlib
from dataclasses import dataclass

from prosody.compounds import GERMAN
from prosody.compounds.cut_features import SHORTEST_PART
from prosody.plumbing.files import PathLike, read_lines

_RULES = GERMAN.compounds
_PART_BY_DRAW = ("test",) * 2 + ("dev",) + ("train",) * 7
_SHORTEST_LEMMA = 4  # letters; shorter ones are often prefixes and particles
_LONGEST_SIMPLE = 8  # letters; a longer word without a split is likely a compound all the same


@dataclass(frozen=True)
class Gold:
    """`cuts` has the place before each compound's last part, and `nouns` the noun + noun compounds among them.
    `simple` are words that serve as parts and have no split of their own, and words derived from them by a
    suffix; a few of those are in truth compounds."""

    cuts: dict[str, int]
    nouns: set[str]
    simple: set[str]

    def part(self, name: str) -> "Gold":
        """A fifth of the words is `test`, a tenth `dev` and the rest `train`, by their spelling alone."""

        def belongs(word: str) -> bool:
            return _PART_BY_DRAW[zlib.crc32(word.encode()) % len(_PART_BY_DRAW)] == name

        cuts = {word: cut for word, cut in self.cuts.items() if belongs(word)}
        return Gold(cuts, set(filter(belongs, self.nouns)), set(filter(belongs, self.simple)))


def _can_be_part(lemma: str) -> bool:
    return lemma.isalpha() and len(lemma) >= _SHORTEST_LEMMA and lemma not in _RULES.suffixes


def _cut_between(word: str, first: str, last: str) -> int | None:
    """Where the last lemma begins, if the word ends in it and begins like the first. All are in lower case."""
    cut = len(word) - len(last)
    fits = word.endswith(last) and word[:SHORTEST_PART] == first[:SHORTEST_PART]
    return cut if fits and min(cut, len(last)) >= SHORTEST_PART else None


def _is_linked_form(part: str, lemma: str) -> bool:
    return part.startswith(lemma) and part.removeprefix(lemma) in ("", *_RULES.linkers)


def read_gold(path: PathLike) -> Gold:
    cuts: dict[str, int] = {}
    stems: dict[str, str] = {}  # of derived words
    listed, nouns, parts = set[str](), set[str](), set[str]()
    for line in read_lines(path):
        spelling, *lemmas = line.rstrip("\n").split("\t")
        if not lemmas or not spelling.isalpha():
            continue
        word = spelling.lower()
        listed.add(word)
        parts |= {lemma.lower() for lemma in lemmas if _can_be_part(lemma)}
        if len(lemmas) != 2:
            continue
        first, last = lemmas
        if last in _RULES.suffixes:
            stems[word] = first.lower()
        elif cut := _cut_between(word, first.lower(), last.lower()):
            if first.istitle() and last.istitle() and _is_linked_form(word[:cut], first.lower()):
                nouns.add(word)
            ends_in_noun = last.istitle() and cut >= _SHORTEST_LEMMA
            begins_with_noun = first.istitle() and len(last) >= _SHORTEST_LEMMA
            if word in nouns or ends_in_noun or begins_with_noun:
                cuts[word] = cut
    simple = {word for word in parts - listed if len(word) <= _LONGEST_SIMPLE}
    return Gold(cuts, nouns, simple | {word for word, stem in stems.items() if stem in simple})
