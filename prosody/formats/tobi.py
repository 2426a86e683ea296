"""ToBI-labelled TextGrids: a tier of words, and a point tier of tones."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.formats.textgrid import from_grid, open_grid
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import without_non_words

ACCENT_TYPES = ("H*", "!H*", "L*", "L+H*", "L*+H")  # numbered from 1; rarer ones join the nearest
_INTERMEDIATE_PHRASE, _FULL_PHRASE = 1, 2
_EDGE = 0.03  # seconds; a boundary tone is put at, or a little after, its word's end


def accent_type(label: str) -> int:
    if not (tone := re.search(r"(?:[LH]\+)?!?[LH]?\*(?:\+!?[LH])?", label)):
        return 0
    plain = tone[0].replace("!", "")
    nearest = plain if plain in ACCENT_TYPES else "H*"
    if tone[0].endswith("!H*") and plain != "L+H*":
        nearest = "!H*"
    return ACCENT_TYPES.index(nearest) + 1


def read_tobi(path: Path) -> Transcript:
    """With the annotations accent, accent_type, phrase (any phrase tone) and phrase_type (2 with a boundary tone)."""
    grid = open_grid(path)
    tier = next(
        (tier for tier in grid.tiers if tier.name.lower() in ("tone", "tones") and tier.tierType == "TextTier"), None
    )
    if tier is None:
        raise ProsodyError(f"{path} has no point tier named tones")
    transcript = without_non_words(from_grid(grid, path.stem)[0])
    accents, phrases = np.zeros((2, len(transcript)), int)
    for time, label in tier.entries if len(transcript) else []:
        if kind := accent_type(label):
            accents[max(np.searchsorted(transcript.start, time) - 1, 0)] = kind
        if re.search(r"[LH]-|[LH]%", label):
            phrases[max(np.searchsorted(transcript.start, time - _EDGE) - 1, 0)] = (
                _FULL_PHRASE if "%" in label else _INTERMEDIATE_PHRASE
            )
    return replace(
        transcript,
        annotations={"accent": accents > 0, "accent_type": accents, "phrase": phrases > 0, "phrase_type": phrases},
    )
