"""The entry point of recipe jobs: `python -m prosody.recipe RECIPE_DIR plan|run STEP`."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from filelock import Timeout

from prosody.errors import ProsodyError
from prosody.recipe import events
from prosody.recipe.products import STAGES, Product
from prosody.recipe.workspace import Recipe

TRAINING_STEPS = {"lm": 4, "trees": 5, "classifiers": 6, "neural": 7, "combine": 8}
STEPS = (
    "prepare",
    "decode",
    "k2",
    "gmm",
    "components",
    "align",
    "features",
    *TRAINING_STEPS,
    "final",
    "recompose",
    "apply",
    "study",
    "score",
)


def products(recipe: Recipe, step: str) -> list[Product]:
    if recipe.config["task"] != "sentences" and step not in events.SHARED_STEPS:
        return events.products(recipe, step)
    if step in TRAINING_STEPS:
        return import_module("prosody.recipe.train").products(recipe, STAGES[TRAINING_STEPS[step]])
    return import_module(f"prosody.recipe.{step}").products(recipe)


def run(work: list[Product]) -> int:
    """Take whatever no other job has taken. A failure does not stop the rest."""
    status, queue = 0, [(product, False) for product in work]
    for product, wait in queue:
        try:
            product.build(wait)
        except Timeout:
            queue.append((product, True))  # it may belong to another run, or to a job that dies
        except ProsodyError as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            status = 1
    return status


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m prosody.recipe", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("action", choices=("plan", "run", "borrowed"))
    parser.add_argument("step", choices=STEPS, nargs="?")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--corpus-dir", type=Path)
    options = parser.parse_args()
    recipe = Recipe(options.folder.resolve(), options.config, options.corpus_dir)
    try:
        if options.action == "borrowed":
            print(*recipe.borrowed)
            return 0
        work = products(recipe, options.step)
        if options.action == "run":
            return run(work)
        print(sum(not product.is_current() for product in work), len(work))
        return 0
    except (ProsodyError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
