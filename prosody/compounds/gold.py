"""Known splits: rows of `word<TAB>lemma<TAB>lemma ...`, as Wikidata's lexemes give them."""

import re
import zlib
from dataclasses import dataclass

from prosody.plumbing.files import PathLike, read_lines

_LINKER = re.compile(r"|e?s|e?n|e|er|ens|nen")
SUFFIXES = frozenset(
    [
        "in",
        "er",
        "ung",
        "heit",
        "keit",
        "lich",
        "ig",
        "isch",
        "bar",
        "chen",
        "lein",
        "schaft",
        "haft",
        "los",
        "sam",
        "tum",
        "nis",
        "ling",
        "ismus",
        "ist",
    ]
)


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
            draw = zlib.crc32(word.encode()) % 10
            return name == ("test" if draw < 2 else "dev" if draw < 3 else "train")

        cuts = {word: cut for word, cut in self.cuts.items() if belongs(word)}
        return Gold(cuts, set(filter(belongs, self.nouns)), set(filter(belongs, self.simple)))


def read_gold(path: PathLike) -> Gold:
    rows = [row for line in read_lines(path) if len(row := line.rstrip("\n").split("\t")) > 1 and row[0].isalpha()]
    cuts, nouns, parts, derived = {}, set(), set(), {}
    for word, *lemmas in rows:
        lower, first, last = word.lower(), lemmas[0].lower(), lemmas[-1].lower()
        parts |= {lemma.lower() for lemma in lemmas if lemma.isalpha() and len(lemma) > 3 and lemma not in SUFFIXES}
        cut = len(lower) - len(last)
        if lemmas[-1] in SUFFIXES and len(lemmas) == 2:
            derived[lower] = first
        elif len(lemmas) == 2 and lower.endswith(last) and min(cut, len(last)) >= 2 and lower[:2] == first[:2]:
            if (
                lemmas[0].istitle()
                and lemmas[1].istitle()
                and lower.startswith(first)
                and _LINKER.fullmatch(lower[len(first) : cut])
                and cut >= len(first)
            ):
                nouns.add(lower)
            if lower in nouns or (lemmas[1].istitle() and cut >= 4) or (lemmas[0].istitle() and len(last) >= 4):
                cuts[lower] = cut
    listed = {row[0].lower() for row in rows}
    simple = {word for word in parts - listed if len(word) <= 8}
    return Gold(cuts, nouns, simple | {word for word, stem in derived.items() if stem in simple})
