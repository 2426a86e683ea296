"""The Changelog's podcasts: lightly cleaned conversation as bare text.

The transcripts are published as Markdown. This reads them as plain text, without markup, speakers' names or stage
remarks: a folder for each show, a .txt file for each episode, and a line for each turn or paragraph.
"""

import re
from pathlib import Path

import numpy as np

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, token_of, units_from_marks

_LOOSE_DASH = re.compile(r"(?<=\w) (?:--?|–|—)(?=\s|$)")


def _trails_off(word: str) -> bool:
    """Whether a sentence ends here, the transcriber did not say."""
    marks = split_marks(word)[1]
    return "?" not in marks and any(mark in marks for mark in ("..", "…", "--"))


def read_episode(path: Path) -> Transcript:
    words, scored = [], []
    for line in read_lines(path):
        if turn := list(filter(token_of, _LOOSE_DASH.sub("--", line).split())):
            words += turn
            scored += [not _trails_off(word) for word in turn]
            scored[-1] &= bool(split_marks(turn[-1])[1])  # a turn that breaks off
    name, units = f"{path.parent.name}_{path.stem}", units_from_marks(words)
    return Transcript.from_words(words, recording=name, su=units, scored=np.array(scored, bool), text=words)


def prepare(folder: Path) -> Corpus:
    return Corpus([episode for path in sorted(folder.glob("*/*.txt")) if len(episode := read_episode(path))])
