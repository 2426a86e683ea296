"""The kinds of part that a model can name. A model folder can bring in no other code."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from prosody.plumbing.errors import ProsodyError
from prosody.segmenters import settings


class Kind(NamedTuple):
    """The class is imported when it is needed, since some take longer to import than a short job takes."""

    home: str
    settings: type[settings.Settings]
    is_stream: bool = False

    @property
    def part(self) -> Any:
        return resolve_name(f"prosody.segmenters.{self.home}")


KINDS = {
    "classes": Kind("streams:Classes", settings.ClassesSettings, is_stream=True),
    "tags": Kind("streams:Tags", settings.TagsSettings, is_stream=True),
    "mix": Kind("streams:Mix", settings.MixSettings, is_stream=True),
    "pieces": Kind("streams:WordEndings", settings.PiecesSettings, is_stream=True),
    "ngram": Kind("ngram:HiddenEventModel", settings.NgramSettings),
    "adapted_ngram": Kind("adaptation:AdaptedNgram", settings.AdaptedSettings),
    "pause": Kind("pause:PauseThreshold", settings.PauseSettings),
    "trees": Kind("trees:Trees", settings.TreesSettings),
    "adapted_trees": Kind("adaptation:AdaptedTrees", settings.AdaptedTreesSettings),
    "hmm": Kind("hmm:Hmm", settings.HmmSettings),
    "maxent": Kind("maxent:MaxEnt", settings.MaxEntSettings),
    "boosting": Kind("boosting:Boosting", settings.BoostingSettings),
    "neural": Kind("neural.segmenter:Neural", settings.NeuralSettings),
    "interpolation": Kind("combination:Interpolation", settings.CombinationSettings),
    "product": Kind("combination:LogOddsSum", settings.CombinationSettings),
    "voting": Kind("combination:Voting", settings.CombinationSettings),
    "corrected": Kind("correction:Corrected", settings.CorrectedSettings),
    "listening": Kind("listening:Listening", settings.ListeningSettings),
}


def kind_named(name: object) -> Kind:
    if not isinstance(name, str) or name not in KINDS:
        raise ProsodyError(f"unknown kind of model {name}; the kinds are {', '.join(KINDS)}")
    return KINDS[name]


def kind_of(part: object) -> str:
    return next(name for name, kind in KINDS.items() if kind.home.endswith(f":{type(part).__name__}"))
