#!/usr/bin/env python3
"""Copy the recipes' finished models into the package, with their licences and scores. Name some to copy only those."""

import json
import shutil
import sys
from pathlib import Path

from prosody.plumbing import model_folder
from prosody.plumbing.files import write_folder

EGS = Path(__file__).resolve().parents[1] / "egs"
SHARE_ALIKE = "CC BY-SA 4.0, since some of the training data is"
SOURCES = {
    "en": ["english/exp/final"],
    "en-fast": ["english/exp/fast"],
    "de": ["german/exp/compounds"],
    "events": ["accents/exp/final", "focus/exp/final", "questions/exp/final"],
}


def test_scores(name: str) -> dict:
    results = json.loads((EGS / "english/exp/results/results.json").read_text())
    models = {dataset: figures["models"]["final" if name == "en" else "fast"] for dataset, figures in results.items()}
    return {
        dataset: {figure: round(scores[figure], 1) for figure in ("ber", "nist", "f")}
        for dataset, scores in models.items()
    }


def package(name: str, folder: Path) -> None:
    card: dict = {}
    for source in (EGS / path for path in SOURCES[name]):
        own = model_folder.read_card(source)
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".*", "training", "*.md"), dirs_exist_ok=True)
        joined = {"trained_on": card.get("trained_on", []) + own["trained_on"]}
        card |= (
            own | joined | ({"detectors": card.get("detectors", {}) | own["detectors"]} if "detectors" in own else {})
        )
    card["licence"] = SHARE_ALIKE
    if name in ("en", "en-fast"):
        card["scores"] = test_scores(name)
    if name == "en":
        card["trained_on"].append(
            {
                "data": card["parts"]["neural"]["encoder"],
                "credit": "Wang et al. 2020; Reimers et al.",
                "licence": "Apache-2.0",
            }
        )
    if name == "events":
        card["scores"] = "see RESULTS.md in egs/accents, egs/focus and egs/questions"
    model_folder.write_card(folder, card)


if __name__ == "__main__":
    for wanted in sys.argv[1:] or SOURCES:
        with write_folder(model_folder.PACKAGED / wanted) as partial:
            package(wanted, partial)
