"""Question or statement. The default's few weights are learned from acted lines, and never from the tunes."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from prosody.recipe.events.clips import Clip, clips_of
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import MAIN_FOLD, Recipe

from prosody.acoustics.pitch import Tracks, track_audio
from prosody.events.intonation import METHODS, final_measures, question_probability, tail_inputs
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_offsets
from prosody.recipe.datasets import data_digest
from prosody.scoring.metrics import best_threshold
from prosody.scoring.tables import interval, table
from prosody.transcripts.transcript import Unit

ACTED = "focus/ref:steel_sky"
RISE, FALLS = "Yes/No Rise", ("Fall", "Other Fall", "Upstepped Fall", "Polarity Focus")
_WH = re.compile(r"\b(wh(at|o|y|en|ere|ich)|how)", re.IGNORECASE)
_PRIOR = -0.5  # log-odds of a question before listening
_HELD_OUT = ("0", "3", "6")  # ranges of the acted lines


def _tracks(clip: Clip) -> Tracks:
    assert clip.transcript.audio is not None
    return track_audio(clip.transcript.audio)


def _kind(clip: Clip) -> str:
    last = clip.transcript.sentences()[-1]
    if clip.transcript.units[-1] != Unit.QUESTION:
        return "statement"
    return "wh-question" if _WH.search(last.text) else "yes/no question"


def _fit(recipe: Recipe, folder: Path) -> None:
    """Wh-questions fall like statements, so they are left out. The corpus' own share of questions is taken out."""
    clips = [
        clip
        for clip in clips_of(recipe, ACTED)
        if _kind(clip) != "wh-question" and clip.facts["speaker"] not in _HELD_OUT
    ]
    inputs = tail_inputs(np.vstack([final_measures(_tracks(clip)) for clip in clips]))
    known = ~np.isnan(inputs).any(axis=1)
    truth = np.array([_kind(clip) != "statement" for clip in clips])[known]
    prior = np.full(len(truth), np.log(truth.mean() / (1 - truth.mean())))
    weights = fit_offsets(inputs[known], prior, truth, np.append(np.full(inputs.shape[1] - 1, 0.1), 10))
    weights[-1] += _PRIOR
    source = {"data": ACTED, "credit": "Beneath a Steel Sky, Revolution Software", "licence": "freeware, as in Debian"}
    model_folder.write_card(
        folder, {"job": "events", "trained_on": [source], "detectors": {}, "intonation": weights.round(4).tolist()}
    )


def _digest(recipe: Recipe) -> object:
    return data_digest(recipe, ["ref", ACTED.partition(":")[0]], MAIN_FOLD, with_features=False)


def training(recipe: Recipe) -> list[Product]:
    return [Product(recipe.exp / "final", partial(_digest, recipe), partial(_fit, recipe))]


def _accuracy_table(said: dict[str, Array], truth: Array, rows: Array) -> str:
    lines = []
    for name, decisions in {"majority": np.full(len(truth), truth[rows].mean() > 0.5), **said}.items():
        right = (decisions == truth)[rows]
        bounds = np.percentile(
            100 * np.random.default_rng(0).choice(right, (1000, len(right))).mean(axis=1), [2.5, 97.5]
        )
        lines.append(
            (
                name,
                100 * right.mean(),
                interval(bounds.tolist()),
                *(100 * right[truth[rows] == side].mean() for side in (True, False)),
            )
        )
    return table(("method", "accuracy", "95% interval", "of questions", "of statements"), lines)


def _decisions(clips: Sequence[Clip], weights: list[float], truth: Array, tuning: Array) -> dict[str, Array]:
    tracks = list(map(_tracks, clips))
    length = np.array([np.ptp(np.flatnonzero(each.f0)) if each.f0.any() else 0 for each in tracks]) / [
        len(c.transcript) for c in clips
    ]
    options = [sign * length > best_threshold(sign * length[tuning], truth[tuning], "nist") for sign in (1, -1)]
    said = {"duration only": max(options, key=lambda option: np.mean((option == truth)[tuning]))}
    return said | {
        method: np.array([question_probability(each, method, weights) > 0.5 for each in tracks])
        for method in METHODS[::-1]
    }


def _shares(said: dict[str, Array], kinds: Array) -> str:
    rows = [
        (kind, int((kinds == kind).sum()), *(100 * said[m][kinds == kind].mean() for m in METHODS))
        for kind in np.unique(kinds)
    ]
    return table(("% called a question", "clips", *METHODS), rows)


def _score(recipe: Recipe, folder: Path) -> None:
    weights, tunes, acted = (
        model_folder.read_card(recipe.exp / "final")["intonation"],
        clips_of(recipe, "ref"),
        clips_of(recipe, ACTED),
    )
    tune, speakers = (
        np.array([clip.facts["tune"] for clip in tunes]),
        sorted({clip.facts["speaker"] for clip in tunes}),
    )
    design, scored = (
        np.array([clip.facts["speaker"] in speakers[::2] for clip in tunes]),
        np.isin(tune, [RISE, *FALLS]),
    )
    said = _decisions(tunes, weights, tune == RISE, design & scored)
    parts = [
        f"### Tunes: {(scored & ~design).sum()} rises and falls by the reporting half of the speakers\n",
        _accuracy_table(said, tune == RISE, scored & ~design),
        _shares({name: values[~design] for name, values in said.items()}, tune[~design]),
        f"### Tunes: {(scored & design).sum()} by the half that designs were chosen on\n",
        _accuracy_table(said, tune == RISE, scored & design),
    ]
    kinds, held_out = (
        np.array(list(map(_kind, acted))),
        np.array([clip.facts["speaker"] in _HELD_OUT for clip in acted]),
    )
    said = _decisions(acted, weights, kinds != "statement", ~held_out)
    parts += [
        "### Beneath a Steel Sky: yes/no questions and statements in held-out ranges of lines, by the script's marks\n",
        _accuracy_table(said, kinds != "statement", held_out & (kinds != "wh-question")),
        _shares({name: values[held_out] for name, values in said.items()}, kinds[held_out]),
    ]
    for file in ("results.md", "summary.txt"):
        (folder / file).write_text("\n".join(parts), "utf-8")


def scoring(recipe: Recipe) -> list[Product]:
    return [
        Product(
            recipe.exp / "results",
            lambda: (require(recipe.exp / "final", "neural"), _digest(recipe)),
            partial(_score, recipe),
        )
    ]
