"""The labels `filler` and `edit`: from AMI's disfluency layer, and from calls that were transcribed both ways."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from prosody import languages
from prosody.plumbing.arrays import Array
from prosody.scoring.alignment import stretches
from prosody.transcripts.words import token_of

NITE = "{http://nite.sourceforge.net/}"
# By the number of Besser's class: discourse markers, editing terms and hesitations; slips, stutters and reparanda.
_LABEL_OF_CLASS = {3: "filler", 4: "filler", 5: "filler", 15: "edit", 16: "edit", 19: "edit"}
_MARKERS = ("you know", "i mean", "sort of", "kind of", "like", "so", "well")
_LONGEST_EDIT = 8  # words


def _numbers(element: ElementTree.Element) -> list[int]:
    return [int(number) for number in re.findall(r"(\d+)\)", element.get("href", ""))]


def _spans(disfluency: ElementTree.Element) -> Iterator[range]:
    for child in disfluency.iter(f"{NITE}child"):
        numbers = _numbers(child)
        yield range(numbers[0], numbers[-1] + 1)


def from_ami(path: Path, word_numbers: Sequence[int]) -> dict[str, Array]:
    """`word_numbers` are those that end the words' ids."""
    marked: dict[str, set[int]] = {"filler": set(), "edit": set()}
    for disfluency in ElementTree.parse(path).iter("dsfl"):
        kinds = (_numbers(pointer)[0] for pointer in disfluency.findall(f"{NITE}pointer[@role='dsfl-type']"))
        if label := _LABEL_OF_CLASS.get(next(kinds, 0)):
            marked[label].update(*_spans(disfluency))
    return {label: np.isin(word_numbers, list(numbers)).astype(np.int8) for label, numbers in marked.items()}


def from_clean_version(verbatim: Sequence[str], clean: Sequence[str]) -> dict[str, Array]:
    """Words that the clean version only leaves out are labelled."""
    filler, edit = np.zeros((2, len(verbatim)), np.int8)
    tokens, pauses = list(map(token_of, verbatim)), languages.language("en").fillers
    # From the end, so that of repeated words the last stay.
    for is_equal, ours, theirs in stretches(verbatim[::-1], clean[::-1]):
        rows = [len(verbatim) - 1 - row for row in reversed(ours)]
        words = [row for row in rows if tokens[row] not in pauses]
        if not is_equal and not theirs and len(words) <= _LONGEST_EDIT:
            (filler if " ".join(tokens[row] for row in words) in _MARKERS else edit)[words] = 1
    for row, (token, following) in enumerate(zip(tokens, tokens[1:])):
        if token == following and edit[row + 1] == 1 and not edit[row] and tokens[row + 2 : row + 3] != [token]:
            edit[row], edit[row + 1] = 1, 0
    is_pause = np.isin(tokens, list(pauses))
    filler[is_pause], edit[is_pause] = 1, 0
    return {"filler": filler, "edit": edit}
