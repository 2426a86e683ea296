"""Give the words of the recipe read_speech the automatic accent and phrase labels of Talman and others 2019.

Those were made for LibriTTS, which cuts the same chapters differently, so the words are matched within each chapter.
The output has prepared/ and aligned/, as make_clips.sh borrows them. Passages without labels are left out.

example:
  local/events/label_prominence.sh data/prepared/prominence.txt ../read_speech/data data/prominence
"""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from local.events.facts import FACTS, UNKNOWN, Facts, facts_as_json
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import read_lines
from prosody.plumbing.records import changed
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.separation import write_apart
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of

_LEVELS = ("0", "1", "2")
_WEAKEST_ACCENT, _PHRASE_END = 1, 2
_SHORTEST_MATCH = 4  # words; fewer may agree by chance where one corpus lacks a sentence


class LabelledWord(NamedTuple):
    word: str
    accent: bool
    phrase: bool


def read_chapters(path: Path) -> dict[str, list[LabelledWord]]:
    """By reader and chapter, as in 61-70968. Marks, whose levels are NA, are left out."""
    sentences: dict[str, list[LabelledWord]] = {}
    words: list[LabelledWord] = []
    for number, line in enumerate(read_lines(path), 1):
        match line.split():
            case ["<file>", name]:
                words = sentences[name] = []
            case [word, prominence, boundary, _, _] if prominence in _LEVELS and boundary in _LEVELS:
                words.append(LabelledWord(word, int(prominence) >= _WEAKEST_ACCENT, int(boundary) >= _PHRASE_END))
            case [_, _, _, _, _] | []:
                pass
            case _:
                raise at_line(path, number, "expected `<file> name`, or a word with two levels and two strengths")
    chapters: dict[str, list[LabelledWord]] = defaultdict(list)
    for name in sorted(sentences):  # as in 61_70968_000001_000000.txt
        chapters["-".join(name.split("_")[:2])] += sentences[name]
    return dict(chapters)


def labelled(passages: Sequence[Transcript], chapter: Sequence[LabelledWord]) -> Iterator[Transcript]:
    """A chapter's passages, in order. No phrase end is known where a clip ends, since that pause is not real."""
    tokens = [token_of(word) for passage in passages for word in passage.words]
    accent, phrase = np.full((2, len(tokens)), UNKNOWN)
    # Each side lacks whole sentences of the other, so the longest matches go first. Edit distance scatters them.
    matcher = SequenceMatcher(a=tokens, b=[token_of(own.word) for own in chapter], autojunk=False)
    for ours, theirs, size in matcher.get_matching_blocks():
        if size >= _SHORTEST_MATCH:
            accent[ours : ours + size] = [own.accent for own in chapter[theirs : theirs + size]]
            phrase[ours : ours + size] = [own.phrase for own in chapter[theirs : theirs + size]]
    edges = np.cumsum(list(map(len, passages)))[:-1]
    for passage, accents, phrases in zip(passages, np.split(accent, edges), np.split(phrase, edges)):
        if passage.scored is not None:
            phrases[~passage.scored] = UNKNOWN
        if (accents != UNKNOWN).any():
            yield replace(passage, annotations={"accent": accents, "phrase": phrases})


def _chapter_of(passage: Transcript) -> str:
    """Of a name such as dev-61-70968-00."""
    return "-".join(passage.recording.split("-")[1:3])


def plan(options: Namespace, config: Config) -> step.Work:
    aligned = step.require(options.read_speech / "aligned" / REFERENCE, layout.ALIGN)
    split = step.require(options.read_speech / "prepared" / layout.SPLIT, layout.PREPARE)

    def make(output: step.Output) -> None:
        chapters, parts = read_chapters(options.labels), layout.read_split(split)
        unlabelled = sorted(DataFolder(aligned).transcripts(DataSet(REFERENCE)), key=lambda own: own.recording)
        passages, facts = [], {}
        for chapter, own in groupby(unlabelled, _chapter_of):
            reader, _, _ = chapter.partition("-")
            for passage in labelled(list(own), chapters.get(chapter, [])):
                passages.append(passage)
                facts[passage.recording] = Facts("librispeech", speaker=reader, part=parts[passage.recording])
        if not passages:
            raise ProsodyError(f"{options.labels} labels no words of {aligned}")
        words, prepared = output.folder / "aligned" / REFERENCE, output.folder / "prepared"
        words.mkdir(parents=True)
        prepared.mkdir()
        write_apart(words, passages)
        about = layout.About.read(aligned)
        changed(about, credit=f"{about.credit}; Talman et al. 2019 (automatic labels)").write(words)
        (prepared / FACTS).write_text(facts_as_json(facts), "utf-8")

    return step.Work(make, [step.require(options.labels, layout.PREPARE), aligned, split])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("labels", type=Path, help="data/test.txt of the Helsinki Prosody Corpus")
    parser.add_argument("read_speech", type=Path, help="that recipe's data/")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
