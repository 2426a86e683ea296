"""The prepared corpus as sentences, and the compounds in them."""

import re
from collections.abc import Iterable
from pathlib import Path

from prosody.compounds.selection import Splits
from prosody.compounds.splitter import SURE, Splitter
from prosody.recipe import layout, step
from prosody.recipe.clips import references_in

DECODED_PARTS = ("dev", "test")
_WORD = re.compile(r"[^\W\d_]+")


def corpus_files(prepared: Path) -> list[Path]:
    return [step.require(path, layout.PREPARE) for path in (layout.prepared_cuts(prepared), prepared / layout.SPLIT)]


def words_of(line: str) -> list[str]:
    return _WORD.findall(line)


def cased_sentences(prepared: Path, part: str) -> list[list[str]]:
    return [
        words_of(" ".join(transcript.display[first:stop]))
        for transcript in references_in(prepared, [part])
        for first, stop in transcript.spans()
    ]


def sure_splits(splitter: Splitter, words: Iterable[str]) -> Splits:
    listed = list(words)
    return {word: parts for word, parts in zip(listed, splitter.split(listed, SURE)) if len(parts) > 1}
