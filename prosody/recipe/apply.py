"""Stage 10: apply the models to the test data's 1-best words, and one of them to its lattices."""

from functools import partial
from pathlib import Path

import numpy as np

from prosody.formats import write
from prosody.formats.manifests import write_cuts
from prosody.model import Model
from prosody.recipe import train
from prosody.recipe.datasets import data_digest, examples
from prosody.recipe.final import segmenters
from prosody.recipe.lattices import lattice_inputs, segment_test_lattices
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import CUTS, MAIN_FOLD, Recipe


def test_sets(recipe: Recipe) -> list[str]:
    return recipe.config["test_on"] or recipe.conditions


def output_folder(recipe: Recipe, dataset: str, fold: str) -> Path:
    return recipe.exp / "output" / (dataset.replace("/", "_") + ("" if fold == MAIN_FOLD else f".fold{fold}"))


def _inputs(recipe: Recipe, dataset: str, fold: str) -> object:
    models = [require(recipe.model_folder(fold, name), "combine") for name in ("final", *segmenters(recipe))]
    return models, data_digest(recipe, [dataset], fold), lattice_inputs(recipe, dataset)


def _apply(recipe: Recipe, dataset: str, fold: str, folder: Path) -> None:
    tests, posteriors = examples(recipe, dataset, fold, "test"), {}
    if not tests:
        return
    for name in segmenters(recipe):
        print(f"applying {name} to {dataset}", flush=True)
        part = train.load_part(recipe, fold, name)
        # As in `prosody segment`, a channel's last word is a boundary.
        posteriors[name] = np.concatenate([np.append(part.posteriors(e.observation)[:-1], 1) for e in tests])
    final = Model(recipe.model_folder(fold, "final"), train.shared_parts(recipe, fold))
    finder = final.finder(input_marks="ignore")
    segmented = [finder.by_model(e.reference, np.arange(len(e.reference)), e.observation) for e in tests]
    np.savez(folder / "posteriors.npz", allow_pickle=False, **posteriors)
    write_cuts(folder / CUTS, segmented)
    write(segmented, folder / "segmented.tsv")
    write(segmented, folder / "segmented.txt")
    if lattice_inputs(recipe, dataset):
        name = recipe.config["lattices"]["model"]
        model = final if name == "final" else Model(recipe.model_folder(fold, name), train.shared_parts(recipe, fold))
        segment_test_lattices(recipe, dataset, [example.reference for example in tests], model, folder)


def products(recipe: Recipe) -> list[Product]:
    return [
        Product(
            output_folder(recipe, dataset, fold),
            partial(_inputs, recipe, dataset, fold),
            partial(_apply, recipe, dataset, fold),
        )
        for fold in recipe.test_folds
        for dataset in test_sets(recipe)
    ]
