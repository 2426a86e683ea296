#!/usr/bin/env python3
"""Copy the recipes' finished models into the package, with their licences and scores.

example:
  steps/package_models.py en en-fast
"""

import argparse
import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from prosody.events.stored import StoredEvents
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_text, write_folder
from prosody.plumbing.model_folder import Card
from prosody.recipe.step import exit_status
from prosody.segmenters.settings import ListeningSettings, NeuralSettings
from prosody.segmenters.stored import copy_model, stored_parts

EGS = Path(__file__).resolve().parents[1] / "egs"
LICENCE = "CC BY-SA 4.0, since some of the training data is"
_MINILM = {"credit": "Wang et al. 2020; Reimers et al.", "licence": "Apache-2.0"}
ENCODER_CREDITS = {
    "sentence-transformers/all-MiniLM-L6-v2": _MINILM,
    "sentence-transformers/all-MiniLM-L12-v2": _MINILM,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": _MINILM,
    "FacebookAI/roberta-base": {"credit": "Liu et al. 2019", "licence": "MIT"},
    "FacebookAI/xlm-roberta-base": {"credit": "Conneau et al. 2020", "licence": "MIT"},
    "openai/whisper-tiny": {"credit": "Radford et al. 2023", "licence": "Apache-2.0"},
    "neural": {"credit": "the network of `en`, whose card credits its sources", "licence": "CC BY-SA 4.0"},
}


def _test_scores(results: Path, model: str) -> Card:
    scores = {}
    for dataset, figures in json.loads(read_text(results)).items():
        if model not in figures["models"]:
            raise ProsodyError(f"{results} has no scores of {model} on {dataset}; run the recipe to its end")
        scores[dataset] = {name: round(figures["models"][model][name], 1) for name in ("ber", "nist", "f")}
    return scores


def _pretrained(source: Path, card: Card) -> list[str]:
    """The models that its parts started from or learned from."""
    names: list[str | None] = []
    for part in stored_parts(source, card).values():
        if isinstance(part.settings, NeuralSettings):
            names += part.settings.sources()
        elif isinstance(part.settings, ListeningSettings):
            names.append(part.settings.teacher)
    return list(dict.fromkeys(filter(None, names)))


def _sentences(recipe: str, model: str, egs: Path, folder: Path) -> None:
    exp = egs / recipe / "exp"
    source = model_folder.find(exp / model)
    card = model_folder.read_card(source)
    pretrained = [{"data": name, **ENCODER_CREDITS.get(name, {})} for name in _pretrained(source, card)]
    facts = {
        "trained_on": [*card["trained_on"], *pretrained],
        "licence": LICENCE,
        "scores": _test_scores(exp / "results/results.json", model),
    }
    copy_model(source, folder, facts)


def _compounds(egs: Path, folder: Path) -> None:
    source = model_folder.find(egs / "german/exp/compounds")
    card = model_folder.read_card(source)
    shutil.copytree(source / "parts", folder / "parts")
    model_folder.write_card(folder, card | {"licence": LICENCE})


def _events(egs: Path, folder: Path) -> None:
    sources = [model_folder.find(egs / recipe / "exp/final") for recipe in ("accents", "questions")]
    facts = {"licence": LICENCE, "scores": "see RESULTS.md in egs/accents, egs/focus and egs/questions"}
    StoredEvents.joined(map(StoredEvents.read, sources)).write(folder, facts)


PACKAGERS: dict[str, Callable[[Path, Path], None]] = {
    "en": partial(_sentences, "english", "final"),
    "en-fast": partial(_sentences, "english", "final_fast"),
    "multi": partial(_sentences, "multilingual", "final"),
    "de": _compounds,
    "events": _events,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"{', '.join(PACKAGERS)} (default: all)")
    parser.add_argument("--egs", type=Path, default=EGS, metavar="DIR", help="where the recipes' folders are")
    parser.add_argument("--into", type=Path, default=model_folder.PACKAGED, metavar="DIR", help="default: the package")
    options = parser.parse_args()
    if unknown := [name for name in options.models if name not in PACKAGERS]:
        parser.error(f"{unknown[0]} is none of {', '.join(PACKAGERS)}")

    def package() -> None:
        for name in options.models or PACKAGERS:
            with write_folder(options.into / name) as folder:
                PACKAGERS[name](options.egs, folder)

    return exit_status(package)


if __name__ == "__main__":
    sys.exit(main())
