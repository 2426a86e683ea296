"""A segmenter's parts in a model folder: loading them, and gathering them into a new one."""

import json
import re
import shutil
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from prosody.features.norms import Norms
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.model_folder import Card
from prosody.plumbing.records import changed, checked, field_names, plain
from prosody.segmenters.base import Learned, Part
from prosody.segmenters.kinds import kind_named, kind_of
from prosody.segmenters.settings import Settings

PART_NAME = re.compile(r"\w[\w+-]*")
Loaded = dict[str, Part]  # by identity, for models to share the parts that they have in common


class StoredPart(NamedTuple):
    kind: str
    settings: Settings
    learned: Learned
    sets: tuple[str, ...]
    identity: str  # equal for parts that are the same, whatever their names

    def entry(self) -> Card:
        return {
            "kind": self.kind,
            "settings": plain(self.settings),
            "learned": plain(self.learned),
            "sets": list(self.sets),
        }


def _from_format_1(entry: Card) -> Card:
    """Format 1 had a part's settings and what it learned in one table."""
    kind = kind_named(entry["kind"])
    settings, learned = (
        {name: entry[name] for name in field_names(record) if name in entry}
        for record in (kind.settings, kind.part.learned_record())
    )
    return {"kind": entry["kind"], "settings": settings, "learned": learned, "sets": []}


def stored_parts(folder: Path, card: Card) -> dict[str, StoredPart]:
    """The parts by name. The card lists each after those that it uses."""
    if "segmenter" not in card:
        raise ProsodyError(f"{folder} is not a model of sentence units")
    parts: dict[str, StoredPart] = {}
    try:
        for name, entry in card["parts"].items():
            if not PART_NAME.fullmatch(name):
                raise ValueError
            entry = _from_format_1(entry) if card["format"] == 1 else entry
            kind, where = kind_named(entry["kind"]), f"{folder / 'model.yaml'}, {name}"
            settings = checked(entry["settings"], kind.settings, where)
            learned = checked(entry["learned"], kind.part.learned_record(), where)
            files = {
                Path(path).name: value for path, value in card["checksums"].items() if Path(path).parent.name == name
            }
            anonymous = settings.relinked({other: parts[other].identity for other in settings.linked()})
            content = json.dumps([entry["kind"], plain(anonymous), plain(learned), files], sort_keys=True)
            parts[name] = StoredPart(
                entry["kind"], settings, learned, tuple(entry["sets"]), sha256(content.encode()).hexdigest()
            )
        if card["segmenter"] not in parts:
            raise ValueError
    except (KeyError, TypeError, ValueError, AttributeError):
        raise model_folder.damaged(folder, "model.yaml does not list its parts") from None
    return parts


def load_parts(folder: Path, card: Card, loaded: Loaded | None = None) -> dict[str, Any]:
    loaded, parts = {} if loaded is None else loaded, dict[str, Part]()
    for name, stored in stored_parts(folder, card).items():
        if stored.identity not in loaded:
            part = kind_named(stored.kind).part(stored.settings, parts, stored.learned)
            part.sets = stored.sets
            try:
                loaded[stored.identity] = part.load(folder / "parts" / name)
            except (KeyError, TypeError, ValueError, OSError):
                raise model_folder.damaged(folder, f"{name} cannot be loaded") from None
        parts[name] = loaded[stored.identity]
    return parts


class NewModel:
    """A model folder that is being filled: with the parts of other models, and then with one of its own."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        self._parts: dict[str, StoredPart] = {}

    def _free_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._parts or name == self.name:
            number += 1
            name = f"{wanted}-{number}"
        return name

    def take_in(self, source: Path, card: Card) -> str:
        """Copy a model's parts, and return the name that its segmenter has here."""
        names: dict[str, str] = {}
        for name, stored in stored_parts(source, card).items():
            twins = (own for own, other in self._parts.items() if other.identity == stored.identity)
            names[name] = next(twins, None) or self._free_name(name)
            if names[name] not in self._parts:
                self._parts[names[name]] = stored._replace(settings=stored.settings.relinked(names))
                if (source / "parts" / name).is_dir():
                    shutil.copytree(source / "parts" / name, self.folder / "parts" / names[name])
        return names[card["segmenter"]]

    def own_folder(self) -> Path:
        """Where the new part's files go."""
        (folder := self.folder / "parts" / self.name).mkdir(parents=True)
        return folder

    def finish(self, part: Part, new_names: dict[str, str], norms: Norms, facts: Card) -> None:
        """`new_names` has what `take_in` called the parts that this one links to."""
        settings = part.settings.relinked(new_names)
        if files := getattr(settings, "files", None):  # a model tells nothing of the machine that trained it
            settings = changed(settings, files=tuple(Path(path).name for path in files))
        self._parts[self.name] = StoredPart(kind_of(part), settings, part.learned, part.sets, "")
        norms.save(self.folder)
        entries = {name: stored.entry() for name, stored in self._parts.items()}
        model_folder.write_card(self.folder, {"segmenter": self.name, "threshold": 0.5, **facts, "parts": entries})


def copy_model(source: Path, target: Path, facts: Card) -> None:
    """Copy a model without its by-products, with some of its card's facts changed."""
    card = model_folder.read_card(source)
    if (source / "parts").is_dir():
        shutil.copytree(source / "parts", target / "parts")
    shutil.copy(source / "norms.json", target)
    entries = {name: stored.entry() for name, stored in stored_parts(source, card).items()}
    model_folder.write_card(target, card | {"parts": entries} | facts)
