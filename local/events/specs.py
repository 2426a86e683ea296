"""The config's `detectors` as records."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from prosody.events.settings import DetectorSettings
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import Amount, Count, Positive, Record, changed, check_names, checked, field_names
from prosody.recipe.config import Config, data_sets
from prosody.recipe.set_names import REFERENCE, DataSet

_NAME = re.compile(r"\w[\w+-]*")
_RESERVED = ("calibrated", "final", "gmm", "log", "results")
_SHORTEST_FOR_CNN = 18  # frames that its two kernels span


class DetectorSpec(Record, frozen=True):
    """A detector's `settings`, and how the recipe trains and tests it. docs/events.md explains them."""

    settings: DetectorSettings = DetectorSettings()
    train_on: Annotated[tuple[DataSet, ...], Meta(min_length=1)] = (DataSet(REFERENCE),)
    test_on: tuple[DataSet, ...] = (DataSet(REFERENCE),)  # empty for a detector that is only to be used
    hold_out: Literal["speaker", "language", "dev", "test"] = "speaker"  # the last two are parts of a split
    folds: tuple[Positive, Positive] = (5, 5)  # groups of speakers and of sentences
    cells: Annotated[tuple[Count, ...], Meta(min_length=1)] = (1, 2)  # 0 is kept for choosing designs
    repeat: dict[str, Amount] = field(default_factory=dict)  # corpus: how often its units count in training
    use_as: Literal["accent", "phrase", "focus", "focus_utterance"] | None = None
    jitter: bool = False
    emphasise: dict[str, Count] = field(default_factory=dict)  # corpus: copies of each neutral clip
    rules: bool = False
    probe: bool = False
    table: str = ""

    @property
    def datasets(self) -> list[DataSet]:
        return list(dict.fromkeys([*self.train_on, *self.test_on]))


def _spec(name: str, given: dict[str, Any]) -> DetectorSpec:
    where = f"detectors.{name}"
    if not _NAME.fullmatch(name) or name in _RESERVED:
        reserved = ", ".join(_RESERVED)
        raise ProsodyError(f"{name} cannot name a detector; use letters, digits and _, and none of {reserved}")
    own_names = [key for key in field_names(DetectorSpec) if key != "settings"]
    check_names(given, [*field_names(DetectorSettings), *own_names], where)
    own = {key: value for key, value in given.items() if key in own_names}
    for key in ("train_on", "test_on"):
        if key in own:
            own[key] = data_sets(own[key], f"{where}.{key}")
    settings = checked({key: value for key, value in given.items() if key not in own_names}, DetectorSettings, where)
    return changed(checked(own, DetectorSpec, where), settings=settings)


def _conflict(spec: DetectorSpec, others: dict[str, DetectorSpec]) -> str | None:
    """What is wrong with settings that are each right."""
    settings, is_of_utterances = spec.settings, spec.settings.unit == "utterance"
    if any(dataset.withheld for dataset in spec.datasets):
        return "a detector needs times and audio, so nothing can be withheld from its data sets"
    if is_of_utterances and settings.target != "focus":
        return "the unit `utterance` has only the target `focus`"
    if settings.unit != "word" and (settings.function_words or spec.jitter or spec.rules):
        return "function_words, jitter and rules need the unit `word`"
    if spec.emphasise and (settings.unit, settings.target) != ("pseudo-syllable", "focus"):
        return "emphasise needs the unit `pseudo-syllable` and the target `focus`"
    if settings.cascade:
        below = others.get(settings.cascade)
        if not is_of_utterances:
            return "a cascade needs the unit `utterance`"
        if below is None or below.settings.unit == "utterance":
            return f"cascade names {settings.cascade}, which is no detector of words or syllables in the config"
        if below.jitter or below.emphasise:
            return f"a cascade reads each clip once, so {settings.cascade} can have neither jitter nor emphasise"
    if settings.network == "cnn" and not is_of_utterances and settings.frames < _SHORTEST_FOR_CNN:
        return f"a cnn needs at least {_SHORTEST_FOR_CNN} frames"
    if spec.probe and (is_of_utterances or settings.network == "bilstm"):
        return "probe reads windows of three units, which a bilstm and the unit `utterance` do not have"
    if spec.use_as == "focus_utterance" and not settings.cascade:
        return "use_as: focus_utterance needs a cascade"
    if is_of_utterances and spec.use_as not in (None, "focus_utterance"):
        return f"use_as: {spec.use_as} needs a detector of words or syllables"
    if twins := [name for name, other in others.items() if spec.use_as and other.use_as == spec.use_as]:
        return f"{twins[0]} has use_as: {spec.use_as} too"
    return None


def detector_specs(config: Config) -> dict[str, DetectorSpec]:
    specs = {name: _spec(name, given) for name, given in config.detectors.items()}
    for name, spec in specs.items():
        others = {other: specs[other] for other in specs if other != name}
        if conflict := _conflict(spec, others):
            raise ProsodyError(f"detectors.{name}: {conflict}")
    return specs
