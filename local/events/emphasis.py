"""The English clips of the recipe focus whose words have times and marks, on which focus is scored per word."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from local.events.cells import Cell, cells
from local.events.clips import Clip
from local.events.specs import DetectorSpec
from prosody.formats.textgrid import open_grid
from prosody.transcripts.transcript import Transcript

_GROUPS = 3  # of the game's ranges of lines, and of SP2's sentences
_SP2_SPEAKERS = 8
_SILENCE = "_"


def _has_words(clip: Clip) -> bool:
    if clip.facts.corpus == "sp2":
        return clip.facts.language == "English" and clip.facts.timed
    return clip.transcript.has_times


def marked_words(clip: Clip) -> Transcript:
    """An SP2 clip has only its emphasised words, so all of them are read from its TextGrid."""
    if clip.facts.corpus != "sp2":
        return clip.transcript
    audio, emphasised = Path(clip.audio.path), clip.transcript
    speakers_folder = audio.parents[1]
    tier = open_grid(speakers_folder / "annotations" / f"{audio.stem}.TextGrid").getTier("words")
    start, end, words = zip(*(entry for entry in tier.entries if entry.label != _SILENCE))
    middle = np.add(start, end)[:, None] / 2
    focus = ((middle > emphasised.start) & (middle < emphasised.end)).any(axis=1)
    return Transcript.from_words(words, start, end, emphasised.recording, annotations={"focus": focus}, language="en")


def word_cells(clips: list[Clip], corpus: str) -> Iterator[Cell]:
    """Each of a corpus' clips with words is tested once, by a model that has met neither its speaker nor, in any
    language, its sentence."""
    facts = [clip.facts for clip in clips]
    spec = DetectorSpec(folds=(_SP2_SPEAKERS if corpus == "sp2" else _GROUPS, _GROUPS), cells=tuple(range(_GROUPS)))
    has_words = np.array(list(map(_has_words, clips)))
    for cell in cells(facts, np.array([own.corpus == corpus for own in facts]), spec):
        if (test := cell.test & has_words).any():
            yield Cell(cell.train, test)
