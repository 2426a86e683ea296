"""A model on disk: model.yaml, norms.json, and a folder of files for each part. Loading runs no code from it."""

import re
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from prosody.errors import ProsodyError
from prosody.features.norms import Norms
from prosody.files import note_input
from prosody.segmenters.base import Part, Settings
from prosody.segmenters.kinds import part_class

FORMAT = 1
PACKAGED = Path(__file__).with_name("models")
_TEXT_SUFFIXES = (".json", ".txt")
PART_NAME = re.compile(r"\w[\w+-]*")


def find(name: str | Path) -> Path:
    """A packaged model by name, or a folder."""
    packaged = sorted(path.parent.name for path in PACKAGED.glob("*/model.yaml"))
    folder = PACKAGED / name if isinstance(name, str) and name in packaged else Path(name)
    if not (folder / "model.yaml").is_file():
        raise ProsodyError(f"{name} is neither a folder with a model.yaml nor one of {', '.join(packaged)}")
    return folder


def _files(folder: Path) -> dict[str, Path]:
    paths = [folder / "norms.json", *sorted(folder.glob("parts/*/*"))]
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}


def _is_whole(path: Path, checksum: int) -> bool:
    """Git's autocrlf changes the line ends of text files, which does them no harm."""
    content = path.read_bytes()
    if zlib.crc32(content) == checksum:
        return True
    return path.suffix in _TEXT_SUFFIXES and zlib.crc32(content.replace(b"\r\n", b"\n")) == checksum


def write_card(folder: Path, card: Settings) -> None:
    """Finish a folder whose files are in place."""
    checksums = {name: zlib.crc32(path.read_bytes()) for name, path in _files(folder).items()}
    card = {"format": FORMAT, **card, "checksums": checksums}
    (folder / "model.yaml").write_text(yaml.safe_dump(card, sort_keys=False, allow_unicode=True), "utf-8")


def read_card(folder: Path) -> Settings:
    """The content of model.yaml, once the folder is known to be whole and of a format that we read."""
    files = _files(folder)
    for path in (folder / "model.yaml", *files.values()):
        note_input(path)
    try:
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        card = yaml.load((folder / "model.yaml").read_bytes(), loader)
        if card["format"] > FORMAT:
            raise ProsodyError(f"{folder} has model format {card['format']}, which needs a newer prosody; upgrade")
        wrong = [
            name
            for name, checksum in card["checksums"].items()
            if name not in files or not _is_whole(files[name], checksum)
        ]
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        wrong = ["model.yaml"]
    if wrong:
        raise ProsodyError(f"the model {folder} is damaged: {wrong[0]} is missing or changed; copy or train it again")
    return card


def load_parts(folder: Path, card: Settings, loaded: dict[str, Any] | None = None) -> dict[str, Any]:
    """The parts by name. The card lists each after those that it uses. Parts in `loaded` are shared."""
    parts = {} if loaded is None else loaded
    name = "model.yaml"
    try:
        for name, settings in card["parts"].items():
            if not PART_NAME.fullmatch(name):
                raise ValueError(f"bad part name {name}")
            if name not in parts:
                parts[name] = part_class(settings["kind"])(settings, parts).load(folder / "parts" / name)
    except (KeyError, TypeError, ValueError, AttributeError, OSError):
        raise ProsodyError(f"the model {folder} is damaged: {name} cannot be loaded; copy or train it again") from None
    return parts


def copy_parts(source: Path, card: Mapping[str, Any], target: Path) -> Settings:
    """Copy a model's parts into another model's folder, and return their settings."""
    for name in card["parts"]:
        if (source / "parts" / name).is_dir():
            shutil.copytree(source / "parts" / name, target / "parts" / name, dirs_exist_ok=True)
    return dict(card["parts"])


def save(folder: Path, name: str, part: Part, used: Settings, norms: Norms, facts: Settings) -> None:
    """Finish a model whose last part, `part`, has its files in place; `used` has the other parts' settings."""
    norms.save(folder)
    write_card(folder, {"segmenter": name, "threshold": 0.5, **facts, "parts": {**used, name: part.settings}})
