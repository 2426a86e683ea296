"""A recipe's settings: the defaults, then the corpus' conf/default.yaml, then the user's --config."""

import difflib
from pathlib import Path
from typing import Any

import yaml

from prosody.errors import ProsodyError
from prosody.files import read_text

Settings = dict[str, Any]
_FIXED_SECTIONS = ("corpus", "split", "lattices")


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


def _anchored(corpus: Settings, folder: Path) -> Settings:
    """Paths in a config file are relative to that file."""

    def anchor(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: anchor(path) for name, path in value.items()}
        return value and str((folder / Path(value).expanduser()).resolve())

    paths = ("reference", "hypotheses", "audio", "dir")
    return {name: anchor(value) if name in paths else value for name, value in corpus.items()}


def load_config(*paths: Path) -> Settings:
    defaults = config = read_yaml(Path(__file__).with_name("defaults.yaml"))
    for path in paths:
        changes = read_yaml(path)
        check_names(changes, defaults, path)
        for section in _FIXED_SECTIONS:
            check_names(changes.get(section) or {}, defaults[section], f"{path}, {section}")
        if "corpus" in changes:
            changes["corpus"] = _anchored(changes["corpus"], path.parent)
        config = merged(config, changes)
    config["models"] = {name: model for name, model in config["models"].items() if model is not None}
    return config
