"""The kinds of part that a model can name. A model folder can bring in no other code."""

from importlib import import_module
from typing import NamedTuple

from prosody.errors import ProsodyError
from prosody.segmenters.base import Part


class Kind(NamedTuple):
    module: str
    name: str
    stage: str


KINDS = {
    "classes": Kind("features.streams", "Classes", "language models"),
    "tags": Kind("features.streams", "Tags", "language models"),
    "mix": Kind("features.streams", "Mix", "language models"),
    "pieces": Kind("features.streams", "WordEndings", "language models"),
    "ngram": Kind("segmenters.ngram", "HiddenEventModel", "language models"),
    "adapted_ngram": Kind("segmenters.adaptation", "AdaptedNgram", "language models"),
    "pause": Kind("segmenters.pause", "PauseThreshold", "trees"),
    "trees": Kind("segmenters.trees", "Trees", "trees"),
    "adapted_trees": Kind("segmenters.adaptation", "AdaptedTrees", "trees"),
    "hmm": Kind("segmenters.hmm", "Hmm", "trees"),
    "maxent": Kind("segmenters.maxent", "MaxEnt", "MaxEnt and boosting"),
    "boosting": Kind("segmenters.boosting", "Boosting", "MaxEnt and boosting"),
    "neural": Kind("segmenters.neural", "Neural", "neural"),
    "interpolation": Kind("segmenters.combination", "Interpolation", "combine"),
    "product": Kind("segmenters.combination", "Product", "combine"),
    "voting": Kind("segmenters.combination", "Voting", "combine"),
    "corrected": Kind("segmenters.correction", "Corrected", "combine"),
    "listening": Kind("segmenters.listening", "Listening", "combine"),
}


def part_class(kind: object) -> type[Part]:
    if not isinstance(kind, str) or kind not in KINDS:
        raise ProsodyError(f"unknown kind of model {kind}; the kinds are {', '.join(KINDS)}")
    return getattr(import_module(f"prosody.{KINDS[kind].module}"), KINDS[kind].name)
