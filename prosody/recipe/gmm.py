"""A step of stage 1: train the letter GMM, for recipes that align or decode with it, and check its alignments."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from prosody.recipe.products import Product, require
from prosody.recipe.workspace import Recipe
from prosody.scoring.tables import table
from prosody.transcript import Transcript
from prosody.words import without_non_words

_CHECKED_CLIPS = 300
_SIBILANTS = frozenset(["s", "sch", "š", "č", "c"])


def gmm_folder(recipe: Recipe) -> Path:
    return recipe.exp / "gmm"


def spoken_clips(recipe: Recipe, parts: Sequence[str]) -> list[Transcript]:
    clips = (without_non_words(t) for batch in recipe.batches for t in recipe.prepared_cuts("ref", batch) if t.audio)
    return [clip for clip in clips if len(clip) and recipe.index["recordings"][clip.recording]["part"] in parts]


def with_letter_times(recipe: Recipe, references: list[Transcript]) -> list[Transcript]:
    from prosody.recognisers import kaldi

    clips = [t for t in references if t.audio and not t.has_times]
    aligned = {t.key: t for t in kaldi.align(clips, gmm_folder(recipe))} if clips else {}
    return [aligned.get(t.key, t) for t in references]


def _quality(aligned: Sequence[Transcript]) -> str:
    """There are no true times to compare with, so the alignment is checked against our own frame tracks."""
    from prosody.acoustics.pitch import track_audio
    from prosody.acoustics.silence import quiet_frames, to_frames
    from prosody.features.phones import is_vowel

    frames, voiced, hissing, quiet = (Counter[str]() for _ in range(4))
    for clip in aligned:
        if clip.phones is None or clip.audio is None:
            continue
        tracks, phones = track_audio(clip.audio), clip.phones
        kinds = [
            "vowels" if is_vowel(s) else "sibilants" if s in _SIBILANTS else "other letters" for s in phones.symbols
        ]
        spans = zip(
            [*kinds, *["pauses inside clips"] * len(kinds)],
            to_frames(np.append(phones.start, phones.end[:-1])),
            to_frames(np.append(phones.end, phones.start[1:])),
        )
        silent = quiet_frames(tracks)
        for kind, first, stop in spans:
            frames[kind] += int(stop - first)
            voiced[kind] += int(np.count_nonzero(tracks.f0[first:stop]))
            hissing[kind] += int(np.count_nonzero((tracks.low_rms < tracks.rms / 2)[first:stop]))
            quiet[kind] += int(silent[first:stop].sum())
    rows = [
        (kind, count, *(100 * column[kind] / count for column in (voiced, hissing, quiet)))
        for kind, count in sorted(frames.items())
        if count
    ]
    succeeded = sum(clip.phones is not None for clip in aligned)
    heading = f"### Letter alignment: {succeeded} of {len(aligned)} sampled clips aligned\n\n"
    return heading + table(("frames aligned to", "count", "% voiced", "% hissing", "% silent"), rows)


def _train(recipe: Recipe, folder: Path) -> None:
    from prosody.recognisers import kaldi

    # An aligner sees no labels, so it may learn from all the audio. A recogniser must not hear its test.
    decodes = "kaldi" in recipe.config["recognisers"].values()
    clips = spoken_clips(recipe, ["train"] if decodes else ["train", "dev", "test"])
    kaldi.train(clips, recipe.config["gmm"]["digraphs"], recipe.config["gmm"]["triphones"], folder)
    (folder / "results.md").write_text(
        _quality(kaldi.align(clips[:: len(clips) // _CHECKED_CLIPS + 1], folder)), "utf-8"
    )


def products(recipe: Recipe) -> list[Product]:
    config = recipe.config
    if config["aligner"] != "letters" and "kaldi" not in config["recognisers"].values():
        return []
    return [
        Product(
            gmm_folder(recipe),
            lambda: (require(recipe.prepared, "prepare"), config["gmm"], config["recognisers"]),
            partial(_train, recipe),
        )
    ]
