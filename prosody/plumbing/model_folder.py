"""A model on disk: model.yaml, norms.json, and a folder of files for each part. Loading runs no code from it."""

import zlib
from pathlib import Path
from typing import Any

import yaml

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import note_input
from prosody.plumbing.yaml_text import from_yaml, to_yaml

FORMAT = 2
PACKAGED = Path(__file__).parents[1] / "models"
READY_LANGUAGES = {"en": ("en",), "multi": ("cs", "de", "es", "fr", "it", "nl", "pt")}
Card = dict[str, Any]
_TEXT_SUFFIXES = (".json", ".txt")


def find(name: str | Path) -> Path:
    """A packaged model by name, or a folder."""
    packaged = sorted(path.parent.name for path in PACKAGED.glob("*/model.yaml"))
    folder = PACKAGED / name if isinstance(name, str) and name in packaged else Path(name)
    if not (folder / "model.yaml").is_file():
        raise ProsodyError(f"{name} is neither a folder with a model.yaml nor one of {', '.join(packaged)}")
    return folder


def ready_for(language: str) -> str | None:
    """The name of the packaged model of sentence units for a language."""
    names = (name for name, covered in READY_LANGUAGES.items() if language in covered)
    return next((name for name in names if (PACKAGED / name).is_dir()), None)


def damaged(folder: Path, what: str) -> ProsodyError:
    return ProsodyError(f"the model {folder} is damaged: {what}; copy or train it again")


def _files(folder: Path) -> dict[str, Path]:
    paths = [folder / "norms.json", *sorted(folder.glob("parts/*/*"))]
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}


def _is_whole(path: Path | None, checksum: int) -> bool:
    """Git's autocrlf changes the line ends of text files, which does them no harm."""
    if path is None:
        return False
    content = path.read_bytes()
    if zlib.crc32(content) == checksum:
        return True
    return path.suffix in _TEXT_SUFFIXES and zlib.crc32(content.replace(b"\r\n", b"\n")) == checksum


def write_card(folder: Path, card: Card) -> None:
    """Finish a folder whose files are in place."""
    checksums = {name: zlib.crc32(path.read_bytes()) for name, path in _files(folder).items()}
    content = {"format": FORMAT, **card, "checksums": checksums} | {"format": FORMAT}
    (folder / "model.yaml").write_text(to_yaml(content), "utf-8")


def read_card(folder: Path) -> Card:
    """The content of model.yaml, once the folder is known to be whole and of a format that we read."""
    files = _files(folder)
    for path in (folder / "model.yaml", *files.values()):
        note_input(path)
    try:
        card = from_yaml((folder / "model.yaml").read_bytes())
        if card["format"] > FORMAT:
            raise ProsodyError(f"{folder} has model format {card['format']}, which needs a newer prosody; upgrade")
        wrong = [name for name, checksum in card["checksums"].items() if not _is_whole(files.get(name), checksum)]
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        wrong = ["model.yaml"]
    if wrong:
        raise damaged(folder, f"{wrong[0]} is missing or changed")
    return card
