"""A recipe's settings: defaults.yaml, which explains them, and on top of it each config file in turn."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import (
    Amount,
    Count,
    Record,
    Share,
    changed,
    check_names,
    checked,
    field_names,
    plain,
    read_yaml,
)
from prosody.recipe.set_names import CONDITION, REFERENCE, DataSet
from prosody.segmenters.kinds import kind_named

Raw = dict[str, Any]
_MODEL_NAME = re.compile(r"\w[\w+-]*")
_RESERVED = ("compounds", "final", "folds", "gmm", "log", "output", "recomposed", "results", "systems")
_SET_LISTS = ("train_on", "tune_on", "test_on", "k2_text")
_PATHS = (
    "reference", "hypotheses", "audio", "dir", "also_in", "files", "input", "words", "segments", "acoustic_model",
    "word_boundaries",
)  # fmt: skip


class CorpusSettings(Record, frozen=True):
    prepare: str | None
    reference: str | None
    hypotheses: dict[str, str]
    audio: str | None
    decoded: tuple[str, ...]
    allow_pipes: bool
    boundaries: tuple[str, ...] | None
    dir: str | None
    also_in: tuple[str, ...]
    folders: tuple[str, ...]
    extras: tuple[str, ...]
    source: str | None
    licence: str | None
    credit: str | None
    note: str | None


class SplitSettings(Record, frozen=True):
    dev: tuple[str | int, ...]
    test: tuple[str | int, ...]
    folds: Count
    group: str

    def __post_init__(self) -> None:
        try:
            re.compile(self.group)
        except re.error:
            raise ValueError("group is no regular expression") from None
        if self.folds == 1:
            raise ValueError("folds must be 0, or 2 or more")


class GmmSettings(Record, frozen=True):
    digraphs: tuple[str, ...]
    triphones: Count
    noise_floor: Share


class CompoundSystem(Record, frozen=True):
    rule: Literal["none", "all", "phones", "frequency", "interdependence", "limited"]
    limit: float | None = None


class CompoundSettings(Record, frozen=True):
    gold: str | None
    systems: dict[str, CompoundSystem]
    main: str | None


class LatticeSettings(Record, frozen=True):
    model: str
    input: dict[str, str]
    words: str | None
    segments: str | None
    frame_shift: Amount | None
    acoustic_scale: Amount | None
    acoustic_model: str | None
    word_boundaries: str | None


class ModelSpec(Record, frozen=True):
    """A model in a config: its kind, that kind's `settings`, and the data that it learns from."""

    kind: str
    train_on: tuple[DataSet, ...]
    tune_on: tuple[DataSet, ...]
    recordings_of: DataSet | None = None
    ablation: bool = False
    settings: Any = None


class Config(Record, frozen=True):
    corpus: CorpusSettings
    split: SplitSettings
    stages: str | None
    task: Literal["sentences", "detectors", "questions"]
    detectors: dict[str, Raw]  # checked by the stages that train them
    language: str
    recognisers: dict[str, Literal["pocketsphinx", "wav2vec2", "whisper", "k2", "kaldi"]]
    k2_text: tuple[DataSet, ...]
    aligner: Literal["pocketsphinx", "letters"] | None
    gmm: GmmSettings
    compounds: CompoundSettings
    train_on: tuple[DataSet, ...]
    tune_on: tuple[DataSet, ...]
    test_on: tuple[DataSet, ...]
    lattices: LatticeSettings
    seed: Count
    ablations: bool
    speaker_study: Count
    compare: tuple[tuple[str, str], ...]
    final: str | None
    criterion: Literal["nist", "f"]
    models: dict[str, ModelSpec]

    def conditions_of(self, *recognisers: str) -> list[str]:
        return [condition for condition, recogniser in self.recognisers.items() if recogniser in recognisers]

    @property
    def borrowed(self) -> list[str]:
        """The other recipes whose data this one uses."""
        sets = [*self.train_on, *self.tune_on, *self.test_on, *self.k2_text]
        sets += [dataset for model in self.models.values() for dataset in (*model.train_on, *model.tune_on)]
        for name, detector in self.detectors.items():
            for key in _SET_LISTS:
                sets += [DataSet(**own) for own in data_sets(detector.get(key) or [], f"detectors.{name}.{key}")]
        return sorted({dataset.recipe for dataset in sets if dataset.recipe})


_SECTIONS: dict[str, type[Record]] = {
    "corpus": CorpusSettings,
    "split": SplitSettings,
    "gmm": GmmSettings,
    "compounds": CompoundSettings,
    "lattices": LatticeSettings,
}


def _merged(base: Raw, changes: Raw) -> Raw:
    result = dict(base)
    for name, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(name), dict)
        result[name] = _merged(base[name], value) if nested else value
    return result


def _anchored(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_anchored(path, folder) for path in value]
    if isinstance(value, dict):
        return {name: _anchored(path, folder) for name, path in value.items()}
    return str((folder / Path(value).expanduser()).resolve()) if isinstance(value, str) else value


def _read(path: Path) -> Raw:
    """A file's settings. Its paths are relative to itself."""
    changes = read_yaml(path)
    check_names(changes, field_names(Config), path)
    for name in (*_SECTIONS, "models", "detectors"):
        if changes.get(name) is None:
            changes.pop(name, None)
        elif not isinstance(changes[name], dict):
            raise ProsodyError(f"{path}: {name} must hold `name: value` settings")
        elif name in _SECTIONS:
            check_names(changes[name], field_names(_SECTIONS[name]), f"{path}, {name}")
    for section in (changes.get("corpus"), changes.get("lattices"), *changes.get("models", {}).values()):
        if isinstance(section, dict):
            section |= {name: _anchored(section[name], path.parent) for name in _PATHS if name in section}
    return changes | ({"stages": _anchored(changes["stages"], path.parent)} if "stages" in changes else {})


def data_sets(names: Any, where: str) -> list[Raw]:
    """Names of data sets as the fields of their records."""
    if not isinstance(names, list):
        raise ProsodyError(f"{where} must be a list, such as [ref, asr]")
    return [plain(DataSet.parse(name)) for name in names]


def _model(name: object, given: Any, config: Config) -> ModelSpec:
    where = f"models.{name}"
    if not isinstance(name, str) or not _MODEL_NAME.fullmatch(name) or name in _RESERVED:
        raise ProsodyError(f"{name} cannot name a model; use letters, digits and _, and none of {', '.join(_RESERVED)}")
    if not isinstance(given, dict):
        raise ProsodyError(f"{where} must be settings such as {{kind: trees}}, or null")
    record, own_names = kind_named(given.get("kind")).settings, set(field_names(ModelSpec)) - {"settings"}
    check_names(given, [*sorted(own_names), *field_names(record)], where)
    own = {key: value for key, value in given.items() if key in own_names}
    for key, default in (("train_on", config.train_on), ("tune_on", config.tune_on)):
        own[key] = data_sets(given.get(key) or [], f"{where}.{key}") or plain(default)
    if given.get("recordings_of"):
        own["recordings_of"] = plain(DataSet.parse(given["recordings_of"]))
    settings = checked({key: value for key, value in given.items() if key not in own_names}, record, where)
    return changed(checked(own, ModelSpec, where), settings=settings)


def load_config(paths: Sequence[Path] = (), last: Raw | None = None) -> Config:
    """`last` goes on top of all the files."""
    raw = read_yaml(Path(__file__).with_name("defaults.yaml"))
    for changes in (*map(_read, paths), last or {}):
        raw = _merged(raw, changes)
    raw["tune_on"] = raw["tune_on"] or raw["train_on"]
    raw |= {key: data_sets(raw[key] or [], key) for key in _SET_LISTS}
    raw["detectors"] = {name: detector for name, detector in raw["detectors"].items() if detector is not None}
    config = checked(raw | {"models": {}}, Config, " or ".join(map(str, paths)) or "the settings")
    for condition in (*config.recognisers, *config.corpus.hypotheses):
        if not CONDITION.fullmatch(condition) or condition == REFERENCE:
            raise ProsodyError(f"{condition} cannot name a recogniser's output; use letters, digits and _, but not ref")
    models = {name: _model(name, given, config) for name, given in raw["models"].items() if given is not None}
    return changed(config, models={name: m for name, m in models.items() if config.ablations or not m.ablation})
