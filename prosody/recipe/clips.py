"""A prepared corpus' transcripts by part, and how well the letter GMM aligns them."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from prosody.acoustics.pitch import track_audio
from prosody.acoustics.silence import quiet_frames, to_frames
from prosody.features.phones import is_vowel
from prosody.recipe import layout
from prosody.recipe.cuts import read_cuts
from prosody.scoring.tables import table
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import without_non_words

_SIBILANTS = frozenset(["s", "sch", "š", "č", "c"])
_cached_cuts = cache(read_cuts)


def references_in(prepared: Path, parts: Collection[str]) -> list[Transcript]:
    split = layout.read_split(prepared / layout.SPLIT)
    return [t for t in _cached_cuts(layout.prepared_cuts(prepared)) if split.get(t.recording) in parts]


def spoken_clips(prepared: Path, parts: Collection[str]) -> list[Transcript]:
    clips = (without_non_words(t) for t in references_in(prepared, parts) if t.audio)
    return [clip for clip in clips if len(clip)]


def _sound_of(letter: str) -> str:
    return "vowels" if is_vowel(letter) else "sibilants" if letter in _SIBILANTS else "other letters"


def alignment_quality(aligned: Sequence[Transcript]) -> str:
    """There are no true times to compare with, so the alignment is checked against our own frame tracks."""
    frames, voiced, hissing, quiet = (Counter[str]() for _ in range(4))
    for clip in aligned:
        if clip.phones is None or clip.audio is None:
            continue
        tracks, phones = track_audio(clip.audio), clip.phones
        kinds = [*map(_sound_of, phones.symbols), *["pauses inside clips"] * len(phones.symbols)]
        firsts, stops = np.append(phones.start, phones.end[:-1]), np.append(phones.end, phones.start[1:])
        is_silent, is_hissing = quiet_frames(tracks), tracks.low_rms < tracks.rms / 2
        for kind, first, stop in zip(kinds, to_frames(firsts), to_frames(stops)):
            frames[kind] += int(stop - first)
            voiced[kind] += int(np.count_nonzero(tracks.f0[first:stop]))
            hissing[kind] += int(is_hissing[first:stop].sum())
            quiet[kind] += int(is_silent[first:stop].sum())
    rows = [
        (kind, count, *(100 * column[kind] / count for column in (voiced, hissing, quiet)))
        for kind, count in sorted(frames.items())
        if count
    ]
    succeeded = sum(clip.phones is not None for clip in aligned)
    heading = f"### Letter alignment: {succeeded} of {len(aligned)} sampled clips aligned\n\n"
    return heading + table(("frames aligned to", "count", "% voiced", "% hissing", "% silent"), rows)
