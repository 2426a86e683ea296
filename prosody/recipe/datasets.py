"""The labelled data of a recipe, by condition, fold and part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import observe
from prosody.features.table import Columns
from prosody.formats.manifests import read_cuts
from prosody.recipe.align import aligned
from prosody.recipe.products import require
from prosody.recipe.workspace import MAIN_FOLD, Recipe
from prosody.segmenters.training import Example
from prosody.transcript import Transcript, by_recording


def heard_folder(recipe: Recipe, batch: str) -> Path:
    return recipe.data / "features" / batch


def norms_folder(recipe: Recipe, fold: str) -> Path:
    return recipe.data / "norms" / fold


@lru_cache(maxsize=64)
def aligned_cuts(recipe: Recipe, condition: str, batch: str) -> list[Transcript]:
    require(aligned(recipe, batch), "align")
    return read_cuts(aligned(recipe, batch) / f"{condition}.jsonl.gz")


def _parts(recipe: Recipe, owner: Recipe, fold: str) -> dict[str, str]:
    """Another recipe's data keeps its own fixed split in every fold."""
    return owner.parts(fold if owner == recipe else MAIN_FOLD)


def data_digest(recipe: Recipe, datasets: Sequence[str], fold: str, with_features: bool = True) -> object:
    digests = []
    for dataset in datasets:
        owner, condition = recipe.locate(dataset)
        digests.append([dataset, _parts(recipe, owner, fold), _content(owner, condition, with_features)])
    return digests


@cache
def _content(recipe: Recipe, condition: str, with_features: bool) -> list[str]:
    digests = [require(aligned(recipe, batch), "align", f"{condition}.jsonl.gz") for batch in recipe.batches]
    heard = [heard_folder(recipe, batch) for batch in recipe.batches if with_features]
    return digests + [require(folder, "features", f"{condition}.npz") for folder in heard]


def _batches(recipe: Recipe, dataset: str, fold: str, part: str) -> Iterator[tuple[Recipe, str, str, set[str]]]:
    owner, condition = recipe.locate(dataset)
    parts = _parts(recipe, owner, fold)
    for batch, recordings in owner.batches.items():
        if wanted := {name for name in recordings if parts[name] == part}:
            yield owner, condition, batch, wanted


def transcripts(recipe: Recipe, dataset: str, fold: str, part: str) -> Iterator[Transcript]:
    for owner, condition, batch, wanted in _batches(recipe, dataset, fold, part):
        yield from (t for t in aligned_cuts(owner, condition, batch) if t.recording in wanted)


def _heard(recipe: Recipe, condition: str, batch: str) -> dict[tuple[str, str], Columns]:
    require(heard_folder(recipe, batch), "features")
    channels = aligned_cuts(recipe, condition, batch)
    with np.load(heard_folder(recipe, batch) / f"{condition}.npz") as stored:
        tables = {channels[int(number)].key: stored[number] for number in stored.files}
    return {key: {name: table[name].copy() for name in table.dtype.names} for key, table in tables.items()}


@lru_cache(maxsize=24)
def examples(recipe: Recipe, dataset: str, fold: str, part: str) -> list[Example]:
    require(norms_folder(recipe, fold), "features")
    norms, found = Norms.load(norms_folder(recipe, fold)), []
    for owner, condition, batch, wanted in _batches(recipe, dataset, fold, part):
        heard = {} if "+" in dataset else _heard(owner, condition, batch)
        for name, channels in by_recording(aligned_cuts(owner, condition, batch)).items():
            if name in wanted:
                if dataset.endswith("+no_times"):
                    channels = [replace(c, start=c.start * np.nan, end=c.end * np.nan, phones=None) for c in channels]
                audio = [heard.get(channel.key, {}) for channel in channels]
                # A reference's speaker turns give its boundaries away, so features never see them.
                seen = observe([replace(channel, speakers=None) for channel in channels], norms, audio)
                for channel, observation, columns in zip(channels, seen, audio):
                    if channel.speakers and len(set(channel.speakers)) == 1:
                        observation = replace(observation, speakers=channel.speakers)
                    found.append(Example(dataset, channel, observation, columns))
    return found
