"""The end of stage 8: exp/final is the model that does best on development data."""

from functools import partial
from pathlib import Path

import numpy as np

from prosody import model_folder
from prosody.features.norms import Norms
from prosody.recipe import train
from prosody.recipe.datasets import examples
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import Recipe
from prosody.scoring.metrics import best_threshold, count
from prosody.segmenters.base import Segmenter
from prosody.segmenters.kinds import part_class
from prosody.segmenters.training import gather, labels


def segmenters(recipe: Recipe) -> list[str]:
    """The config's models that are not token streams."""
    return [
        name for name, model in recipe.config["models"].items() if issubclass(part_class(model.get("kind")), Segmenter)
    ]


def _inputs(recipe: Recipe, fold: str) -> object:
    models = {
        name: require(recipe.model_folder(fold, name), train.stage_of(recipe, name)) for name in segmenters(recipe)
    }
    return models, recipe.config["final"], recipe.config["criterion"]


def _choose(recipe: Recipe, fold: str, folder: Path) -> None:
    config = recipe.config
    dev = [e for dataset in train.datasets_of(recipe, {})[1] for e in examples(recipe, dataset, fold, "dev")]
    truth, results = labels(dev), {}
    eligible = [name for name in segmenters(recipe) if not config["models"][name].get("ablation")]
    for name in [config["final"]] if config["final"] else eligible:
        part = train.load_part(recipe, fold, name)
        posteriors = gather(dev, lambda example, part=part: part.posteriors(example.observation))  # type: ignore[misc]
        threshold = best_threshold(np.round(posteriors, 2), truth, "f") if config["criterion"] == "f" else 0.5
        results[name] = count(truth, posteriors > threshold), threshold
    name = min(results, key=lambda name: -results[name][0].f if config["criterion"] == "f" else results[name][0].nist)
    source, (score, threshold) = recipe.model_folder(fold, name), results[name]
    card = model_folder.read_card(source)
    model_folder.copy_parts(source, card, folder)
    Norms.load(source).save(folder)
    scores = {"development": {figure: round(getattr(score, figure), 2) for figure in ("ber", "nist", "f")}}
    model_folder.write_card(folder, card | {"threshold": threshold, "scores": scores})


def products(recipe: Recipe) -> list[Product]:
    return [
        Product(recipe.model_folder(fold, "final"), partial(_inputs, recipe, fold), partial(_choose, recipe, fold))
        for fold in recipe.folds
    ]
