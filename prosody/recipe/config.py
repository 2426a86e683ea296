"""A recipe's settings: the defaults, then the corpus' conf/default.yaml, then the user's --config."""

import difflib
from pathlib import Path
from typing import Any

import yaml

from prosody.errors import ProsodyError
from prosody.files import read_text

Settings = dict[str, Any]
_FIXED_SECTIONS = ("corpus", "split", "lattices", "gmm", "compounds")


def read_yaml(path: Path) -> Settings:
    try:
        settings = yaml.safe_load(read_text(path)) or {}
    except yaml.YAMLError as error:
        raise ProsodyError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise ProsodyError(f"{path} must hold `name: value` settings")
    return settings


def merged(base: Settings, changes: Settings) -> Settings:
    result = dict(base)
    for name, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(name), dict)
        result[name] = merged(base[name], value) if nested else value
    return result


def check_names(settings: Settings, known: Settings, where: object) -> None:
    for name in settings:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, 1)
            hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(known)}"
            raise ProsodyError(f"{where}: unknown setting {name}; {hint}")


def _anchored(section: Settings, folder: Path) -> Settings:
    """Paths in a config file are relative to that file."""

    def anchor(value: Any) -> Any:
        if isinstance(value, list):
            return [anchor(path) for path in value]
        if isinstance(value, dict):
            return {name: anchor(path) for name, path in value.items()}
        return str((folder / Path(value).expanduser()).resolve()) if isinstance(value, str) else value

    paths = (
        "reference",
        "hypotheses",
        "audio",
        "dir",
        "also_in",
        "files",
        "input",
        "words",
        "segments",
        "acoustic_model",
        "word_boundaries",
    )
    return {name: anchor(value) if name in paths else value for name, value in section.items()}


def load_config(*paths: Path) -> Settings:
    defaults = config = read_yaml(Path(__file__).with_name("defaults.yaml"))
    for path in paths:
        changes = read_yaml(path)
        check_names(changes, defaults, path)
        for section in _FIXED_SECTIONS:
            check_names(changes.get(section) or {}, defaults[section], f"{path}, {section}")
        for part in (changes.get("corpus"), changes.get("lattices"), *(changes.get("models") or {}).values()):
            if isinstance(part, dict):
                part |= _anchored(part, path.parent)
        config = merged(config, changes)
    config["detectors"] = {name: detector for name, detector in config["detectors"].items() if detector is not None}
    wanted = {name: model for name, model in config["models"].items() if model is not None}
    if bad := [name for name, model in wanted.items() if not isinstance(model, dict)]:
        raise ProsodyError(f"models.{bad[0]} must be settings such as {{kind: trees}}, or null")
    config["models"] = {name: m for name, m in wanted.items() if config["ablations"] or not m.get("ablation")}
    return config
