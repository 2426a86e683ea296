"""The recipes for accents, focus and questions. They share stages 0 to 3 with the others, train in stage 7, and
score in stage 11."""

from importlib import import_module

from prosody.recipe.products import Product
from prosody.recipe.workspace import Recipe

SHARED_STEPS = ("prepare", "decode", "align", "features")


def products(recipe: Recipe, step: str) -> list[Product]:
    module = import_module(
        f"prosody.recipe.events.{'questions' if recipe.config['task'] == 'questions' else 'detectors'}"
    )
    return {"neural": module.training, "score": module.scoring}.get(step, lambda _: [])(recipe)
