"""Stage 3: listen to the audio, and learn each fold's duration norms."""

from functools import partial
from pathlib import Path

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import hear
from prosody.recipe.align import aligned
from prosody.recipe.datasets import aligned_cuts, data_digest, heard_folder, norms_folder, transcripts
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import Recipe


def _listen(recipe: Recipe, batch: str, folder: Path) -> None:
    """One array per condition and channel, with a named field for each feature."""
    for condition in recipe.conditions:
        tables = {}
        for number, channel in enumerate(aligned_cuts(recipe, condition, batch)):
            if columns := hear(channel):
                tables[str(number)] = np.rec.fromarrays(
                    list(columns.values()), dtype=[(name, values.dtype) for name, values in columns.items()]
                )
        np.savez(folder / f"{condition}.npz", allow_pickle=False, **tables)


def _fit_norms(recipe: Recipe, fold: str, folder: Path) -> None:
    datasets = recipe.config["train_on"]
    Norms.fit(t for dataset in datasets for t in transcripts(recipe, dataset, fold, "train")).save(folder)


def products(recipe: Recipe) -> list[Product]:
    listening = [
        Product(
            heard_folder(recipe, batch),
            partial(require, aligned(recipe, batch), "align"),
            partial(_listen, recipe, batch),
        )
        for batch in recipe.batches
    ]
    norms = [
        Product(
            norms_folder(recipe, fold),
            partial(data_digest, recipe, recipe.config["train_on"], fold, with_features=False),
            partial(_fit_norms, recipe, fold),
        )
        for fold in recipe.folds
    ]
    return listening + norms
