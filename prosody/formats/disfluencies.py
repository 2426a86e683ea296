"""The labels `filler` and `edit` as the regions of NIST's metadata."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from prosody.languages import Language
from prosody.plumbing.arrays import Array, runs
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of


class Region(NamedTuple):
    type: str
    subtype: str
    first: int
    last: int


def labelled(transcript: Transcript, label: str) -> Array:
    return np.asarray((transcript.annotations or {}).get(label, np.zeros(len(transcript))), bool)


def regions(transcript: Transcript, rules: Language) -> Iterator[list[Region]]:
    """Those of each sentence. A filler is a filled pause or else a discourse marker; edits are not told apart."""
    is_filler = labelled(transcript, "filler")
    is_pause = np.array([token_of(word) in rules.fillers for word in transcript.words], bool)
    kinds = {
        ("FILLER", "filled_pause"): is_filler & is_pause,
        ("FILLER", "discourse_marker"): is_filler & ~is_pause,
        ("EDIT", "simple"): labelled(transcript, "edit"),
    }
    kinds = {kind: flags for kind, flags in kinds.items() if flags.any()}
    for first, stop in transcript.spans():
        yield [
            Region(*kind, first + low, first + high - 1)
            for kind, flags in kinds.items()
            for low, high in runs(flags[first:stop])
        ]


def interruptions(found: list[Region], start: Array, end: Array) -> dict[float, str]:
    """The subtype of the interruption point at each time: one ends an edit, and one starts a filler."""
    points = {round(float(end[region.last]), 3): "edit" for region in found if region.type == "EDIT"}
    for time in (round(float(start[region.first]), 3) for region in found if region.type == "FILLER"):
        points[time] = "edit&filler" if points.get(time, "").startswith("edit") else "filler"
    return points
